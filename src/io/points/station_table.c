/* Reads a file of receivers: titles, then perhaps a header, then a row for each. */
#include "points/station_formats.h"

#include "base/numbers.h"
#include "points/station_header.h"
#include "text/lines.h"
#include "text/text.h"

#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

typedef struct table_reader {
  station_reading *file;
  const station_options *options;
  station_format format; /* Known once there is a row. */
  char separator;
  int64_t line, title_line; /* The last line that was passed over as a title, or 0. */
  station_header header;
  bool headed, started; /* Whether the header counts, and whether a row of data has been seen. */
  station_columns columns;
  table_row row;
  int shortest, last_number; /* The fewest items of a row, and the last item that has had a number. */
  int64_t short_line;
  int64_t rows;
  double sums[2];     /* Of its first two coordinates so far. */
  int64_t sum_line;   /* Of the last row, if that is the sum of those before it. */
  int64_t point_line; /* The first with a number like 1.234. */
  bool has_decimal_comma;
} table_reader;

#define refuse_line(r, line, ...) fail_at((r)->file->err, BAD_INPUT, (r)->file->path, (line), __VA_ARGS__)
#define refuse_row(r, ...) refuse_line((r), (r)->line, __VA_ARGS__)
#define warn_at(r, line, ...) warn_with((r)->file->notes, error_set, (r)->file->path, (line), __VA_ARGS__)

static const char *const layouts[] = {[STATIONS_TABLE] = "name, x, y, z",
                                      [STATIONS_SPECFEM] = "name, network, latitude, longitude, elevation, burial",
                                      [STATIONS_SEISSOL] = "x, y, z",
                                      [STATIONS_BBP] = "longitude, latitude, name"};

static bool has(const table_reader *r, column c) { return columns_have(&r->columns, c); }

static bool is_number(const table_row *row, int item) {
  return item < row->filled && table_number(row->items[item], &(double){0}) != TABLE_TEXT;
}

static bool is_angle(const char *item, double most) {
  double angle = 0;
  return table_number(item, &angle) != TABLE_TEXT && fabs(angle) <= most && strpbrk(item, ".,") != NULL;
}

static station_format guess_format(const table_row *row) {
  if (row->filled == 3 && table_count_numbers(row) == 3) return STATIONS_SEISSOL;
  if (row->filled == 6 && !is_number(row, 1) && table_count_numbers(row) - is_number(row, 0) == 4)
    return STATIONS_SPECFEM;
  if (row->filled >= 3 && is_angle(row->items[0], 360) && is_angle(row->items[1], 90) && !is_number(row, 2))
    return STATIONS_BBP;
  return STATIONS_TABLE;
}

/* A header with unknown words, over rows that fit a format, may only say in which order the positions are. */
static bool takes_only_order(table_reader *r, const station_columns *named, int east, int north) {
  const bool is_specfem = r->format == STATIONS_SPECFEM;
  int *x = &r->columns.place[is_specfem ? COLUMN_LONGITUDE : COLUMN_X];
  int *y = &r->columns.place[is_specfem ? COLUMN_LATITUDE : COLUMN_Y];
  const bool lacks_z = columns_have(named, COLUMN_X) && !columns_have_level(named) && r->row.filled == r->columns.width;
  const bool has_same_places = (east == *x && north == *y) || (east == *y && north == *x);
  if (r->header.is_sure || !has_same_places || !(is_specfem || lacks_z)) return false;
  *x = east;
  *y = north;
  return true;
}

static status take_header(table_reader *r) {
  station_columns named;
  if (columns_of_header(&r->header.row, r->options, &named, r->file->err) != OK)
    return refuse_line(r, r->header.line, "%s", r->file->err->message);
  const bool planar = columns_have(&named, COLUMN_X);
  const int east = named.place[planar ? COLUMN_X : COLUMN_LONGITUDE];
  const int north = named.place[planar ? COLUMN_Y : COLUMN_LATITUDE];
  if (!r->header.is_sure && !(is_number(&r->row, east) && is_number(&r->row, north))) return OK;
  r->headed = true;
  if (takes_only_order(r, &named, east, north)) return OK;
  if (r->options->format == STATIONS_AUTO) r->format = STATIONS_TABLE;
  const bool starts_with_name = column_of_heading(r->header.row.items[0]) == COLUMNS && !r->header.is_sure;
  if (starts_with_name && !columns_have(&named, COLUMN_NAME)) named.place[COLUMN_NAME] = 0;
  r->columns = named;
  return OK;
}

