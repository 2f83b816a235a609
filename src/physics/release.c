#include "physics/release.h"

#include <string.h>

/* What is added at the end of a step acts half that step late, so the time function is read that far ahead. Reading it
 * dt / 2 less far gives every source SeisSol's delay, whatever its cluster. */
double release_time(const domain *d, int64_t period, int64_t tick) {
  const int64_t late = !problem_sources(d->problem)->on_time;
  const double ahead = tick == 0 ? 0 : (double)(period - late) / 2;
  return ((double)tick + ahead) * d->clusters.dt;
}

release_filter release_filter_of(const domain *d, local_index cell, const material *m) {
  const attenuation *a = problem_attenuation(d->problem);
  release_filter f = {.mechanisms = material_attenuates(m) ? a->mechanisms : 0};
  if (f.mechanisms == 0) return f;
  const relaxation_weights y = attenuation_weights(a, m);
  memcpy(f.weight[MOMENT_ISOTROPIC], y.bulk, sizeof y.bulk);
  memcpy(f.weight[MOMENT_DEVIATOR], y.shear, sizeof y.shear);
  for (int l = 0; l < a->mechanisms; l++) f.loss[l] = -expm1(-a->omega[l] * domain_step(d, cell));
  return f;
}

double release_filtered(const release_filter *f, moment_part part, double *state, double released) {
  if (f->mechanisms == 0) return released;
  double *so_far = state;
  double *held = state + 1;
  double whole = *so_far + released / 2;
  *so_far += released;
  for (int l = 0; l < f->mechanisms; l++) whole += held[l];
  for (int l = 0; l < f->mechanisms; l++) {
    const double gain = f->loss[l] * (f->weight[part][l] * whole - held[l]);
    held[l] += gain;
    released += gain;
  }
  return released;
}

shares release_step(const release_filter *f, double *states, double share) {
  shares out = {.force = share};
  for (moment_part part = 0; part < MOMENT_PARTS; part++)
    out.moment[part] = release_filtered(f, part, states + (int)part * release_state_size(f), share);
  return out;
}

void release_whole(const problem *p, const point_source *source, double whole[COMPONENTS]) {
  for (int u = 0; u < STRESSES; u++) whole[u] = -source->moment[u];
  for (int u = VX; u < COMPONENTS; u++) whole[u] = source->force[u - VX] / p->materials[source->place.cell].rho;
}

void release_amounts(const double whole[COMPONENTS], shares share, double amount[COMPONENTS]) {
  const double deviator = share.moment[MOMENT_DEVIATOR];
  const double extra = (share.moment[MOMENT_ISOTROPIC] - deviator) * (whole[SXX] + whole[SYY] + whole[SZZ]) / 3;
  for (int u = SXX; u <= SZZ; u++) amount[u] = deviator * whole[u] + extra;
  for (int u = SXY; u < STRESSES; u++) amount[u] = deviator * whole[u];
  for (int u = VX; u < COMPONENTS; u++) amount[u] = share.force * whole[u];
}
