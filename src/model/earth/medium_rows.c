/* Reads the rows of a medium, from the config or from a file, and finds what their columns are. */
#include "earth/medium_parts.h"

#include "base/alloc.h"
#include "base/numbers.h"
#include "grids/model96.h"
#include "grids/tomography.h"
#include "text/text.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { ROWS_MAX_MIB = 512 };

/* The formats whose columns have no names. */
static const struct {
  const char *extension;
  int counters; /* As in number_rows. */
  const char *columns[6];
} formats[] = {
    {".tvel", 0, {"depth", "vp", "vs", "rho", "qp", "qs"}},
    {".nd", 0, {"depth", "vp", "vs", "rho", "qp", "qs"}},
    {".vel", 1, {"thickness", "vp", "vs", "rho", "qp", "qs"}},
    {".vel", 2, {"vp", "vs", "rho", "thickness", "qp", "qs"}},
};

static file_column named(const medium_rows *t, const char *name, const char *unit) {
  return (file_column){name, unit, rows_label(&t->rows, name)};
}

static status read_inline(medium *m, const node *list, medium_rows *t, error *err) {
  const node *first = list->first;
  if (first == NULL || first->count == 0) return refuse(err, list, "give rows such as {depth: 0, vp: 6000, ...}");
  if (node_find(m->keys, "columns") != NULL)
    return refuse(err, m->keys, "these rows name their values; remove columns");
  number_rows *rows = &t->rows;
  m->path = list->origin;
  rows->values = alloc_array(list->count * first->count, sizeof *rows->values);
  rows->lines = alloc_array(list->count, sizeof *rows->lines);
  if (rows->values == NULL || rows->lines == NULL) return fail_memory(err);
  for (const node *key = first->first; key != NULL; key = key->next)
    t->columns[rows->columns++] = named(t, key->key, "");
  for (const node *row = first; row != NULL; row = row->next) {
    for (int c = 0; c < rows->columns; c++) {
      const node *value = node_find(row, t->columns[c].name);
      if (value == NULL || row->count != first->count) return refuse(err, row, "give every row the keys of the first");
      rows->values[rows->count * rows->columns + c] = value->number;
    }
    rows->lines[rows->count++] = row->line;
  }
  return OK;
}

static const char *const *apply_format(const char *path, medium_rows *t) {
  const char *extension = strrchr(path, '.');
  for (int i = 0; i < COUNT_OF(formats) && extension != NULL; i++) {
    if (strcasecmp(extension, formats[i].extension) != 0 || t->rows.counters != formats[i].counters) continue;
    t->in_km = true;
    t->linear = formats[i].counters == 0;
    return t->rows.columns <= COUNT_OF(formats[i].columns) ? formats[i].columns : NULL;
  }
  return NULL;
}

static status name_columns(const medium *m, const char *const *usual, medium_rows *t, error *err) {
  const number_rows *rows = &t->rows;
  const node *given = node_find(m->keys, "columns");
  const node *name = given != NULL ? given->first : NULL;
  if (given != NULL && given->count != rows->columns) {
    return refuse(err, given, "names %" PRId64 " columns, and %.300s has %d; write `skip` for those to leave out",
                  given->count, m->path, rows->columns);
  }
  if (given == NULL && rows->header_line == 0 && usual == NULL) {
    return fail_at(err, BAD_INPUT, m->path, rows->lines[0], "no header names these %d columns; add one, or give %s",
                   rows->columns,
                   m->is_one_value ? "`variable`, or a key like `columns: [depth, value]`"
                                   : "the material a key like `columns: [depth, vp, vs, rho]`");
  }
  for (int c = 0; c < rows->columns; c++) {
    const char *const *headings = rows->header_line > 0 ? rows->header.items : usual;
    const char *word = name != NULL ? name->text : headings[c];
    const geocsv_column *stated = &t->stated[c];
    t->columns[c] = named(t, word, unit_is_given(stated->unit) ? stated->unit : rows_unit(rows, c));
    const bool is_level = given == NULL && meaning_axis(t->columns[c].label.means) == 2;
    if (is_level && stated->runs_up) t->columns[c].label.means = MEANS_HEIGHT;
    if (is_level && stated->runs_down) t->columns[c].label.means = MEANS_DEPTH;
    if (name != NULL) name = name->next;
  }
  return OK;
}

