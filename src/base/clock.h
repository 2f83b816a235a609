/* Wall time, and a thread's own. */
#pragma once

#include <stdbool.h>

/* Seconds since some fixed moment. Never goes back. */
double clock_seconds(void);

/* For how long the calling thread has had a core. It takes a system call. */
double clock_thread_seconds(void);

/* A time limit for a loop that polls. A gap of over a second means that the job was suspended, and counts as one. */
typedef struct deadline {
  double seconds; /* 0 is never. */
  double spent, last;
} deadline;

static inline deadline deadline_in(double seconds) { return (deadline){seconds, 0, clock_seconds()}; }

static inline bool deadline_has_passed(deadline *d) {
  const double now = clock_seconds();
  const double gap = now - d->last;
  d->spent += gap < 1 ? gap : 1;
  d->last = now;
  return d->seconds > 0 && d->spent > d->seconds;
}
