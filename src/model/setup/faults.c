/* Finds the faces of each fault and of the sea surface, and makes their groups. */
#include "setup/model.h"

#include "base/alloc.h"
#include "base/numbers.h"
#include "base/vector.h"
#include "physics/sea_surface.h"

#include <stdlib.h>

static const double EARTH_GRAVITY = 9.81;

/* The cosine under which a direction counts as lying in a face. */
static const double GRAZING = 1e-4;
/* That for a point `behind`, which SeisSol's set-ups put a metre from a fault of 100 km. */
static const double GRAZING_FROM_POINT = 1e-9;

enum { TAGS = 256 };

bool config_has_faults(const node *config) {
  const node *list = node_find(config, "faults");
  return list != NULL && list->count > 0;
}

static status refine_law(model_fault *f, error *err) {
  if (node_find(f->law_keys, "thermal_pressurization") != NULL) f->law = &thermal_pressurization_law;
  if (f->law != &yoffe_slip_law) return OK;
  const node *smoothing = node_find(f->law_keys, "smoothing_time");
  if (node_find(f->law_keys, "pulse")->choice == 0)
    return smoothing != NULL ? OK : refuse(err, f->law_keys, "Yoffe's pulse needs a smoothing_time; give it in s");
  f->law = &gaussian_slip_law;
  return smoothing == NULL ? OK : refuse(err, smoothing, "is only for Yoffe's pulse; remove it");
}

static status choose_law(model_fault *f, error *err) {
  static const struct {
    const char *key;
    const fault_law *law;
  } laws[] = {{"slip_weakening", &slip_weakening_law},
              {"regularized_slip_weakening", &regularized_slip_weakening_law},
              {"ageing", &ageing_law},
              {"slip_law", &slip_law},
              {"fast_weakening", &fast_weakening_law},
              {"imposed_slip", &yoffe_slip_law}};
  for (int i = 0; i < COUNT_OF(laws); i++) {
    const node *keys = node_find(f->keys, laws[i].key);
    if (keys == NULL) continue;
    if (f->law != NULL) return refuse(err, keys, "the fault has %s already; give one law", f->law_keys->key);
    f->law = laws[i].law;
    f->law_keys = keys;
  }
  if (f->law != NULL) return refine_law(f, err);
  return refuse(
      err, f->keys,
      "has no law; give slip_weakening, regularized_slip_weakening, ageing, slip_law, fast_weakening or imposed_slip");
}

static status read_entries(const node *list, model_faults *all, error *err) {
  if (list->count > TAGS) return refuse(err, list, "has more faults than there are tags; give one entry for each tag");
  all->items = alloc_array(list->count, sizeof *all->items);
  if (all->items == NULL) return fail_memory(err);
  for (const node *keys = list->first; keys != NULL; keys = keys->next) {
    model_fault *f = &all->items[all->count++];
    *f = (model_fault){.keys = keys, .tag = (int)config_number(keys, "tag")};
    TRY(choose_law(f, err));
    if (node_find(keys, "facing") != NULL && node_find(keys, "behind") != NULL)
      return refuse(err, node_find(keys, "behind"), "takes the place of `facing`; remove one of the two");
    for (const model_fault *other = all->items; other < f; other++) {
      if (other->tag == f->tag)
        return refuse(err, keys, "has the tag %d of an earlier fault; give each its own `tag`", f->tag);
    }
  }
  return OK;
}

status model_read_faults(const node *config, model *m, error *err) {
  if (!config_has_faults(config)) return OK;
  if (m->clock.is_auto)
    return refuse(err, node_find(config, "end_time"),
                  "auto cannot tell when a fault has come to rest; give the time in s");
  return read_entries(node_find(config, "faults"), &m->faults, err);
}

/* The tag of the fault that a side stands for on this rank, or 0. Of two own sides, the lower one does. */
static int tag_at(const mesh *m, local_index side) {
  const boundary kind = mesh_boundary(m, side);
  return boundary_is_fault(kind) && side < mesh_neighbour_side(m, side) ? boundary_fault_tag(kind) : 0;
}

