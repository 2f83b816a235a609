/* What forward and adjoint runs both do with their folder of results. Only rank 0 prints. */
#pragma once

#include "folder/folder.h"
#include "folder/inventory.h"
#include "provenance/summary.h"
#include "seismograms/recorder.h"
#include "setup/model.h"

/* What a run is given. It borrows all of it. */
typedef struct run_setup {
  tree *config;
  model *model;
  results_folder *folder;
  const char *directory; /* Its folder_path: for files, once it is held, and not for messages. */
  bool restart;
  double started;                     /* By clock_seconds. */
  const model_checkpoint *checkpoint; /* NULL unless the run goes on from one. */
} run_setup;

/* About the disk that the seismograms, as_run/ without model.h5, the summary and the report take. Of the first, only
 * the share that is left of the run counts. */
double folder_bytes(const model *m, const recording *what, double share_left);

/* Collective, and writes nothing. Lists the run's files. Refuses a folder with under `bytes` of room, or where an input
 * or a file of the user's is in their way. */
status folder_check(const run_setup *setup, const run_outputs *what, double bytes, error *err);

/* The part of a summary that both kinds of run have. */
run_summary folder_summary(const run_setup *setup, const recording *what, const solver *s, run_history history);

/* Collective. Writes as_run/, with model.h5 if `with_model`. */
status folder_start(const run_setup *setup, const run_summary *summary, bool with_model, error *err);

/* Collective. Flushes the seismograms after stepping that ended with `stepped`. What was recorded before a failure
 * helps to find its cause, but the failure is what is returned. */
status folder_flush_after(status stepped, recorder *records, error *err);

/* Returns whether this rank made the report. The results stand without it, so a failure is only a warning. */
bool folder_write_report(const run_setup *setup);

/* Writes the report, adds its time to the summary that was written, and prints a run's last lines. `summary` is NULL if
 * an earlier run has finished. */
void folder_finish(const run_setup *setup, run_summary *summary);