/* At the first row. Without a header, tabs that do not give a format's columns are only blanks. */
static status choose_columns(table_reader *r, const char *line) {
  const bool is_bbp = r->format == STATIONS_BBP;
  const bool tries_header =
      r->header.is_sure || (r->header.line > 0 && !is_bbp && header_suits(&r->header, &r->row, r->separator));
  const station_format asked = r->format;
  if (asked == STATIONS_AUTO) r->format = guess_format(&r->row);
  const bool has_tabs = r->separator == '\t' || r->separator == TABLE_TAB_RUNS;
  const bool fits = r->format == STATIONS_BBP || r->row.filled == columns_of_format(r->format).width;
  if (has_tabs && !tries_header && !fits) {
    r->separator = TABLE_BLANKS;
    table_split_at(line, r->separator, &r->row);
    if (asked == STATIONS_AUTO) r->format = guess_format(&r->row);
  }
  r->columns = columns_of_format(r->format);
  return tries_header ? take_header(r) : OK;
}

static int needed_width(const table_reader *r) {
  int width = 0;
  for (column c = 0; c <= COLUMN_NETWORK; c++) width = max_int(width, r->columns.place[c] + 1);
  return width;
}

/* As the Broadband Platform does. They are on the ground, and a row may lack its last numbers. */
static bool lists_sites(const table_reader *r) {
  return r->format == STATIONS_BBP || (has(r, COLUMN_VS30) && !has(r, COLUMN_X) && !columns_have_level(&r->columns));
}

/* A row may lack the header's last columns if they are not needed. Editors drop tabs there; with another separator they
 * must be notes, or an item that is missing before them would go unseen. */
static status check_width(table_reader *r) {
  const table_row *row = &r->row;
  const int width = r->columns.width;
  if (r->format == STATIONS_BBP && !r->headed && row->filled >= width) return OK;
  if (!r->headed && (row->filled > width || row->count < width))
    return refuse_row(r, "found %d columns; write %s, or name the columns in a header", row->filled,
                      layouts[r->format]);
  if (row->filled > width || row->count < needed_width(r))
    return refuse_row(r, "found %d columns, where the header has %d", row->filled, width);
  if (r->short_line == 0 || row->count < r->shortest) {
    r->shortest = row->count;
    r->short_line = r->line;
  }
  for (int i = needed_width(r); i < row->filled; i++)
    if (i > r->last_number && is_number(row, i)) r->last_number = i;
  if (r->last_number < r->shortest || r->separator == '\t' || r->separator == '|' || lists_sites(r)) return OK;
  return refuse_line(r, r->short_line, "found %d columns, where the header has %d", r->shortest, width);
}

static const char *item_in(const table_reader *r, column c) {
  return has(r, c) && r->columns.place[c] < r->row.count ? r->row.items[r->columns.place[c]] : "";
}

/* Beside x and y, a longitude and a latitude are only a label. Of a depth and an elevation, one is enough. */
static bool may_lack(const table_reader *r, column c) {
  if (c == COLUMN_LONGITUDE || c == COLUMN_LATITUDE) return has(r, COLUMN_X);
  if (c == COLUMN_ELEVATION) return has(r, COLUMN_DEPTH) || has(r, COLUMN_HEIGHT);
  return c == COLUMN_DEPTH && has(r, COLUMN_ELEVATION) && item_in(r, c)[0] == '\0';
}

/* Fills in the numbers of the columns that count, and NAN for the others. */
static status read_numbers(table_reader *r, double values[COLUMN_NAME]) {
  static const char *const names[COLUMN_NAME] = {"x",        "y",         "z",          "longitude",
                                                 "latitude", "the depth", "the height", "the elevation"};
  for (column c = 0; c < COLUMN_NAME; c++) {
    const char *item = item_in(r, c);
    const table_number_kind kind = table_number(item, &values[c]);
    if (kind == TABLE_NUMBER && strchr(item, ',') != NULL) r->has_decimal_comma = true;
    if (kind == TABLE_NUMBER && r->point_line == 0 && table_may_have_thousands(item, '.')) r->point_line = r->line;
    if (kind == TABLE_NUMBER && fabs(values[c]) <= 1e9) continue;
    values[c] = NAN;
    if (!has(r, c) || may_lack(r, c)) continue;
    if (kind == TABLE_AMBIGUOUS)
      return refuse_row(r, "the comma in '%s' may mark decimals or thousands; write it like 1234.5", item);
    return refuse_row(r, "found '%.60s' for %s; write %s%snumbers like 1234.5, up to 1e9", item, names[c],
                      r->headed ? "" : layouts[r->format], r->headed ? "" : ", with ");
  }
  return OK;
}

static bool is_one_of(const char *word, const char *const *list) {
  while (*list != NULL && strcasecmp(word, *list) != 0) list++;
  return *list != NULL;
}

