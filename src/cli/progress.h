/* The progress line: rewritten in place on a terminal, and a new line now and then in a log. */
#pragma once

#include "base/wording.h"
#include "comm/comm.h"

#include <stdbool.h>
#include <stdio.h>

typedef struct progress {
  FILE *stream; /* NULL for one that prints nothing. */
  bool in_place, shown;
  bool may_end_sooner; /* The work is the most that there can be. */
  double end_time;     /* Simulated seconds, or 0 if the work does not go through them just once. */
  double lead;         /* Of those, how many come before t = 0. */
  double due;          /* The wall seconds at which the next line is due. */
} progress;

progress progress_start(FILE *stream, bool in_place, double end_time);

/* One that prints on rank 0 only, in place if standard error is a terminal. */
progress progress_on_stderr(const comm *ranks, double end_time);

/* Those shares of the work and of `end_time` are done after `elapsed` wall seconds. Prints only if a line is due. */
void progress_update(progress *p, double share, double share_simulated, double elapsed);

/* Clears a line that was written in place. */
void progress_end(progress *p);
