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
  queued *first, *last;
  int64_t given, done;
};

/* Also the head of the list of streams. */
static struct CUstream_st legacy;

bool stream_is_legacy(cudaStream_t stream) { return stream == &legacy; }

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

static void run_to(mark m) {
  while (!is_done(m)) {
    queued *q = m.stream->first;
    const work *w = &q->work;
    if (w->kind == WORK_WAIT) run_to(w->wait);
    if (w->kind == WORK_KERNEL && device_health() == cudaSuccess) kernel_run(&w->kernel);
    if (w->kind == WORK_COPY && device_health() == cudaSuccess) copy_run(&w->copy);
    if (w->kind == WORK_COPY) free(w->copy.staging);
    m.stream->first = q->next;
    m.stream->done++;
    free(q);
  }
}

static void run_on_device(mark m) {
  run_to(m);
  memory_close();
}

void stream_queue(cudaStream_t stream, const work *sequence, int count) {
  stream_end(stream);
  for (int i = 0; i < count; i++) append(stream, sequence[i]);
  if (standin.eager) run_on_device(stream_end(stream));
}

cudaError_t stream_submit(cudaStream_t stream, work w) {
  if (capture_has(stream)) return capture_add(stream, w);
  stream_queue(stream, &w, 1);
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

cudaError_t stream_finish(mark m) {
  if (!is_done(m)) {
    run_on_device(m);
    standin_count.waits++;
    standin_count.stalls += is_idle();
  }
  return device_health();
}

cudaError_t stream_finish_all(void) {
  for (cudaStream_t s = &legacy; s != NULL; s = s->next) stream_finish((mark){s, s->given});
  return device_health();
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t *pStream, unsigned int flags) {
  TRY(device_enter());
  if (flags > cudaStreamNonBlocking) return device_refuse(cudaErrorInvalidValue, "unknown flags for a stream");
  cudaStream_t s = handle_create(sizeof *s);
  s->blocking = flags == cudaStreamDefault;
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
