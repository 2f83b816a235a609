/* What a 3-D grid needs, whatever its file. */
#include "earth/medium_parts.h"

#include "earth/map_keys.h"
#include "physics/material.h"

#include <math.h>

grid_request medium_request(const medium *m, const medium_site *site) {
  return (grid_request){m->path,   grid_overrides_read(m->keys), site->map,
                        site->box, medium_deepest(m, site),      m->as_version1};
}

static bool has_zero(const medium *m, int64_t node_index, meaning one, meaning other) {
  for (int c = 0; c < m->data.nodes.components; c++) {
    const bool wanted = m->components[c] == one || m->components[c] == other;
    if (wanted && m->data.nodes.values[node_index * m->data.nodes.components + c] == 0) return true;
  }
  return false;
}

static bool is_solid(const medium *m, int64_t node_index) {
  const material stuff = medium_at_node(m, node_index);
  return !material_is_fluid(&stuff) && !has_zero(m, node_index, MEANS_RHO, MEANS_VP);
}

/* Files have zeros, air or water above the ground. They must not soften the rock next to them. */
static void drop_what_is_not_rock(medium *m) {
  const int64_t count = grid_node_count(&m->data.nodes);
  bool solid = false;
  for (int64_t n = 0; n < count && !solid; n++) solid = is_solid(m, n);
  for (int64_t n = 0; n < count; n++) {
    if (has_zero(m, n, MEANS_RHO, MEANS_VP) || (solid && has_zero(m, n, MEANS_VS, MEANS_MU))) {
      m->data.nodes.values[n * m->data.nodes.components] = NAN;
    }
  }
}

static const char *how_to_turn(const medium *m) {
  return m->is_netcdf ? "the attribute `positive`, as \"down\" or \"up\"" : "`columns`";
}

/* Even `outside: nearest` must not make a model out of one edge of a grid. */
static status check_overlap(const medium *m, const medium_site *site, error *err) {
  const rectangle span = frame_span(&m->data.frame, &site->box);
  if (!rectangle_meets(&span, &m->data.frame.extent)) {
    return fail_at(err, BAD_INPUT, m->path, 0,
                   "spans %s, and the mesh lies elsewhere, at %s; move the mesh, or say what the grid's x and y are "
                   "with `coordinates` or `crs`",
                   frame_describe(&m->data.frame, &m->data.frame.extent).text,
                   frame_describe(&m->data.frame, &span).text);
  }
  if (m->levels[1] > (m->data.below_ground ? 0 : m->data.datum - site->top)) return OK;
  return fail_at(err, BAD_INPUT, m->path, 0,
                 "has no level below the %s; if its third axis runs the other way, say so with %s, or else move the "
                 "grid with `datum`",
                 m->data.below_ground ? "ground" : "top of the mesh", how_to_turn(m));
}

static double mean_vs(const medium *m, int64_t level) {
  const int64_t count = m->data.nodes.axes[0].count * m->data.nodes.axes[1].count;
  double sum = 0;
  for (int64_t n = level * count; n < (level + 1) * count; n++) {
    const material stuff = medium_at_node(m, n);
    sum += material_vs(&stuff);
  }
  return sum / (double)count;
}

/* Depths that start in the hills may have been taken for heights, or the other way round. */
static status check_upright(const medium *m, error *err) {
  const bool mostly_above = -m->levels[0] > m->levels[1];
  if (m->has_direction || !mostly_above || !(mean_vs(m, 0) > mean_vs(m, m->data.nodes.axes[2].count - 1))) return OK;
  return fail_at(err, BAD_INPUT, m->path, 0,
                 "seems upside down: it reaches %g m up and %g m down, and is faster at the top; say which way its "
                 "third axis runs with %s",
                 -m->levels[0], m->levels[1], how_to_turn(m));
}

/* Without `outside: nearest` the cells beyond it are refused. */
static void warn_of_narrow_grid(const medium *m, const medium_site *site, warnings *notes) {
  if (!m->data.frame.is_guessed || m->data.frame.unit != 1 || !m->beyond_edges) return;
  const rectangle *extent = &m->data.frame.extent;
  for (int d = 0; d < 2; d++) {
    if (10 * (extent->high[d] - extent->low[d]) > site->box.high[d] - site->box.low[d]) return;
  }
  warn_with(notes, node_error, m->keys,
            "the grid spans only %s, which have no unit; if they are in km add `coordinates: km`, and if not "
            "`coordinates: m`",
            frame_describe(&m->data.frame, extent).text);
}

status medium_finish_grid(medium *m, const chosen_columns *p, const medium_site *site, warnings *notes, error *err) {
  m->beyond_edges = grid_takes_nearest(m->keys, "outside");
  m->across_gaps = grid_takes_nearest(m->keys, "missing");
  for (int64_t i = 0; i < grid_node_count(&m->data.nodes) * p->count; i++)
    m->data.nodes.values[i] = medium_stored_value(m, p, (int)(i % p->count), m->data.nodes.values[i]);
  TRY(check_overlap(m, site, err));
  if (!m->is_one_value) drop_what_is_not_rock(m);
  medium_warn_of_km(m, p, site, notes);
  warn_of_narrow_grid(m, site, notes);
  TRY(grid_fill(m->path, &m->data.nodes, err));
  return m->is_one_value ? OK : check_upright(m, err);
}
