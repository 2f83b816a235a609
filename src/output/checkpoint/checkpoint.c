/* The header is in attributes, which HDF5 guards with its own checksums. The fingerprint guards /cluster, /order and
 * /start. */
#include "checkpoint/checkpoint.h"

#include "base/alloc.h"
#include "base/hash.h"
#include "checkpoint/stored_state.h"
#include "hdf5/h5_input.h"
#include "hdf5/h5_rows.h"
#include "provenance/mesh_group.h"
#include "provenance/steps.h"
#include "setup/cell_file.h"
#include "setup/mechanism.h"

#include <assert.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define START_OVER "run without --restart to start again"

enum { CHECKPOINT_VERSION = 2 };

static const h5_shape SIGNATURE_SHAPE = {H5_INT64, 1, {SIGNATURE_WORDS}};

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
  transfer(f, way, "allowance", H5_DOUBLE, &h->norm_bound);
  transfer_values(f, way, "of_clusters", SIGNATURE_SHAPE, h->of_clusters.words);
}

static void carry(checkpoint_subject *of, const char *name, bool is_integer, void *value) {
  assert(of->number_count < MAX_CARRIED_NUMBERS);
  carried_number *number = &of->numbers[of->number_count++];
  *number = (carried_number){.is_integer = is_integer, .value = value};
  snprintf(number->name, sizeof number->name, "%s", name);
}

void checkpoint_carry_integer(checkpoint_subject *of, const char *name, int64_t *value) {
  carry(of, name, true, value);
}

void checkpoint_carry_real(checkpoint_subject *of, const char *name, double *value) { carry(of, name, false, value); }

static void transfer_carried(const checkpoint_subject *of, h5_file *f, direction way) {
  for (const carried_number *n = of->numbers; n < of->numbers + of->number_count; n++) {
    if (way == READING && !h5_has_attribute(f, "/", n->name)) continue;
    transfer(f, way, n->name, n->is_integer ? H5_INT64 : H5_DOUBLE, n->value);
  }
}

double checkpoint_bytes(const model *m) {
  const problem *p = &m->problem;
  const int rows = p->order * (p->order + 1) * (p->order + 2) / 6;
  const int columns = COMPONENTS + STRESSES * m->attenuation.mechanisms;
  const double all = (double)m->whole.cells * columns + (double)m->physics.compensated_total * 3 * STRESSES;
  double numbers = all * rows + model_faults_state_numbers(m) + m->whole.observed_numbers;
  for (int n = 0; term_readers[n] != NULL; n++)
    numbers += (double)m->physics.terms[n].cells * term_readers[n]->state_numbers;
  return numbers * (p->precision == PRECISION_SINGLE ? 4 : 8) + mesh_group_bytes(m);
}

static void lay_out(const checkpoint_subject *of, const stored_state *state, checkpoint_header *h, h5_file *f) {
  const model *m = of->model;
  h->version = CHECKPOINT_VERSION;
  h->cells = m->whole.cells;
  h->order = m->problem.order;
  h->precision = m->problem.precision;
  h->dt = m->clusters.dt;
  h->rate = m->clusters.rate;
  h->clusters = m->clusters.count;
  h5_set_text(f, "/", "format", "seissolc checkpoint");
  h5_set_integer(f, "/", "checkpoint_version", CHECKPOINT_VERSION);
  h5_set_number(f, "/", "time", (double)h->tick * h->dt);
  transfer_header(f, WRITING, h);
  transfer_carried(of, f, WRITING);
  for (int i = 0; i < of->fingerprint.count; i++)
    h5_set(f, "/", of->fingerprint.parts[i].attribute, SIGNATURE_SHAPE, of->fingerprint.of[i].words);
  h5_set_integer(f, "/", "sources_on_time", m->sources.on_time);
  mesh_group_lay_out(m, f);
  steps_lay_out(m, f, "");
  stored_state_lay_out(state, f);
}

