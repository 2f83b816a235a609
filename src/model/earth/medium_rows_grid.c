/* A medium from rows that are the nodes of a 3-D grid, in any order. */
#include "earth/medium_parts.h"

#include "base/alloc.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

/* Sets *column to one of x, y, longitude or latitude that differs between two rows at a level, or to -1. The log of a
 * slanted well has such columns too, but one row at each level. */
static status find_sideways(const medium_rows *t, const grid_axis *levels, int *column, error *err) {
  const number_rows *rows = &t->rows;
  int64_t *first_at = alloc_array(levels->count, sizeof *first_at);
  if (first_at == NULL) return fail_memory(err);
  const bool has_levels = levels->count > 0;
  for (int64_t i = rows->count - 1; i >= 0 && has_levels; i--)
    first_at[axis_node_before(levels, *rows_at(rows, i, t->place))] = i;
  *column = -1;
  for (int c = 0; c < rows->columns; c++) {
    for (int64_t i = 0; i < rows->count && *column < 0 && meaning_is_on_map(t->columns[c].label.means); i++) {
      const int64_t other = has_levels ? first_at[axis_node_before(levels, *rows_at(rows, i, t->place))] : 0;
      const double a = *rows_at(rows, i, c);
      const double b = *rows_at(rows, other, c);
      if (islessgreater(a, b) || (has_levels && isnan(a) != isnan(b))) *column = c;
    }
  }
  free(first_at);
  return OK;
}

/* Sets `across` to the columns of these two meanings, and says whether the rows are a grid along them. */
static status try_axes(const medium *m, medium_rows *t, const meaning pair[2], int64_t levels, bool *fits, error *err) {
  double nodes = (double)levels;
  *fits = false;
  for (int d = 0; d < 2; d++) {
    TRY(medium_find_column(m, t->columns, t->rows.columns, pair[d], &t->across[d], err));
    if (t->across[d] < 0) return OK;
    TRY(rows_check_places(&t->rows, m->path, t->across[d], err));
    grid_axis axis = {0};
    const status st = rows_distinct(&t->rows, t->across[d], &axis, err);
    free(axis.at);
    if (st != OK || axis.count < 2) return st;
    nodes *= (double)axis.count;
  }
  *fits = levels >= 2 && (double)t->rows.count >= ROWS_LEAST_FILL * nodes;
  return OK;
}

status medium_find_grid(const medium *m, medium_rows *t, bool *found, error *err) {
  static const meaning pairs[2][2] = {{MEANS_X, MEANS_Y}, {MEANS_LONGITUDE, MEANS_LATITUDE}};
  bool has_places = false;
  for (int c = 0; c < t->rows.columns; c++) has_places |= meaning_is_on_map(t->columns[c].label.means);
  *found = false;
  if (!has_places) return OK;
  grid_axis levels = {0};
  int sideways = -1;
  const bool has_levels = meaning_axis(t->columns[t->place].label.means) != NO_AXIS;
  if (has_levels) TRY(rows_check_places(&t->rows, m->path, t->place, err));
  status st = has_levels ? rows_distinct(&t->rows, t->place, &levels, err) : OK;
  if (st == OK) st = find_sideways(t, &levels, &sideways, err);
  free(levels.at);
  if (st != OK || sideways < 0) return st;
  for (int i = 0; i < 2; i++) {
    TRY(try_axes(m, t, pairs[i], levels.count, found, err));
    if (*found) return OK;
  }
  return refuse(
      err, m->keys,
      "%.300s varies along '%.60s', so it is no 1-D table, but its rows are not on a 3-D grid either; give "
      "two or more nodes along each of x and y, or longitude and latitude, and the same depths or heights under each",
      m->path, t->columns[sideways].name);
}