/* Its first column is a thickness under any heading, and a Q below 1 stands for 1 / Q. */
static void apply_model96(const medium *m, medium_rows *t) {
  t->in_km = true;
  if (node_find(m->keys, "columns") == NULL) t->columns[0] = named(t, "thickness", "km");
  for (int c = 0; c < t->rows.columns; c++) {
    const meaning means = t->columns[c].label.means;
    for (int64_t i = 0; i < t->rows.count && (means == MEANS_QP || means == MEANS_QS); i++) {
      double *q = rows_at(&t->rows, i, c);
      if (*q > 0 && *q < 1) *q = 1 / *q;
    }
  }
}

static status read_file(const medium *m, medium_rows *t, error *err) {
  static const char *const of_specfem[] = {"x", "y", "height", "vp", "vs", "rho", "qp", "qs"};
  char *text = NULL;
  TRY(text_load(m->path, ROWS_MAX_MIB, &text, err));
  bool is_model96 = false;
  status st = m->as_version1 ? OK : model96_take_header(m->path, text, &is_model96, err);
  tomography_header header = {0};
  const bool is_tomography = !m->as_version1 && tomography_take_header(text, &header);
  if (st == OK)
    st = rows_parse(m->path, text, m->as_version1, m->is_one_value ? medium_value_name(m) : NULL, &t->rows, err);
  if (st == OK && !m->as_version1) geocsv_apply(text, &t->rows, t->stated);
  free(text);
  if (st != OK) return st;
  if (!is_tomography) {
    TRY(name_columns(m, apply_format(m->path, t), t, err));
    if (is_model96) apply_model96(m, t);
    return OK;
  }
  TRY(tomography_place_rows(m->path, &header, &t->rows, err));
  t->rows.header_line = 0;
  return name_columns(m, of_specfem, t, err);
}

bool medium_rows_agree(const medium_rows *t, int64_t row, int64_t other) {
  for (int c = 0; c < t->chosen.count; c++) {
    const int column = t->chosen.column[c];
    if (islessgreater(*rows_at(&t->rows, row, column), *rows_at(&t->rows, other, column))) return false;
  }
  return true;
}

static double *place_of(const medium_rows *t, int64_t row) { return rows_at(&t->rows, row, t->place); }

/* A table that has depths and thicknesses goes by its depths. */
static status find_place(const medium *m, medium_rows *t, error *err) {
  static const meaning places[] = {MEANS_DEPTH, MEANS_HEIGHT, MEANS_Z, MEANS_THICKNESS, MEANS_BOTTOM};
  t->place = -1;
  for (int i = 0; i < COUNT_OF(places) && t->place < 0; i++)
    TRY(medium_find_column(m, t->columns, t->rows.columns, places[i], &t->place, err));
  if (t->place >= 0) return rows_check_column(&t->rows, m->path, t->place, err);
  node_error(err, m->keys, "%.300s has no column of depth, height or thickness, only", m->path);
  for (int c = 0; c < t->rows.columns; c++)
    text_append(err->message, sizeof err->message, "%s %.30s", c > 0 ? "," : "", t->columns[c].name);
  text_append(err->message, sizeof err->message, "; name one with the key `columns`");
  for (int i = 0; i < COUNT_OF(places); i++) medium_add_doubt(m, t->columns, t->rows.columns, places[i], err);
  return BAD_INPUT;
}

