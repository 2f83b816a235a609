/* Runs a kernel over all elements, on OpenMP threads, safely: its access descriptors say where elements could get in
 * each other's way. If one element writes a record that another touches, or writes one twice, the loop is refused. If
 * several increment a record, their blocks get different colours, and colours run one after another. */
#pragma once

#include "tensorgen/runtime.h"

typedef struct tg_loop tg_loop;

/* Checks the maps and lists among the arguments. Returns NULL, with a message, on failure. */
tg_loop *tg_loop_create(const tg_kernel *k, int64_t elements, void *const *arguments, tg_error *err);

/* The maps and lists must hold what they held for tg_loop_create. Results do not depend on the number of threads. A GPU
 * kernel's arguments are copied to the card and back; only that can fail. */
bool tg_loop_run(tg_loop *loop, void *const *arguments);

const char *tg_loop_failure(const tg_loop *loop);

int tg_loop_colours(const tg_loop *loop);
void tg_loop_destroy(tg_loop *loop); /* Accepts NULL. */

/* Creates a loop, runs it once and destroys it. */
bool tg_run(const tg_kernel *k, int64_t elements, void *const *arguments, tg_error *err);
