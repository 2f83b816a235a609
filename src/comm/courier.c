#include "comm/courier.h"

#include <pthread.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

/* A nap doubles from the first to the longest, so that a late neighbour costs the workers a few looks a millisecond. */
enum { FIRST_NAP_NS = 50000, LONGEST_NAP_NS = 400000, NS_PER_SECOND = 1000000000 };

struct courier {
  const transport *transport;
  bool spare_core;
  pthread_t thread;
  pthread_mutex_t lock;
  pthread_cond_t wake, done;
  batch *batch; /* Under way, or NULL. The lock guards it and the next two. */
  bool awaited, closing;
};

static void nap(courier *c, long nanoseconds) {
  struct timespec until;
  clock_gettime(CLOCK_MONOTONIC, &until);
  nanoseconds += until.tv_nsec;
  until = (struct timespec){until.tv_sec + nanoseconds / NS_PER_SECOND, nanoseconds % NS_PER_SECOND};
  pthread_cond_timedwait(&c->wake, &c->lock, &until);
}

static void drive(courier *c, batch *b) {
  c->transport->batch_start(b);
  for (long pause = FIRST_NAP_NS; !c->transport->batch_test(b);) {
    pthread_mutex_lock(&c->lock);
    const bool core_is_free = c->spare_core || c->awaited;
    if (!core_is_free) nap(c, pause);
    pthread_mutex_unlock(&c->lock);
    if (core_is_free) sched_yield();
    if (pause < LONGEST_NAP_NS) pause *= 2;
  }
}

static void *serve(void *context) {
  courier *c = context;
  for (;;) {
    pthread_mutex_lock(&c->lock);
    while (c->batch == NULL && !c->closing) pthread_cond_wait(&c->wake, &c->lock);
    batch *b = c->batch;
    pthread_mutex_unlock(&c->lock);
    if (b == NULL) return NULL;
    drive(c, b);
    pthread_mutex_lock(&c->lock);
    c->batch = NULL;
    pthread_mutex_unlock(&c->lock);
    pthread_cond_signal(&c->done);
  }
}

static void release(courier *c) {
  pthread_cond_destroy(&c->done);
  pthread_cond_destroy(&c->wake);
  pthread_mutex_destroy(&c->lock);
  free(c);
}

status courier_create(const transport *t, bool spare_core, courier **out, error *err) {
  courier *c = calloc(1, sizeof *c);
  if (c == NULL) return fail_memory(err);
  c->transport = t;
  c->spare_core = spare_core;
  pthread_condattr_t monotonic;
  pthread_condattr_init(&monotonic);
  pthread_condattr_setclock(&monotonic, CLOCK_MONOTONIC);
  pthread_cond_init(&c->wake, &monotonic);
  pthread_condattr_destroy(&monotonic);
  pthread_cond_init(&c->done, NULL);
  pthread_mutex_init(&c->lock, NULL);
  const int code = pthread_create(&c->thread, NULL, serve, c);
  if (code != 0) {
    release(c);
    return fail(err, FAILED, "cannot start the progress thread: %s; set comm.mode to overlap", strerror(code));
  }
  *out = c;
  return OK;
}

void courier_start(courier *c, batch *b) {
  pthread_mutex_lock(&c->lock);
  c->batch = b;
  c->awaited = false;
  pthread_mutex_unlock(&c->lock);
  pthread_cond_signal(&c->wake);
}

void courier_finish(courier *c) {
  pthread_mutex_lock(&c->lock);
  c->awaited = true;
  if (c->batch != NULL) pthread_cond_signal(&c->wake);
  while (c->batch != NULL) pthread_cond_wait(&c->done, &c->lock);
  pthread_mutex_unlock(&c->lock);
}

void courier_destroy(courier *c) {
  if (c == NULL) return;
  pthread_mutex_lock(&c->lock);
  c->closing = true;
  pthread_mutex_unlock(&c->lock);
  pthread_cond_signal(&c->wake);
  pthread_join(c->thread, NULL);
  release(c);
}
