/* From the derivative with respect to what a source adds in each step to that with respect to the source. */
#include "physics/gradient.h"

#include "base/alloc.h"
#include "physics/receivers.h"
#include "physics/source_cells.h"

#include <stdlib.h>

static const domain *domain_of(const adjoint *a) { return solver_domain(adjoint_describe(a).solver); }

static const point_source *source_at(const domain *d, int64_t source) {
  return &problem_sources(d->problem)->items[source];
}

status gradient_backward(adjoint *a, const double *derivative, error *err) {
  receivers_set_adjoint_sources(adjoint_describe(a).solver, derivative);
  return adjoint_backward(a, err);
}

static int64_t steps_of(const domain *d, int64_t source) {
  return d->end_tick / domain_period(d, source_at(d, source)->place.cell);
}

static double step_start(const domain *d, int64_t source, int64_t step) {
  const int64_t period = domain_period(d, source_at(d, source)->place.cell);
  return release_time(d, period, step * period);
}

static double share_of(const domain *d, int64_t source, int64_t step) {
  const time_function *f = &source_at(d, source)->time_function;
  return time_function_released(f, step_start(d, source, step + 1)) -
         time_function_released(f, step_start(d, source, step));
}

/* How the function changes if `like` releases these shares in a step, where its derivative by the amounts is
 * `derivative`. */
static double effect(const domain *d, const double derivative[COMPONENTS], const point_source *like, shares share) {
  double whole[COMPONENTS], amount[COMPONENTS], sum = 0;
  release_whole(d->problem, like, whole);
  release_amounts(whole, share, amount);
  for (int u = 0; u < COMPONENTS; u++) sum += amount[u] * derivative[u];
  return sum;
}

/* As in most steps of a subfault. */
static bool is_nothing(shares s) {
  return s.force == 0 && s.moment[MOMENT_ISOTROPIC] == 0 && s.moment[MOMENT_DEVIATOR] == 0;
}

static release_filter filter_of(const domain *d, const point_source *s) {
  return release_filter_of(d, s->place.cell, &d->problem->materials[s->place.cell]);
}

/* The filter is linear, so it takes the change of the shares as it takes the shares. */
static double delay_gradient(const domain *d, int64_t source) {
  const point_source *s = source_at(d, source);
  const release_filter filter = filter_of(d, s);
  double states[MOMENT_PARTS * MAX_FILTER_STATE] = {0}, derivative[COMPONENTS], sum = 0;
  double before = time_function_rate(&s->time_function, step_start(d, source, 0));
  for (int64_t step = 0; step < steps_of(d, source); step++) {
    const double after = time_function_rate(&s->time_function, step_start(d, source, step + 1));
    const shares change = release_step(&filter, states, before - after);
    before = after;
    if (is_nothing(change)) continue;
    sources_derivative(d, source, 0, step, derivative);
    sum += effect(d, derivative, s, change);
  }
  return sum;
}

source_gradient adjoint_source_gradient(const adjoint *a, int64_t source) {
  const domain *d = domain_of(a);
  const point_source *s = source_at(d, source);
  const release_filter filter = filter_of(d, s);
  double states[MOMENT_PARTS * MAX_FILTER_STATE] = {0}, derivative[COMPONENTS];
  source_gradient g = {.time = delay_gradient(d, source)};
  for (int64_t step = 0; step < steps_of(d, source); step++) {
    const shares share = release_step(&filter, states, share_of(d, source, step));
    if (is_nothing(share)) continue;
    sources_derivative(d, source, 0, step, derivative);
    for (int i = 0; i < STRESSES; i++) {
      point_source unit = {.place = s->place};
      unit.moment[i] = 1;
      g.moment[i] += effect(d, derivative, &unit, share);
    }
    for (int i = 0; i < 3; i++) {
      point_source unit = {.place = s->place};
      unit.force[i] = 1;
      g.force[i] += effect(d, derivative, &unit, share);
    }
    for (int i = 0; i < 3 && problem_sources(d->problem)->has_slopes; i++) {
      sources_derivative(d, source, 1 + i, step, derivative);
      g.position[i] += effect(d, derivative, s, share);
    }
  }
  return g;
}

double adjoint_source_change(const adjoint *a, int64_t source, const material *from, const material *to) {
  const domain *d = domain_of(a);
  const point_source *s = source_at(d, source);
  const double rho = d->problem->materials[s->place.cell].rho;
  const release_filter before = release_filter_of(d, s->place.cell, from);
  const release_filter after = release_filter_of(d, s->place.cell, to);
  double states[2][MOMENT_PARTS * MAX_FILTER_STATE] = {{0}}, derivative[COMPONENTS], sum = 0;
  for (int64_t step = 0; step < steps_of(d, source); step++) {
    const double share = share_of(d, source, step);
    const shares x = release_step(&before, states[0], share);
    const shares y = release_step(&after, states[1], share);
    shares change = {.force = share * (rho / to->rho - rho / from->rho)};
    for (moment_part part = 0; part < MOMENT_PARTS; part++) change.moment[part] = y.moment[part] - x.moment[part];
    if (is_nothing(change)) continue;
    sources_derivative(d, source, 0, step, derivative);
    sum += effect(d, derivative, s, change);
  }
  return sum;
}

/* The derivative with respect to what the time function releases in each step. The filter does not change with time,
 * so its transpose is the same filter run backwards. */
static void fill_step_gradient(const domain *d, int64_t source, double *of_step) {
  const point_source *s = source_at(d, source);
  const release_filter filter = filter_of(d, s);
  double states[MOMENT_PARTS][MAX_FILTER_STATE] = {{0}}, derivative[COMPONENTS];
  for (int64_t step = steps_of(d, source) - 1; step >= 0; step--) {
    sources_derivative(d, source, 0, step, derivative);
    of_step[step] = effect(d, derivative, s, (shares){.force = 1});
    for (moment_part part = 0; part < MOMENT_PARTS; part++) {
      shares unit = {0};
      unit.moment[part] = 1;
      of_step[step] += release_filtered(&filter, part, states[part], effect(d, derivative, s, unit));
    }
  }
}

status adjoint_time_gradient(const adjoint *a, int64_t source, double interval, int64_t count, double *gradient,
                             error *err) {
  const domain *d = domain_of(a);
  double *of_step = alloc_array(steps_of(d, source), sizeof *of_step);
  if (of_step == NULL) return fail_memory(err);
  fill_step_gradient(d, source, of_step);
  for (int64_t n = 0; n < count; n++) gradient[n] = 0;
  /* A step takes in the part of each interval that it overlaps. */
  for (int64_t step = 0; step < steps_of(d, source); step++) {
    const double start = step_start(d, source, step) / interval;
    const double end = step_start(d, source, step + 1) / interval;
    for (int64_t n = (int64_t)start; n + 1 < count && (double)n < end; n++) {
      const double from = fmax(start - (double)n, 0);
      const double to = fmin(end - (double)n, 1);
      const double middle = (from + to) / 2;
      gradient[n] += of_step[step] * interval * (to - from) * (1 - middle);
      gradient[n + 1] += of_step[step] * interval * (to - from) * middle;
    }
  }
  free(of_step);
  return OK;
}
