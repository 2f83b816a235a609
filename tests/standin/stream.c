#include "stream.h"

#include "capture.h"
#include "handle.h"
#include "memory.h"

#include <stdlib.h>

typedef struct queued {
  struct queued *next;
  work work;
} queued;

struct CUstream_st {
  handle handle;
  cudaStream_t next;
  bool blocking; /* It takes turns with the legacy stream. */
  bool urgent;
  queued *first, *last;
  int64_t given, done;
};

/* Also the head of the list of streams. */
static struct CUstream_st legacy;

bool stream_is_legacy(cudaStream_t stream) { return stream == &legacy; }
bool stream_is_urgent(cudaStream_t stream) { return stream->urgent; }

cudaError_t stream_enter(cudaStream_t *stream) {
  TRY(device_enter());
  if (*stream != NULL) return handle_check(*stream);
  *stream = &legacy;
  if (!capture_is_on()) return cudaSuccess;
  return device_refuse(cudaErrorStreamCaptureImplicit, "the legacy stream was used during a capture");
}

static void append(cudaStream_t s, work w) {
  queued *q = device_record(sizeof *q);
  q->work = w;
  *(s->first == NULL ? &s->first : &s->last->next) = q;
  s->last = q;
  s->given++;
}

mark stream_end(cudaStream_t stream) {
  for (cudaStream_t other = &legacy; other != NULL; other = other->next) {
    const bool take_turns = stream == &legacy ? other->blocking : other == &legacy && stream->blocking;
    if (take_turns && other->first != NULL) append(stream, (work){WORK_WAIT, .wait = {other, other->given}});
  }
  return (mark){stream, stream->given};
}

static bool is_done(mark m) { return m.stream == NULL || m.stream->done >= m.count; }

static bool run_task(task *t, bool polls) {
  if (t->aborted || device_health() != cudaSuccess) return true;
  if (!polls) return false;
  memory_open_all();
  return t->advance(t);
}

/* Runs a stream's first piece of work, unless that has to wait. Tasks run only if the host `polls`. */
static bool run_first(cudaStream_t s, bool polls) {
  queued *q = s->first;
  const work *w = &q->work;
  if (w->kind == WORK_WAIT && !is_done(w->wait)) return false;
  if (w->kind == WORK_TASK && !run_task(w->task, polls)) return false;
  if (w->kind == WORK_KERNEL && device_health() == cudaSuccess) kernel_run(&w->kernel);
  if (w->kind == WORK_COPY && device_health() == cudaSuccess) copy_run(&w->copy);
  if (w->kind == WORK_COPY) free(w->copy.staging);
  standin_count.urgent_kernels_run += w->kind == WORK_KERNEL && w->urgent;
  s->first = q->next;
  s->done++;
  free(q);
  return true;
}

static void run_urgent_streams(bool polls) {
  for (bool ran = true; ran;) {
    ran = false;
    for (cudaStream_t s = &legacy; s != NULL; s = s->next) {
      while (s->urgent && s->first != NULL && run_first(s, polls)) ran = true;
    }
  }
}

static bool run_to(mark m, bool polls) {
  while (!is_done(m)) {
    const work *w = &m.stream->first->work;
    if (w->kind == WORK_WAIT && !is_done(w->wait)) {
      if (!run_to(w->wait, polls)) return false;
      continue;
    }
    if (standin.reverse && !m.stream->urgent) run_urgent_streams(polls);
    if (!run_first(m.stream, polls)) return false;
  }
  return true;
}

static bool run_on_device(mark m, bool polls) {
  const bool done = run_to(m, polls);
  memory_close();
  return done;
}

void stream_queue(cudaStream_t stream, const work *sequence, int count, bool keeps_priority) {
  stream_end(stream);
  for (int i = 0; i < count; i++) {
    work w = sequence[i];
    if (!keeps_priority) w.urgent = stream->urgent;
    append(stream, w);
  }
  if (standin.eager) run_on_device(stream_end(stream), true);
}

cudaError_t stream_submit(cudaStream_t stream, work w) {
  w.urgent = stream->urgent;
  if (capture_has(stream)) return capture_add(stream, w);
  stream_queue(stream, &w, 1, true);
  return cudaSuccess;
}

static bool is_idle(void) {
  for (cudaStream_t s = &legacy; s != NULL; s = s->next) {
    for (const queued *q = s->first; q != NULL; q = q->next) {
      if (q->work.kind != WORK_WAIT) return false;
    }
  }
  return true;
}

static bool wait_for(mark m, bool polls) {
  if (is_done(m)) return true;
  if (!run_on_device(m, polls)) return false;
  standin_count.waits++;
  standin_count.stalls += is_idle();
  return true;
}

cudaError_t stream_finish(mark m) {
  if (wait_for(m, false)) return device_health();
  return device_refuse(cudaErrorNotSupported, "the host waits for NCCL in a call that nothing can end");
}

cudaError_t stream_query(mark m) { return wait_for(m, true) ? device_health() : cudaErrorNotReady; }

cudaError_t stream_finish_all(void) {
  for (cudaStream_t s = &legacy; s != NULL; s = s->next) stream_finish((mark){s, s->given});
  return device_health();
}

/* A lower number is a higher priority. */
cudaError_t cudaDeviceGetStreamPriorityRange(int *leastPriority, int *greatestPriority) {
  TRY(device_enter());
  *leastPriority = 0;
  *greatestPriority = -1;
  return cudaSuccess;
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t *pStream, unsigned int flags) {
  return cudaStreamCreateWithPriority(pStream, flags, 0);
}

cudaError_t cudaStreamCreateWithPriority(cudaStream_t *pStream, unsigned int flags, int priority) {
  TRY(device_enter());
  if (flags > cudaStreamNonBlocking) return device_refuse(cudaErrorInvalidValue, "unknown flags for a stream");
  cudaStream_t s = handle_create(sizeof *s);
  s->blocking = flags == cudaStreamDefault;
  s->urgent = priority < 0;
  s->next = legacy.next;
  *pStream = legacy.next = s;
  return cudaSuccess;
}

/* Its work stays queued. */
cudaError_t cudaStreamDestroy(cudaStream_t stream) {
  if (capture_has(stream)) return device_refuse(cudaErrorIllegalState, "a stream was destroyed during its capture");
  return handle_destroy(stream);
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
  TRY(stream_enter(&stream));
  if (capture_has(stream)) return device_refuse(cudaErrorStreamCaptureUnsupported, "a wait for a captured stream");
  TRY(capture_forbids());
  return stream_finish(stream_end(stream));
}
