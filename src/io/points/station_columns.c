#include "points/station_columns.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

/* Where two headings mean the same, the earlier one here wins: z over elevation, name over id. */
static const struct {
  const char *word;
  column meaning;
} headings[] = {{"x", COLUMN_X},
                {"east", COLUMN_X},
                {"easting", COLUMN_X},
                {"y", COLUMN_Y},
                {"north", COLUMN_Y},
                {"northing", COLUMN_Y},
                {"z", COLUMN_Z},
                {"height", COLUMN_Z},
                {"elevation", COLUMN_Z},
                {"elev", COLUMN_Z},
                {"altitude", COLUMN_Z},
                {"name", COLUMN_NAME},
                {"station", COLUMN_NAME},
                {"receiver", COLUMN_NAME},
                {"id", COLUMN_NAME},
                {"code", COLUMN_NAME},
                {"sta", COLUMN_NAME},
                {"latitude", COLUMN_LATITUDE},
                {"lat", COLUMN_LATITUDE},
                {"longitude", COLUMN_LONGITUDE},
                {"lon", COLUMN_LONGITUDE},
                {"long", COLUMN_LONGITUDE},
                {"burial", COLUMN_DEPTH},
                {"depth", COLUMN_DEPTH},
                {"network", COLUMN_NETWORK},
                {"net", COLUMN_NETWORK}};
enum { HEADINGS = sizeof headings / sizeof *headings };

/* The index in `headings` of a field's first word, or HEADINGS. What follows the word goes to *rest. */
static int find_heading(const char *field, const char **rest) {
  size_t length = 0;
  while (isalpha((unsigned char)field[length])) length++;
  *rest = field + length;
  int i = 0;
  while (i < HEADINGS && (strlen(headings[i].word) != length || strncasecmp(headings[i].word, field, length) != 0)) i++;
  return i;
}

int columns_count_headings(const table_row *row) {
  int count = 0;
  const char *rest = NULL;
  for (int i = 0; i < row->filled; i++) count += find_heading(row->fields[i], &rest) < HEADINGS;
  return count;
}

static bool has_our_unit(column c, const char *unit) {
  unit += strspn(unit, " _/([.");
  const size_t length = strcspn(unit, " )]");
  const int letter = length == 1 ? tolower((unsigned char)*unit) : 0;
  if (length == 0 || c == COLUMN_NAME || c == COLUMN_NETWORK) return true;
  if (c != COLUMN_LONGITUDE && c != COLUMN_LATITUDE) return letter == 'm' || strncasecmp(unit, "met", 3) == 0;
  return letter == 'e' || letter == 'n' || strncasecmp(unit, "deg", 3) == 0 || strncmp(unit, "\xC2\xB0", 2) == 0;
}

static station_columns no_columns(int width) {
  station_columns none = {.width = width};
  for (int c = 0; c < COLUMNS; c++) none.place[c] = NO_COLUMN;
  return none;
}

/* Drops the columns that others make needless. Beside longitude and latitude an elevation is the real ground's, which
 * the mesh's may miss, so the depth counts; beside x and y it is the z. */
static void choose(const station_options *options, int *place) {
  if (place[COLUMN_LONGITUDE] == NO_COLUMN || place[COLUMN_LATITUDE] == NO_COLUMN)
    place[COLUMN_LONGITUDE] = place[COLUMN_LATITUDE] = NO_COLUMN;
  const bool both = place[COLUMN_X] != NO_COLUMN && place[COLUMN_Y] != NO_COLUMN;
  if (place[COLUMN_LONGITUDE] != NO_COLUMN && (!both || options->coordinates == COORDINATES_DEGREES))
    place[COLUMN_X] = place[COLUMN_Y] = NO_COLUMN;
  if (place[COLUMN_Z] != NO_COLUMN && place[COLUMN_DEPTH] != NO_COLUMN)
    place[place[COLUMN_X] != NO_COLUMN ? COLUMN_DEPTH : COLUMN_Z] = NO_COLUMN;
}

status columns_of_header(const table_row *row, const station_options *options, station_columns *out, error *err) {
  *out = no_columns(row->filled);
  int best[COLUMNS] = {0}, *place = out->place;
  bool twice[COLUMNS] = {0};
  const char *other_level = NULL; /* In a unit that is not ours. */
  for (int i = 0; i < row->filled; i++) {
    const char *rest = NULL;
    const int h = find_heading(row->fields[i], &rest);
    if (h == HEADINGS) continue;
    const column c = headings[h].meaning;
    if (!has_our_unit(c, rest)) {
      if (c == COLUMN_Z || c == COLUMN_DEPTH) other_level = row->fields[i];
    } else if (place[c] == NO_COLUMN || h <= best[c]) {
      twice[c] = place[c] != NO_COLUMN && h == best[c];
      best[c] = h;
      place[c] = i;
    }
  }
  if (place[COLUMN_X] != NO_COLUMN && (twice[COLUMN_LONGITUDE] || twice[COLUMN_LATITUDE]))
    place[COLUMN_LONGITUDE] = NO_COLUMN;
  if (twice[COLUMN_NETWORK]) place[COLUMN_NETWORK] = NO_COLUMN;
  choose(options, place);
  for (int c = 0; c < COLUMNS; c++) {
    if (twice[c] && place[c] != NO_COLUMN)
      return fail(err, BAD_INPUT, "two columns are headed '%s'; keep one", headings[best[c]].word);
  }
  if (place[COLUMN_LONGITUDE] == NO_COLUMN && (place[COLUMN_X] == NO_COLUMN || place[COLUMN_Y] == NO_COLUMN)) {
    return fail(err, BAD_INPUT,
                "the header has no column '%c'; give x and y in metres east and north, or longitude and latitude in "
                "degrees east and north",
                place[COLUMN_X] == NO_COLUMN ? 'x' : 'y');
  }
  if (other_level != NULL && place[COLUMN_Z] == NO_COLUMN && !options->level_known && place[COLUMN_DEPTH] == NO_COLUMN)
    return fail(err, BAD_INPUT, "the column '%.60s' is not in metres; convert it, and head it z or depth", other_level);
  return OK;
}

station_columns columns_of_format(station_format format) {
  static const column orders[][COLUMNS] = {
      [STATIONS_TABLE] = {COLUMN_NAME, COLUMN_X, COLUMN_Y, COLUMN_Z},
      [STATIONS_SPECFEM] = {COLUMN_NAME, COLUMN_NETWORK, COLUMN_LATITUDE, COLUMN_LONGITUDE, COLUMNS, COLUMN_DEPTH},
      [STATIONS_SEISSOL] = {COLUMN_X, COLUMN_Y, COLUMN_Z}};
  static const int widths[] = {[STATIONS_TABLE] = 4, [STATIONS_SPECFEM] = 6, [STATIONS_SEISSOL] = 3};
  station_columns out = no_columns(widths[format]);
  for (int i = 0; i < out.width; i++)
    if (orders[format][i] != COLUMNS) out.place[orders[format][i]] = i;
  return out;
}