static status count_faces(const node *config, model *m, error *err) {
  model_faults *all = &m->faults;
  int64_t own[TAGS] = {0}, anywhere[TAGS];
  for (local_index side = 0; side < CELL_FACES * m->mesh.cell_count; side++) own[tag_at(&m->mesh, side)]++;
  memcpy(anywhere, own, sizeof own);
  comm_reduce_integers(m->problem.ranks, COMM_MAX, anywhere, TAGS);
  for (model_fault *f = all->items; f < all->items + all->count; f++) {
    f->count = own[f->tag];
    if (anywhere[f->tag] == 0)
      return refuse(err, f->keys,
                    "the mesh has no inner face with the tag %d; tag the fault's faces, or give mesh.box.fault",
                    f->tag);
    anywhere[f->tag] = 0;
  }
  for (int tag = 1; tag < TAGS; tag++) {
    if (anywhere[tag] == 0) continue;
    return refuse(err, node_find(config, all->count > 0 ? "faults" : "mesh"),
                  "the mesh has a fault with the tag %d, and `faults` has no entry for it; add one, or %s", tag,
                  model_fault_normal(m, tag) != NULL ? "remove mesh.box.fault" : "lock it in `boundaries`");
  }
  return OK;
}

/* The caller fills it. */
static status add_group(const node *cause, model *m, face_group **out, error *err) {
  problem *p = &m->problem;
  if (p->face_group_count == MAX_FACE_GROUPS)
    return refuse(err, cause, "a run can have %d laws on faces; give some faults the same one", MAX_FACE_GROUPS);
  *out = &m->faults.groups[p->face_group_count];
  p->face_groups[p->face_group_count++] = *out;
  return OK;
}

/* For the first fault that has its law, and all later ones with the same. */
static status group_faults(model *m, model_fault *first, error *err) {
  face_group *g = NULL;
  TRY(add_group(first->keys, m, &g, err));
  int64_t count = 0;
  for (model_fault *f = first; f < m->faults.items + m->faults.count; f++) {
    if (f->law != first->law) continue;
    f->group = g;
    f->first = count;
    count += f->count;
  }
  return fault_group_create(first->law, &m->faults.rule, count, g, err);
}

static status check_materials(const model *m, const model_fault *f, local_index side, const double center[3],
                              error *err) {
  const local_index cells[] = {side / CELL_FACES, mesh_neighbour_side(&m->mesh, side) / CELL_FACES};
  for (int n = 0; n < 2; n++) {
    const material *rock = &m->problem.materials[cells[n]];
    if (material_is_fluid(rock))
      return refuse(err, f->keys, "touches a fluid at " POINT_FORMAT "; a fault needs rock on both sides",
                    POINT_VALUES(center));
    if (rock->stiffness != NULL && f->law->judge != NULL)
      return refuse(err, f->law_keys,
                    "friction needs isotropic rock, and that at " POINT_FORMAT
                    " is not; make it so, or use imposed_slip",
                    POINT_VALUES(center));
  }
  return OK;
}

static void find_front(const model *m, const model_fault *f, const double center[3], double towards[3]) {
  const node *facing = node_find(f->keys, "facing");
  const node *behind = node_find(f->keys, "behind");
  static const double up[3] = {0, 0, 1};
  const double *of_box = model_fault_normal(m, f->tag);
  memcpy(towards, of_box != NULL ? of_box : up, sizeof up);
  if (facing != NULL) config_numbers(facing, towards);
  if (behind == NULL) return;
  double point[3];
  config_numbers(behind, point);
  vector_difference(center, point, towards);
}

static status place_face(const model *m, const model_fault *f, int64_t face, local_index side, error *err) {
  double center[3], normal[3], towards[3];
  mesh_side_center(&m->mesh, side, center);
  TRY(check_materials(m, f, side, center, err));
  fault_normal(&m->mesh, side, normal);
  find_front(m, f, center, towards);
  const double along = vector_dot(normal, towards);
  const double grazing = node_find(f->keys, "behind") != NULL ? GRAZING_FROM_POINT : GRAZING;
  if (!(fabs(along) > grazing * vector_length(towards))) {
    return refuse(err, f->keys,
                  "its front is unclear at " POINT_FORMAT
                  ", where its normal is [%.3g, %.3g, %.3g]; give a `facing` that points away from the fault",
                  POINT_VALUES(center), normal[0] + 0.0, normal[1] + 0.0, normal[2] + 0.0);
  }
  for (int d = 0; d < 3 && along < 0; d++) normal[d] = -normal[d];
  fault_place(&m->problem, f->group, face, side, normal);
  return OK;
}

