#include "solver/lists/release.h"

#include "solver/attenuation.h"

#include <string.h>

/* What is added at the end of a step acts half that step late. Reading the time function ahead by all but dt / 2 of
 * that gives every source the same delay, whatever its cluster. */
double release_time(const domain *d, int64_t period, int64_t tick) {
  const double ahead = tick == 0 ? 0 : (double)(period - 1) / 2;
  return ((double)tick + ahead) * d->clusters.dt;
}

source_memory release_memory(const domain *d, local_index cell, const material *m) {
  const attenuation *a = &d->problem->attenuation;
  source_memory memory = {.mechanisms = material_attenuates(m) ? a->mechanisms : 0};
  if (memory.mechanisms == 0) return memory;
  const relaxation_weights y = attenuation_weights(a, m);
  memcpy(memory.weight[0], y.bulk, sizeof y.bulk);
  memcpy(memory.weight[1], y.shear, sizeof y.shear);
  for (int l = 0; l < a->mechanisms; l++) memory.loss[l] = -expm1(-a->omega[l] * domain_step(d, cell));
  return memory;
}

shares release_step(source_memory *memory, double share) {
  shares out = {share, {share, share}};
  for (int part = 0; part < 2; part++) {
    double whole = memory->released + share / 2, *held = memory->held[part];
    for (int l = 0; l < memory->mechanisms; l++) whole += held[l];
    for (int l = 0; l < memory->mechanisms; l++) {
      const double gain = memory->loss[l] * (memory->weight[part][l] * whole - held[l]);
      held[l] += gain, out.moment[part] += gain;
    }
  }
  memory->released += share;
  return out;
}

void release_amounts(const problem *p, const point_source *source, shares share, double amount[UNKNOWNS]) {
  const double *moment = source->moment;
  const double extra = (share.moment[0] - share.moment[1]) * (moment[SXX] + moment[SYY] + moment[SZZ]) / 3;
  for (int u = 0; u < VX; u++) amount[u] = -share.moment[1] * moment[u] - (u <= SZZ ? extra : 0);
  for (int u = VX; u < UNKNOWNS; u++)
    amount[u] = share.force * source->force[u - VX] / p->materials[source->place.cell].rho;
}
