#include "points/station_columns.h"

#include "base/numbers.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

/* Where two headings mean the same, the earlier one here wins: name over id. */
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
                {"elevation", COLUMN_ELEVATION},
                {"elev", COLUMN_ELEVATION},
                {"altitude", COLUMN_ELEVATION},
                {"alt", COLUMN_ELEVATION},
                {"ele", COLUMN_ELEVATION},
                {"stel", COLUMN_ELEVATION},
                {"name", COLUMN_NAME},
                {"station", COLUMN_NAME},
                {"receiver", COLUMN_NAME},
                {"id", COLUMN_NAME},
                {"code", COLUMN_NAME},
                {"sta", COLUMN_NAME},
                {"stn", COLUMN_NAME},
                {"site", COLUMN_NAME},
                {"label", COLUMN_NAME},
                {"rsn", COLUMN_NAME},
                {"latitude", COLUMN_LATITUDE},
                {"lat", COLUMN_LATITUDE},
                {"slat", COLUMN_LATITUDE},
                {"stla", COLUMN_LATITUDE},
                {"longitude", COLUMN_LONGITUDE},
                {"lon", COLUMN_LONGITUDE},
                {"long", COLUMN_LONGITUDE},
                {"lng", COLUMN_LONGITUDE},
                {"slong", COLUMN_LONGITUDE},
                {"stlo", COLUMN_LONGITUDE},
                {"burial", COLUMN_DEPTH},
                {"depth", COLUMN_DEPTH},
                {"stdp", COLUMN_DEPTH},
                {"network", COLUMN_NETWORK},
                {"net", COLUMN_NETWORK},
                {"location", COLUMN_LOCATION},
                {"loc", COLUMN_LOCATION},
                {"channel", COLUMN_CHANNEL},
                {"cha", COLUMN_CHANNEL},
                {"starttime", COLUMN_START},
                {"start", COLUMN_START},
                {"endtime", COLUMN_END},
                {"end", COLUMN_END},
                {"medium", COLUMN_MEDIUM},
                {"vs", COLUMN_VS30}};
enum { HEADINGS = sizeof headings / sizeof *headings };

typedef struct heading {
  column meaning; /* COLUMNS if it is not known. */
  int rank;       /* The lowest wins. */
  const char *word, *unit;
} heading;

static const char GAPS[] = " _-/([.";

/* What follows the word, or NULL if the text does not start with it. */
static const char *after(const char *text, const char *word) {
  return strncasecmp(text, word, strlen(word)) == 0 ? text + strlen(word) + strspn(text + strlen(word), GAPS) : NULL;
}

static heading heading_of_word(const char *item) {
  size_t length = 0;
  while (isalpha((unsigned char)item[length])) length++;
  for (int i = 0; i < HEADINGS; i++) {
    const char *unit = strlen(headings[i].word) == length ? after(item, headings[i].word) : NULL;
    if (unit != NULL) return (heading){headings[i].meaning, i, headings[i].word, unit};
  }
  return (heading){COLUMNS, .word = "", .unit = ""};
}

static bool has_our_unit(heading h) {
  const size_t length = strcspn(h.unit, " )]");
  const int letter = length == 1 ? tolower((unsigned char)*h.unit) : 0;
  if (length == 0 || h.meaning >= COLUMN_NAME) return true;
  if (h.meaning != COLUMN_LONGITUDE && h.meaning != COLUMN_LATITUDE)
    return letter == 'm' || after(h.unit, "met") != NULL;
  return letter == 'e' || letter == 'n' || after(h.unit, "deg") != NULL || after(h.unit, "\xC2\xB0") != NULL;
}

/* The words after a level's may say from where it counts, before its unit or after it: "z (m a.s.l.)". */
static heading with_datum(heading h) {
  static const struct {
    const char *letters;
    column meaning;
  } datums[] = {{"abovegroundlevel", COLUMN_HEIGHT},
                {"aboveground", COLUMN_HEIGHT},
                {"agl", COLUMN_HEIGHT},
                {"abovesealevel", COLUMN_ELEVATION},
                {"abovemeansealevel", COLUMN_ELEVATION},
                {"asl", COLUMN_ELEVATION},
                {"amsl", COLUMN_ELEVATION},
                {"msl", COLUMN_ELEVATION},
                {"belowgroundlevel", COLUMN_DEPTH},
                {"belowground", COLUMN_DEPTH},
                {"belowsurface", COLUMN_DEPTH},
                {"bgl", COLUMN_DEPTH}};
  char letters[64] = "";
  for (size_t from = 0, to = 0; h.unit[from] != '\0' && to + 1 < sizeof letters; from++)
    if (isalpha((unsigned char)h.unit[from])) letters[to++] = (char)tolower((unsigned char)h.unit[from]);
  for (int i = 0; i < COUNT_OF(datums); i++) {
    char *at = strstr(letters, datums[i].letters);
    if (at == NULL || (datums[i].meaning == COLUMN_DEPTH) != (h.meaning == COLUMN_DEPTH)) continue;
    const char *rest = at + strlen(datums[i].letters);
    memmove(at, rest, strlen(rest) + 1);
    h.meaning = datums[i].meaning;
    if (column_takes_unit(h.meaning, letters)) h.unit = "";
    break;
  }
  return h;
}

