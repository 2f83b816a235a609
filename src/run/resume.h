/* Loads the model of a run that goes on from a checkpoint. What returns a status is collective. */
#pragma once

#include "checkpoint/checkpoint.h"
#include "checkpoint/stored_inputs.h"
#include "setup/basis.h"

/* Starts zeroed. The model borrows from it. */
typedef struct resumption {
  file_path path; /* Of the checkpoint. Empty if there is none. */
  checkpoint_header header;
  model_checkpoint from;
  stored_inputs inputs;
  model_share share; /* The run's. */
} resumption;

/* Looks for a checkpoint in the folder, and reads its header. */
status resume_find(const comm *ranks, const char *directory, resumption *out, error *err);

/* NULL if there is none. */
const model_checkpoint *resume_checkpoint(const resumption *r);

/* As model_resume, but refuses a model that is not the checkpoint's. A run of version 1 takes the readers of that time,
 * or its stations from as_run, where it needs them. */
status resume_load_model(const node *config, const comm *ranks, const char *directory, resumption *r, model *out,
                         error *err);

/* Afterwards. Refuses an end_time that the checkpoint has passed. If the model has other time steps than that, puts the
 * checkpoint's into the config, and loads the model again. */
status resume_keep_steps(tree *config, const resumption *r, model *m, error *err);

void resume_free(resumption *r);
