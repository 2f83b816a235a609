/* Heights as a matrix of text under a header: ESRI's ASCII grid, GeoClaw's types 2 and 3, and Surfer's DSAA. */
#include "grids/heights.h"

#include "base/numbers.h"
#include "grids/rows.h"
#include "text/lines.h"
#include "text/text.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* Each pair is for x and y. */
enum { COUNT = 0, CORNER = 2, CENTER = 4, STEP = 6, CELL_SIZE = 8, NO_DATA, HEADER_KEYS };
static const char *const header_keys[HEADER_KEYS] = {"ncols",     "nrows", "xllcorner", "yllcorner", "xllcenter",
                                                     "yllcenter", "dx",    "dy",        "cellsize",  "nodata_value"};

static const struct {
  const char *name;
  int key;
} geoclaw_keys[] = {{"mx", COUNT},   {"my", COUNT + 1},   {"xlower", CENTER},       {"ylower", CENTER + 1},
                    {"xll", CENTER}, {"yll", CENTER + 1}, {"nodatavalue", NO_DATA}, {"nodata", NO_DATA}};

/* Surfer's header is these pairs: the counts, and the least and the most of x, of y and of the heights. */
enum { SURFER_PAIRS = 4 };

typedef struct reader {
  const char *path;
  int64_t line, count, size; /* The values read so far, and the bytes of the file. */
  double header[HEADER_KEYS];
  bool given[HEADER_KEYS], begun;
  bool is_surfer; /* Its rows run from the south. */
  bool as_version1;
  int surfer_pairs;
  grid *nodes;
} reader;

static const char SEPARATORS[] = " \t=:;,";

/* The key that a text starts with, or -1. */
static int find_key(const char *text) {
  const size_t length = strcspn(text, SEPARATORS);
  for (int key = 0; key < HEADER_KEYS; key++) {
    if (length == strlen(header_keys[key]) && strncasecmp(text, header_keys[key], length) == 0) return key;
  }
  for (int i = 0; i < COUNT_OF(geoclaw_keys); i++) {
    const char *name = geoclaw_keys[i].name;
    if (length == strlen(name) && strncasecmp(text, name, length) == 0) return geoclaw_keys[i].key;
  }
  return -1;
}

static bool starts_with_number(const char *text) { return strspn(text, "0123456789+-.") > 0; }

static char *next_word(char *text) {
  text += strcspn(text, " \t");
  return text + strspn(text, " \t");
}

static status read_header_line(reader *r, int key, char *rest, error *err) {
  rest += strspn(rest, SEPARATORS);
  rest[strcspn(rest, " \t;")] = '\0';
  for (size_t end = strlen(rest); end > 0 && rest[end - 1] == ','; end--) rest[end - 1] = '\0';
  const bool number = rows_number(rest, &r->header[key]) == TABLE_NUMBER;
  if (!number || (key != NO_DATA && !isfinite(r->header[key]))) {
    return fail_at(err, BAD_INPUT, r->path, r->line, "found '%.60s' after %s; give a number, with a decimal point",
                   rest, header_keys[key]);
  }
  if (r->given[key]) return fail_at(err, BAD_INPUT, r->path, r->line, "%s is given twice", header_keys[key]);
  r->given[key] = r->begun = true;
  return OK;
}

/* GeoClaw may give a cellsize for x and one for y. */
static status read_steps(reader *r, char *numbers, error *err) {
  char *second = next_word(numbers);
  if (!starts_with_number(second)) return read_header_line(r, CELL_SIZE, numbers, err);
  TRY(read_header_line(r, STEP, numbers, err));
  return read_header_line(r, STEP + 1, second, err);
}

static status read_surfer_pair(reader *r, const char *line, error *err) {
  table_row row = {0};
  double pair[2];
  if (strlen(line) <= TABLE_MAX_LINE) table_split_at_blanks(line, &row);
  if (row.filled != 2 || table_number(row.items[0], &pair[0]) != TABLE_NUMBER ||
      table_number(row.items[1], &pair[1]) != TABLE_NUMBER) {
    return fail_at(err, BAD_INPUT, r->path, r->line, "found '%.60s' in Surfer's header; give two numbers", line);
  }
  const int d = r->surfer_pairs++ - 1;
  if (d < 0) memcpy(&r->header[COUNT], pair, sizeof pair);
  if (d == 0 || d == 1) {
    r->header[CENTER + d] = pair[0];
    r->header[STEP + d] = (pair[1] - pair[0]) / (r->header[COUNT + d] - 1);
    r->given[CENTER + d] = r->given[STEP + d] = true;
  }
  r->begun = true;
  return OK;
}

static status check_header(reader *r, int d, error *err) {
  if (!r->given[STEP + d]) r->header[STEP + d] = r->header[CELL_SIZE];
  const double count = r->header[COUNT + d];
  const char *lacking = NULL;
  if (!(count >= 2 && count == floor(count) && count <= GRID_MAX_VALUES)) {
    lacking = header_keys[COUNT + d];
  } else if (r->given[CORNER + d] == r->given[CENTER + d]) {
    lacking = header_keys[CORNER + d];
  } else if (!(r->header[STEP + d] > 0)) {
    lacking = header_keys[CELL_SIZE];
  }
  if (lacking == NULL) return OK;
  return fail_at(err, BAD_INPUT, r->path, r->line,
                 "the header above has no usable %s; give ncols and nrows (2 or more), xllcorner and yllcorner (or "
                 "xllcenter and yllcenter), and a cellsize above 0",
                 lacking);
}