static status fill_file(const checkpoint_subject *of, const stored_state *state, checkpoint_header *h, h5_file *f,
                        error *err) {
  const model *m = of->model;
  lay_out(of, state, h, f);
  TRY(h5_reserve(f, err));
  TRY(mesh_group_write(m, f, err));
  TRY(steps_write(m, f, "", err));
  TRY(stored_state_write(state, f, err));
  TRY(h5_sync(f, err));
  return h5_publish(f, err);
}

status checkpoint_write(const checkpoint_subject *of, solver *s, error *err) {
  const model *m = of->model;
  checkpoint_header header = {.tick = solver_describe(s).tick, .of_clusters = fingerprint_of_clusters(m)};
  TRY(solver_save(s, &header.norm_bound, err));
  h5_file *f = NULL;
  stored_state state = {0};
  status st = stored_state_find(m, s, of->path, &state, err);
  if (st == OK) st = h5_create(m->problem.ranks, of->path, checkpoint_bytes(m), &f, err);
  if (st == OK) st = fill_file(of, &state, &header, f, err);
  stored_state_free(&state);
  h5_close(f);
  return st;
}

static status with_remedy(status st, error *err) {
  return st == BAD_INPUT ? fail(err, st, "%s; put back a good copy, or " START_OVER, err->message) : st;
}

static status open_for_version(const comm *ranks, const char *path, h5_file **f, int64_t *version, error *err) {
  TRY(h5_open(ranks, path, false, f, err));
  *version = h5_get_integer(*f, "/", "checkpoint_version");
  return h5_check(*f, err);
}

static status open_with_header(const comm *ranks, const char *path, h5_file **f, checkpoint_header *out, error *err) {
  *out = (checkpoint_header){.defaults_version = 1};
  TRY(with_remedy(open_for_version(ranks, path, f, &out->version, err), err));
  if (out->version > CHECKPOINT_VERSION) {
    return fail_at(err, BAD_INPUT, path, 0,
                   "it has format version %" PRId64 ", and this seissolc reads up to %d; use the release that wrote it",
                   out->version, CHECKPOINT_VERSION);
  }
  if (out->version > 1) {
    out->defaults_version = h5_get_integer(*f, "/", STORED_DEFAULTS);
    out->sources_on_time = h5_get_integer(*f, "/", "sources_on_time");
  }
  transfer_header(*f, READING, out);
  return with_remedy(h5_check(*f, err), err);
}

status checkpoint_read_header(const comm *ranks, const char *path, checkpoint_header *out, error *err) {
  h5_file *f = NULL;
  const status st = open_with_header(ranks, path, &f, out, err);
  h5_close(f);
  return st;
}

static bool has_same_part(h5_file *f, const fingerprint_part *part, const signature *own) {
  signature stored = {0};
  const bool is_stored = h5_has_attribute(f, "/", part->attribute);
  if (!is_stored && part->is_optional) return true;
  if (is_stored) h5_get(f, "/", part->attribute, SIGNATURE_SHAPE, stored.words);
  return signatures_agree(&stored, own);
}

/* Words the most basic one, and leaves the text as it is if there is none. */
static void find_difference(const checkpoint_subject *of, h5_file *f, const checkpoint_header *h, char *text,
                            size_t size) {
  const model *m = of->model;
  const fingerprint *own = &of->fingerprint;
  int part = 0;
  while (part < own->count && has_same_part(f, &own->parts[part], &own->of[part])) part++;
  if (h->order != m->problem.order) {
    snprintf(text, size, "order %" PRId64 ", not %d", h->order, m->problem.order);
  } else if (h->precision != m->problem.precision) {
    snprintf(text, size, "%s precision", precision_name((precision)h->precision));
  } else if (h->cells != m->whole.cells) {
    snprintf(text, size, "another mesh, of %" PRId64 " cells, not %" PRId64, h->cells, m->whole.cells);
  } else if (part < own->count) {
    snprintf(text, size, "%s", own->parts[part].difference);
  }
}

