/* The key `initial`. */
#include "setup/points_locate.h"

#include "base/alloc.h"
#include "base/vector.h"
#include "lts/schedule.h"
#include "mesh/triangles.h"
#include "physics/attenuation.h"
#include "physics/material.h"

/* In sigmas. Beyond it a pulse is below 1e-10 of its peak. */
static const double PULSE_REACH = 7;

static double extent(const model *m, int axis) { return m->whole.box.high[axis] - m->whole.box.low[axis]; }

static status read_wave(const node *keys, const model *m, exact_wave *out, error *err) {
  const node *cycles = node_find(keys, "cycles");
  const node *direction = node_find(keys, "direction");
  const node *wavelength = node_find(keys, "wavelength");
  const node *kind = node_find(keys, "wave");
  if ((cycles == NULL) == (direction == NULL) || (direction == NULL) != (wavelength == NULL))
    return refuse(err, keys, "give either cycles, or direction and wavelength");
  *out = (exact_wave){.kind = (exact_wave_kind)kind->choice,
                      .amplitude = config_number(keys, "amplitude"),
                      .phase = config_number(keys, "phase") * M_PI / 180};
  const node *vector = cycles != NULL ? cycles : direction;
  config_numbers(vector, out->wave_vector);
  const double length = vector_length(out->wave_vector);
  if (length < 1e-9) return refuse(err, vector, "points nowhere; give a vector that is not 0");
  for (int d = 0; d < 3; d++)
    out->wave_vector[d] *= 2 * M_PI / (wavelength != NULL ? length * wavelength->number : extent(m, d));
  if (out->kind != EXACT_P && m->whole.fluid_cells == m->whole.cells)
    return refuse(err, kind, "a fluid carries no S waves; use p, or a solid");
  return OK;
}

static status read_pulse(const node *keys, const model *m, exact_pulse *out, error *err) {
  const node *center = node_find(keys, "center");
  *out = (exact_pulse){.sigma = config_number(keys, "sigma"), .pressure = config_number(keys, "pressure")};
  config_numbers(center, out->center);
  if (out->pressure == 0)
    return refuse(err, node_find(keys, "pressure"), "is 0; give the pressure at the center in Pa");
  model_point point = {.elevation = NAN};
  for (int d = 0; d < 3; d++) {
    const double x = out->center[d];
    point.position[d] = x;
    if (x < m->whole.box.low[d] || x > m->whole.box.high[d]) point.outcome = POINT_OUTSIDE;
  }
  return model_check_inside(m, &point, err) == OK ? OK : refuse(err, center, "%s", err->message);
}

/* What the cells of all ranks say of an exact solution. */
typedef struct surroundings {
  bool has_ends;   /* A boundary that is not periodic. */
  bool is_plain;   /* Neither Q nor anisotropy. */
  double room, vp; /* From the pulse's center to the nearest boundary, and the fastest speed. */
} surroundings;

static surroundings look_around(const model *m, const exact_pulse *pulse) {
  const problem *p = &m->problem;
  surroundings s = {.is_plain = true, .room = INFINITY};
  for (local_index cell = 0; cell < m->mesh.cell_count; cell++) {
    s.is_plain &= !material_attenuates(&p->materials[cell]) && p->materials[cell].stiffness == NULL;
    s.vp = fmax(s.vp, material_vp(&p->materials[cell]));
    for (int face = 0; face < CELL_FACES; face++) {
      if (m->mesh.boundary[cell][face] == BOUNDARY_NONE) continue;
      const triangle t = triangle_of_side(&m->mesh, cell * CELL_FACES + face);
      s.room = fmin(s.room, triangle_distance(&t, pulse->center));
      s.has_ends |= m->mesh.boundary[cell][face] != BOUNDARY_PERIODIC;
    }
  }
  const padding *around = &m->meshing.padding;
  for (int d = 0; d < 3 && padding_exists(around); d++)
    s.room = fmin(s.room, fmin(pulse->center[d] - around->box.low[d], around->box.high[d] - pulse->center[d]));
  s.has_ends = comm_reduce_integer(p->ranks, COMM_MAX, s.has_ends);
  s.is_plain = comm_reduce_integer(p->ranks, COMM_MIN, s.is_plain);
  s.room = comm_reduce_real(p->ranks, COMM_MIN, s.room);
  s.vp = comm_reduce_real(p->ranks, COMM_MAX, s.vp);
  return s;
}

static bool fits_box(const model *m, const exact_solution *e) {
  bool fits = true;
  for (int wave = 0; wave < e->wave_count; wave++) {
    for (int d = 0; d < 3; d++)
      fits = fits && fabs(remainder(e->waves[wave].wave_vector[d] * extent(m, d) / (2 * M_PI), 1)) < 1e-9;
  }
  return fits;
}

static const char *why_inexact(const model *m, const exact_solution *e) {
  const surroundings s = look_around(m, &e->pulse);
  if (!e->is_uniform) return "the material is not the same in all cells";
  if (m->whole.sources > 0) return "there are sources";
  if (m->problem.face_group_count > 0) return "there is a fault or a sea surface";
  for (int n = 0; term_readers[n] != NULL; n++) {
    if (m->physics.terms[n].numbers != NULL) return term_readers[n]->presence;
  }
  if (e->wave_count > 0 && s.has_ends) return "plane waves need periodic boundaries on all sides";
  if (!fits_box(m, e)) return "a plane wave does not have a whole number of cycles along each side of the mesh";
  if (e->pulse.pressure == 0) return NULL;
  if (!s.is_plain) return "a pulse needs an isotropic material without Q";
  const double end = (double)lts_sync_tick(m->problem.clusters, m->problem.end_time) * m->problem.clusters->dt;
  return s.vp * end + PULSE_REACH * e->pulse.sigma > s.room ? "the pulse comes within 7 sigma of a boundary" : NULL;
}

status model_load_initial(const node *keys, model *m, error *err) {
  const node *waves = node_find(keys, "plane_waves");
  const node *pulse = node_find(keys, "gaussian");
  if (waves->count == 0 && pulse == NULL) return refuse(err, keys, "give plane_waves, a gaussian, or both");
  if (waves->count > MAX_EXACT_WAVES) return refuse(err, waves, "has more than %d waves; give fewer", MAX_EXACT_WAVES);
  exact_solution *e = alloc_array(1, sizeof *e);
  m->physics.initial = e;
  TRY(comm_agree(m->problem.ranks, e != NULL ? OK : fail_memory(err), err));
  for (const node *wave = waves->first; wave != NULL; wave = wave->next)
    TRY(read_wave(wave, m, &e->waves[e->wave_count++], err));
  if (pulse != NULL) TRY(read_pulse(pulse, m, &e->pulse, err));
  exact_prepare(e, &m->problem);
  m->physics.inexact = why_inexact(m, e);
  return OK;
}

status model_start_solver(const model *m, solver *s, error *err) {
  return m->physics.initial != NULL ? exact_start(m->physics.initial, s, err) : OK;
}

status model_measure_accuracy(const model *m, solver *s, model_accuracy *out, error *err) {
  const solver_report report = solver_describe(s);
  *out = (model_accuracy){.why_not = m->physics.inexact, .time = (double)report.tick * report.clusters->dt};
  if (m->physics.initial == NULL || out->why_not != NULL) return OK;
  exact_solution now = *m->physics.initial;
  now.time = out->time;
  const status st = field_error_measure(&m->problem, s, exact_field(&now), &out->error, err);
  out->is_known = st == OK && isfinite(out->error.stress + out->error.velocity);
  if (!out->is_known) out->why_not = "the waves have died out or cancel";
  return st;
}
