#include "checkpoint/stored_state.h"

#include "base/alloc.h"
#include "base/hash.h"
#include "base/numbers.h"
#include "checkpoint/signature.h"
#include "hdf5/h5_input.h"
#include "provenance/mesh_group.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Version 1 has their checksums in one dataset, in this order. */
static const char *const parts_of_version_1[] = {"cells", "memory", "receivers", "peaks"};

static const h5_shape checksum_shape = {H5_INT64, 1, {1}};

typedef struct checksum_name {
  char text[80];
} checksum_name;

static checksum_name checksum_name_of(const stored_part *p) {
  checksum_name name;
  snprintf(name.text, sizeof name.text, "checksum_of_%s", p->part.name);
  return name;
}

static status find_rows(const model *m, stored_part *p, error *err) {
  const state_part *part = &p->part;
  if (part->key == NULL) {
    p->rows = h5_cells(m);
    return OK;
  }
  p->keys = alloc_array(part->count, sizeof *p->keys);
  TRY(comm_agree(m->problem.ranks, p->keys != NULL ? OK : fail_memory(err), err));
  for (int64_t record = 0; record < part->count; record++) p->keys[record] = part->key(part->owner, record);
  p->rows = (h5_items){.count = part->count, .ids = p->keys};
  return h5_number_items(m->problem.ranks, p->keys, part->count, &p->rows.total, err);
}

status stored_state_find(const model *m, solver *s, const char *path, stored_state *out, error *err) {
  state_part parts[MAX_STATE_PARTS];
  *out = (stored_state){.path = path, .count = solver_state_parts(s, parts)};
  for (int n = 0; n < out->count; n++) {
    stored_part *p = &out->of[n];
    p->part = parts[n];
    TRY(find_rows(m, p, err));
    const bool is_single = m->problem.precision == PRECISION_SINGLE && !p->part.needs_double;
    p->shape = (h5_shape){is_single ? H5_FLOAT : H5_DOUBLE, 2, {p->rows.total, p->part.size}};
  }
  return OK;
}

void stored_state_free(stored_state *state) {
  for (int n = 0; n < state->count; n++) free(state->of[n].keys);
}

static bool is_empty(const stored_part *p) { return p->shape.size[0] == 0 || p->shape.size[1] == 0; }

void stored_state_lay_out(const stored_state *state, h5_file *f) {
  for (const stored_part *p = state->of; p < state->of + state->count; p++) {
    if (is_empty(p)) continue;
    h5_add_dataset(f, p->part.name, p->shape, NULL);
    h5_add_dataset(f, checksum_name_of(p).text, checksum_shape, NULL);
  }
}

/* A part on its way between the solver and the file. The checksum is of the values as they are stored. */
typedef struct transfer {
  const stored_part *stored;
  double *record;
  uint64_t checksum;
  bool is_finite;
} transfer;

static void add_to_checksum(transfer *t, int64_t item) {
  const global_id *ids = t->stored->rows.ids;
  uint64_t hash = hash_word(HASH_START, (uint64_t)(ids != NULL ? ids[item] : item));
  for (int i = 0; i < t->stored->part.size; i++) {
    uint64_t bits = 0;
    memcpy(&bits, &t->record[i], sizeof bits);
    hash = hash_word(hash, bits);
    t->is_finite &= isfinite(t->record[i]) != 0;
  }
  t->checksum += hash;
}

static void from_solver(void *context, int64_t first, int64_t count, void *buffer) {
  transfer *t = context;
  const state_part *part = &t->stored->part;
  for (int64_t item = 0; item < count; item++) {
    part->get(part->owner, first + item, t->record);
    if (t->stored->shape.type == H5_DOUBLE) {
      memcpy((double *)buffer + item * part->size, t->record, (size_t)part->size * sizeof(double));
    } else {
      float *singles = (float *)buffer + item * part->size;
      for (int i = 0; i < part->size; i++) {
        singles[i] = (float)t->record[i];
        t->record[i] = singles[i];
      }
    }
    add_to_checksum(t, first + item);
  }
}