static status start_grid(reader *r, grid *g, error *err) {
  TRY(check_header(r, 0, err));
  TRY(check_header(r, 1, err));
  const int64_t counts[3] = {(int64_t)r->header[COUNT], (int64_t)r->header[COUNT + 1], 1};
  if (counts[0] * counts[1] > r->size) {
    return fail_at(err, BAD_INPUT, r->path, 0, "is too short for its %" PRId64 " x %" PRId64 " values; is it cut off?",
                   counts[0], counts[1]);
  }
  TRY(grid_create(r->path, counts, 1, g, err));
  for (int d = 0; d < 2; d++) {
    const double step = r->header[STEP + d];
    const double first = r->given[CENTER + d] ? r->header[CENTER + d] : r->header[CORNER + d] + step / 2;
    for (int64_t i = 0; i < counts[d]; i++) g->axes[d].at[i] = first + (double)i * step;
    if (!(first + step > first) || !isfinite(g->axes[d].at[counts[d] - 1] - first)) {
      return fail_at(err, BAD_INPUT, r->path, 0, "a cellsize of %g does not suit a corner at %g", step, first);
    }
  }
  return OK;
}

static status read_values(reader *r, char *line, grid *g, error *err) {
  const int64_t columns = g->axes[0].count, rows = g->axes[1].count;
  /* A comma between digits marks decimals only if something else separates the values. */
  const char *gap = strpbrk(line, " \t;");
  const bool commas = gap == NULL || gap[strspn(gap, " \t")] == '\0' || strstr(line, ", ") != NULL;
  const char *separators = commas ? " \t;," : " \t;";
  char *state = NULL;
  for (char *word = strtok_r(line, separators, &state); word != NULL; word = strtok_r(NULL, separators, &state)) {
    double value = 0;
    const table_number_kind kind = rows_number(word, &value);
    if (kind != TABLE_NUMBER) {
      return fail_at(err, BAD_INPUT, r->path, r->line, "found '%.60s' where a height belongs%s", word,
                     kind == TABLE_AMBIGUOUS ? ": its comma may mark decimals or thousands" : "");
    }
    if (r->count == columns * rows) {
      return fail_at(err, BAD_INPUT, r->path, r->line, "has more than the header's %" PRId64 " x %" PRId64 " values",
                     columns, rows);
    }
    if (!r->given[NO_DATA]) value = heights_mark_no_data(value);
    const bool none = r->given[NO_DATA] && fabs(value - r->header[NO_DATA]) <= 1e-7 * fabs(value);
    const int64_t row = r->is_surfer ? r->count / columns : rows - 1 - r->count / columns;
    g->values[row * columns + r->count % columns] = none ? NAN : value;
    r->count++;
  }
  return OK;
}

static status read_line(void *context, char *line, error *err) {
  reader *r = context;
  grid *g = r->nodes;
  line[strcspn(line, "#")] = '\0';
  line += strspn(line, " \t");
  if (line[strspn(line, " \t,;")] == '\0' || *line == '%' || strncmp(line, "//", 2) == 0) return OK;
  if (g->values != NULL) return read_values(r, line, g, err);
  if (r->is_surfer && r->surfer_pairs < SURFER_PAIRS) return read_surfer_pair(r, line, err);
  r->is_surfer |= !r->begun && strncmp(line, "DSAA", 4) == 0;
  /* ESRI's value follows its key, and GeoClaw's goes before. */
  int key = find_key(line);
  char *value = key >= 0 ? line + strcspn(line, SEPARATORS) : line;
  const bool is_title = !r->begun && key == COUNT + 1 && !starts_with_number(value + strspn(value, SEPARATORS));
  if (is_title) return OK; /* As "My hill". */
  if (key < 0 && starts_with_number(line)) {
    key = find_key(next_word(line));
    if (key < 0 && find_key(next_word(next_word(line))) == CELL_SIZE) key = CELL_SIZE;
  }
  if (key == CELL_SIZE && !r->as_version1) return read_steps(r, value + strspn(value, SEPARATORS), err);
  if (key >= 0) return read_header_line(r, key, value, err);
  if (!r->begun) return OK; /* A title. */
  TRY(start_grid(r, g, err));
  return read_values(r, line, g, err);
}

status heights_read_ascii(const grid_request *request, heights *out, error *err) {
  const char *path = request->path;
  char *text = NULL;
  TRY(text_load(path, HEIGHTS_MAX_MIB, &text, err));
  reader r = {.path = path, .size = (int64_t)strlen(text), .as_version1 = request->as_version1, .nodes = &out->nodes};
  const line_reader lines = {.path = path, .number = &r.line, .read = read_line, .context = &r};
  const status st = lines_read(&lines, text, err);
  free(text);
  if (st != OK) return st;
  if (r.count > 0 && r.count == grid_node_count(&out->nodes)) return heights_set_frame(request, UNIT_UNKNOWN, out, err);
  return fail_at(err, BAD_INPUT, path, 0, "has %" PRId64 " values, and its header says %g x %g; is it cut off?",
                 r.count, r.header[COUNT], r.header[COUNT + 1]);
}
