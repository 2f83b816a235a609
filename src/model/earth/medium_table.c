/* A medium from the rows of a 1-D table. */
#include "earth/medium_parts.h"

#include "base/alloc.h"

static double level_of(const medium_rows *t, int64_t row) { return *rows_at(&t->rows, row, t->place); }

static bool runs_up(const medium_rows *t) { return level_of(t, t->rows.count - 1) < level_of(t, 0); }

/* A jump has two rows. More are those of a grid, if other columns could place them. */
static status refuse_hidden_grid(const medium *m, const medium_rows *t, error *err) {
  int unnamed = 0;
  for (int c = 0; c < t->rows.columns; c++) unnamed += t->columns[c].label.named_after == MEANS_NOTHING;
  for (int64_t i = 1; i + 1 < t->rows.count && unnamed > 0; i++) {
    if (level_of(t, i - 1) != level_of(t, i) || level_of(t, i + 1) != level_of(t, i)) continue;
    if (medium_rows_agree(t, i - 1, i) || medium_rows_agree(t, i, i + 1)) continue;
    return fail_at(err, BAD_INPUT, m->path, t->rows.lines[i + 1],
                   "this is the third material at one level; if the file is a 3-D grid, name its x and y in the header "
                   "or with `columns`");
  }
  return OK;
}

static status choose_interpolation(const medium *m, medium_rows *t, error *err) {
  bool jumps = false;
  for (int64_t i = 1; i < t->rows.count; i++) {
    const double step = level_of(t, i) - level_of(t, i - 1);
    jumps |= step == 0;
    if (step == 0 || (step < 0) == runs_up(t)) continue;
    return fail_at(err, BAD_INPUT, m->path, t->rows.lines[i], "this row is out of order; sort the rows by %s",
                   t->columns[t->place].name);
  }
  const node *given = node_find(m->keys, "interpolation");
  const bool layers = meaning_axis(t->columns[t->place].label.means) == NO_AXIS || t->rows.count == 1;
  if (given != NULL && given->choice && t->columns[t->place].label.means == MEANS_BOTTOM)
    return refuse(err, given, "'%.60s' makes the rows layers; remove this key", t->columns[t->place].name);
  t->linear = given != NULL ? given->choice : !layers && (t->linear || jumps);
  if (given != NULL || layers || t->linear) return OK;
  return refuse(
      err, m->keys,
      "the rows could be the tops of layers or points of a gradient; add `interpolation: layers` or `linear`");
}

/* A layer becomes two nodes, at its top and its bottom. */
static status make_nodes(medium *m, const medium_rows *t, const chosen_columns *p, error *err) {
  const int64_t rows = t->rows.count;
  const int64_t count = t->linear ? rows : 2 * rows - 1;
  TRY(grid_create(m->path, (int64_t[]){1, 1, count}, p->count, &m->data.nodes, err));
  m->lines = alloc_array(count, sizeof *m->lines);
  if (m->lines == NULL) return fail_memory(err);
  for (int64_t n = 0; n < count; n++) {
    int64_t row = t->linear ? n : n / 2;
    int64_t placed_by = t->linear ? n : (n + 1) / 2;
    if (runs_up(t)) {
      row = rows - 1 - row;
      placed_by = rows - 1 - placed_by;
    }
    m->data.nodes.axes[2].at[n] = level_of(t, placed_by);
    m->lines[n] = t->rows.lines[row];
    for (int c = 0; c < p->count; c++)
      m->data.nodes.values[n * p->count + c] = medium_stored_value(m, p, c, *rows_at(&t->rows, row, p->column[c]));
  }
  return OK;
}

status medium_make_table(medium *m, medium_rows *t, const medium_site *site, warnings *notes, error *err) {
  if (!m->as_version1) TRY(refuse_hidden_grid(m, t, err));
  TRY(choose_interpolation(m, t, err));
  TRY(make_nodes(m, t, &t->chosen, err));
  grid_axis *down = &m->data.nodes.axes[2];
  m->levels[0] = down->at[0];
  m->levels[1] = down->at[down->count - 1];
  medium_warn_of_km(m, &t->chosen, site, notes);
  down->count = axis_nodes_to(down, medium_deepest(m, site) + site->further);
  return OK;
}