/* Such as "depth to bedrock", or Z1.0, the depth at which vs reaches 1 km/s. */
static bool is_of_geology(heading h) {
  if (h.meaning == COLUMN_DEPTH) return after(h.unit, "to") != NULL && strchr(GAPS, h.unit[2]) != NULL;
  return h.meaning == COLUMN_Z && isdigit((unsigned char)h.unit[0]) && h.unit[1] != '\0';
}

/* A heading may name its owner first, as StationId and site_lat do. "Station name" ranks just after "station", and any
 * other after all the plain words. */
static heading heading_of(const char *item) {
  static const char *const owners[] = {"station", "sta", "site", "receiver", "sensor"};
  item += strspn(item, "# ");
  const heading first = heading_of_word(item);
  heading h = first;
  h.rank *= HEADINGS + 1;
  for (int i = 0; i < COUNT_OF(owners); i++) {
    const char *rest = after(item, owners[i]);
    if (rest == NULL || heading_of_word(rest).meaning == COLUMNS) continue;
    h = heading_of_word(rest);
    h.rank += 1 + (h.meaning == first.meaning ? first.rank : HEADINGS) * (HEADINGS + 1);
    break;
  }
  if (is_of_geology(h)) h.meaning = COLUMNS;
  const bool is_level = h.meaning == COLUMN_Z || h.meaning == COLUMN_ELEVATION || h.meaning == COLUMN_DEPTH;
  return is_level ? with_datum(h) : h;
}

column column_of_heading(const char *item) { return heading_of(item).meaning; }

bool column_takes_unit(column c, const char *unit) {
  return has_our_unit((heading){.meaning = c, .unit = unit + strspn(unit, GAPS)});
}

static station_columns no_columns(int width) {
  station_columns none = {.width = width};
  for (int c = 0; c < COLUMNS; c++) none.place[c] = NO_COLUMN;
  return none;
}

static void choose_position(const station_options *options, int *place) {
  if (place[COLUMN_LONGITUDE] == NO_COLUMN || place[COLUMN_LATITUDE] == NO_COLUMN)
    place[COLUMN_LONGITUDE] = place[COLUMN_LATITUDE] = NO_COLUMN;
  const bool both = place[COLUMN_X] != NO_COLUMN && place[COLUMN_Y] != NO_COLUMN;
  if (place[COLUMN_LONGITUDE] != NO_COLUMN && (!both || options->coordinates == COORDINATES_DEGREES))
    place[COLUMN_X] = place[COLUMN_Y] = NO_COLUMN;
}

/* Moves a column's place to another that has none. */
static void take_for(int *place, column from, column to) {
  if (place[to] == NO_COLUMN) place[to] = place[from];
  place[from] = NO_COLUMN;
}

static bool is_headed(const heading *best, const int *place, column c, const char *word) {
  return place[c] != NO_COLUMN && strcmp(best[c].word, word) == 0;
}

/* Beside longitude and latitude a depth counts before a z. There, and beside an easting, a `height` is surveyed. */
static void choose_level(const station_options *options, const heading *best, int *place) {
  const bool planar = place[COLUMN_X] != NO_COLUMN;
  const bool is_survey = !planar || is_headed(best, place, COLUMN_X, "easting");
  if (is_survey && is_headed(best, place, COLUMN_Z, "height")) take_for(place, COLUMN_Z, COLUMN_ELEVATION);
  if (options->elevation_is_z || options->z_down) take_for(place, COLUMN_ELEVATION, COLUMN_Z);
  if (planar && place[COLUMN_Z] != NO_COLUMN) place[COLUMN_DEPTH] = place[COLUMN_HEIGHT] = NO_COLUMN;
  if (place[COLUMN_HEIGHT] != NO_COLUMN) place[COLUMN_Z] = place[COLUMN_DEPTH] = NO_COLUMN;
  if (place[COLUMN_DEPTH] != NO_COLUMN) place[COLUMN_Z] = NO_COLUMN;
  if (place[COLUMN_Z] != NO_COLUMN) place[COLUMN_ELEVATION] = NO_COLUMN;
}

