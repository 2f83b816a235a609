#include "physics/fault.h"

#include "base/alloc.h"
#include "base/vector.h"
#include "physics/attenuation.h"
#include "physics/impedances.h"
#include "physics/material.h"

#include <string.h>

static const struct {
  const char *name;
  int size;
} of_every_face[] = {{"frame", 9}, {"area", 1}, {"rigidity", 1}, {"from_side", 18}, {"to_side", 12}, {"damping", 6}};

status fault_group_create(const fault_law *law, const face_rule *rule, int64_t count, face_group *out, error *err) {
  *out = (face_group){.law = law->name, .count = count, .sides = alloc_array(count, sizeof *out->sides)};
  if (out->sides == NULL) return fail_memory(err);
  for (int k = 0; k < MAX_ORDER; k++) {
    for (int j = 0; j < MAX_ORDER; j++) out->parts[k][j] = pow(rule->times[k], j);
  }
  for (size_t i = 0; i < sizeof of_every_face / sizeof *of_every_face; i++)
    TRY(face_group_add(out, of_every_face[i].name, of_every_face[i].size, false, err));
  TRY(face_group_add(out, "load", 3 * rule->count, true, err));
  TRY(face_group_add(out, "traction", 3 * rule->count, false, err));
  TRY(face_group_add(out, "nucleation", 3 * rule->count, true, err));
  TRY(face_group_add(out, "nucleation_duration", 1, true, err));
  for (const fault_parameter *given = law->parameters; given->name != NULL; given++)
    TRY(face_group_add(out, given->name, rule->count, true, err));
  for (const derived_array *a = law->derived; a->name != NULL; a++) {
    const bool is_of_face = a->each_point == 0;
    TRY(face_group_add(out, a->name, is_of_face ? 1 : a->each_point * rule->count, is_of_face, err));
  }
  return OK;
}

double fault_normal(const mesh *m, local_index side, double normal[3]) {
  local_index corners[3];
  mesh_side_vertices(m, side, corners);
  double edges[2][3];
  for (int e = 0; e < 2; e++) vector_difference(m->vertices[corners[e + 1]], m->vertices[corners[0]], edges[e]);
  vector_cross(edges[0], edges[1], normal);
  return vector_normalize(normal) / 2;
}

/* On a level face the strike is along x. */
static void make_frame(const double normal[3], double frame[3][3]) {
  memcpy(frame[NORMAL], normal, sizeof frame[NORMAL]);
  vector_cross(normal, (double[]){0, 0, 1}, frame[STRIKE]);
  if (vector_length(frame[STRIKE]) < 1e-9) memcpy(frame[STRIKE], (double[]){1, 0, 0}, sizeof frame[STRIKE]);
  vector_normalize(frame[STRIKE]);
  vector_cross(normal, frame[STRIKE], frame[DIP]);
}

/* With A the inverse of Z_back + Z_front, the traction if welded is Z_back A w_front - Z_front A w_back. A slip rate V
 * takes Z_back A Z_front V from it, and the sides receive -Z_front V and Z_back V. */
static void fill_impedances(fault_face f, const material *back, const material *front) {
  const double(*frame)[3] = (const double(*)[3])fault_values(f, "frame");
  surroundings around = {.own = back, .across = {front}};
  memcpy(around.geometry.normal[0], frame[NORMAL], sizeof frame[NORMAL]);
  const impedances z = impedances_of(&around, 0);
  double(*from_side)[3][3] = (double(*)[3][3])fault_values(f, "from_side");
  double(*to_side)[3][2] = (double(*)[3][2])fault_values(f, "to_side");
  double(*damping)[2] = (double(*)[2])fault_values(f, "damping");
  double of_back[3][3], of_front[3][3]; /* Each impedance times each axis. */
  for (int c = 0; c < 3; c++) {
    vector_apply(z.own, frame[c], of_back[c]);
    vector_apply(z.other, frame[c], of_front[c]);
    vector_apply(z.admittance, of_front[c], from_side[0][c]);
    vector_apply(z.admittance, of_back[c], from_side[1][c]);
    for (int i = 0; i < 3; i++) from_side[0][c][i] *= -1;
  }
  for (int d = 0; d < 2; d++) {
    for (int i = 0; i < 3; i++) {
      to_side[0][i][d] = -of_front[STRIKE + d][i];
      to_side[1][i][d] = of_back[STRIKE + d][i];
      damping[i][d] = vector_dot(from_side[1][i], of_front[STRIKE + d]);
    }
  }
}

