/* The progress thread, which drives one batch of messages at a time. Private to this directory. */
#pragma once

#include "comm/transport.h"

typedef struct courier courier;

/* Without a spare core it naps between looks at the messages, until someone waits for them. */
status courier_create(const transport *t, bool spare_core, courier **out, error *err);

/* From `start` until `finish` returns, only the thread touches the batch, and the caller must leave MPI alone. */
void courier_start(courier *c, batch *b);
void courier_finish(courier *c);

void courier_destroy(courier *c); /* Accepts NULL. */
