/* energy.csv: the energy in solids and fluids, and the moment released, at some sync ticks. */
#include "observers/sync_log.h"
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
  sync_log log;
  columns columns;
} energy_log;

static bool is_wanted(const observer_setup *setup) { return !setup->is_adjoint; }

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
  const double steps = fmax(1, round(sync_steps_for(setup->model, UPDATES_BETWEEN_ROWS)));
  name_columns(&e->columns);
  e->log = sync_log_of(setup, steps, ENERGY_FILE, e->columns.names);
  return OK;
}

static void files(const void *self, inventory *list) {
  (void)self;
  inventory_add(list, ENERGY_FILE);
}

static void carry(void *self, checkpoint_subject *of) {
  energy_log *e = self;
  checkpoint_carry_integer(of, "energy_rows", &e->log.file.rows);
}

static status observe(void *self, solver *s, error *err) {
  energy_log *e = self;
  const model *m = e->log.model;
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
  return time_series_add(&e->log.file, 1, row, err);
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
    .bytes = sync_log_bytes,
    .carry = carry,
    .resume = sync_log_resume,
    .start = sync_log_start,
    .interval = sync_log_interval,
    .observe = observe,
    .draw = draw,
};
