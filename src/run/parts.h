/* What the files of this module share. What returns a status is collective. */
#pragma once

#include "folder/folder.h"
#include "observers/observers.h"
#include "provenance/summary.h"
#include "run/resume.h"
#include "run/simulation.h"

/* All ranks must make the same calls, so after each stride they take the greatest of each of these. */
enum { VOTE_FAILURE, VOTE_REQUEST, VOTE_LONGER_STRIDES, VOTE_CHECKPOINT, VOTES };

/* How a forward or an adjoint run does its part of each stage. Its state is the simulation's `own`. */
typedef struct run_kind {
  size_t state_bytes;
  bool is_adjoint;
  const char *memory_remedy;      /* NULL, or its own for a lack of memory. */
  void (*files)(inventory *list); /* NULL, or those that only this kind writes. */
  /* Not collective, and may be NULL. Refuses what the config alone shows to be unfit. */
  status (*check_config)(const node *config, error *err);
  /* Once there are observers. Reads its keys, and adds its own files to the plan's disk_bytes. */
  status (*prepare)(simulation *s, error *err);
  /* NULL, or what else it can tell the plan, once the folder is found to be fit. */
  status (*plan)(simulation *s, error *err);
  /* Sets the simulation's `solver`, and tests it. */
  status (*create_solver)(simulation *s, error *err);
  /* NULL if it has no checkpoints. Once the folder is held, loads one, checks the outputs, and changes no file. */
  status (*resume)(simulation *s, error *err);
  /* NULL, or what is done before the first stride. */
  status (*begin)(simulation *s, error *err);
  /* Takes a stride, and sets the simulation's `share_done`. */
  status (*advance)(simulation *s, int64_t votes[VOTES], error *err);
  /* Does what is due after it, and sets `is_over`. */
  status (*react)(simulation *s, const int64_t votes[VOTES], error *err);
  /* Finishes the observers, counts the last of the stepping, and fills in its part of the summary. */
  status (*finish)(simulation *s, run_summary *summary, error *err);
  void (*destroy)(simulation *s);
} run_kind;

extern const run_kind forward_run, adjoint_run;

/* Where a run's requests come from: its callbacks, or the study that it is a member of. */
typedef struct run_requests {
  run_request (*take)(void *context);
  void *context;
} run_requests;

struct simulation {
  run_options options;
  run_requests requests;
  const comm *ranks;
  const node *config;
  const run_kind *kind;
  void *own;

  char *name; /* Of the folder, as it was given. */
  results_folder *folder;
  resumption resumed;
  bool resumes; /* There is a checkpoint to go on from. */
  model model;
  observers *observers;
  run_plan plan;

  const solver *solver;
  solver *forward_solver; /* The same, in a forward run. */
  int64_t pause_tick;     /* No stride of a forward run goes past it. */
  run_history history;
  double counted; /* By clock_seconds: up to when the stepping time is added up. */
  double share_done, share_simulated;
  bool is_over;
  run_outcome outcome;
};

/* load.c: finds the folder and any checkpoint, and loads the model. */
status run_load(simulation *s, error *err);

/* Neither is collective. The name of the results' folder, released with free(); and what any run may write there. */
status run_name_folder(const run_options *options, char **out, error *err);
void run_list_any_files(inventory *list);

/* messages.c. Neither is collective, and only rank 0's count. */
__attribute__((format(printf, 3, 4))) void run_log(const simulation *s, const char *label, const char *format, ...);
__attribute__((format(printf, 2, 3))) void run_warn(const simulation *s, const char *format, ...);

/* Brings the history's stepping time up to now. */
void run_count_stepping(simulation *s);
