/* Each fault face's mean slip at some times, kept in a file among the results until the run ends, and for its restarts.
 * Rank 0 writes it. It has two int64, a version and the number of faces, and then for each time two floats a face.
 *
 * What returns a status is collective, unless it says otherwise. */
#pragma once

#include "solver/solver.h"
#include "submesh/selection.h"

#include <stdio.h>

typedef struct slip_history {
  const model *model;
  const selection *faces; /* Of the faults. The file has them in the order of its rows. */
  const char *directory, *name;
  int64_t times; /* So far. A checkpoint must carry it. */
} slip_history;

double slip_history_bytes(const slip_history *h, double times); /* Not collective. */

/* For a restart. Refuses a file that lacks any of the times, and changes nothing. */
status slip_history_check(const slip_history *h, error *err);

/* Makes the file, or cuts it back to `times`. */
status slip_history_start(const slip_history *h, error *err);

status slip_history_add(slip_history *h, solver *s, error *err);

/* Not collective. Reads the slip of some faces, along strike and dip, for one time after another. False if it cannot.
 */
bool slip_history_read(const slip_history *h, FILE *file, int64_t first, int64_t count, float (*slip)[2]);
