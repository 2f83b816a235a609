/* Writes the receivers' records in the formats that the config asks for. Each rank writes those of its own receivers.
 * Samples wait in a backlog. A second thread writes the plain files while the solver steps on, one open at a time; HDF5
 * calls MPI, so it is written between two calls of the solver.
 *
 * What returns a status is collective, unless it says otherwise. */
#pragma once

#include "seismograms/recording.h"
#include "setup/model.h"

typedef struct recorder recorder;

/* About how much disk the files of all ranks take. */
double recorder_bytes(const model *m, const recording *what);

/* The most that samples take besides, while they wait on that disk to be written. */
double recorder_spill_bytes(const model *m, const recording *what);

/* Not collective. Borrows `m` and `directory`. Touches no file. */
status recorder_create(const model *m, const recording *what, const char *directory, recorder **out, error *err);

/* For a restart, before recorder_start. Refuses files with fewer than `kept` samples, and changes none. */
status recorder_check(recorder *s, int64_t kept, error *err);

/* Makes each file, of which none may exist yet; or, if `kept` is above 0, cuts each back to that many samples. */
status recorder_start(recorder *s, int64_t kept, error *err);

/* Not collective. Keeps the next sample of one of this rank's receivers. */
status recorder_take(recorder *s, int64_t receiver, int64_t sample, const double values[SAMPLE_VALUES], error *err);

/* Not collective. Call it between calls of the solver. Starts writing if many samples wait, or some have waited long.
 * A failure may be that of an earlier write. */
status recorder_poll(recorder *s, error *err);

/* Writes all that waits. */
status recorder_flush(recorder *s, error *err);

/* After the last flush of a run that has moved its end_time: takes out the room that was made for later samples. */
status recorder_trim(recorder *s, error *err);

void recorder_destroy(recorder *s); /* Collective after recorder_start. Does not flush. Accepts NULL. */