static status open_if_same(const checkpoint_subject *of, h5_file **f, checkpoint_header *out, error *err) {
  TRY(open_with_header(of->model->problem.ranks, of->path, f, out, err));
  char difference[128] = "";
  find_difference(of, *f, out, difference, sizeof difference);
  TRY(with_remedy(h5_check(*f, err), err));
  if (difference[0] == '\0') return OK;
  return fail_at(
      err, BAD_INPUT, of->path, 0,
      "it is from a run with %s; give the input of that run (its config is in as_run/config.yaml), or " START_OVER,
      difference);
}

status checkpoint_compare(const checkpoint_subject *of, error *err) {
  h5_file *f = NULL;
  checkpoint_header header;
  const status st = open_if_same(of, &f, &header, err);
  h5_close(f);
  return st;
}

static status read_column(const checkpoint_subject *of, h5_file *f, const char *name, h5_shape shape, id_run own,
                          void *out, error *err) {
  TRY(stored_check_shape(of->path, f, name, shape, err));
  if (own.count > 0) h5_read(f, name, 1, &own.first, &own.count, out);
  return h5_check(f, err);
}

static status read_steps(const checkpoint_subject *of, h5_file *f, const checkpoint_header *h, id_run own,
                         cell_steps *of_cell, error *err) {
  const h5_shape bytes = {H5_UINT8, 1, {h->cells}};
  uint8_t *clusters = alloc_array(own.count, sizeof *clusters);
  uint8_t *orders = alloc_array(own.count, sizeof *orders);
  int32_t *starts = alloc_array(own.count, sizeof *starts);
  const bool has_orders = h5_has(f, "order");
  status st = comm_agree(h5_ranks(f), clusters && orders && starts ? OK : fail_memory(err), err);
  if (st == OK) st = read_column(of, f, "cluster", bytes, own, clusters, err);
  if (st == OK && has_orders) st = read_column(of, f, "order", bytes, own, orders, err);
  if (st == OK && has_orders) st = read_column(of, f, "start", (h5_shape){H5_INT32, 1, {h->cells}}, own, starts, err);
  signature found = {0};
  for (int64_t cell = 0; cell < own.count && st == OK; cell++) {
    of_cell[cell] = (cell_steps){starts[cell], clusters[cell], has_orders ? orders[cell] : (uint8_t)h->order};
    fingerprint_add_steps(&found, own.first + cell, of_cell[cell], h->order);
  }
  free(clusters);
  free(orders);
  free(starts);
  if (st != OK) return st;
  signature_gather(h5_ranks(f), &found);
  return signatures_agree(&found, &h->of_clusters) ? OK : stored_refuse_checksum(of->path, "clusters", err);
}

status checkpoint_read_steps(const checkpoint_subject *of, const checkpoint_header *h, cell_steps **out, int64_t *count,
                             error *err) {
  const comm *ranks = of->model->problem.ranks;
  const id_run own = runs_even(ranks, h->cells);
  *count = own.count;
  *out = alloc_array(own.count, sizeof **out);
  TRY(comm_agree(ranks, *out != NULL ? OK : fail_memory(err), err));
  h5_file *f = NULL;
  status st = h5_open(ranks, of->path, false, &f, err);
  if (st == OK) st = read_steps(of, f, h, own, *out, err);
  h5_close(f);
  return with_remedy(st, err);
}

static status load_state(const checkpoint_subject *of, h5_file *f, int64_t version, solver *s, error *err) {
  transfer_carried(of, f, READING);
  TRY(h5_check(f, err));
  stored_state state = {0};
  status st = stored_state_find(of->model, s, of->path, &state, err);
  if (st == OK) st = stored_state_read(&state, f, version, err);
  stored_state_free(&state);
  return st;
}

status checkpoint_load(const checkpoint_subject *of, solver *s, checkpoint_header *out, error *err) {
  h5_file *f = NULL;
  status st = open_if_same(of, &f, out, err);
  if (st == OK) st = with_remedy(load_state(of, f, out->version, s, err), err);
  h5_close(f);
  return st == OK ? solver_resume(s, out->tick, out->norm_bound, err) : st;
}
