/* A medium from a netCDF file. */
#include "earth/medium_parts.h"

#include "earth/netcdf_file.h"
#include "solver/material.h"

#include <math.h>

/* A variable that the key `variables` names has that meaning, and no other variable has it. */
static status list_columns(const medium *m, const netcdf_file *f, file_column *out, error *err) {
  const node *named = node_find(m->keys, "variables");
  for (int i = 0; i < f->field_count; i++) {
    const netcdf_field *field = &f->fields[i];
    out[i] = (file_column){field->name.text, field->unit.text, label_read(field->name.text)};
    const meaning means = out[i].label.means;
    if (means > MEANS_QS || node_find(named, meaning_name(means)) != NULL) out[i].label.means = MEANS_NOTHING;
    const bool named_by_unit = out[i].label.means != MEANS_NOTHING && unit_factor(means, out[i].label.unit) > 0;
    if (named_by_unit && !unit_is_given(out[i].unit)) out[i].unit = out[i].label.unit;
  }
  for (const node *name = named != NULL ? named->first : NULL; name != NULL; name = name->next) {
    const netcdf_field *field = NULL;
    const status st = netcdf_named_field(f, name, &field, err);
    if (st != OK) return st;
    out[field - f->fields].label = label_read(name->key);
  }
  return OK;
}

static status read_levels(medium *m, netcdf_axes *axes, error *err) {
  const struct netcdf_axis *a = &axes->of[2];
  double factor = 1;
  const status st = medium_unit(m, &(file_column){a->name.text, a->unit.text, {MEANS_DEPTH, ""}}, 1, &factor, err);
  for (int64_t k = 0; k < a->nodes.count; k++) a->nodes.at[k] *= factor;
  m->levels[0] = a->nodes.at[0];
  m->levels[1] = a->nodes.at[a->nodes.count - 1];
  medium_set_datum(m, axes->depth && !axes->from_sea);
  return st;
}

static bool has_zero(const medium *m, int64_t node_index, meaning one, meaning other) {
  for (int c = 0; c < m->nodes.components; c++) {
    const bool wanted = m->components[c] == one || m->components[c] == other;
    if (wanted && m->nodes.values[node_index * m->nodes.components + c] == 0) return true;
  }
  return false;
}

static bool is_solid(const medium *m, int64_t node_index) {
  const material stuff = medium_at_node(m, node_index);
  return material_kind(&stuff) == CELL_ELASTIC && !has_zero(m, node_index, MEANS_RHO, MEANS_VP);
}

/* Files have zeros, air or water above the ground. They must not soften the rock next to them. */
static void drop_what_is_not_rock(medium *m) {
  const int64_t count = grid_node_count(&m->nodes);
  bool solid = false;
  for (int64_t n = 0; n < count && !solid; n++) solid = is_solid(m, n);
  for (int64_t n = 0; n < count; n++) {
    if (has_zero(m, n, MEANS_RHO, MEANS_VP) || (solid && has_zero(m, n, MEANS_VS, MEANS_MU))) {
      m->nodes.values[n * m->nodes.components] = NAN;
    }
  }
}

static status read_window(medium *m, const netcdf_file *f, const chosen_columns *p, const medium_site *site,
                          error *err) {
  const netcdf_field *fields[QUANTITIES] = {0};
  for (int c = 0; c < p->count; c++) fields[c] = &f->fields[p->column[c]];
  netcdf_axes axes = {0};
  status st = netcdf_read_axes(f, fields[0], &axes, err);
  const node *pointing = node_find(m->keys, "axes");
  if (st == OK && pointing != NULL && pointing->choice) netcdf_axes_turn_upright(&axes);
  if (st == OK) st = read_levels(m, &axes, err);
  const netcdf_request request = {fields, p->count, &axes, m->keys, site->map, site->box, medium_deepest(m, site)};
  if (st == OK) st = netcdf_read_grid(f, &request, &m->frame, &m->nodes, err);
  if (st == OK) m->extent = netcdf_extent(&axes);
  netcdf_axes_free(&axes);
  for (int64_t i = 0; i < grid_node_count(&m->nodes) * p->count && st == OK; i++)
    m->nodes.values[i] = medium_stored_value(m, p, (int)(i % p->count), m->nodes.values[i]);
  return st;
}

/* Even `outside: nearest` must not make a model out of one edge of a grid. */
static status check_overlap(const medium *m, const medium_site *site, error *err) {
  const rectangle span = frame_span(&m->frame, &site->box);
  if (!rectangle_meets(&span, &m->extent)) {
    return fail_at(err, BAD_INPUT, m->path, 0,
                   "spans %s, and the mesh lies elsewhere, at %s; move the mesh, or say what the grid's x and y are "
                   "with `coordinates` or `crs`",
                   frame_describe(&m->frame, &m->extent).text, frame_describe(&m->frame, &span).text);
  }
  if (m->levels[1] > (m->below_ground ? 0 : m->datum - site->top)) return OK;
  return fail_at(err, BAD_INPUT, m->path, 0,
                 "has no level below the %s; if its third axis runs the other way, say so with the attribute "
                 "`positive`, as \"down\" or \"up\", or else move the grid with `datum`",
                 m->below_ground ? "ground" : "top of the mesh");
}

status medium_read_grid(medium *m, const medium_site *site, error *err) {
  const node *outside = node_find(m->keys, "outside"), *missing = node_find(m->keys, "missing");
  m->beyond_edges = outside != NULL && outside->choice;
  m->across_gaps = missing != NULL && missing->choice;
  netcdf_file f;
  file_column columns[NETCDF_MAX_FIELDS];
  chosen_columns p = {0};
  status st = netcdf_open(m->path, 3, &f, err);
  if (st == OK) st = list_columns(m, &f, columns, err);
  if (st == OK) st = medium_choose_columns(m, columns, f.field_count, false, site, &p, err);
  if (st == OK) st = read_window(m, &f, &p, site, err);
  netcdf_close(&f);
  if (st == OK) st = check_overlap(m, site, err);
  if (st != OK) return st;
  drop_what_is_not_rock(m);
  return grid_fill(m->path, &m->nodes, err);
}
