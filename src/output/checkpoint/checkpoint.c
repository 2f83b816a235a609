/* The header is in attributes, which HDF5 guards with its own checksums. The fingerprint guards /cluster. */
#include "checkpoint/checkpoint.h"

#include "base/alloc.h"
#include "base/hash.h"
#include "checkpoint/stored_state.h"
#include "hdf5/h5_rows.h"
#include "provenance/mesh_group.h"
#include "setup/cell_file.h"
#include "setup/mechanism.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define START_OVER "run without --restart to start again"

enum { CHECKPOINT_VERSION = 2 };

static const struct {
  const char *attribute, *difference;
  int since; /* The first version that has it. */
} parts[MODEL_PARTS] = {[PART_MESH] = {"of_mesh", "another mesh, or other boundaries", 1},
                        [PART_MATERIALS] = {"of_materials", "other materials or attenuation", 1},
                        [PART_SPONGE] = {"of_sponge", "another sponge", 1},
                        [PART_INITIAL] = {"of_initial", "another initial field", 1},
                        [PART_SOURCES] = {"of_sources", "other sources, or another origin time", 1},
                        [PART_PULSES] = {"of_pulses", "other sources, or other time functions", 2},
                        [PART_RECEIVERS] = {"of_receivers", "other receivers", 1},
                        [PART_RECORDING] = {"of_recording", "another receivers.interval or output.seismograms", 1},
                        [PART_CLUSTERS] = {"of_clusters", NULL, 1},
                        [PART_FIELDS] = {"of_fields", "another output.volume, output.surface or output.maps", 1}};

typedef enum direction { READING, WRITING } direction;

static void transfer_values(h5_file *f, direction way, const char *name, h5_shape shape, void *values) {
  if (way == WRITING) {
    h5_set(f, "/", name, shape, values);
  } else {
    h5_get(f, "/", name, shape, values);
  }
}

static void transfer(h5_file *f, direction way, const char *name, h5_type type, void *value) {
  transfer_values(f, way, name, (h5_shape){.type = type}, value);
}

/* The one list of what a header stores, for both directions. */
static void transfer_header(h5_file *f, direction way, checkpoint_header *h) {
  transfer(f, way, "tick", H5_INT64, &h->tick);
  transfer(f, way, "dt", H5_DOUBLE, &h->dt);
  transfer(f, way, "rate", H5_INT64, &h->rate);
  transfer(f, way, "clusters", H5_INT64, &h->clusters);
  transfer(f, way, "cells", H5_INT64, &h->cells);
  transfer(f, way, "order", H5_INT64, &h->order);
  transfer(f, way, "precision", H5_INT64, &h->precision);
  transfer(f, way, "allowance", H5_DOUBLE, &h->allowance);
  transfer(f, way, "energy_rows", H5_INT64, &h->energy_rows);
  transfer(f, way, "restarts", H5_INT64, &h->history.restarts);
  transfer(f, way, "checkpoints", H5_INT64, &h->history.checkpoints);
  if (h->version > 1) {
    transfer(f, way, "strongest_motion", H5_DOUBLE, &h->ending.strongest);
    transfer(f, way, "quiet_since", H5_INT64, &h->ending.quiet_since);
    transfer(f, way, "has_died_down", H5_INT64, &h->ending.has_died_down);
  }
  for (int part = 0; part < MODEL_PARTS; part++) {
    if (parts[part].since > h->version) continue;
    transfer_values(f, way, parts[part].attribute, (h5_shape){H5_INT64, 1, {SIGNATURE_WORDS}}, h->model.of[part].words);
  }
  for (int t = 0; t < TASKS; t++) {
    char name[32];
    snprintf(name, sizeof name, "seconds_%s", task_names[t]);
    transfer(f, way, name, H5_DOUBLE, &h->history.seconds[t]);
  }
}

double checkpoint_bytes(const model *m) {
  const problem *p = &m->problem;
  const int rows = p->order * (p->order + 1) * (p->order + 2) / 6;
  const int columns = COMPONENTS + STRESSES * m->attenuation.mechanisms;
  const double all = (double)m->whole.cells * columns + (double)m->physics.compensated_total * 3 * STRESSES;
  return all * rows * (p->precision == PRECISION_SINGLE ? 4 : 8) + mesh_group_bytes(m);
}

static h5_shape cluster_shape(const checkpoint_header *h) { return (h5_shape){H5_UINT8, 1, {h->cells}}; }

static void lay_out(const checkpoint_subject *of, const stored_state *state, checkpoint_header *h, h5_file *f) {
  const model *m = of->model;
  h->version = CHECKPOINT_VERSION;
  h->cells = m->whole.cells;
  h->order = m->problem.order;
  h->precision = m->problem.precision;
  h->dt = m->clusters.dt;
  h->rate = m->clusters.rate;
  h->clusters = m->clusters.count;
  h->model = of->fingerprint;
  h5_set_text(f, "/", "format", "seissolc checkpoint");
  h5_set_integer(f, "/", "checkpoint_version", CHECKPOINT_VERSION);
  h5_set_number(f, "/", "time", (double)h->tick * h->dt);
  transfer_header(f, WRITING, h);
  h5_set_integer(f, "/", "sources_on_time", m->sources.on_time);
  mesh_group_lay_out(m, f);
  h5_add_dataset(f, "cluster", cluster_shape(h), NULL);
  stored_state_lay_out(state, f);
}

