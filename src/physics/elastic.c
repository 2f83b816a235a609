/* Waves in an isotropic solid: the equation of kernels/elastic.tg. */
#include "physics/material.h"
#include "physics/stable_step.h"
#include "solver/equation.h"

enum { P_WAVE, S_WAVE, WAVES };

typedef struct elastic {
  double buoyancy, root_mass, moduli[2];
  double impedance[WAVES], other_impedance[CELL_FACES][WAVES], admittance[CELL_FACES][WAVES];
  double root_compliance[3];
} elastic;

static bool is_isotropic_solid(const material *m) { return !material_is_fluid(m) && m->stiffness == NULL; }

static void fill(const surroundings *s, void *coefficients) {
  const material *m = s->own;
  elastic *c = coefficients;
  *c = (elastic){.buoyancy = 1 / m->rho,
                 .root_mass = sqrt(m->rho * s->geometry.volume),
                 .moduli = {m->lambda, m->mu},
                 .impedance = {material_zp(m), material_zs(m)}};
  const double stiffness[] = {9 * m->lambda + 6 * m->mu, 12 * m->mu, m->mu};
  for (int k = 0; k < 3; k++) c->root_compliance[k] = sqrt(s->geometry.volume / stiffness[k]);
  for (int f = 0; f < CELL_FACES; f++) {
    double *other = c->other_impedance[f];
    if (s->across[f] != NULL) {
      other[P_WAVE] = material_zp(s->across[f]);
      other[S_WAVE] = material_zs(s->across[f]);
    }
    for (int wave = 0; wave < WAVES; wave++)
      c->admittance[f][wave] = s->geometry.area_over_volume[f] / (c->impedance[wave] + other[wave]);
  }
}

const equation elastic_equation = {
    .name = "elastic",
    .medium = "solid",
    .suits = is_isotropic_solid,
    .unknown_of = {0, 1, 2, 3, 4, 5, 6, 7, 8},
    .slots = "slots",
    .coefficients = {COEFFICIENT(elastic, buoyancy), COEFFICIENT(elastic, root_mass), COEFFICIENT(elastic, moduli),
                     COEFFICIENT(elastic, impedance), COEFFICIENT(elastic, other_impedance),
                     COEFFICIENT(elastic, admittance), COEFFICIENT(elastic, root_compliance)},
    .fill = fill,
    .fastest_speed = material_vp,
    .stable_step = stable_step_of_material,
    .cost = 1,
};
