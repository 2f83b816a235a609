/* Sound in a fluid: the equation of kernels/acoustic.tg. */
#include "physics/fluid_on_solid.h"
#include "physics/stable_step.h"

typedef struct acoustic {
  double buoyancy, zp, root_mass, lambda;
  double other_zp[CELL_FACES], admittance[CELL_FACES];
  double root_compliance;
} acoustic;

static void fill(const surroundings *s, void *coefficients) {
  const material *m = s->own;
  acoustic *c = coefficients;
  *c = (acoustic){.buoyancy = 1 / m->rho,
                  .zp = material_zp(m),
                  .root_mass = sqrt(m->rho * s->geometry.volume),
                  .lambda = m->lambda,
                  .root_compliance = sqrt(s->geometry.volume / m->lambda)};
  for (int f = 0; f < CELL_FACES; f++) {
    if (s->across[f] != NULL) c->other_zp[f] = impedance_facing_fluid(s, f);
    c->admittance[f] = s->geometry.area_over_volume[f] / (c->zp + c->other_zp[f]);
  }
}

const equation acoustic_equation = {
    .name = "acoustic",
    .medium = "fluid",
    .suits = material_is_fluid,
    .unknown_of = {0, 0, 0, NO_UNKNOWN, NO_UNKNOWN, NO_UNKNOWN, 1, 2, 3},
    .slots = "fluid_slots",
    .coefficients = {COEFFICIENT(acoustic, buoyancy), COEFFICIENT(acoustic, zp), COEFFICIENT(acoustic, root_mass),
                     COEFFICIENT(acoustic, lambda), COEFFICIENT(acoustic, other_zp), COEFFICIENT(acoustic, admittance),
                     COEFFICIENT(acoustic, root_compliance)},
    .fill = fill,
    .fastest_speed = material_vp,
    .stable_step = stable_step_of_material,
    .cost = 0.35F,
};
