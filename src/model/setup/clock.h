/* The run's two clocks. In all that a user writes or reads, t = 0 is the origin time. The solver counts from the run's
 * start, which is earlier if a pulse begins before t = 0. */
#pragma once

#include <math.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct model_clock {
  double end_time;      /* As t. The problem's is on the solver's clock. */
  double lead;          /* The solver's time at t = 0. It is a whole number of the receivers' intervals. */
  int64_t lead_samples; /* That number. */
  /* How long before t = 0 the sources release much. It is known before there is a mesh, which is made for it. */
  double head_start;

  /* With `end_time: auto` both end_times are infinite until the sources are made. From then on they are the limit,
   * until the run finds its end. */
  bool is_auto;
  double limit;       /* As t. */
  double crossing;    /* The time that S waves, or sound, take along the box's diagonal. Only with `auto`. */
  double sources_end; /* On the solver's clock, and not before t = 0. */
} model_clock;

/* The t of a time of the solver's. */
static inline double clock_time(const model_clock *c, double elapsed) { return elapsed - c->lead; }

/* To two digits. */
static inline double clock_rounded_up(double time) {
  if (time <= 0) return 0;
  const double scale = pow(10, 1 - floor(log10(time)));
  return ceil(time * scale - 1e-9) / scale;
}

/* For how long waves travel. */
static inline double clock_duration(const model_clock *c) { return c->head_start + c->end_time; }
