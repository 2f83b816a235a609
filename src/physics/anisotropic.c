/* Waves in any solid: the equation of kernels/anisotropic.tg. */
#include "physics/anisotropy.h"
#include "physics/impedances.h"

typedef struct anisotropic {
  double buoyancy, root_mass, moduli[STIFFNESS_SIZE];
  double impedance[CELL_FACES][STRESSES], other_impedance[CELL_FACES][STRESSES], admittance[CELL_FACES][STRESSES];
  double root_compliance[STRESSES][STRESSES];
} anisotropic;

static bool is_anisotropic(const material *m) { return m->stiffness != NULL; }

/* By Cholesky's method. `root` comes zeroed, and ends upper triangular. */
static void fill_root_compliance(const surroundings *s, double root[STRESSES][STRESSES]) {
  double compliance[STIFFNESS_SIZE];
  material_compliance(s->own, compliance);
  for (int i = 0; i < STRESSES; i++) {
    for (int j = i; j < STRESSES; j++) {
      double rest = s->geometry.volume * compliance[i * STRESSES + j];
      for (int k = 0; k < i; k++) rest -= root[k][i] * root[k][j];
      root[i][j] = i == j ? sqrt(rest) : rest / root[i][i];
    }
  }
}

static void fill(const surroundings *s, void *coefficients) {
  anisotropic *c = coefficients;
  c->buoyancy = 1 / s->own->rho;
  c->root_mass = sqrt(s->own->rho * s->geometry.volume);
  material_stiffness(s->own, c->moduli);
  fill_root_compliance(s, c->root_compliance);
  for (int f = 0; f < CELL_FACES; f++) {
    const impedances z = impedances_of(s, f);
    for (int k = 0; k < STRESSES; k++) {
      const int i = axes_of_stress[k][0];
      const int j = axes_of_stress[k][1];
      c->impedance[f][k] = z.own[i][j];
      c->other_impedance[f][k] = z.other[i][j];
      c->admittance[f][k] = s->geometry.area_over_volume[f] * z.admittance[i][j];
    }
  }
}

const equation anisotropic_equation = {
    .name = "anisotropic",
    .medium = "solid",
    .suits = is_anisotropic,
    .takes_neighbours = true, /* Their impedance across the face is a full matrix. */
    .unknown_of = {0, 1, 2, 3, 4, 5, 6, 7, 8},
    .slots = "slots",
    .coefficients = {COEFFICIENT(anisotropic, buoyancy), COEFFICIENT(anisotropic, root_mass),
                     COEFFICIENT(anisotropic, moduli), COEFFICIENT(anisotropic, impedance),
                     COEFFICIENT(anisotropic, other_impedance), COEFFICIENT(anisotropic, admittance),
                     COEFFICIENT(anisotropic, root_compliance)},
    .fill = fill,
    .fastest_speed = material_vp,
    .cost = 1.2F,
};
