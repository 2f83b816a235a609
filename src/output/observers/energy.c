/* energy.csv: the energy in solids and fluids, and the moment released, at some sync ticks. */
#include "folder/time_series.h"
#include "observers/observer.h"
#include "physics/physics.h"

#include <math.h>
#include <stdio.h>

#define ENERGY_FILE "energy.csv"

/* The time, two for each medium, the total and the moment. */
enum { MAX_COLUMNS = 1 + 2 * MAX_EQUATIONS + 2 };

typedef struct columns {
  const char *names[MAX_COLUMNS + 1];
  char kinetic[MAX_EQUATIONS][32], strain[MAX_EQUATIONS][32];
  int media;
} columns;

/* A row costs about one update of every cell, and makes the host wait for the device. */
static const double UPDATES_BETWEEN_ROWS = 500;

typedef struct energy_log {
  const model *model;
  double interval;
  columns columns;
  time_series file;
} energy_log;

static bool is_wanted(const observer_setup *setup) { return !setup->is_adjoint; }

static double cheap_interval(const model *m) {
  const double steps = fmax(1, round(observer_sync_steps_for(m, UPDATES_BETWEEN_ROWS)));
  return steps * (double)lts_sync_period(&m->clusters) * m->clusters.dt;
}

static void name_columns(columns *c) {
  const char *media[MAX_EQUATIONS];
  c->media = physics_media(&wave_physics, media);
  const char **next = c->names;
  *next++ = "t";
  for (int n = 0; n < c->media; n++) {
    snprintf(c->kinetic[n], sizeof c->kinetic[n], "%s_kinetic", media[n]);
    snprintf(c->strain[n], sizeof c->strain[n], "%s_strain", media[n]);
    *next++ = c->kinetic[n];
    *next++ = c->strain[n];
  }
  *next++ = "total";
  *next++ = "moment";
  *next = NULL;
}

static status create(void *self, const observer_setup *setup, error *err) {
  (void)err;
  energy_log *e = self;
  const node *given = node_find(setup->keys, "interval");
  e->model = setup->model;
  e->interval = given->choice == CHOICE_AUTO ? cheap_interval(e->model) : given->number;
  name_columns(&e->columns);
  e->file = (time_series){e->model->problem.ranks, setup->directory, ENERGY_FILE, e->columns.names, 0};
  return OK;
}

static void files(const void *self, inventory *list) {
  (void)self;
  inventory_add(list, ENERGY_FILE);
}

static double bytes(const void *self, double share_left) {
  const energy_log *e = self;
  const double gap = fmax(e->interval, lts_sync_step(&e->model->clusters));
  return time_series_bytes(&e->file, 1 + share_left * e->model->problem.end_time / gap);
}

static void carry(void *self, checkpoint_subject *of) {
  energy_log *e = self;
  checkpoint_carry_integer(of, "energy_rows", &e->file.rows);
}

static status resume(void *self, solver *s, const checkpoint_header *from, error *err) {
  (void)s;
  const energy_log *e = self;
  return time_series_check(&e->file, observer_time_after(e->model, from), err);
}

static status start(void *self, int64_t tick, error *err) {
  (void)tick;
  const energy_log *e = self;
  return time_series_start(&e->file, err);
}

static double interval(const void *self) {
  const energy_log *e = self;
  return e->interval;
}

static status observe(void *self, solver *s, error *err) {
  energy_log *e = self;
  const model *m = e->model;
  const double elapsed = observer_elapsed(s);
  const bool at_rest = elapsed == 0 && m->physics.initial == NULL;
  energies now = {0};
  if (!at_rest) TRY(solver_energies(s, &now, err));
  double row[MAX_COLUMNS], *next = row;
  *next++ = clock_time(&m->clock, elapsed);
  for (int n = 0; n < e->columns.media; n++) {
    *next++ = now.of[n].kinetic;
    *next++ = now.of[n].strain;
  }
  *next++ = energies_total(&now);
  *next = m->points.event.moment > 0 ? model_moment_released(m, elapsed) : 0;
  return time_series_add(&e->file, 1, row, err);
}

static status draw(page_data *page, error *err) {
  columns all;
  name_columns(&all);
  return data_add_time_series(page, "energy", ENERGY_FILE, all.names, err);
}

const observer energy_observer = {
    .key = "energy",
    .timer = "energy",
    .state_bytes = sizeof(energy_log),
    .is_wanted = is_wanted,
    .create = create,
    .files = files,
    .bytes = bytes,
    .carry = carry,
    .resume = resume,
    .start = start,
    .interval = interval,
    .observe = observe,
    .draw = draw,
};