status checkpoint_write(const checkpoint_subject *of, solver *s, checkpoint_header header, error *err) {
  const model *m = of->model;
  const comm *ranks = m->problem.ranks;
  h5_file *f = NULL;
  stored_state state = {0};
  status st = solver_save(s, &header.allowance, err);
  if (st == OK) st = stored_state_find(m, s, of->path, &state, err);
  if (st == OK) st = h5_create(ranks, of->path, checkpoint_bytes(m), &f, err);
  if (st == OK) lay_out(of, &state, &header, f);
  if (st == OK) st = h5_reserve(f, err);
  if (st == OK) st = mesh_group_write(m, f, err);
  if (st == OK) st = h5_write_items(f, "cluster", h5_cells(m), m->clusters.of_cell, err);
  if (st == OK) st = stored_state_write(&state, f, err);
  if (st == OK) st = h5_sync(f, err);
  if (st == OK) st = h5_publish(f, err);
  stored_state_free(&state);
  h5_close(f);
  return st;
}

static status with_remedy(status st, error *err) {
  return st == BAD_INPUT ? fail(err, st, "%s; put back a good copy, or " START_OVER, err->message) : st;
}

static status open_with_header(const comm *ranks, const char *path, h5_file **f, checkpoint_header *out, error *err) {
  status st = h5_open(ranks, path, false, f, err);
  const int64_t version = st == OK ? h5_get_integer(*f, "/", "checkpoint_version") : 0;
  if (st == OK) st = h5_check(*f, err);
  if (st == OK && version > CHECKPOINT_VERSION) {
    return fail_at(err, BAD_INPUT, path, 0,
                   "it has format version %" PRId64 ", and this seissolc reads up to %d; use the release that wrote it",
                   version, CHECKPOINT_VERSION);
  }
  *out = (checkpoint_header){.version = version, .defaults_version = 1};
  if (st == OK && version > 1) {
    out->defaults_version = h5_get_integer(*f, "/", STORED_DEFAULTS);
    out->sources_on_time = h5_get_integer(*f, "/", "sources_on_time");
  }
  if (st == OK) transfer_header(*f, READING, out);
  return with_remedy(st == OK ? h5_check(*f, err) : st, err);
}

status checkpoint_read_header(const comm *ranks, const char *path, checkpoint_header *out, error *err) {
  h5_file *f = NULL;
  const status st = open_with_header(ranks, path, &f, out, err);
  h5_close(f);
  return st;
}

status checkpoint_compare(const checkpoint_subject *of, const checkpoint_header *h, model_part end, error *err) {
  const model *m = of->model;
  char difference[128] = ""; /* Each test overwrites those before it, so the most basic one is named. */
  for (int part = (int)end - 1; part >= 0; part--) {
    if (parts[part].difference == NULL || parts[part].since > h->version) continue;
    if (!signatures_agree(&h->model.of[part], &of->fingerprint.of[part]))
      snprintf(difference, sizeof difference, "%s", parts[part].difference);
  }
  if (h->cells != m->whole.cells) {
    snprintf(difference, sizeof difference, "another mesh, of %" PRId64 " cells, not %" PRId64, h->cells,
             m->whole.cells);
  }
  if (h->precision != m->problem.precision)
    snprintf(difference, sizeof difference, "%s precision", precision_name((precision)h->precision));
  if (h->order != m->problem.order)
    snprintf(difference, sizeof difference, "order %" PRId64 ", not %d", h->order, m->problem.order);
  if (difference[0] == '\0') return OK;
  return fail_at(
      err, BAD_INPUT, of->path, 0,
      "it is from a run with %s; give the input of that run (its config is in as_run/config.yaml), or " START_OVER,
      difference);
}

static status check_clusters(const checkpoint_subject *of, const checkpoint_header *h, global_id first, int64_t count,
                             const uint8_t *of_cell, error *err) {
  signature found = {0};
  for (int64_t cell = 0; cell < count; cell++) fingerprint_add_cluster(&found, first + cell, of_cell[cell]);
  signature_gather(of->model->problem.ranks, &found);
  return signatures_agree(&found, &h->model.of[PART_CLUSTERS]) ? OK : stored_refuse_checksum(of->path, "clusters", err);
}

status checkpoint_read_clusters(const checkpoint_subject *of, const checkpoint_header *h, uint8_t **out, int64_t *count,
                                error *err) {
  const comm *ranks = of->model->problem.ranks;
  const id_run own = runs_even(ranks, h->cells);
  h5_file *f = NULL;
  *count = own.count;
  *out = alloc_array(*count, sizeof **out);
  status st = comm_agree(ranks, *out != NULL ? OK : fail_memory(err), err);
  if (st == OK) st = h5_open(ranks, of->path, false, &f, err);
  if (st == OK) st = stored_check_shape(of->path, f, "cluster", cluster_shape(h), err);
  if (st == OK && *count > 0) h5_read(f, "cluster", 1, &own.first, count, *out);
  if (st == OK) st = h5_check(f, err);
  if (st == OK) st = check_clusters(of, h, own.first, *count, *out, err);
  h5_close(f);
  return with_remedy(st, err);
}

static status load_state(const checkpoint_subject *of, h5_file *f, int64_t version, solver *s, error *err) {
  stored_state state = {0};
  status st = stored_state_find(of->model, s, of->path, &state, err);
  if (st == OK) st = stored_state_read(&state, f, version, err);
  stored_state_free(&state);
  return with_remedy(st, err);
}

status checkpoint_load(const checkpoint_subject *of, solver *s, checkpoint_header *out, error *err) {
  h5_file *f = NULL;
  status st = open_with_header(of->model->problem.ranks, of->path, &f, out, err);
  if (st == OK) st = checkpoint_compare(of, out, MODEL_PARTS, err);
  if (st == OK) st = load_state(of, f, out->version, s, err);
  h5_close(f);
  return st == OK ? solver_resume(s, out->tick, out->allowance, err) : st;
}
