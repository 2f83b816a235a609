#include "solver/domain/coefficients.h"

#include "base/vector.h"

#include <stdio.h>
#include <string.h>

#define FIELD(name)                                                                                                    \
  { #name, offsetof(coefficients, name) }
static const struct {
  const char *name;
  size_t offset;
} fields[COEFFICIENT_ARRAYS] = {FIELD(step),    FIELD(gradient),       FIELD(normal),    FIELD(buoyancy),
                                FIELD(zp),      FIELD(root_mass),      FIELD(lambda),    FIELD(other_zp),
                                FIELD(yield_p), FIELD(moduli),         FIELD(impedance), FIELD(other_impedance),
                                FIELD(yield),   FIELD(root_compliance)};

static const material *across(const problem *p, local_index cell, int face) {
  const local_index neighbour_side = p->mesh->neighbour_side[cell][face];
  if (p->mesh->boundary[cell][face] == BOUNDARY_FREE_SURFACE) return NULL;
  return &p->materials[neighbour_side == NO_SIDE ? cell : neighbour_side / CELL_FACES];
}

surroundings surroundings_of(const problem *p, local_index cell) {
  surroundings s = {problem_cell_kind(p, cell), mesh_cell_geometry(p->mesh, cell), .own = &p->materials[cell]};
  for (int f = 0; f < CELL_FACES; f++) s.across[f] = across(p, cell, f);
  return s;
}

/* Symmetric matrices. `yield` is the inverse of the others' sum. */
typedef struct impedances {
  double own[3][3], other[3][3], yield[3][3];
} impedances;

static impedances impedances_of(const surroundings *s, int face) {
  impedances z = {0};
  material_impedance(s->own, s->geometry.normal[face], z.own);
  if (s->across[face] != NULL) material_impedance(s->across[face], s->geometry.normal[face], z.other);
  double sum[3][3];
  for (int i = 0; i < 3; i++) {
    for (int j = 0; j < 3; j++) sum[i][j] = z.own[i][j] + z.other[i][j];
  }
  /* The inverse is the cofactors over the determinant. */
  for (int i = 0; i < 3; i++) vector_cross(sum[(i + 1) % 3], sum[(i + 2) % 3], z.yield[i]);
  const double determinant = vector_dot(sum[0], z.yield[0]);
  for (int i = 0; i < 3; i++) {
    for (int j = 0; j < 3; j++) z.yield[i][j] /= determinant;
  }
  return z;
}

bool coefficients_side_leans(const problem *p, local_index side) {
  const material *other = across(p, side / CELL_FACES, side % CELL_FACES);
  return material_kind(&p->materials[side / CELL_FACES]) == CELL_ACOUSTIC && other != NULL && other->stiffness != NULL;
}

lean coefficients_lean(const surroundings *s, int face) {
  const double *normal = s->geometry.normal[face];
  const impedances z = impedances_of(s, face);
  double answer[3];
  for (int i = 0; i < 3; i++) answer[i] = vector_dot(z.yield[i], normal);
  const double along = vector_dot(answer, normal);
  lean out = {.other_zp = 1 / along - material_zp(s->own)};
  for (int i = 0; i < 3; i++) out.direction[i] = answer[i] / along - normal[i];
  return out;
}

static void fill_acoustic(const surroundings *s, coefficients *c) {
  c->lambda = s->own->lambda;
  c->root_compliance[0] = sqrt(s->geometry.volume / c->lambda);
  for (int f = 0; f < CELL_FACES; f++) {
    const material *other = s->across[f];
    if (other != NULL)
      c->other_zp[f] = other->stiffness != NULL ? coefficients_lean(s, f).other_zp : material_zp(other);
    c->yield_p[f] = s->geometry.area_over_volume[f] / (c->zp + c->other_zp[f]);
  }
}

static void fill_isotropic(const surroundings *s, coefficients *c) {
  c->moduli[0] = s->own->lambda;
  c->moduli[1] = s->own->mu;
  c->impedance[0] = c->zp;
  c->impedance[1] = material_zs(s->own);
  const double stiffness[] = {9 * s->own->lambda + 6 * s->own->mu, 12 * s->own->mu, s->own->mu};
  for (int k = 0; k < 3; k++) c->root_compliance[k] = sqrt(s->geometry.volume / stiffness[k]);
  for (int f = 0; f < CELL_FACES; f++) {
    double *other = c->other_impedance + 2 * f;
    if (s->across[f] != NULL) {
      other[0] = material_zp(s->across[f]);
      other[1] = material_zs(s->across[f]);
    }
    for (int wave = 0; wave < 2; wave++)
      c->yield[2 * f + wave] = s->geometry.area_over_volume[f] / (c->impedance[wave] + other[wave]);
  }
}

/* By Cholesky's method. `root` comes zeroed, and ends upper triangular. */
static void fill_root_compliance(const surroundings *s, double root[STIFFNESS_SIZE]) {
  double compliance[STIFFNESS_SIZE];
  material_compliance(s->own, compliance);
  for (int i = 0; i < VX; i++) {
    for (int j = i; j < VX; j++) {
      double rest = s->geometry.volume * compliance[i * VX + j];
      for (int k = 0; k < i; k++) rest -= root[k * VX + i] * root[k * VX + j];
      root[i * VX + j] = i == j ? sqrt(rest) : rest / root[i * VX + i];
    }
  }
}

static void fill_anisotropic(const surroundings *s, coefficients *c) {
  fill_root_compliance(s, c->root_compliance);
  material_stiffness(s->own, c->moduli);
  for (int f = 0; f < CELL_FACES; f++) {
    const impedances z = impedances_of(s, f);
    for (int i = 0; i < 3; i++) {
      for (int j = i; j < 3; j++) {
        const int at = VX * f + stress_of_axes[i][j];
        c->impedance[at] = z.own[i][j];
        c->other_impedance[at] = z.other[i][j];
        c->yield[at] = s->geometry.area_over_volume[f] * z.yield[i][j];
      }
    }
  }
}

coefficients coefficients_of(const surroundings *s, double step) {
  const cell_geometry *g = &s->geometry;
  coefficients c = {
      .step = step, .buoyancy = 1 / s->own->rho, .zp = material_zp(s->own), .root_mass = sqrt(s->own->rho * g->volume)};
  memcpy(c.gradient, g->gradient + 1, sizeof c.gradient);
  memcpy(c.normal, g->normal, sizeof c.normal);
  switch (s->kind) {
  case CELL_ELASTIC: fill_isotropic(s, &c); break;
  case CELL_ACOUSTIC: fill_acoustic(s, &c); break;
  default: fill_anisotropic(s, &c);
  }
  return c;
}

static double *field_of(coefficients *c, int number) { return (double *)((char *)c + fields[number].offset); }

coefficient_arrays coefficients_find(const store *s, cell_kind kind, const char *suffix) {
  coefficient_arrays arrays;
  for (int i = 0; i < COEFFICIENT_ARRAYS; i++) {
    char name[64];
    snprintf(name, sizeof name, "%s%s", fields[i].name, suffix);
    arrays.of[i] = store_find(s, kind, name, 0);
  }
  return arrays;
}

void coefficients_fill(const problem *p, const lts_clusters *c, const store *s) {
  for (cell_kind kind = 0; kind < CELL_KINDS; kind++) {
    const kind_layout *own = &s->layout->kind[kind];
    const coefficient_arrays arrays = coefficients_find(s, kind, "");
#pragma omp parallel for schedule(static)
    for (int64_t element = 0; element < own->elements; element++) {
      const local_index cell = own->cell[element];
      if (cell == IDLE_LANE) continue;
      const surroundings around = surroundings_of(p, cell);
      coefficients values = coefficients_of(&around, (double)c->period[c->of_cell[cell]] * c->dt);
      for (int i = 0; i < COEFFICIENT_ARRAYS; i++) {
        if (arrays.of[i] != NULL) store_put(s, arrays.of[i], element, field_of(&values, i));
      }
    }
  }
}

coefficients coefficients_read(const store *s, const coefficient_arrays *arrays, int64_t element) {
  coefficients values = {0};
  for (int i = 0; i < COEFFICIENT_ARRAYS; i++) {
    if (arrays->of[i] != NULL) store_get(s, arrays->of[i], element, field_of(&values, i));
  }
  return values;
}

double coefficients_weigh(const coefficients *weights, const coefficients *from, const coefficients *to) {
  enum { COUNT = sizeof(coefficients) / sizeof(double) };
  double w[COUNT], a[COUNT], b[COUNT], sum = 0;
  memcpy(w, weights, sizeof w);
  memcpy(a, from, sizeof a);
  memcpy(b, to, sizeof b);
  for (int i = 0; i < COUNT; i++) sum += w[i] * (b[i] - a[i]);
  return sum;
}
