/* The stations that a run began with, as its folder as_run has them. They stand in for input that is
 * unchanged since then, but that this release reads otherwise than the one that began the run. */
#pragma once

#include "setup/model.h"
#include "text/path.h"

/* Starts zeroed. The path is empty unless its file is there and the input that it stands for is unchanged. */
typedef struct stored_inputs {
  file_path stations_path;
  file_path newer; /* An input file that counts as changed because of its date, or empty. */
  stations stations;
} stored_inputs;

/* Collective. Input is unchanged if the config says of it what as_run/config.yaml does, and its files are older than
 * that. Release `out` with stored_inputs_free, after a failure too. */
status stored_inputs_find(const comm *ranks, const node *config, const char *directory, stored_inputs *out, error *err);

void stored_inputs_free(stored_inputs *inputs);