static status make_faults(const node *config, model *m, error *err) {
  model_faults *all = &m->faults;
  if (face_rule_of(m->problem.order, &all->rule, err) != OK)
    return refuse(err, node_find(config, "order"), "%s", err->message);
  model_fault *of_tag[TAGS] = {0};
  int64_t placed[TAGS] = {0};
  for (model_fault *f = all->items; f < all->items + all->count; f++) {
    of_tag[f->tag] = f;
    if (f->group == NULL) TRY(group_faults(m, f, err));
  }
  for (local_index side = 0; side < CELL_FACES * m->mesh.cell_count; side++) {
    const model_fault *f = of_tag[tag_at(&m->mesh, side)];
    if (f != NULL) TRY(place_face(m, f, f->first + placed[f->tag]++, side, err));
  }
  for (const model_fault *f = all->items; f < all->items + all->count; f++) TRY(model_fill_fault(config, m, f, err));
  return OK;
}

static status check_clock(const node *config, const model *m, error *err) {
  if (m->clock.lead == 0) return OK;
  return refuse(err, node_find(config, "sources"),
                "a pulse begins before t = 0, when the faults start; give the source a `delay`");
}

static void warn_of_rest(const node *config, model *m) {
  for (const model_fault *f = m->faults.items; f < m->faults.items + m->faults.count; f++) {
    const node *nucleation = node_find(f->keys, "nucleation");
    if (nucleation == NULL) continue;
    warn_with(&m->warnings, node_error, nucleation, "%s",
              f->nucleation_opposes
                  ? "it shears against the initial stress, so nothing will move; change its sign (by default, "
                    "a positive `strike` is right-lateral, and a positive `dip` is normal faulting)"
                  : "it does not bring the fault to its strength, so nothing will move; raise it, and check that it "
                    "lies on the fault");
    return;
  }
  warn_with(&m->warnings, node_error, node_find(config, "faults"),
            "no load reaches its fault's strength, so nothing will move; raise it somewhere, or give a `nucleation`");
}

static void judge_faults(const node *config, model *m) {
  bool can_start = m->whole.sources > 0 || node_find(config, "initial") != NULL;
  for (int i = 0; i < m->faults.count; i++) model_judge_fault(m, &m->faults.items[i], &can_start);
  if (!can_start) warn_of_rest(config, m);
}

static status load_sea(const node *config, model *m, error *err) {
  const node *gravity = node_find(config, "gravity");
  face_group sea = {0};
  status st = sea_surface_create(&m->problem, gravity != NULL ? gravity->number : EARTH_GRAVITY, &sea, err);
  st = comm_agree(m->problem.ranks, st, err);
  m->faults.sea_total = comm_reduce_integer(m->problem.ranks, COMM_SUM, sea.count);
  if (st == OK && m->faults.sea_total > 0) st = add_group(node_find(config, "faults"), m, &m->faults.sea, err);
  if (m->faults.sea != NULL) {
    *m->faults.sea = sea;
    if (!m->clock.is_auto) return OK;
    return refuse(err, node_find(config, "end_time"), "auto cannot tell when a tsunami has passed; give the time in s");
  }
  face_group_free(&sea);
  if (gravity != NULL)
    warn_with(&m->warnings, node_error, gravity,
              "has no effect, since no fluid has a boundary of the kind sea_surface");
  return st;
}

status model_load_faults(const node *config, model *m, error *err) {
  const comm *ranks = m->problem.ranks;
  TRY(count_faces(config, m, err));
  if (m->faults.count > 0) {
    TRY(check_clock(config, m, err));
    TRY(comm_agree(ranks, make_faults(config, m, err), err));
    if (!model_is_stand_in(m)) judge_faults(config, m);
  }
  TRY(model_load_fault_receivers(config, m, err));
  return load_sea(config, m, err);
}

double model_faults_state_numbers(const model *m) {
  double numbers = (double)m->faults.sea_total * sea_surface_rows(m->problem.order);
  for (const model_fault *f = m->faults.items; f < m->faults.items + m->faults.count; f++)
    numbers += 2.0 * (double)f->total * f->law->state_each_point * m->faults.rule.count;
  return numbers;
}

int model_faults_group_count(const model *m) { return m->problem.face_group_count - (m->faults.sea != NULL); }

int64_t model_faults_own_faces(const model *m) {
  int64_t faces = 0;
  for (int i = 0; i < m->faults.count; i++) faces += m->faults.items[i].count;
  return faces;
}

void model_faults_free(model_faults *f) {
  free(f->items);
  for (int n = 0; n < MAX_FACE_GROUPS; n++) face_group_free(&f->groups[n]);
  stations_free(&f->names);
  free(f->receivers);
}
