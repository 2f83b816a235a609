/* The pulses of a file's events: a moment's, and those that SPECFEM3D gives a force. */
#include "setup/sources_list.h"

#include "base/alloc.h"
#include "base/numbers.h"

#include <math.h>
#include <stdlib.h>

/* SPECFEM's exp(-(1.628 t / h)^2) mimics a triangle of half duration h. */
static const double SIGMA_PER_HALF_DURATION = 1 / (1.628 * M_SQRT2);

static const double SINE_TAPER = 200; /* In s. SPECFEM rounds it up to whole periods. */

/* Samples in a period, in a Gaussian's sigma or in the time constant of Brune's pulse; and how many of the last two
 * a table spans. */
enum { PER_PERIOD = 64, PER_SIGMA = 32, STEP_REACH = 6, BRUNE_REACH = 16 };

time_function sources_event_shape(const source_item *item, const point_event *e, double half) {
  const node *shape = node_find(item->keys, "shape");
  time_function f = {.kind = TIME_GAUSSIAN,
                     .center = sources_time_after(e->origin_time, item->origin_time) + e->shift,
                     .sigma = half * SIGMA_PER_HALF_DURATION};
  if (e->pulse == PULSE_EXTERNAL) {
    f = (time_function){.kind = TIME_TABLE, .center = f.center, .table = item->events.externals[e->external].table};
  } else if (shape != NULL && shape->choice == TIME_TRIANGLE) {
    f.kind = TIME_TRIANGLE;
    f.sigma = half;
  } else if (e->pulse == PULSE_RICKER) {
    f.kind = TIME_RICKER;
    f.sigma = 1 / (M_SQRT2 * M_PI * half);
  } else if (e->pulse == PULSE_MESCHEDE) {
    f.sigma = half / (M_SQRT2 * M_PI);
  } else if (e->pulse == PULSE_BRUNE || e->pulse == PULSE_SMOOTH_BRUNE) {
    f.kind = TIME_BRUNE;
    f.sigma = half / (2 * M_PI);
  } else if (e->pulse == PULSE_SINE) { /* Its band ends a little above the sine's frequency. */
    f.sigma = half / 3;
    f.center += half;
  }
  return f;
}

/* Of the time in units of the pulse's own constant. */
static double smooth_brune(double x) {
  static const double joint = 2.31;
  const double u = x / joint;
  if (u >= 1) return x * exp(-x);
  return x * x * exp(-x) / 2 * (1 - (3 * (x - 3) - 3 * u * (x - 4) + u * u * (x - 5)) / joint);
}

static time_table *table_of_smooth_brune(double constant) {
  double samples[BRUNE_REACH * PER_SIGMA + 1];
  for (int i = 0; i < COUNT_OF(samples); i++) samples[i] = smooth_brune((double)i / PER_SIGMA);
  return time_table_of_samples(samples, NULL, COUNT_OF(samples), constant / PER_SIGMA, 1 / constant);
}

/* The integral of a Gaussian, which is then held at 1. */
static time_table *table_of_step(double sigma, double held) {
  enum { LAST = 2 * STEP_REACH * PER_SIGMA + 1 };
  double times[LAST + 1], samples[LAST + 1];
  for (int i = 0; i <= LAST; i++) {
    const double x = (double)i / PER_SIGMA - STEP_REACH;
    times[i] = x * sigma;
    samples[i] = erfc(-x / M_SQRT2) / 2;
  }
  times[LAST] += fmax(held, 0);
  return time_table_of_samples(samples, times, LAST + 1, 0, 1);
}

static time_table *table_of_sine(double period, int64_t count) {
  const double taper = ceil(SINE_TAPER / period);
  double *samples = alloc_array(count, sizeof *samples);
  if (samples == NULL) return NULL;
  for (int64_t i = 0; i < count; i++) {
    const double x = (double)i / PER_PERIOD;
    samples[i] = sin(2 * M_PI * x) * (x < taper ? pow(sin(M_PI * x / (2 * taper)), 2) : 1);
  }
  time_table *table = time_table_of_samples(samples, NULL, count, period / PER_PERIOD, 1);
  free(samples);
  return table;
}

/* The item's own time up to which a force that never ends is held. A filter must not feel its end within the run. */
static status find_hold(const source_list *l, const source_item *item, const point_event *e, double *until) {
  static const double filter_periods = 8;
  if (isinf(l->m->clock.end_time))
    return fail_at(l->err, BAD_INPUT, item->path, e->line, "this force never ends; give 'end_time' a number");
  *until = l->m->clock.end_time - fmin(0, config_number_or(item->keys, "delay", 0));
  if (item->filter.frequency > 0) *until += filter_periods / item->filter.frequency;
  return OK;
}

status sources_event_pulse(source_list *l, source_item *item, const point_event *e, double half, time_function *out,
                           time_table **table) {
  *out = sources_event_shape(item, e, half);
  const bool is_endless = e->pulse == PULSE_STEP || e->pulse == PULSE_SINE;
  if (!is_endless && e->pulse != PULSE_SMOOTH_BRUNE) return OK;
  double until = 0;
  if (is_endless) TRY(find_hold(l, item, e, &until));
  item->is_endless |= is_endless;
  const double held = until - e->shift;
  const double sine_samples = PER_PERIOD * (1 + ceil(fmax(held, 0) / half));
  if (e->pulse == PULSE_SINE && sine_samples > TIME_TABLE_MAX_KNOTS) {
    return fail_at(l->err, BAD_INPUT, item->path, e->line,
                   "this sine takes over the limit of %d samples up to end_time; give it a longer period",
                   TIME_TABLE_MAX_KNOTS);
  }
  if (e->pulse == PULSE_SINE) *table = table_of_sine(half, (int64_t)sine_samples);
  if (e->pulse == PULSE_STEP) *table = table_of_step(out->sigma, held);
  if (e->pulse == PULSE_SMOOTH_BRUNE) *table = table_of_smooth_brune(out->sigma);
  *out = (time_function){.kind = TIME_TABLE, .center = e->shift, .table = *table};
  return *table != NULL ? OK : fail_memory(l->err);
}