/* With a Q, it is that at the reference frequency. */
static double given_rigidity(const problem *p, material rock) {
  if (rock.stiffness == NULL) attenuation_relax(problem_attenuation(p), &rock);
  return rock.mu;
}

void fault_place(const problem *p, const face_group *g, int64_t face, local_index side, const double normal[3]) {
  const cell_geometry cell = mesh_cell_geometry(p->mesh, side / CELL_FACES);
  const int own = vector_dot(cell.normal[side % CELL_FACES], normal) > 0 ? 0 : 1;
  g->sides[face][own] = side;
  g->sides[face][1 - own] = mesh_neighbour_side(p->mesh, side);
  const material *back = &p->materials[g->sides[face][0] / CELL_FACES];
  const material *front = &p->materials[g->sides[face][1] / CELL_FACES];
  const fault_face f = {.group = g, .face = face};
  double unused[3];
  *fault_values(f, "area") = fault_normal(p->mesh, side, unused);
  *fault_values(f, "rigidity") = 2 / (1 / given_rigidity(p, *back) + 1 / given_rigidity(p, *front));
  make_frame(normal, (double(*)[3])fault_values(f, "frame"));
  fill_impedances(f, back, front);
}

void fault_position(const mesh *m, const face_group *g, const face_rule *rule, int64_t face, int point,
                    double position[3]) {
  local_index corners[3];
  mesh_side_vertices(m, face_group_own_side(g, m, face), corners);
  for (int d = 0; d < 3; d++) {
    position[d] = 0;
    for (int v = 0; v < 3; v++) position[d] += rule->on_face[point][v] * m->vertices[corners[v]][d];
  }
}

void fault_add_stress(fault_face f, const char *array, int point, const double stress[6]) {
  const double(*frame)[3] = (const double(*)[3])fault_values(f, "frame");
  const double tensor[3][3] = {{stress[SXX], stress[SXY], stress[SXZ]},
                               {stress[SXY], stress[SYY], stress[SYZ]},
                               {stress[SXZ], stress[SYZ], stress[SZZ]}};
  double traction[3];
  vector_apply(tensor, frame[NORMAL], traction);
  double *values = fault_values(f, array);
  for (int c = 0; c < 3; c++) values[c * f.points + point] += vector_dot(frame[c], traction);
}

double fault_shear(const double *traction, int points, int point) {
  return hypot(traction[STRIKE * points + point], traction[DIP * points + point]);
}

/* A load drives at most the slip rate shear / eta, and imposed slip is at its fastest if it takes one step. */
double fault_energy_input(const fault_law *law, fault_face f, double step, double duration) {
  const double eta = fault_values(f, "damping")[2 * STRIKE];
  const bool is_imposed = law->judge == NULL;
  const double *load = fault_values(f, "load");
  const double *nucleation = fault_values(f, "nucleation");
  const double *slip = is_imposed ? fault_values(f, "final_slip") : NULL;
  double most = 0;
  for (int p = 0; p < f.points; p++) {
    const double shear = fault_shear(load, f.points, p) + fault_shear(nucleation, f.points, p);
    const double slid = is_imposed ? hypot(slip[p], slip[f.points + p]) : 0;
    most = fmax(most, is_imposed ? eta * slid * slid / step : shear * shear / eta * duration);
  }
  return most * *fault_values(f, "area");
}