/* Whether a text starts with such a label, and goes on with numbers or nothing. */
static bool says_total(const char *text) {
  static const char *const labels[] = {"total", "totals", "grand total", "subtotal", "average"};
  static const char gaps[] = " \t,;|:\"'";
  text += strspn(text, gaps);
  for (size_t i = 0; i < sizeof labels / sizeof *labels; i++) {
    if (strncasecmp(text, labels[i], strlen(labels[i])) != 0) continue;
    const char *rest = text + strlen(labels[i]);
    if (*rest == '\0' || (strspn(rest, gaps) > 0 && !isalpha((unsigned char)rest[strspn(rest, gaps)]))) return true;
  }
  return false;
}

/* Whether a position is the sum of those before it, or with `mean` their mean. */
static bool sums_up(const table_reader *r, const double at[2], bool mean) {
  const double rows = (double)r->rows;
  bool equal = rows >= 2;
  for (int d = 0; d < 2; d++) equal &= fabs(r->sums[d] - at[d] * (mean ? rows : 1)) <= 1e-4 * fabs(r->sums[d]);
  return equal && r->sums[0] != 0 && r->sums[1] != 0;
}

static status skip_total(table_reader *r) {
  warn_at(r, r->line, "taken for a spreadsheet's total, and left out; if it is a receiver, rename it");
  return OK;
}

/* A run's own table has that column. Its rows are all receivers, whatever their names. */
static bool may_have_totals(const table_reader *r) { return !has(r, COLUMN_MEDIUM); }

static bool is_total(table_reader *r, const char *label, const double at[2]) {
  static const char *const labels[] = {"sum", "summe", "gesamt", "mean", "avg", "all", NULL};
  if (!may_have_totals(r)) return false;
  if (says_total(label) || (is_one_of(label, labels) && (sums_up(r, at, false) || sums_up(r, at, true)))) return true;
  r->sum_line = sums_up(r, at, false) && r->rows > 2 ? r->line : 0;
  for (int d = 0; d < 2; d++) r->sums[d] += at[d];
  return false;
}

/* A run puts an apostrophe before a name that a spreadsheet would take for a formula. */
static const char *name_in(const table_reader *r) {
  const char *name = item_in(r, COLUMN_NAME);
  const bool is_guarded = has(r, COLUMN_MEDIUM) && name[0] == '\'' && strspn(name + 1, "=+-@'") > 0;
  return name + is_guarded;
}

/* SPECFEM can be told that the burial is a z, and the file does not say so. */
static status read_level(const table_reader *r, const double values[COLUMN_NAME], bool in_fluid, station_entry *entry) {
  const station_options *options = r->options;
  const double depth = values[COLUMN_DEPTH];
  entry->elevation = values[COLUMN_ELEVATION];
  entry->z = options->depth_is_z && !isnan(depth) ? depth : values[COLUMN_Z];
  entry->is_height = has(r, COLUMN_HEIGHT);
  entry->depth = entry->is_height ? 0 - values[COLUMN_HEIGHT] : depth;
  if (!isnan(entry->z)) entry->elevation = NAN;
  const bool is_explained = options->depth_is_z || options->level_known || options->elevation_is_z ||
                            options->in_fluid || in_fluid || channel_is_seed(entry->channel);
  if (!(depth < 0) || is_explained) return OK;
  return refuse_row(r,
                    "a burial of %g m is above the ground; is it a z? If so give 'depth_is_z: true', and for "
                    "microphones or hydrophones give 'side: fluid'",
                    depth);
}

static status add_station(table_reader *r, const double values[COLUMN_NAME]) {
  static const char *const fluids[] = {"fluid", "air", "water", NULL};
  const bool planar = has(r, COLUMN_X);
  const bool in_fluid = is_one_of(item_in(r, COLUMN_MEDIUM), fluids);
  char number[32] = "";
  text_append(number, sizeof number, "%05" PRId64, r->rows + 1);
  station_entry entry = {
      .line = r->line,
      .name = has(r, COLUMN_NAME) ? name_in(r) : number,
      .network = item_in(r, COLUMN_NETWORK),
      .location = item_in(r, COLUMN_LOCATION),
      .channel = item_in(r, COLUMN_CHANNEL),
      .start = item_in(r, COLUMN_START),
      .end = item_in(r, COLUMN_END),
      .at = {values[planar ? COLUMN_X : COLUMN_LONGITUDE], values[planar ? COLUMN_Y : COLUMN_LATITUDE]}};
  if (is_total(r, entry.name, entry.at)) return skip_total(r);
  TRY(read_level(r, values, in_fluid, &entry));
  TRY(station_add_entry(r->file, &entry));
  r->rows++;
  station *s = &r->file->list->items[r->file->list->count - 1];
  s->wants_fluid |= in_fluid;
  s->has_medium = has(r, COLUMN_MEDIUM);
  if (planar && !isnan(values[COLUMN_LONGITUDE] + values[COLUMN_LATITUDE])) {
    s->longitude = values[COLUMN_LONGITUDE];
    s->latitude = values[COLUMN_LATITUDE];
  }
  return OK;
}

