/* What the files simulate*.c share. */
#pragma once

#include "signals.h"
#include "simulate.h"

#include "checkpoint/checkpoint.h"
#include "folder/folder.h"
#include "observers/audio.h"
#include "observers/fields.h"
#include "seismograms/recorder.h"

struct simulation {
  run_setup setup;
  model *model;
  const comm *ranks;
  recording recording;
  audio audio;
  fields *fields;
  file_path checkpoint_path; /* By the folder's name until that is held, and then by its folder_path. */
  checkpoint_subject subject;
  bool resumes;            /* There is a checkpoint to go on from. */
  checkpoint_header state; /* What the next checkpoint will say of the run. */

  recorder *records;
  solver *solver;
  census *census;
};

/* Refuses a checkpoint of another model, and gives the model its time steps. */
status restart_prepare(simulation *s, error *err);

/* Once the folder is held. If the run in it has reached end_time already, that is all; otherwise the solver is set
 * going, and the outputs are checked. Changes no file. */
status restart_load(simulation *s, bool *finished, error *err);

/* Steps up to the end, or until a signal stops the run after a checkpoint, and flushes the seismograms. */
status simulation_step(simulation *s, interruption *stopped_by, error *err);

/* The simulated time between the looks that `end_time: auto` takes at the motion. Infinite for any other run. */
double ending_look_interval(const simulation *s);

/* At a sync tick. Adds what it sees to the state's `ending`. */
status ending_look(simulation *s, int64_t tick, error *err);

/* Makes the last cluster's step from this sync tick the run's last. */
void ending_set(simulation *s, int64_t tick);

/* After the last step. Counts the receivers in `moving`, and warns of the places whose motion has not died down. */
void ending_tell(simulation *s, const motion_left *left, still_moving *moving);

/* The t of the last checkpoint. */
double simulation_saved_at(const simulation *s);
