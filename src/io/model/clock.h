/* The run's two clocks. In all that a user writes or reads, t = 0 is the origin time. The solver counts from the run's
 * start, which is earlier if a pulse begins before t = 0. */
#pragma once

#include <stdint.h>

typedef struct model_clock {
  double end_time;      /* As t. The problem's is on the solver's clock. */
  double lead;          /* The solver's time at t = 0. It is a whole number of the receivers' intervals. */
  int64_t lead_samples; /* That number. */
  /* How long before t = 0 the sources release much. It is known before there is a mesh, which is made for it. */
  double head_start;
} model_clock;

/* The t of a time of the solver's. */
static inline double clock_time(const model_clock *c, double elapsed) { return elapsed - c->lead; }

/* For how long waves travel. */
static inline double clock_duration(const model_clock *c) { return c->head_start + c->end_time; }
