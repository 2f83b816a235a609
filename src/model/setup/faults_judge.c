/* What can be said of a fault before it runs. */
#include "setup/model.h"

#include "text/text.h"

#include <inttypes.h>

/* A cell has `order` points along an edge. Day and others (2005) need three across the cohesive zone. */
static const double FEWEST_POINTS = 3;

/* Shares of the area that are warned of. A patch that nucleates a rupture is smaller than the first. */
static const double MOST_FAILING = 0.25, MOST_UNRESOLVED = 0.1;

/* A box cuts its fault into squares of about its `size`. Their diagonals are the longest edges, and this leaves room
 * for squares that are stretched to fit. */
static const double EDGE_OVER_SIZE = 1.6;

enum { FACES, AREA, FAILING, PUSHED, ALONG_LOAD, WEAKENING, UNRESOLVED, SHARP, ENERGY, SUMS };

static double longest_edge(const mesh *m, local_index side) {
  const int far = side % CELL_FACES;
  double squared = 0;
  for (int n = 0; n < 3; n++)
    squared = fmax(squared, mesh_squared_edge(m, side / CELL_FACES, (far + 1 + n) % 4, (far + 1 + (n + 1) % 3) % 4));
  return sqrt(squared);
}

/* The dot product of the shear tractions of the nucleation and of the rest of the load. */
static double nucleation_along_load(fault_face f, int point) {
  const double *load = fault_values(f, "load");
  const double *nucleation = fault_values(f, "nucleation");
  const int strike = f.points + point, dip = 2 * f.points + point;
  return load[strike] * nucleation[strike] + load[dip] * nucleation[dip];
}

static void judge_friction(const model *m, model_fault *fault, fault_face f, double sums[SUMS]) {
  const double spacing = longest_edge(&m->mesh, f.group->sides[f.face][0]) / m->problem.order;
  point_state states[MAX_FACE_POINTS];
  fault->law->judge(f, states);
  for (int p = 0; p < f.points; p++) {
    const double area = m->faults.rule.weights[p] * *fault_values(f, "area");
    const double points = states[p].cohesive_zone / spacing;
    sums[FAILING] += states[p].fails * area;
    sums[PUSHED] += states[p].is_pushed * area;
    sums[ALONG_LOAD] += nucleation_along_load(f, p) * area;
    sums[WEAKENING] += isfinite(points) ? area : 0;
    sums[UNRESOLVED] += points < FEWEST_POINTS ? area : 0;
    if (points >= fault->least_zone_points) continue;
    fault->least_zone_points = points;
    fault->least_zone = states[p].cohesive_zone;
  }
}

/* A pulse that changes within a step gives the wrong slip. */
static bool has_sharp_pulse(const model_fault *fault, fault_face f, double step) {
  const double *times = fault_values(f, fault->law == &yoffe_slip_law ? "smoothing_time" : "rise_time");
  for (int p = 0; p < f.points; p++) {
    if (times[p] < 2 * step) return true;
  }
  return false;
}

static void add_face(const model *m, model_fault *fault, int64_t face, double sums[SUMS]) {
  const fault_face f = {fault->group, face, m->faults.rule.count};
  const int cluster = m->clusters.of_cell[f.group->sides[face][0] / CELL_FACES];
  const double step = (double)m->clusters.period[cluster] * m->clusters.dt;
  sums[FACES]++;
  sums[AREA] += *fault_values(f, "area");
  sums[ENERGY] += fault_energy_input(fault->law, f, step, m->problem.end_time);
  if (fault->law->judge != NULL) {
    judge_friction(m, fault, f, sums);
  } else {
    sums[PUSHED]++;
    sums[SHARP] += has_sharp_pulse(fault, f, step);
  }
}

static void warn(model *m, const model_fault *fault, const double sums[SUMS]) {
  if (fault->failing_share > MOST_FAILING) {
    warn_with(&m->warnings, node_error, fault->keys,
              "%.3g%% of its area fails at t = 0; unless that is meant, check the signs and the units of its load",
              100 * fault->failing_share);
  }
  if (fault->unresolved_share > MOST_UNRESOLVED) {
    const bool is_in_box = model_fault_normal(m, fault->tag) != NULL;
    const double edge = fault->least_zone * m->problem.order / FEWEST_POINTS;
    warn_with(&m->warnings, node_error, fault->keys,
              "on %.3g%% of it the cohesive zone has fewer than %g points, so the rupture's speed will be wrong; give "
              "%s of %.3g m or less",
              100 * fault->unresolved_share, FEWEST_POINTS, is_in_box ? "mesh.box.fault a size" : "it edges",
              is_in_box ? edge / EDGE_OVER_SIZE : edge);
  }
  if (sums[SHARP] > 0) {
    warn_with(&m->warnings, node_error, fault->law_keys,
              "on %.0f faces the pulse changes within two time steps, and the mesh cannot carry it; lengthen it, or "
              "refine the fault",
              sums[SHARP]);
  }
}

void model_judge_fault(model *m, model_fault *fault, bool *can_start) {
  const comm *ranks = m->problem.ranks;
  double sums[SUMS] = {0};
  fault->least_zone = fault->least_zone_points = INFINITY;
  for (int64_t face = fault->first; face < fault->first + fault->count; face++) {
    if (face_group_leads(fault->group, &m->mesh, face)) add_face(m, fault, face, sums);
  }
  comm_reduce_reals(ranks, COMM_SUM, sums, SUMS);
  const double fewest = comm_reduce_real(ranks, COMM_MIN, fault->least_zone_points);
  fault->least_zone =
      comm_reduce_real(ranks, COMM_MIN, fault->least_zone_points == fewest ? fault->least_zone : INFINITY);
  fault->least_zone_points = fewest;
  fault->total = (int64_t)sums[FACES];
  fault->area = sums[AREA];
  fault->failing_share = sums[FAILING] / sums[AREA];
  fault->unresolved_share = sums[WEAKENING] > 0 ? sums[UNRESOLVED] / sums[WEAKENING] : 0;
  fault->group->energy_input += sqrt(sums[ENERGY]);
  fault->nucleation_opposes = sums[ALONG_LOAD] < 0;
  *can_start |= sums[PUSHED] > 0;
  warn(m, fault, sums);
}

void model_describe_fault(const model_fault *fault, char *text, size_t size) {
  text[0] = '\0';
  text_append(text, size, "tag %d, %s, %" PRId64 " faces, %.4g km^2", fault->tag, fault->law_keys->key, fault->total,
              1e-6 * fault->area);
  if (fault->failing_share > 0) text_append(text, size, "; %.3g%% fails at t = 0", 100 * fault->failing_share);
  if (isfinite(fault->least_zone))
    text_append(text, size, "; the cohesive zone has %.3g points or more (%.3g m)", fault->least_zone_points,
                fault->least_zone);
}
