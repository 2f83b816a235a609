/* A solver's state in a checkpoint. Each part is a dataset of its name, with the records in the order of their keys,
 * and has its checksum in another. What returns a status is collective. */
#pragma once

#include "hdf5/h5_rows.h"
#include "setup/model.h"

typedef struct stored_part {
  state_part part;
  h5_shape shape;
  h5_items rows;   /* This rank's. */
  global_id *keys; /* NULL, or what those point to. */
} stored_part;

typedef struct stored_state {
  const char *path; /* For messages. */
  int count;
  stored_part of[MAX_STATE_PARTS];
} stored_state;

status stored_state_find(const model *m, solver *s, const char *path, stored_state *out,
                         error *err); /* Free it after a failure too. */
void stored_state_free(stored_state *state);

void stored_state_lay_out(const stored_state *state, h5_file *f);
status stored_state_write(const stored_state *state, h5_file *f, error *err); /* Fails if the solution is not finite. */

/* A part that version 1 did not have stays as a new solver has it. Any other that the run uses must be there. */
status stored_state_read(const stored_state *state, h5_file *f, int64_t version, error *err);

/* For any dataset of a checkpoint. Both say that the file is damaged. */
status stored_check_shape(const char *path, h5_file *f, const char *name, h5_shape wanted, error *err);
status stored_refuse_checksum(const char *path, const char *name, error *err);
