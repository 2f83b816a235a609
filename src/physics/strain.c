#include "physics/strain.h"

#include <string.h>

void strain_gauge_make(const attenuation *a, const material *m, strain_gauge *out) {
  *out = (strain_gauge){.attenuation = a, .mechanisms = material_attenuates(m) ? a->mechanisms : 0};
  material_compliance(m, out->compliance);
  if (out->mechanisms > 0) out->weights = attenuation_weights(a, m);
  if (material_is_fluid(m)) memcpy(out->weights.shear, out->weights.bulk, sizeof out->weights.shear);
}

static void add_memory(const strain_gauge *g, const double stress[STRESSES], double whole[STRESSES]) {
  for (int c = 0; c < STRESSES; c++) {
    whole[c] = stress[c];
    for (int l = 0; l < g->mechanisms; l++) whole[c] += g->memory[l][c];
  }
}

/* Each memory loses a share of itself, and gains that share of its weight times the whole. The mean stress and the
 * deviator have their own weights. */
void strain_gauge_relax(strain_gauge *g, double seconds, const double stress[STRESSES]) {
  double loss[MAX_MECHANISMS], bulk_left = 1, shear_left = 1, rest[STRESSES];
  for (int l = 0; l < g->mechanisms; l++) {
    loss[l] = -expm1(-g->attenuation->omega[l] * seconds);
    bulk_left -= loss[l] * g->weights.bulk[l];
    shear_left -= loss[l] * g->weights.shear[l];
    for (int c = 0; c < STRESSES; c++) g->memory[l][c] -= loss[l] * g->memory[l][c];
  }
  add_memory(g, stress, rest);
  for (int c = 0; c < STRESSES; c++) {
    const double mean = c <= SZZ ? (rest[SXX] + rest[SYY] + rest[SZZ]) / 3 : 0;
    for (int l = 0; l < g->mechanisms; l++) {
      g->memory[l][c] +=
          loss[l] * (g->weights.bulk[l] * mean / bulk_left + g->weights.shear[l] * (rest[c] - mean) / shear_left);
    }
  }
}

void strain_gauge_read(const strain_gauge *g, const double stress[STRESSES], double strain[STRESSES]) {
  double whole[STRESSES];
  add_memory(g, stress, whole);
  compliance_apply(g->compliance, whole, strain);
}
