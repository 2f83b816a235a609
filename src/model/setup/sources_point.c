/* A point source that is written out in the config. */
#include "setup/sources_list.h"

enum { MOST_TIES_NAMED = 3 }; /* More would crowd out the warnings about lost moment. */

static status read_fault(const node *keys, point_source *out, error *err) {
  static const char *const angles[] = {"strike", "dip", "rake"};
  for (int i = 0; i < 3; i++) {
    if (node_find(keys, angles[i]) != NULL) continue;
    return refuse(err, keys, "'%s' is missing; a fault takes strike, dip, rake, and magnitude or moment", angles[i]);
  }
  const node *magnitude = node_find(keys, "magnitude");
  const node *moment = node_find(keys, "moment");
  if ((magnitude == NULL) == (moment == NULL))
    return refuse(err, keys, "give either 'magnitude' (Mw) or 'moment' (N m)");
  fault_tensor(config_number(keys, "strike"), config_number(keys, "dip"), config_number(keys, "rake"), SLIP_ALONG,
               out->moment);
  for (int k = 0; k < STRESSES; k++)
    out->moment[k] *= moment != NULL ? moment->number : moment_of_magnitude(magnitude->number);
  return OK;
}

static status read_mechanism(const node *keys, point_source *out, error *err) {
  const node *tensor = node_find(keys, "moment_tensor");
  const node *force = node_find(keys, "force");
  const node *pressure = node_find(keys, "pressure");
  const bool fault = node_find(keys, "strike") || node_find(keys, "dip") || node_find(keys, "rake") ||
                     node_find(keys, "magnitude") || node_find(keys, "moment");
  if ((tensor != NULL) + (force != NULL) + (pressure != NULL) + fault != 1) {
    return refuse(err, keys,
                  "give just one of: moment_tensor; strike, dip and rake with magnitude or moment; force; pressure");
  }
  if (fault) return read_fault(keys, out, err);
  if (force != NULL) config_numbers(force, out->force);
  for (int k = SXX; k <= SZZ && pressure != NULL; k++) out->moment[k] = pressure->number;
  for (int k = 0; k < STRESSES && tensor != NULL; k++) out->moment[k] = config_number(tensor, stress_names[k]);
  return OK;
}

static bool is_silent(const point_source *s) {
  bool silent = true;
  for (int k = 0; k < STRESSES; k++) silent &= s->moment[k] == 0 && s->force[k % 3] == 0;
  return silent;
}

static status read_point(source_list *l, source_item *item) {
  point_source *source = &item->written;
  given_place given;
  TRY(model_read_place(item->keys, &given, l->err));
  TRY(read_mechanism(item->keys, source, l->err));
  TRY(sources_read_pulse(item->keys, l->m, &source->time_function, &item->table, l->err));
  return sources_add_point(l, item, given, sources_strength(source->moment, source->force));
}

static status pulse_of_point(source_list *l, source_item *item, int64_t point, time_function *out, time_table **table) {
  (void)l;
  (void)point;
  (void)table;
  *out = item->written.time_function;
  return OK;
}

static bool is_blast_in_ground(const source_list *l, const source_item *item, const model_point *point) {
  const bool names_side = node_find(item->keys, "side") != NULL || node_find(item->keys, "depth") != NULL;
  return node_find(item->keys, "pressure") != NULL && !names_side && !point->in_fluid &&
         point->position[2] == point->elevation && l->m->whole.fluid_cells > 0;
}

static bool has_moment(const point_source *source) {
  bool found = false;
  for (int i = 0; i < STRESSES; i++) found |= source->moment[i] != 0;
  return found;
}

static status make_point(source_list *l, source_item *item) {
  const node *keys = item->keys;
  const node *where = node_find(keys, "position") != NULL ? node_find(keys, "position") : keys;
  const model_point *point = &l->points[item->first_point];
  point_source source = item->written;
  if (sources_check_point(l, point, source.moment) != OK) return refuse(l->err, where, "%s", l->err->message);
  const bool is_spread = l->m->sources.on_time;
  if (item->is_tied && (!is_spread || has_moment(&source)) && l->tied_count++ < MOST_TIES_NAMED) {
    warn_with(&l->m->warnings, node_error, where,
              "is on a face, edge or vertex between cells, and goes wholly to one %s (group %d); %s",
              is_spread ? "of their materials" : "of them", point->group,
              is_spread ? "its waves depend on which, so move it a little up or down into the one that is meant"
                        : "with SeisSol's scheme that is the least accurate place, so move it well into a cell");
  }
  if (is_blast_in_ground(l, item, point)) {
    warn_with(&l->m->warnings, node_error, where,
              "is on the ground, and goes off in the solid; give 'side: fluid' or 'side: solid' to say which is meant");
  }
  if (model_point_looks_like_degrees(l->m, point)) {
    warn_with(&l->m->warnings, node_error, where,
              "its x and y are taken as metres, but look like degrees; if they are, give 'longitude' and 'latitude'");
  }
  if (is_silent(&source)) warn_with(&l->m->warnings, node_error, keys, "all its components are 0");
  sources_turn(l, point, &source);
  time_table *table = item->table;
  item->table = NULL;
  l->starts[item->first_point] = source.time_function.center;
  return sources_add(l, item, point, source, table, scalar_moment(source.moment));
}

const source_kind source_in_config = {read_point, pulse_of_point, make_point};
