/* The progress thread, which drives one batch of messages at a time. Private to this directory. */
#pragma once

#include "comm/transport.h"

typedef struct progress_thread progress_thread;

/* Without a spare core it naps between looks at the messages, until someone waits for them. */
status progress_thread_create(const transport *t, bool spare_core, progress_thread **out, error *err);

/* From `start` until `finish` returns, only the thread touches the batch, and the caller must leave MPI alone. */
void progress_thread_start(progress_thread *p, batch *b);
void progress_thread_finish(progress_thread *p);

void progress_thread_destroy(progress_thread *p); /* Accepts NULL. */
