#include "solver/coefficients.h"

#include "mesh/geometry.h"
#include "solver/anisotropy.h"

#include <string.h>

/* Named as in kernels/. A kind takes those that its kernels have. The last four have the shape that the kind's material
 * law gives them. */
typedef struct coefficients {
  double step, gradient[3][3], normal[4][3], buoyancy, zp, root_mass;
  double lambda, other_zp[4], yield_p[4];
  double moduli[STIFFNESS_SIZE], impedance[4 * VX], other_impedance[4 * VX], yield[4 * VX];
} coefficients;

#define FIELD(name)                                                                                                    \
  { #name, offsetof(coefficients, name) }
static const struct {
  const char *name;
  size_t offset;
} fields[] = {FIELD(step),      FIELD(gradient),        FIELD(normal),   FIELD(buoyancy), FIELD(zp),
              FIELD(root_mass), FIELD(lambda),          FIELD(other_zp), FIELD(yield_p),  FIELD(moduli),
              FIELD(impedance), FIELD(other_impedance), FIELD(yield)};
enum { FIELDS = sizeof fields / sizeof fields[0] };

/* The material that a face pushes against: none at a free surface, and the cell's own at an absorbing one. */
static const material *across(const problem *p, local_index cell, int face) {
  const local_index twin = p->mesh->twin[cell][face];
  if (p->mesh->boundary[cell][face] == BOUNDARY_FREE_SURFACE) return NULL;
  return &p->materials[twin == NO_SIDE ? cell : twin / CELL_FACES];
}

/* Symmetric matrices. `yield` is the inverse of the others' sum. */
typedef struct impedances {
  double own[3][3], other[3][3], yield[3][3];
} impedances;

static impedances impedances_of(const problem *p, local_index cell, int face, const double normal[3]) {
  impedances z = {0};
  material_impedance(&p->materials[cell], normal, z.own);
  if (across(p, cell, face) != NULL) material_impedance(across(p, cell, face), normal, z.other);
  double sum[3][3], determinant = 0;
  for (int n = 0; n < 9; n++) sum[n / 3][n % 3] = z.own[n / 3][n % 3] + z.other[n / 3][n % 3];
  for (int n = 0; n < 9; n++) {
    const int i = (n / 3 + 1) % 3, k = (n / 3 + 2) % 3, j = (n + 1) % 3, l = (n + 2) % 3;
    z.yield[n / 3][n % 3] = sum[i][j] * sum[k][l] - sum[i][l] * sum[k][j];
  }
  for (int j = 0; j < 3; j++) determinant += sum[0][j] * z.yield[0][j];
  for (int n = 0; n < 9; n++) z.yield[n / 3][n % 3] /= determinant;
  return z;
}

bool coefficients_side_leans(const problem *p, local_index side) {
  const material *other = across(p, side / CELL_FACES, side % CELL_FACES);
  return material_kind(&p->materials[side / CELL_FACES]) == CELL_ACOUSTIC && other != NULL && other->stiffness != NULL;
}

lean coefficients_lean(const problem *p, local_index side) {
  const local_index cell = side / CELL_FACES;
  const cell_geometry g = mesh_cell_geometry(p->mesh, cell);
  const double *normal = g.normal[side % CELL_FACES];
  const impedances z = impedances_of(p, cell, side % CELL_FACES, normal);
  double answer[3] = {0}, along = 0;
  for (int n = 0; n < 9; n++) answer[n / 3] += z.yield[n / 3][n % 3] * normal[n % 3];
  for (int i = 0; i < 3; i++) along += answer[i] * normal[i];
  lean out = {.other_zp = 1 / along - material_zp(&p->materials[cell])};
  for (int i = 0; i < 3; i++) out.direction[i] = answer[i] / along - normal[i];
  return out;
}

static void fill_acoustic(const problem *p, local_index cell, const cell_geometry *g, coefficients *c) {
  c->lambda = p->materials[cell].lambda;
  for (int f = 0; f < CELL_FACES; f++) {
    const local_index side = CELL_FACES * cell + f;
    if (across(p, cell, f) != NULL) c->other_zp[f] = material_zp(across(p, cell, f));
    if (coefficients_side_leans(p, side)) c->other_zp[f] = coefficients_lean(p, side).other_zp;
    c->yield_p[f] = g->area_over_volume[f] / (c->zp + c->other_zp[f]);
  }
}

static void fill_isotropic(const problem *p, local_index cell, const cell_geometry *g, coefficients *c) {
  const material *own = &p->materials[cell];
  c->moduli[0] = own->lambda, c->moduli[1] = own->mu;
  c->impedance[0] = c->zp, c->impedance[1] = material_zs(own);
  for (int f = 0; f < CELL_FACES; f++) {
    double *other = c->other_impedance + 2 * f;
    if (across(p, cell, f) != NULL)
      other[0] = material_zp(across(p, cell, f)), other[1] = material_zs(across(p, cell, f));
    for (int wave = 0; wave < 2; wave++)
      c->yield[2 * f + wave] = g->area_over_volume[f] / (c->impedance[wave] + other[wave]);
  }
}

static void fill_anisotropic(const problem *p, local_index cell, const cell_geometry *g, coefficients *c) {
  material_stiffness(&p->materials[cell], c->moduli);
  for (int f = 0; f < CELL_FACES; f++) {
    const impedances z = impedances_of(p, cell, f, g->normal[f]);
    for (int i = 0; i < 3; i++) {
      for (int j = i; j < 3; j++) {
        const int at = VX * f + (int)stress_of_axes[i][j];
        c->impedance[at] = z.own[i][j];
        c->other_impedance[at] = z.other[i][j];
        c->yield[at] = g->area_over_volume[f] * z.yield[i][j];
      }
    }
  }
}

static coefficients coefficients_of(const problem *p, cell_kind kind, local_index cell, double step) {
  const material *own = &p->materials[cell];
  const cell_geometry g = mesh_cell_geometry(p->mesh, cell);
  coefficients c = {
      .step = step, .buoyancy = 1 / own->rho, .zp = material_zp(own), .root_mass = sqrt(own->rho * g.volume)};
  memcpy(c.gradient, g.gradient + 1, sizeof c.gradient);
  memcpy(c.normal, g.normal, sizeof c.normal);
  (kind == CELL_ELASTIC ? fill_isotropic : kind == CELL_ACOUSTIC ? fill_acoustic : fill_anisotropic)(p, cell, &g, &c);
  return c;
}

void coefficients_fill(const problem *p, const lts_clusters *c, const store *s) {
  for (cell_kind kind = 0; kind < CELL_KINDS; kind++) {
    const kind_layout *own = &s->layout->kind[kind];
    const array *arrays[FIELDS];
    for (int i = 0; i < FIELDS; i++) arrays[i] = store_find(s, kind, fields[i].name, 0);
#pragma omp parallel for schedule(static)
    for (int64_t element = 0; element < own->elements; element++) {
      const local_index cell = own->cell[element];
      if (cell == IDLE_LANE) continue;
      const coefficients values = coefficients_of(p, kind, cell, (double)c->period[c->of_cell[cell]] * c->dt);
      for (int i = 0; i < FIELDS; i++) {
        if (arrays[i] != NULL)
          store_put(s, arrays[i], element, (const double *)((const char *)&values + fields[i].offset));
      }
    }
  }
}