static void to_solver(void *context, int64_t first, int64_t count, void *buffer) {
  transfer *t = context;
  const state_part *part = &t->stored->part;
  for (int64_t item = 0; item < count; item++) {
    if (t->stored->shape.type == H5_DOUBLE) {
      memcpy(t->record, (double *)buffer + item * part->size, (size_t)part->size * sizeof(double));
    } else {
      for (int i = 0; i < part->size; i++) t->record[i] = ((float *)buffer)[item * part->size + i];
    }
    add_to_checksum(t, first + item);
    part->put(part->owner, first + item, t->record);
  }
}

/* Leaves the checksum of all ranks. */
static status move_part(const stored_part *p, h5_file *f, bool writes, transfer *t, error *err) {
  *t = (transfer){.stored = p, .record = alloc_array(p->part.size, sizeof *t->record), .is_finite = true};
  status st = comm_agree(h5_ranks(f), t->record != NULL ? OK : fail_memory(err), err);
  if (st == OK && writes) st = h5_write_items_by(f, p->part.name, p->rows, (h5_mover){from_solver, t}, err);
  if (st == OK && !writes) st = h5_read_items_by(f, p->part.name, p->rows, (h5_mover){to_solver, t}, err);
  if (st == OK) t->checksum = hash_sum(h5_ranks(f), t->checksum);
  free(t->record);
  return st;
}

status stored_state_write(const stored_state *state, h5_file *f, error *err) {
  for (const stored_part *p = state->of; p < state->of + state->count; p++) {
    if (is_empty(p)) continue;
    transfer t;
    TRY(move_part(p, f, true, &t, err));
    if (p == state->of && comm_reduce_integer(h5_ranks(f), COMM_MIN, t.is_finite) == 0)
      return fail_at(err, FAILED, state->path, 0,
                     "not written, since the solution has blown up; give a lower time_stepping.cfl");
    if (comm_rank(h5_ranks(f)) == 0) h5_write(f, checksum_name_of(p).text, 0, NULL, NULL, &t.checksum);
  }
  return OK;
}

status stored_check_shape(const char *path, h5_file *f, const char *name, h5_shape wanted, error *err) {
  const h5_shape found = h5_shape_of(f, name);
  const bool same =
      found.type == wanted.type && found.axes == wanted.axes && memcmp(found.size, wanted.size, sizeof found.size) == 0;
  return comm_agree(h5_ranks(f),
                    same ? OK : fail_at(err, BAD_INPUT, path, 0, "the file is damaged: cannot read %s", name), err);
}

status stored_refuse_checksum(const char *path, const char *name, error *err) {
  return fail_at(err, BAD_INPUT, path, 0, "the file is damaged: the checksum of its %s is wrong", name);
}

static status read_checksum_of_version_1(const stored_state *state, const stored_part *p, h5_file *f, bool *has_part,
                                         uint64_t *checksum, error *err) {
  uint64_t all[COUNT_OF(parts_of_version_1)] = {0};
  TRY(stored_check_shape(state->path, f, "checksums", (h5_shape){H5_INT64, 1, {COUNT_OF(all)}}, err));
  h5_read(f, "checksums", 0, NULL, NULL, all);
  for (int n = 0; n < COUNT_OF(all); n++) {
    if (strcmp(parts_of_version_1[n], p->part.name) != 0) continue;
    *has_part = true;
    *checksum = all[n];
  }
  return h5_check(f, err);
}

static status read_checksum(const stored_state *state, const stored_part *p, h5_file *f, bool *has_part,
                            uint64_t *checksum, error *err) {
  const checksum_name name = checksum_name_of(p);
  *has_part = true;
  TRY(stored_check_shape(state->path, f, name.text, checksum_shape, err));
  h5_read(f, name.text, 0, NULL, NULL, checksum);
  return h5_check(f, err);
}

status stored_state_read(const stored_state *state, h5_file *f, int64_t version, error *err) {
  for (const stored_part *p = state->of; p < state->of + state->count; p++) {
    if (is_empty(p)) continue;
    bool has_part = false;
    uint64_t checksum = 0;
    TRY((version > 1 ? read_checksum : read_checksum_of_version_1)(state, p, f, &has_part, &checksum, err));
    if (!has_part) continue;
    transfer t;
    TRY(stored_check_shape(state->path, f, p->part.name, p->shape, err));
    TRY(move_part(p, f, false, &t, err));
    if (t.checksum != checksum) return stored_refuse_checksum(state->path, p->part.name, err);
  }
  return OK;
}
