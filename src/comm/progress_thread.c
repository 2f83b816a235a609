#include "comm/progress_thread.h"

#include <pthread.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

/* A nap doubles from the first to the longest, so that a late neighbour costs the workers a few looks a millisecond. */
enum { FIRST_NAP_NS = 50000, LONGEST_NAP_NS = 400000, NS_PER_SECOND = 1000000000 };

struct progress_thread {
  const transport *transport;
  bool spare_core;
  pthread_t thread;
  pthread_mutex_t lock;
  pthread_cond_t wake, done;
  batch *batch; /* Under way, or NULL. The lock guards it and the next two. */
  bool awaited, closing;
};

static void nap(progress_thread *p, long nanoseconds) {
  struct timespec until;
  clock_gettime(CLOCK_MONOTONIC, &until);
  nanoseconds += until.tv_nsec;
  until = (struct timespec){until.tv_sec + nanoseconds / NS_PER_SECOND, nanoseconds % NS_PER_SECOND};
  pthread_cond_timedwait(&p->wake, &p->lock, &until);
}

static void drive(progress_thread *p, batch *b) {
  if (p->spare_core) p->transport->batch_start(b);
  for (long pause = FIRST_NAP_NS; !p->transport->batch_test(b);) {
    pthread_mutex_lock(&p->lock);
    const bool core_is_free = p->spare_core || p->awaited;
    if (!core_is_free) nap(p, pause);
    pthread_mutex_unlock(&p->lock);
    if (core_is_free) sched_yield();
    if (pause < LONGEST_NAP_NS) pause *= 2;
  }
}

static void *serve(void *context) {
  progress_thread *p = context;
  for (;;) {
    pthread_mutex_lock(&p->lock);
    while (p->batch == NULL && !p->closing) pthread_cond_wait(&p->wake, &p->lock);
    batch *b = p->batch;
    pthread_mutex_unlock(&p->lock);
    if (b == NULL) return NULL;
    drive(p, b);
    pthread_mutex_lock(&p->lock);
    p->batch = NULL;
    pthread_mutex_unlock(&p->lock);
    pthread_cond_signal(&p->done);
  }
}

static void release(progress_thread *p) {
  pthread_cond_destroy(&p->done);
  pthread_cond_destroy(&p->wake);
  pthread_mutex_destroy(&p->lock);
  free(p);
}

status progress_thread_create(const transport *t, bool spare_core, progress_thread **out, error *err) {
  progress_thread *p = calloc(1, sizeof *p);
  if (p == NULL) return fail_memory(err);
  p->transport = t;
  p->spare_core = spare_core;
  pthread_condattr_t monotonic;
  pthread_condattr_init(&monotonic);
  pthread_condattr_setclock(&monotonic, CLOCK_MONOTONIC);
  pthread_cond_init(&p->wake, &monotonic);
  pthread_condattr_destroy(&monotonic);
  pthread_cond_init(&p->done, NULL);
  pthread_mutex_init(&p->lock, NULL);
  const int code = pthread_create(&p->thread, NULL, serve, p);
  if (code != 0) {
    release(p);
    return fail(err, FAILED, "cannot start the progress thread: %s; set comm.mode to overlap", strerror(code));
  }
  *out = p;
  return OK;
}

void progress_thread_start(progress_thread *p, batch *b) {
  /* Without a core of its own, the thread may not run until a worker's time slice ends, milliseconds from now. */
  if (!p->spare_core) p->transport->batch_start(b);
  pthread_mutex_lock(&p->lock);
  p->batch = b;
  p->awaited = false;
  pthread_mutex_unlock(&p->lock);
  pthread_cond_signal(&p->wake);
}

void progress_thread_finish(progress_thread *p) {
  pthread_mutex_lock(&p->lock);
  p->awaited = true;
  if (p->batch != NULL) pthread_cond_signal(&p->wake);
  while (p->batch != NULL) pthread_cond_wait(&p->done, &p->lock);
  pthread_mutex_unlock(&p->lock);
}

void progress_thread_destroy(progress_thread *p) {
  if (p == NULL) return;
  pthread_mutex_lock(&p->lock);
  p->closing = true;
  pthread_mutex_unlock(&p->lock);
  pthread_cond_signal(&p->wake);
  pthread_join(p->thread, NULL);
  release(p);
}
