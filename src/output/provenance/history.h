/* What a run has been through, and where its wall time went. It adds up over restarts. */
#pragma once

#include <stdint.h>

enum { MAX_TIMERS = 32 };

/* Starts zeroed. */
typedef struct run_history {
  int64_t restarts, checkpoints;
  double setup_seconds, stepping_seconds;
  int timer_count; /* The timers are parts of the stepping. */
  struct {
    const char *name;
    double seconds;
  } timers[MAX_TIMERS];
} run_history;

/* The seconds of the timer with this name, which must be static text. It is made if there is none. */
double *history_timer(run_history *h, const char *name);
