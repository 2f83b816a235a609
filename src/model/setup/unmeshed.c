#include "setup/unmeshed.h"

#include "base/alloc.h"
#include "earth/map_keys.h"
#include "mesh/build.h"
#include "mesh/resolution.h"
#include "setup/model_steps.h"
#include "setup/points_draft.h"

static const material ANY_SOLID = {.rho = 1, .lambda = 1, .mu = 1}, ANY_FLUID = {.rho = 1, .lambda = 1};

/* The spectrum of a pulse is found to about a percent. */
static const double BAND_SLACK = 1.1;

status model_basis_without_mesh(const node *config, const known_places *places, model_basis *out, error *err) {
  model *m = &out->model;
  *out = (model_basis){.places = places};
  model_read_settings(config, NULL, m);
  TRY(foci_check_config(config, err));
  if (node_find(config, "sources")->count == 0)
    return refuse(err, node_find(config, "sources"), "there are none; give those whose seismograms are wanted");
  TRY(model_consult_stored(config, NULL, m, err));
  TRY(projection_read(node_find(config, "projection"), m->defaults.reads_as_version1, &m->projection, err));
  const event_catalogue *events = NULL;
  return model_find_catalogue(config, m, &events, err);
}

static void locate(const model *m, bool are_stations, model_point *points, int64_t count) {
  const known_places *places = m->sharing.basis->places;
  for (model_point *p = points; p < points + count; p++) {
    model_project(m, p);
    if (p->outcome == POINT_UNMAPPED) continue;
    model_settle_height(p, places->ground(places->context, are_stations, p->position));
    focus found = {0};
    error ignored;
    if (places->find(places->context, are_stations, p, &found, &ignored) != OK) p->outcome = POINT_OUTSIDE;
    p->group = found.group;
    p->in_fluid = material_is_fluid(&found.rock);
  }
}

static void locate_sources(const model *m, model_point *points, int64_t count) { locate(m, false, points, count); }
static void locate_stations(const model *m, model_point *points, int64_t count) { locate(m, true, points, count); }

/* Says why a point was not found. */
static status explain(const model *m, bool is_station, const model_point *p, error *err) {
  const known_places *places = m->sharing.basis->places;
  if (p->outcome == POINT_UNMAPPED) return model_check_inside(m, p, err);
  places->find(places->context, is_station, p, &(focus){0}, err);
  if (isnan(p->position[2]))
    return fail(err, BAD_INPUT, "[%.10g, %.10g] %s", p->position[0], p->position[1], err->message);
  return fail(err, BAD_INPUT, "[%.10g, %.10g, %.10g] %s", POINT_VALUES(p->position), err->message);
}

static status check_sources(const source_list *l) {
  const double most = l->m->sharing.basis->places->frequency;
  for (const source_item *item = l->items; item < l->items + l->item_count; item++) {
    if (item->format == FORMAT_FORCES || node_find(item->keys, "force") != NULL)
      return refuse(l->err, item->keys, "Green's functions of strain are for moments; run a force directly");
    for (int64_t i = 0; i < item->point_count; i++) {
      const model_point *p = &l->points[item->first_point + i];
      if (p->outcome == POINT_FOUND && item->band <= BAND_SLACK * most) continue;
      if (p->outcome != POINT_FOUND) {
        explain(l->m, false, p, l->err);
      } else {
        error_set(l->err, NULL, 0,
                  "its pulse reaches %.3g Hz, and the Green's functions %.3g Hz; add `low_pass: %.2g` to its "
                  "time_function, or make them for a higher greens.frequency",
                  item->band, most, most / 1.5);
      }
      if (item->kind != &source_in_events) return refuse(l->err, item->keys, "%s", l->err->message);
      const point_event *e = &item->events.events[i];
      return fail_at(l->err, BAD_INPUT, item->path, e->line, "event '%s': %s", e->name, l->err->message);
    }
  }
  return OK;
}

static status check_stations(const receiver_list *list, const model *m, error *err) {
  int64_t found = 0, first_lost = -1;
  for (int64_t i = list->count - 1; i >= 0; i--) {
    if (list->points[i].outcome == POINT_FOUND) {
      found++;
    } else {
      first_lost = i;
    }
  }
  if (first_lost < 0 || (list->skips_outside && found > 0)) return OK;
  const station *s = &m->points.stations.items[first_lost];
  explain(m, true, &list->points[first_lost], err);
  return fail_at(err, BAD_INPUT, s->origin, s->line, "receiver '%s' at %s", s->name, err->message);
}

/* The point is a corner of its cell, which just resolves the band. */
static void give_cell(model *m, local_index cell, model_point *p, material rock) {
  const double edge = resolution_frequency(M_SQRT2, material_slowest_speed(&rock), m->problem.order) /
                      m->sharing.basis->places->frequency;
  p->cell = cell;
  m->materials.of_cell[cell] = rock;
  m->mesh.group[cell] = p->group;
  for (int k = 0; k < 4; k++) {
    const local_index vertex = m->mesh.cells[cell][k] = 4 * cell + k;
    for (int d = 0; d < 3; d++) m->mesh.vertices[vertex][d] = p->position[d] + (k == d + 1) * edge;
    m->mesh.neighbour_side[cell][k] = NO_SIDE;
    m->mesh.boundary[cell][k] = BOUNDARY_FREE_SURFACE;
  }
}

static status give_cells(const known_places *places, model *m, error *err) {
  const source_list *l = &m->points.draft->sources;
  const receiver_list *receivers = &m->points.draft->receivers;
  const local_index count = (local_index)(l->point_count + receivers->count);
  m->problem.mesh = &m->mesh;
  m->problem.materials = m->materials.of_cell = alloc_array(count, sizeof(material));
  if (m->materials.of_cell == NULL) return fail_memory(err);
  TRY(mesh_allocate_rows(&m->mesh, count, 4 * count, err));
  m->mesh.neighbour_side = alloc_array(count, sizeof *m->mesh.neighbour_side);
  if (m->mesh.neighbour_side == NULL) return fail_memory(err);
  local_index cell = 0;
  for (const source_item *item = l->items; item < l->items + l->item_count; item++) {
    for (model_point *p = l->points + item->first_point; p < l->points + item->first_point + item->point_count; p++) {
      focus found;
      TRY(places->find(places->context, false, p, &found, err));
      if (found.rock.stiffness != NULL && item->kind == &source_in_fault)
        return refuse(err, item->keys,
                      "the Green's functions lack the anisotropic stiffness at this fault; run it directly");
      found.rock.stiffness = NULL;
      give_cell(m, cell++, p, found.rock);
    }
  }
  for (model_point *p = receivers->points; p < receivers->points + receivers->count; p++)
    give_cell(m, cell++, p, p->in_fluid ? ANY_FLUID : ANY_SOLID);
  return OK;
}

status model_place_points(const node *config, const known_places *places, model *m, error *err) {
  m->whole.box = places->box;
  TRY(model_read_points(config, m, err));
  points_draft *draft = m->points.draft;
  m->sources.on_time = false; /* Nothing is spread. */
  TRY(sources_locate(&(model_finder){.in_place_of_mesh = locate_sources}, &draft->sources));
  m->sources.on_time = true;
  TRY(check_sources(&draft->sources));
  locate_stations(m, draft->receivers.points, draft->receivers.count);
  TRY(check_stations(&draft->receivers, m, err));
  TRY(receivers_locate(&(model_finder){.in_place_of_mesh = locate_stations}, &draft->receivers, m, err));
  TRY(give_cells(places, m, err));
  return model_load_points(config, m, err);
}
