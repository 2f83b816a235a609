/* A thread that drives one batch of messages at a time. Private to this directory. */
#pragma once

#include "comm/transport.h"

typedef struct progress progress;

/* Without a spare core it naps between looks at the messages, until someone waits for them. */
status progress_create(const transport *t, bool spare_core, progress **out, error *err);

/* From `start` until `finish` returns, only the thread touches the batch, and the caller must leave MPI alone. */
void progress_start(progress *p, batch *b);
void progress_finish(progress *p);

void progress_destroy(progress *p); /* Accepts NULL. */