/* Of each node of the file, the last row that has it, counted from 1. */
static status find_rows(const medium *m, const medium_rows *t, const grid_axis axes[3], int32_t *row_of, error *err) {
  const int columns[3] = {t->across[0], t->across[1], t->place};
  for (int64_t i = 0; i < t->rows.count; i++) {
    int64_t n = 0;
    for (int d = 2; d >= 0; d--) n = n * axes[d].count + axis_node_before(&axes[d], *rows_at(&t->rows, i, columns[d]));
    if (row_of[n] > 0 && !medium_rows_agree(t, i, row_of[n] - 1)) {
      return fail_at(err, BAD_INPUT, m->path, t->rows.lines[i],
                     "line %" PRId64 " has other values at this place; keep one, or for a jump put one a little deeper",
                     t->rows.lines[row_of[n] - 1]);
    }
    row_of[n] = (int32_t)(i + 1);
  }
  return OK;
}

static void copy_values(const medium_rows *t, const grid_axis axes[3], const int32_t *row_of, const grid_part *part) {
  grid *g = part->nodes;
  for (int64_t n = 0; n < grid_node_count(g); n++) {
    int64_t from = 0, rest = n, stride = 1;
    for (int d = 0; d < 3; d++) {
      from += stride * window_node(&part->along[d], rest % g->axes[d].count);
      rest /= g->axes[d].count;
      stride *= axes[d].count;
    }
    for (int c = 0; c < g->components && row_of[from] > 0; c++) {
      const double value = *rows_at(&t->rows, row_of[from] - 1, t->chosen.column[c]);
      g->values[n * g->components + c] = grid_means_no_data(value) ? NAN : value;
    }
  }
}

/* They are the first and the last row, if those have a longitude and a latitude beside x and y. */
static void find_landmarks(const medium_rows *t, grid_system *system) {
  int degrees[2] = {-1, -1};
  for (int c = 0; c < t->rows.columns; c++) {
    const meaning means = t->columns[c].label.means;
    if (meaning_is_angle(means) && c != t->across[meaning_axis(means)]) degrees[meaning_axis(means)] = c;
  }
  if (degrees[0] < 0 || degrees[1] < 0) return;
  system->landmark_count = 2;
  for (int end = 0; end < 2; end++) {
    const double *row = rows_at(&t->rows, end * (t->rows.count - 1), 0);
    system->landmarks[end] =
        (struct landmark){{row[t->across[0]], row[t->across[1]]}, {row[degrees[0]], row[degrees[1]]}};
  }
}

static status fill_nodes(medium *m, const medium_rows *t, const grid_axis axes[3], double unit, const medium_site *site,
                         error *err) {
  m->levels[0] = axes[2].at[0];
  m->levels[1] = axes[2].at[axes[2].count - 1];
  const grid_request request = medium_request(m, site);
  grid_part part = {.frame = &m->data.frame, .nodes = &m->data.nodes, .components = t->chosen.count};
  int32_t *row_of = alloc_array(axes[0].count * axes[1].count * axes[2].count, sizeof *row_of);
  status st = row_of != NULL ? find_rows(m, t, axes, row_of, err) : fail_memory(err);
  grid_system system = {.unit = unit};
  find_landmarks(t, &system);
  if (st == OK) st = window_open(&request, &system, axes, &part, err);
  if (st == OK) copy_values(t, axes, row_of, &part);
  free(row_of);
  return st;
}

status medium_make_grid(medium *m, medium_rows *t, const medium_site *site, warnings *notes, error *err) {
  const file_column *x = &t->columns[t->across[0]], *y = &t->columns[t->across[1]];
  const double unit = frame_common_unit(frame_unit_of(x->label.means, x->unit), frame_unit_of(y->label.means, y->unit));
  if (unit == UNIT_DEGREES) rows_join_seam(&t->rows, t->across[0]);
  grid_axis axes[3] = {{0}};
  status st = OK;
  for (int d = 0; d < 3 && st == OK; d++) st = rows_distinct(&t->rows, d < 2 ? t->across[d] : t->place, &axes[d], err);
  if (st == OK) st = fill_nodes(m, t, axes, unit, site, err);
  for (int d = 0; d < 3; d++) free(axes[d].at);
  return st == OK ? medium_finish_grid(m, &t->chosen, site, notes, err) : st;
}
