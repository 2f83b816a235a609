/* Runs a kernel over all elements, on OpenMP threads, safely: its access descriptors say where elements could get in
 * each other's way. If one element writes a record that another touches, the loop is refused. If several increment a
 * record, their blocks get different colours, and colours run one after another. */
#pragma once

#include "tensorgen/runtime.h"

typedef struct tg_error {
  char message[256];
} tg_error;

typedef struct tg_loop tg_loop;

/* Checks the maps and lists among the arguments. Returns NULL, with a message, on failure. */
tg_loop *tg_loop_create(const tg_kernel *k, int64_t elements, void *const *arguments, tg_error *err);

/* The maps and lists must hold what they held for tg_loop_create. Results do not depend on the number of threads. */
void tg_loop_run(const tg_loop *loop, void *const *arguments);

int tg_loop_colours(const tg_loop *loop);
void tg_loop_destroy(tg_loop *loop); /* Accepts NULL. */

/* Creates a loop, runs it once and destroys it. */
bool tg_run(const tg_kernel *k, int64_t elements, void *const *arguments, tg_error *err);
