/* A medium from a 1-D table, in the config or in a file. */
#include "earth/medium_parts.h"

#include "base/alloc.h"
#include "base/numbers.h"
#include "earth/rows.h"
#include "solver/material.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>
#include <strings.h>

enum { TABLE_MAX_MIB = 16 };

typedef struct table {
  number_rows rows;
  file_column columns[TABLE_MAX_FIELDS];
  bool in_km, linear; /* By its format. */
  int place;          /* The column that places the rows. */
} table;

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

static file_column named(const char *name, const char *unit) { return (file_column){name, unit, label_read(name)}; }

static status read_inline(medium *m, const node *list, table *t, error *err) {
  const node *first = list->first;
  if (first == NULL || first->count == 0) return refuse(err, list, "give rows such as {depth: 0, vp: 6000, ...}");
  if (node_find(m->keys, "columns") != NULL)
    return refuse(err, m->keys, "these rows name their values; remove columns");
  number_rows *rows = &t->rows;
  m->path = list->origin;
  rows->values = alloc_array(list->count * first->count, sizeof *rows->values);
  rows->lines = alloc_array(list->count, sizeof *rows->lines);
  if (rows->values == NULL || rows->lines == NULL) return fail_memory(err);
  for (const node *key = first->first; key != NULL; key = key->next) t->columns[rows->columns++] = named(key->key, "");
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

static const char *const *apply_format(const char *path, table *t) {
  const char *extension = strrchr(path, '.');
  for (int i = 0; i < COUNT_OF(formats) && extension != NULL; i++) {
    if (strcasecmp(extension, formats[i].extension) != 0 || t->rows.counters != formats[i].counters) continue;
    t->in_km = true;
    t->linear = formats[i].counters == 0;
    return t->rows.columns <= COUNT_OF(formats[i].columns) ? formats[i].columns : NULL;
  }
  return NULL;
}

static status read_file(const medium *m, table *t, error *err) {
  const status st = rows_read(m->path, TABLE_MAX_MIB, &t->rows, err);
  if (st != OK) return st;
  const number_rows *rows = &t->rows;
  const node *given = node_find(m->keys, "columns"), *name = given != NULL ? given->first : NULL;
  const char *const *usual = apply_format(m->path, t);
  if (given != NULL && given->count != rows->columns) {
    return refuse(err, given, "names %" PRId64 " columns, and %.300s has %d; write `skip` for those to leave out",
                  given->count, m->path, rows->columns);
  }
  if (given == NULL && rows->header_line == 0 && usual == NULL) {
    return fail_at(err, BAD_INPUT, m->path, rows->lines[0],
                   "no header names these %d columns; add one, or give the material a key like `columns: [depth, vp, "
                   "vs, rho]`",
                   rows->columns);
  }
  for (int c = 0; c < rows->columns; c++) {
    const char *word = name != NULL ? name->text : rows->header_line > 0 ? rows->header.fields[c] : usual[c];
    t->columns[c] = named(word, rows_unit(rows, c));
    if (name != NULL) name = name->next;
  }
  return OK;
}

static double *place_of(const table *t, int64_t row) { return &t->rows.values[row * t->rows.columns + t->place]; }

/* A table that has depths and thicknesses goes by its depths. */
static status find_place(const medium *m, table *t, error *err) {
  static const meaning places[] = {MEANS_DEPTH, MEANS_HEIGHT, MEANS_Z, MEANS_THICKNESS};
  t->place = -1;
  status st = OK;
  for (int i = 0; i < COUNT_OF(places) && st == OK && t->place < 0; i++)
    st = medium_find_column(m, t->columns, t->rows.columns, places[i], &t->place, err);
  if (st != OK) return st;
  if (t->place < 0)
    return refuse(err, m->keys, "%.300s has no column of depth, height or thickness; name one", m->path);
  st = rows_check_column(&t->rows, m->path, t->place, err);
  if (st != OK) return st;
  const meaning means = t->columns[t->place].label.means;
  const double first = *place_of(t, 0), last = *place_of(t, t->rows.count - 1);
  if (means == MEANS_Z && fmin(first, last) >= 0 && first != last) {
    return refuse(err, m->keys, "z in %.300s could be a depth or a height; say which with `columns`", m->path);
  }
  if (means == MEANS_DEPTH && fmax(first, last) <= 0 && first != last) {
    return fail_at(err, BAD_INPUT, m->path, t->rows.lines[t->rows.count - 1],
                   "no depth is above 0, and depth grows downwards; if these are heights, call them `height`");
  }
  return OK;
}

/* Turns the places into metres down from the datum. The last thickness is not used: that row is a half-space. */
static status measure_down(const medium *m, table *t, error *err) {
  const meaning means = t->columns[t->place].label.means;
  double factor = 1, top = 0;
  const status st = medium_unit(m, &t->columns[t->place], t->in_km ? 1000 : 1, &factor, err);
  for (int64_t i = 0; i < t->rows.count && st == OK; i++) {
    const double value = *place_of(t, i) * factor;
    const bool last = i == t->rows.count - 1;
    if (means == MEANS_THICKNESS ? !last && !(value > 0 && value < 1e9) : !(fabs(value) < 1e9)) {
      return fail_at(err, BAD_INPUT, m->path, t->rows.lines[i], "%g m is no %s%s", value, meaning_name(means),
                     means == MEANS_THICKNESS ? "; only the last row, the half-space, may lack one" : "");
    }
    *place_of(t, i) = means == MEANS_THICKNESS ? top : means == MEANS_DEPTH ? value : -value;
    top += value;
  }
  return st;
}

static bool runs_up(const table *t) { return *place_of(t, t->rows.count - 1) < *place_of(t, 0); }

static status choose_interpolation(const medium *m, table *t, error *err) {
  bool jumps = false;
  for (int64_t i = 1; i < t->rows.count; i++) {
    const double step = *place_of(t, i) - *place_of(t, i - 1);
    jumps |= step == 0;
    if (step == 0 || (step < 0) == runs_up(t)) continue;
    return fail_at(err, BAD_INPUT, m->path, t->rows.lines[i], "this row is out of order; sort the rows by %s",
                   t->columns[t->place].name);
  }
  const node *given = node_find(m->keys, "interpolation");
  const bool layers = t->columns[t->place].label.means == MEANS_THICKNESS || t->rows.count == 1;
  t->linear = given != NULL ? given->choice : !layers && (t->linear || jumps);
  if (given != NULL || layers || t->linear) return OK;
  return refuse(
      err, m->keys,
      "the rows could be the tops of layers or points of a gradient; add `interpolation: layers` or `linear`");
}

/* A layer becomes two nodes, at its top and its bottom. */
static status make_nodes(medium *m, const table *t, const chosen_columns *p, error *err) {
  const int64_t rows = t->rows.count, count = t->linear ? rows : 2 * rows - 1;
  const status st = grid_create(m->path, (int64_t[]){1, 1, count}, p->count, &m->nodes, err);
  m->lines = alloc_array(count, sizeof *m->lines);
  if (st != OK || m->lines == NULL) return st != OK ? st : fail_memory(err);
  for (int64_t n = 0; n < count; n++) {
    int64_t row = t->linear ? n : n / 2, placed_by = t->linear ? n : (n + 1) / 2;
    if (runs_up(t)) {
      row = rows - 1 - row;
      placed_by = rows - 1 - placed_by;
    }
    m->nodes.axes[2].at[n] = *place_of(t, placed_by);
    m->lines[n] = t->rows.lines[row];
    for (int c = 0; c < p->count; c++)
      m->nodes.values[n * p->count + c] =
          medium_stored_value(m, p, c, t->rows.values[row * t->rows.columns + p->column[c]]);
  }
  return OK;
}

static bool has_unit(const medium *m, const table *t) {
  return t->in_km || unit_is_given(t->columns[t->place].unit) || node_find(node_find(m->keys, "units"), "length");
}

/* A table with no unit of length is probably in km if it is thin, and either has other units that are not SI or
 * reaches rock as fast as the mantle. */
static void warn_of_km(const medium *m, const chosen_columns *p, const medium_site *site, warnings *notes) {
  const grid_axis *down = &m->nodes.axes[2];
  const double span = down->at[down->count - 1] - down->at[0];
  const material last = medium_at_node(m, down->count - 1);
  bool all_si = node_find(m->keys, "units") == NULL;
  for (int c = 0; c < p->count; c++) all_si &= p->factor[c] == 1;
  const bool other_km = !all_si && span < 1000;
  const bool mantle = material_vp(&last) > 5500 && span < 100;
  if (span == 0 || site->may_be_scaled || !(other_km || mantle)) return;
  warn_with(notes, node_error, m->keys,
            "the table spans only %g m; if it is in km add `units: {length: km}`, and if not `units: {length: m}`",
            span);
}

status medium_read_table(medium *m, const medium_site *site, warnings *notes, error *err) {
  const node *list = node_find(m->keys, "table");
  table t = {0};
  chosen_columns p = {0};
  status st = list != NULL ? read_inline(m, list, &t, err) : read_file(m, &t, err);
  if (st == OK) st = find_place(m, &t, err);
  if (st == OK) st = medium_choose_columns(m, t.columns, t.rows.columns, t.in_km, site, &p, err);
  for (int c = 0; c < p.count && st == OK; c++) st = rows_check_column(&t.rows, m->path, p.column[c], err);
  if (st == OK) st = measure_down(m, &t, err);
  if (st == OK) st = choose_interpolation(m, &t, err);
  if (st == OK) st = make_nodes(m, &t, &p, err);
  if (st == OK) {
    const meaning means = t.columns[t.place].label.means;
    medium_set_datum(m, means == MEANS_DEPTH || means == MEANS_THICKNESS);
    if (!has_unit(m, &t)) warn_of_km(m, &p, site, notes);
    m->nodes.axes[2].count = axis_nodes_to(&m->nodes.axes[2], medium_deepest(m, site) + site->further);
  }
  rows_free(&t.rows);
  return st;
}