/* A grid's z that runs further above 0 than below may be a depth that starts in the hills. */
static status check_direction(const medium *m, const medium_rows *t, error *err) {
  const meaning means = t->columns[t->place].label.means;
  double least = INFINITY, most = -INFINITY;
  for (int64_t i = 0; i < t->rows.count; i++) {
    least = fmin(least, *place_of(t, i));
    most = fmax(most, *place_of(t, i));
  }
  if (least >= most) return OK;
  if (means == MEANS_Z && (least >= 0 || (m->data.kind == FIELD_GRID && most > -least)))
    return refuse(err, m->keys, "z in %.300s could be a depth or a height; say which with `columns`", m->path);
  if (means == MEANS_DEPTH && most <= 0) {
    return fail_at(err, BAD_INPUT, m->path, t->rows.lines[t->rows.count - 1],
                   "no depth is above 0, and depth grows downwards; if these are heights, call them `height`");
  }
  return OK;
}

/* Turns thicknesses or bottoms into the layers' tops. The last row is a half-space, whatever it says. */
static status stack_layers(const medium *m, medium_rows *t, double factor, error *err) {
  const bool by_bottom = t->columns[t->place].label.means == MEANS_BOTTOM;
  double top = 0;
  for (int64_t i = 0; i < t->rows.count; i++) {
    const double value = *place_of(t, i) * factor;
    const double thickness = by_bottom ? value - top : value;
    if (i < t->rows.count - 1 && !(thickness > 0 && thickness < 1e9)) {
      return fail_at(err, BAD_INPUT, m->path, t->rows.lines[i],
                     "%g m is no thickness; only the last row, the half-space, may lack one", thickness);
    }
    *place_of(t, i) = top;
    top = by_bottom ? value : top + value;
  }
  return OK;
}

/* Turns the places into metres down from the datum. */
static status measure_down(medium *m, medium_rows *t, error *err) {
  const file_column *column = &t->columns[t->place];
  const meaning means = column->label.means;
  const bool from_sea = t->stated[t->place].from_sea || label_speaks_of_sea_level(column->name) ||
                        label_speaks_of_sea_level(column->unit);
  const bool runs_up = means == MEANS_HEIGHT || means == MEANS_Z;
  medium_set_datum(m, !runs_up && (!from_sea || m->as_version1));
  m->has_direction = runs_up || node_find(m->keys, "columns") != NULL;
  m->has_length_unit = t->in_km || unit_is_given(column->unit);
  double factor = 1;
  TRY(medium_unit(m, column, t->in_km ? 1000 : 1, &factor, err));
  if (meaning_axis(means) == NO_AXIS) return stack_layers(m, t, factor, err);
  for (int64_t i = 0; i < t->rows.count; i++) {
    const double value = *place_of(t, i) * factor;
    if (!(fabs(value) < 1e9))
      return fail_at(err, BAD_INPUT, m->path, t->rows.lines[i], "%g m is no %s", value, meaning_name(means));
    *place_of(t, i) = runs_up ? -value : value;
  }
  return OK;
}

static status read_columns(medium *m, medium_rows *t, const medium_site *site, warnings *notes, error *err) {
  const node *list = node_find(m->keys, "table");
  TRY(list != NULL ? read_inline(m, list, t, err) : read_file(m, t, err));
  TRY(find_place(m, t, err));
  bool is_grid = false;
  if (!m->as_version1) TRY(medium_find_grid(m, t, &is_grid, err));
  m->data.kind = is_grid ? FIELD_GRID : FIELD_TABLE;
  TRY(medium_check_keys(m, err));
  TRY(check_direction(m, t, err));
  TRY(medium_choose_columns(m, t->columns, t->rows.columns, t->in_km, site, &t->chosen, notes, err));
  for (int c = 0; c < t->chosen.count; c++)
    TRY((is_grid ? rows_check_values : rows_check_column)(&t->rows, m->path, t->chosen.column[c], err));
  return measure_down(m, t, err);
}

status medium_read_rows(medium *m, const medium_site *site, warnings *notes, error *err) {
  medium_rows t = {0};
  status st = read_columns(m, &t, site, notes, err);
  if (st == OK) st = (m->data.kind == FIELD_GRID ? medium_make_grid : medium_make_table)(m, &t, site, notes, err);
  rows_free(&t.rows);
  return st;
}