/* `foreign` has for each column a heading whose unit is not ours, or NULL. A burial is never passed over for that. */
static status check_level(const station_columns *columns, const char *const foreign[COLUMNS], error *err) {
  if (columns_have(columns, COLUMN_Z) || columns_have(columns, COLUMN_DEPTH) || columns_have(columns, COLUMN_HEIGHT))
    return OK;
  static const column levels[] = {COLUMN_DEPTH, COLUMN_HEIGHT, COLUMN_Z, COLUMN_ELEVATION};
  for (int i = 0; i < COUNT_OF(levels); i++) {
    const bool is_absolute = levels[i] == COLUMN_Z || levels[i] == COLUMN_ELEVATION;
    if (foreign[levels[i]] == NULL || (is_absolute && columns_have(columns, COLUMN_ELEVATION))) continue;
    return fail(err, BAD_INPUT, "the column '%.60s' is not in metres; convert it, and head it z, elevation or depth",
                foreign[levels[i]]);
  }
  return OK;
}

status columns_of_header(const table_row *row, const station_options *options, station_columns *out, error *err) {
  *out = no_columns(row->filled);
  int *place = out->place;
  heading best[COLUMNS] = {0};
  bool twice[COLUMNS] = {0};
  const char *foreign[COLUMNS] = {0};
  for (int i = 0; i < row->filled; i++) {
    const heading h = heading_of(row->items[i]);
    const column c = h.meaning;
    if (c == COLUMNS) continue;
    if (!has_our_unit(h)) {
      foreign[c] = row->items[i];
    } else if (place[c] == NO_COLUMN || h.rank <= best[c].rank) {
      twice[c] = place[c] != NO_COLUMN && h.rank == best[c].rank;
      best[c] = h;
      place[c] = i;
    }
  }
  if (place[COLUMN_X] != NO_COLUMN && (twice[COLUMN_LONGITUDE] || twice[COLUMN_LATITUDE]))
    place[COLUMN_LONGITUDE] = NO_COLUMN;
  for (column c = COLUMN_NETWORK; c < COLUMNS; c++)
    if (twice[c]) place[c] = NO_COLUMN;
  if (place[COLUMN_CHANNEL] == NO_COLUMN) place[COLUMN_LOCATION] = NO_COLUMN; /* It is then a place's name. */
  choose_position(options, place);
  for (column c = 0; c < COLUMNS; c++) {
    if (twice[c] && place[c] != NO_COLUMN)
      return fail(err, BAD_INPUT, "two columns are headed '%s'; keep one", best[c].word);
  }
  choose_level(options, best, place);
  if (place[COLUMN_LONGITUDE] == NO_COLUMN && (place[COLUMN_X] == NO_COLUMN || place[COLUMN_Y] == NO_COLUMN)) {
    return fail(err, BAD_INPUT,
                "the header has no column '%c'; give x and y in metres east and north, or longitude and latitude in "
                "degrees east and north",
                place[COLUMN_X] == NO_COLUMN ? 'x' : 'y');
  }
  return options->level_known ? OK : check_level(out, foreign, err);
}

station_columns columns_of_format(station_format format) {
  static const column orders[][COLUMNS] = {
      [STATIONS_TABLE] = {COLUMN_NAME, COLUMN_X, COLUMN_Y, COLUMN_Z},
      [STATIONS_SPECFEM] = {COLUMN_NAME, COLUMN_NETWORK, COLUMN_LATITUDE, COLUMN_LONGITUDE, COLUMNS, COLUMN_DEPTH},
      [STATIONS_SEISSOL] = {COLUMN_X, COLUMN_Y, COLUMN_Z},
      [STATIONS_BBP] = {COLUMN_LONGITUDE, COLUMN_LATITUDE, COLUMN_NAME}};
  static const int widths[] = {
      [STATIONS_TABLE] = 4, [STATIONS_SPECFEM] = 6, [STATIONS_SEISSOL] = 3, [STATIONS_BBP] = 3};
  station_columns out = no_columns(widths[format]);
  for (int i = 0; i < out.width; i++)
    if (orders[format][i] != COLUMNS) out.place[orders[format][i]] = i;
  return out;
}
