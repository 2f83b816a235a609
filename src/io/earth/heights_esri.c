#include "earth/heights.h"

#include "earth/frame.h"
#include "earth/rows.h"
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

typedef struct reader {
  const char *path;
  int64_t line, count, size; /* The values read so far, and the bytes of the file. */
  double header[HEADER_KEYS];
  bool given[HEADER_KEYS], begun;
} reader;

static status read_header_line(reader *r, int key, char *rest, error *err) {
  rest += strspn(rest, " \t=:;,");
  rest[strcspn(rest, " \t;")] = '\0';
  for (size_t end = strlen(rest); end > 0 && rest[end - 1] == ','; end--) rest[end - 1] = '\0';
  const bool number = rows_number(rest, &r->header[key]) == TABLE_NUMBER;
  if (!number || (key != NO_DATA && isnan(r->header[key]))) {
    return fail_at(err, BAD_INPUT, r->path, r->line, "found '%.60s' after %s; give a number, with a decimal point",
                   rest, header_keys[key]);
  }
  if (r->given[key]) return fail_at(err, BAD_INPUT, r->path, r->line, "%s is given twice", header_keys[key]);
  r->given[key] = r->begun = true;
  return OK;
}

static status check_header(reader *r, int d, error *err) {
  if (!r->given[STEP + d]) r->header[STEP + d] = r->header[CELL_SIZE];
  const double count = r->header[COUNT + d];
  const char *lacking = !(count >= 2 && count == floor(count) && count <= GRID_MAX_VALUES) ? header_keys[COUNT + d]
                        : r->given[CORNER + d] == r->given[CENTER + d]                     ? header_keys[CORNER + d]
                        : !(r->header[STEP + d] > 0)                                       ? header_keys[CELL_SIZE]
                                                                                           : NULL;
  if (lacking == NULL) return OK;
  return fail_at(err, BAD_INPUT, r->path, r->line,
                 "the header above has no usable %s; give ncols and nrows (2 or more), xllcorner and yllcorner (or "
                 "xllcenter and yllcenter), and a cellsize above 0",
                 lacking);
}

static status start_grid(reader *r, grid *g, error *err) {
  status st = check_header(r, 0, err);
  if (st == OK) st = check_header(r, 1, err);
  if (st != OK) return st;
  const int64_t counts[3] = {(int64_t)r->header[COUNT], (int64_t)r->header[COUNT + 1], 1};
  if (counts[0] * counts[1] > r->size) {
    return fail_at(err, BAD_INPUT, r->path, 0, "is too short for its %" PRId64 " x %" PRId64 " values; is it cut off?",
                   counts[0], counts[1]);
  }
  st = grid_create(r->path, counts, 1, g, err);
  for (int d = 0; d < 2 && st == OK; d++) {
    const double step = r->header[STEP + d];
    const double first = r->given[CENTER + d] ? r->header[CENTER + d] : r->header[CORNER + d] + step / 2;
    for (int64_t i = 0; i < counts[d]; i++) g->axes[d].at[i] = first + (double)i * step;
    if (!(first + step > first) || !isfinite(g->axes[d].at[counts[d] - 1] - first)) {
      st = fail_at(err, BAD_INPUT, r->path, 0, "a cellsize of %g does not suit a corner at %g", step, first);
    }
  }
  return st;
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
    g->values[(rows - 1 - r->count / columns) * columns + r->count % columns] = none ? NAN : value;
    r->count++;
  }
  return OK;
}

static status read_line(reader *r, char *line, grid *g, error *err) {
  line[strcspn(line, "#")] = '\0';
  line += strspn(line, " \t");
  if (line[strspn(line, " \t,;")] == '\0' || *line == '%' || strncmp(line, "//", 2) == 0) return OK;
  if (g->values != NULL) return read_values(r, line, g, err);
  const size_t length = strcspn(line, " \t=:;,");
  for (int key = 0; key < HEADER_KEYS; key++) {
    if (length == strlen(header_keys[key]) && strncasecmp(line, header_keys[key], length) == 0) {
      return read_header_line(r, key, line + length, err);
    }
  }
  if (!r->begun) return OK; /* A title. */
  const status st = start_grid(r, g, err);
  return st == OK ? read_values(r, line, g, err) : st;
}

status heights_read_esri(const char *path, heights *out, error *err) {
  char *text = NULL;
  *out = (heights){.unit = UNIT_UNKNOWN, .height_unit = 1};
  status st = text_load(path, HEIGHTS_MAX_MIB, &text, err);
  reader r = {.path = path, .size = st == OK ? (int64_t)strlen(text) : 0};
  for (char *rest = text; st == OK && rest != NULL;) {
    r.line++;
    st = read_line(&r, strsep(&rest, "\n"), &out->nodes, err);
  }
  free(text);
  if (st != OK || (r.count > 0 && r.count == grid_node_count(&out->nodes))) return st;
  return fail_at(err, BAD_INPUT, path, 0, "has %" PRId64 " values, and its header says %g x %g; is it cut off?",
                 r.count, r.header[COUNT], r.header[COUNT + 1]);
}
