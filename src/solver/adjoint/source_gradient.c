/* From the derivative with respect to what a source adds in each step to that with respect to the source. */
#include "solver/adjoint/internal.h"

#include "base/alloc.h"
#include "solver/lists/release.h"

#include <stdlib.h>

static int64_t steps_of(const adjoint *a, int64_t source) {
  const domain *d = &a->solver->domain;
  return d->end_tick / domain_period(d, a->problem.sources[source].place.cell);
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

/* How the function changes if `like` releases these shares in a step, whose feedback is `derivative`. */
static double effect(const adjoint *a, const double derivative[UNKNOWNS], const point_source *like, shares share) {
  double amount[UNKNOWNS], sum = 0;
  release_amounts(&a->problem, like, share, amount);
  for (int u = 0; u < UNKNOWNS; u++) sum += amount[u] * derivative[u];
  return sum;
}

/* As in most steps of a subfault. */
static bool is_nothing(shares s) {
  return s.force == 0 && s.moment[MOMENT_ISOTROPIC] == 0 && s.moment[MOMENT_DEVIATOR] == 0;
}

static release_filter filter_of(const adjoint *a, const point_source *s) {
  return release_filter_of(&a->solver->domain, s->place.cell, &a->problem.materials[s->place.cell]);
}

source_gradient adjoint_source_gradient(const adjoint *a, int64_t source) {
  const point_source *s = &a->problem.sources[source];
  const release_filter filter = filter_of(a, s);
  double states[MOMENT_PARTS * MAX_FILTER_STATE] = {0}, derivative[UNKNOWNS];
  source_gradient g = {0};
  for (int64_t step = 0; step < steps_of(a, source); step++) {
    const shares share = release_step(&filter, states, share_of(a, source, step));
    if (is_nothing(share)) continue;
    feedback_of_source(&a->feedback, source, step, derivative);
    for (int i = 0; i < VX; i++) {
      point_source unit = {.place = s->place};
      unit.moment[i] = 1;
      g.moment[i] += effect(a, derivative, &unit, share);
    }
    for (int i = 0; i < 3; i++) {
      point_source unit = {.place = s->place};
      unit.force[i] = 1;
      g.force[i] += effect(a, derivative, &unit, share);
    }
  }
  return g;
}

double adjoint_source_change(const adjoint *a, int64_t source, const material *from, const material *to) {
  const domain *d = &a->solver->domain;
  const point_source *s = &a->problem.sources[source];
  const double rho = a->problem.materials[s->place.cell].rho;
  const release_filter before = release_filter_of(d, s->place.cell, from),
                       after = release_filter_of(d, s->place.cell, to);
  double states[2][MOMENT_PARTS * MAX_FILTER_STATE] = {{0}}, derivative[UNKNOWNS], sum = 0;
  for (int64_t step = 0; step < steps_of(a, source); step++) {
    const double share = share_of(a, source, step);
    const shares x = release_step(&before, states[0], share), y = release_step(&after, states[1], share);
    shares change = {.force = share * (rho / to->rho - rho / from->rho)};
    for (moment_part part = 0; part < MOMENT_PARTS; part++) change.moment[part] = y.moment[part] - x.moment[part];
    if (is_nothing(change)) continue;
    feedback_of_source(&a->feedback, source, step, derivative);
    sum += effect(a, derivative, s, change);
  }
  return sum;
}

/* The derivative with respect to what the time function releases in each step. The filter does not change with time,
 * so its transpose is the same filter run backwards. */
static void fill_step_gradient(const adjoint *a, int64_t source, double *of_step) {
  const point_source *s = &a->problem.sources[source];
  const release_filter filter = filter_of(a, s);
  double states[MOMENT_PARTS][MAX_FILTER_STATE] = {{0}}, derivative[UNKNOWNS];
  for (int64_t step = steps_of(a, source) - 1; step >= 0; step--) {
    feedback_of_source(&a->feedback, source, step, derivative);
    of_step[step] = effect(a, derivative, s, (shares){.force = 1});
    for (moment_part part = 0; part < MOMENT_PARTS; part++) {
      shares unit = {0};
      unit.moment[part] = 1;
      of_step[step] += release_filtered(&filter, part, states[part], effect(a, derivative, s, unit));
    }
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