/* Below the header. Any other unit than ours is then refused as a number. */
static bool is_row_of_units(const table_reader *r) {
  bool are_ours = r->headed && r->rows == 0 && table_count_numbers(&r->row) == 0;
  int given = 0;
  for (column c = 0; c < COLUMN_NAME && are_ours; c++) {
    are_ours = column_takes_unit(c, item_in(r, c));
    given += item_in(r, c)[0] != '\0';
  }
  return are_ours && given > 0;
}

static status read_station(table_reader *r, const char *line) {
  if (!r->started) TRY(choose_columns(r, line));
  r->started = true;
  if (is_row_of_units(r)) return OK;
  if (may_have_totals(r) && says_total(line)) return skip_total(r);
  double values[COLUMN_NAME];
  TRY(check_width(r));
  TRY(read_numbers(r, values));
  return add_station(r, values);
}

static status read_line(void *context, char *line, error *err) {
  (void)err; /* The file has it. */
  table_reader *r = context;
  table_split_at(line, r->separator, &r->row);
  const table_row *row = &r->row;
  if (row->filled > TABLE_MAX_COLUMNS) {
    return row->comment ? OK : refuse_row(r, "over the limit of %d columns", TABLE_MAX_COLUMNS);
  }
  if (row->filled == 0 || (row->comment && r->started)) return OK;
  if (r->started) return read_station(r, line);
  if (header_offer(&r->header, line, r->line, r->separator) || row->comment) return OK;
  if (!r->header.is_sure && (table_count_numbers(row) < 2 || says_total(line))) {
    r->title_line = r->line;
    return OK;
  }
  return read_station(r, line);
}

/* SPECFEM's columns of degrees may have metres. */
static void settle_degrees(const table_reader *r) {
  station *first = r->file->list->items + r->file->first;
  station *end = first + r->rows;
  const coordinate_kind asked = r->options->coordinates;
  bool degrees = asked == COORDINATES_DEGREES || (asked == COORDINATES_AUTO && !has(r, COLUMN_X));
  for (const station *s = first; s < end && asked == COORDINATES_AUTO && r->format == STATIONS_SPECFEM; s++)
    degrees &= !beyond_degrees(s->given.at[0], s->given.at[1]);
  for (station *s = first; s < end; s++) s->given.in_degrees = degrees;
}

static void warn_of_guesses(const table_reader *r) {
  const bool is_planar = r->format == STATIONS_TABLE || r->format == STATIONS_SEISSOL;
  const bool has_odd_header = r->header.line > 0 && (!r->header.row.comment || (is_planar && !r->header.starts_with_x));
  const int64_t title_line = has_odd_header ? r->header.line : r->title_line;
  if (title_line > 0 && !r->headed)
    warn_at(r, title_line, "taken for a title; the rows below are read as %s", layouts[r->format]);
  if (r->point_line > 0 && r->has_decimal_comma) {
    warn_at(
        r, r->point_line,
        "a point here is read as a decimal one, though the file has decimal commas; if it marks thousands, remove it");
  }
  if (r->sum_line > 0) {
    warn_at(r, r->sum_line,
            "this last receiver is at the sum of the others' positions; if it is a spreadsheet's total, remove it");
  }
  if (!columns_have_level(&r->columns) && !lists_sites(r) && !r->options->level_known)
    warn_at(r, 0, "has no column z or depth, so its receivers are put on the ground");
}

static station_format format_of(const station_reading *file) {
  const char *ending = strrchr(file->path, '.');
  const bool is_bbp = ending != NULL && strcasecmp(ending, ".stl") == 0;
  return file->options->format == STATIONS_AUTO && is_bbp ? STATIONS_BBP : file->options->format;
}

status station_table_read(station_reading *file) {
  table_reader r = {.file = file, .options = file->options, .format = format_of(file)};
  char *text = NULL;
  TRY(text_load(file->path, STATIONS_MAX_MIB, &text, file->err));
  r.separator = table_separator(text);
  const line_reader lines = {
      .path = file->path, .number = &r.line, .longest = TABLE_MAX_LINE, .read = read_line, .context = &r};
  const status st = lines_read(&lines, text, file->err);
  free(text);
  if (st != OK) return st;
  if (r.rows == 0) return refuse_line(&r, 0, "has no receivers; write a row of name, x, y, z for each");
  warn_of_guesses(&r);
  settle_degrees(&r);
  file->is_inventory = has(&r, COLUMN_NETWORK) || has(&r, COLUMN_CHANNEL) || has(&r, COLUMN_START);
  file->lists_grounds = has(&r, COLUMN_NETWORK) && has(&r, COLUMN_START);
  file->qualifies = r.format == STATIONS_SPECFEM;
  return OK;
}
