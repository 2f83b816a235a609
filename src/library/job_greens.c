/* A job whose seismograms come from a file of Green's functions. */
#include "library/job.h"

#include "run/reciprocity.h"
#include "setup/event_catalogue.h"

static status write_one(seissolc_job *job, greens_store *store, run_options options, error *err) {
  file_path folder;
  options.callbacks = job_callbacks(job);
  TRY(reciprocity_run(store, &options, &folder, err));
  if (!options.only_checks)
    voice_log(&job->voice, comm_rank(job->ranks), "done", "the seismograms are in %s", folder.text);
  return OK;
}

status job_from_greens(seissolc_job *job, run_options options, error *err) {
  greens_store *store = NULL;
  status st = reciprocity_open(&options, job->given[OPTION_GREENS], &store, err);
  const study_options of_study = {.run = options, .groups = comm_size(options.ranks), .kind = reciprocity_study(store)};
  const bool has_catalogue = config_each_event(options.config->root) != NULL;
  if (st == OK) st = has_catalogue ? job_study(job, of_study, err) : write_one(job, store, options, err);
  if (st == OK && options.only_checks && comm_rank(options.ranks) == 0)
    fputs("The input is in order. Nothing was written.\n", job->voice.report);
  reciprocity_close(store);
  return st;
}
