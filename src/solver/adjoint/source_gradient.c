/* From the derivative with respect to what a source adds in each step to that with respect to the source. */
#include "solver/adjoint/internal.h"

#include "base/alloc.h"
#include "solver/lists/release.h"

#include <stdlib.h>

static int64_t steps_of(const adjoint *a, int64_t source) {
  return a->feedback.first_step[source + 1] - a->feedback.first_step[source];
}

static double step_start(const adjoint *a, int64_t source, int64_t step) {
  const domain *d = &a->solver->domain;
  const int64_t period = domain_period(d, a->problem.sources[source].place.cell);
  return release_time(d, period, step * period);
}

static double share_of(const adjoint *a, int64_t source, int64_t step) {
  const time_function *f = &a->problem.sources[source].time_function;
  return time_function_released(f, step_start(a, source, step + 1)) -
         time_function_released(f, step_start(a, source, step));
}

/* How the function changes if, in one step of a source, `like` releases these shares. */
static double effect(const adjoint *a, int64_t source, int64_t step, const point_source *like, shares share) {
  double amount[UNKNOWNS], sum = 0;
  release_amounts(&a->problem, like, share, amount);
  for (int u = 0; u < UNKNOWNS; u++) sum += amount[u] * a->feedback.amounts[a->feedback.first_step[source] + step][u];
  return sum;
}

static source_memory memory_of(const adjoint *a, int64_t source, const material *m) {
  const local_index cell = a->problem.sources[source].place.cell;
  return release_memory(&a->solver->domain, cell, m != NULL ? m : &a->problem.materials[cell]);
}

source_gradient adjoint_source_gradient(const adjoint *a, int64_t source) {
  source_gradient g = {0};
  source_memory memory = memory_of(a, source, NULL);
  for (int64_t step = 0; step < steps_of(a, source); step++) {
    const shares share = release_step(&memory, share_of(a, source, step));
    for (int u = 0; u < UNKNOWNS; u++) {
      point_source unit = {.place = a->problem.sources[source].place};
      *(u < VX ? &unit.moment[u] : &unit.force[u - VX]) = 1;
      *(u < VX ? &g.moment[u] : &g.force[u - VX]) += effect(a, source, step, &unit, share);
    }
  }
  return g;
}

double adjoint_source_change(const adjoint *a, int64_t source, const material *from, const material *to) {
  const point_source *s = &a->problem.sources[source];
  const double rho = a->problem.materials[s->place.cell].rho;
  source_memory before = memory_of(a, source, from), after = memory_of(a, source, to);
  double sum = 0;
  for (int64_t step = 0; step < steps_of(a, source); step++) {
    const double share = share_of(a, source, step);
    const shares x = release_step(&before, share), y = release_step(&after, share);
    sum += effect(
        a, source, step, s,
        (shares){share * (rho / to->rho - rho / from->rho), {y.moment[0] - x.moment[0], y.moment[1] - x.moment[1]}});
  }
  return sum;
}

/* release_step is a filter that does not change with time, so its transpose is the same filter run backwards. */
static void fill_step_gradient(const adjoint *a, int64_t source, double *of_step) {
  const point_source *s = &a->problem.sources[source];
  source_memory memory[2] = {memory_of(a, source, NULL), memory_of(a, source, NULL)};
  for (int64_t step = steps_of(a, source) - 1; step >= 0; step--) {
    of_step[step] = effect(a, source, step, s, (shares){.force = 1});
    for (int part = 0; part < 2; part++)
      of_step[step] +=
          release_step(&memory[part], effect(a, source, step, s, (shares){0, {part == 0, part == 1}})).moment[part];
  }
}

status adjoint_time_gradient(const adjoint *a, int64_t source, double interval, int64_t count, double *gradient,
                             error *err) {
  double *of_step = alloc_array(steps_of(a, source), sizeof *of_step);
  if (of_step == NULL) return fail_memory(err);
  fill_step_gradient(a, source, of_step);
  for (int64_t n = 0; n < count; n++) gradient[n] = 0;
  /* A step takes in the part of each interval that it overlaps. */
  for (int64_t step = 0; step < steps_of(a, source); step++) {
    const double start = step_start(a, source, step) / interval, end = step_start(a, source, step + 1) / interval;
    for (int64_t n = (int64_t)start; n + 1 < count && (double)n < end; n++) {
      const double from = fmax(start - (double)n, 0), to = fmin(end - (double)n, 1), middle = (from + to) / 2;
      gradient[n] += of_step[step] * interval * (to - from) * (1 - middle);
      gradient[n + 1] += of_step[step] * interval * (to - from) * middle;
    }
  }
  free(of_step);
  return OK;
}
