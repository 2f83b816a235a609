/* The key `receivers.on_faults`. Each records at the nearest point of any fault. */
#include "setup/model.h"

#include "base/alloc.h"
#include "base/vector.h"

enum { MAX_FAULT_RECEIVERS = 10000 };

typedef struct nearest {
  double distance, reach; /* The second is how far that face's centre is from its farthest vertex. */
  double position[3];
  global_id key; /* Names the point on any rank. */
  int fault;
  face_probe probe;
} nearest;

static void try_face(const model *m, int fault, int64_t face, const double wanted[3], nearest *best) {
  const face_group *g = m->faults.items[fault].group;
  const local_index side = g->sides[face][0];
  double center[3], reach = 0;
  local_index corners[3];
  mesh_side_center(&m->mesh, side, center);
  mesh_side_vertices(&m->mesh, side, corners);
  for (int v = 0; v < 3; v++) reach = fmax(reach, vector_distance(center, m->mesh.vertices[corners[v]]));
  if (vector_distance(center, wanted) - reach > best->distance) return;
  const global_id side_id = CELL_FACES * mesh_cell_id(&m->mesh, side / CELL_FACES) + side % CELL_FACES;
  for (int p = 0; p < m->faults.rule.count; p++) {
    nearest next = {.reach = reach, .key = MAX_FACE_POINTS * side_id + p, .fault = fault, .probe = {face, p}};
    fault_position(&m->mesh, g, &m->faults.rule, face, p, next.position);
    next.distance = vector_distance(next.position, wanted);
    if (next.distance < best->distance || (next.distance == best->distance && next.key < best->key)) *best = next;
  }
}

static nearest find_nearest(const model *m, const double wanted[3]) {
  nearest best = {.distance = INFINITY, .key = INT64_MAX};
  for (int fault = 0; fault < m->faults.count; fault++) {
    const model_fault *f = &m->faults.items[fault];
    for (int64_t face = f->first; face < f->first + f->count; face++) {
      if (face_group_leads(f->group, &m->mesh, face)) try_face(m, fault, face, wanted, &best);
    }
  }
  return best;
}

static status place_receiver(model *m, const node *given, fault_receiver *out, error *err) {
  double wanted[3];
  config_numbers(given, wanted);
  nearest best = find_nearest(m, wanted);
  const bool is_own = comm_take_least(m->problem.ranks, best.distance, best.key, &best, sizeof best);
  if (best.distance > best.reach)
    return refuse(err, given, "is %.4g m from the nearest fault, at " POINT_FORMAT "; move it on to a fault",
                  best.distance, POINT_VALUES(best.position));
  face_group *g = m->faults.items[best.fault].group;
  *out = (fault_receiver){.fault = best.fault, .probe = is_own ? g->probe_count : -1};
  memcpy(out->position, best.position, sizeof out->position);
  if (is_own) g->probes[g->probe_count++] = best.probe;
  return OK;
}

static status read_names(const node *list, model *m, error *err) {
  model_faults *all = &m->faults;
  if (all->count == 0) return refuse(err, list, "there are no faults; give `faults`, or remove this key");
  if (list->count > MAX_FAULT_RECEIVERS)
    return refuse(err, list, "over the limit of %d receivers", MAX_FAULT_RECEIVERS);
  for (const node *given = list->first; given != NULL; given = given->next) {
    double position[3];
    config_numbers(given, position);
    TRY(stations_add(&all->names, given->key, position, given->origin, given->line, err));
  }
  for (int n = 0; n < m->problem.face_group_count; n++) {
    all->groups[n].probes = alloc_array(list->count, sizeof *all->groups[n].probes);
    if (all->groups[n].probes == NULL) return fail_memory(err);
  }
  all->receivers = alloc_array(list->count, sizeof *all->receivers);
  return all->receivers != NULL ? stations_check_distinct(&all->names, err) : fail_memory(err);
}

/* With no other receivers to follow, `auto` is the power of ten just above the shortest step. */
static double choose_interval(const node *keys, const model *m) {
  const bool is_set = m->whole.receivers > 0 || node_find(keys, "interval")->choice != CHOICE_AUTO;
  return is_set ? m->receivers.interval : pow(10, ceil(log10(m->clusters.dt)));
}

status model_load_fault_receivers(const node *config, model *m, error *err) {
  const node *keys = node_find(config, "receivers");
  const node *list = node_find(keys, "on_faults");
  if (list == NULL || list->count == 0) return OK;
  TRY(comm_agree(m->problem.ranks, read_names(list, m, err), err));
  m->faults.interval = choose_interval(keys, m);
  for (int n = 0; n < m->problem.face_group_count; n++) m->faults.groups[n].probe_interval = m->faults.interval;
  fault_receiver *next = m->faults.receivers;
  for (const node *given = list->first; given != NULL; given = given->next) TRY(place_receiver(m, given, next++, err));
  return OK;
}
