/* An *observer* is one output of a run. It asks the solver for what it needs, writes its own files, and goes on with
 * them after a restart. list.c has all of them.
 *
 * `self` is its state: state_bytes, zeroed at first. Any call but `create` may be NULL, though `observe` needs
 * `interval`, and `signed_as` needs `sign`. What returns a status is collective, and fails on every rank or on none,
 * unless it says otherwise. The calls are in the order of a run. */
#pragma once

#include "checkpoint/checkpoint.h"
#include "folder/inventory.h"
#include "lts/schedule.h"
#include "motion/motion.h"
#include "observers/requests.h"
#include "report/data.h"
#include "json/json.h"

/* All of it outlives the observer. */
typedef struct observer_setup {
  const node *config;
  const node *keys;      /* Its own under `output`, or NULL if there are none. */
  model *model;          /* It may add warnings. */
  const char *directory; /* For files, from `resume` on. */
  bool is_adjoint;
} observer_setup;

/* How a run ends, or stops to go on later. */
typedef struct run_end {
  bool is_complete;
  solver *solver;          /* At a sync tick. Like the next, it is NULL after an adjoint run. */
  const motion_left *left; /* What still moves. */
  double moving_share;     /* For maps to set: that of their area whose motion has not died down. */
  double slipping_share;   /* For rupture.csv to set: the faults' moment rate, as a share of its peak. */
  double fault_moment;     /* Likewise: their moment. */
} run_end;

typedef struct log_line {
  const char *label;
  char text[128];
} log_line;

typedef struct observer {
  const char *key;   /* Under `output` in a config. */
  const char *timer; /* The name under which the summary gives its wall time, or NULL. */
  size_t state_bytes;

  /* By default it is wanted if its key is given. An adjoint run then warns of the key, and goes without. */
  bool (*is_wanted)(const observer_setup *setup);

  /* Checks its keys, and touches no file. These two alone read the config. */
  status (*create)(void *self, const observer_setup *setup, error *err);

  /* Before the solver exists: what that is to hand over, or to keep, between sync ticks. */
  void (*request)(void *self, requests *all);

  /* What it may write. With a NULL `self`, what it may ever write. */
  void (*files)(const void *self, inventory *list);

  /* About the disk that all ranks' files take, if this share of the run is to come; and the most that they take besides
   * for a while. */
  double (*bytes)(const void *self, double share_left);
  double (*spill_bytes)(const void *self);

  /* What a restart must not change, and this rank's items of it. Observers may share a part, which is optional. */
  const fingerprint_part *signed_as;
  void (*sign)(const void *self, signature *into);

  /* What checkpoints store for it. Its numbers stay 0 if it is new to a run that goes on. */
  void (*carry)(void *self, checkpoint_subject *of);

  /* Once a checkpoint is loaded. Refuses files that lack anything from before it, and changes none. */
  status (*resume)(void *self, solver *s, const checkpoint_header *from, error *err);

  /* Its line in the log at the start. */
  log_line (*announce)(const void *self);

  /* What it adds to run.json and summary.json. `self` is NULL if it is not wanted. */
  void (*summarize)(const void *self, json *summary);

  /* Makes its files, or cuts them back to the tick from which the run goes on. */
  status (*start)(void *self, int64_t tick, error *err);

  /* A forward run lets it observe at tick 0, at the first sync tick at or after each multiple of the interval, and at
   * the end. The interval is in simulated seconds. */
  double (*interval)(const void *self);
  status (*observe)(void *self, solver *s, error *err);

  /* After each stride, for writing that goes on in the background. It may fail on some ranks only. */
  status (*poll)(void *self, error *err);

  /* Writes all that waits: before a checkpoint, at the end, and after a failure. */
  status (*flush)(void *self, error *err);

  /* After the last flush, from the list's last observer to its first. */
  status (*finish)(void *self, run_end *end, error *err);

  /* Not collective. Gives the report its data, from the folder alone. */
  status (*draw)(page_data *page, error *err);

  /* Releases what the state holds, also after a failure of `create`. */
  void (*destroy)(void *self);
} observer;

/* For `is_wanted`. */
static inline bool observer_always(const observer_setup *setup) {
  (void)setup;
  return true;
}

/* For `create`, of an observer whose state is its observer_setup. */
static inline status observer_keep_setup(void *self, const observer_setup *setup, error *err) {
  (void)err;
  *(observer_setup *)self = *setup;
  return OK;
}

/* The solver's time, which counts from the run's start. */
static inline double observer_elapsed(const solver *s) {
  const solver_report now = solver_describe(s);
  return (double)now.tick * now.clusters->dt;
}

/* Warns of an interval that is shorter than a sync step. */
static inline void observer_check_sync_interval(model *m, const node *interval) {
  if (interval->number >= lts_sync_step(&m->clusters)) return;
  warn_with(&m->warnings, node_error, interval,
            "is under the longest time step of %.3g s, which is taken instead; lengthen it, or lower "
            "time_stepping.clusters",
            lts_sync_step(&m->clusters));
}
