/* An event is a point in a stream, or in a capture. */
#include "capture.h"
#include "handle.h"
#include "stream.h"

struct CUevent_st {
  handle handle;
  bool captured, urgent;
  mark mark;
  capture_point point;
};

cudaError_t cudaEventCreateWithFlags(cudaEvent_t *event, unsigned int flags) {
  TRY(device_enter());
  if (flags > (cudaEventBlockingSync | cudaEventDisableTiming)) {
    return device_refuse(cudaErrorInvalidValue, "unknown flags for an event");
  }
  *event = handle_create(sizeof **event);
  return cudaSuccess;
}

cudaError_t cudaEventDestroy(cudaEvent_t event) { return handle_destroy(event); }

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
  TRY(stream_enter(&stream));
  TRY(handle_check(event));
  event->captured = capture_has(stream);
  event->urgent = stream_is_urgent(stream);
  if (event->captured) return capture_mark(stream, &event->point);
  event->mark = stream_end(stream);
  return cudaSuccess;
}

cudaError_t cudaEventSynchronize(cudaEvent_t event) {
  TRY(device_enter());
  TRY(handle_check(event));
  if (event->captured) return device_refuse(cudaErrorCapturedEvent, "a wait for an event recorded in a capture");
  TRY(capture_forbids());
  return stream_finish(event->mark);
}

/* Only the answer that ends a wait counts as a call, so that counts do not depend on other processes. */
cudaError_t cudaEventQuery(cudaEvent_t event) {
  TRY(device_enter());
  TRY(handle_check(event));
  if (event->captured) return device_refuse(cudaErrorCapturedEvent, "a query of an event recorded in a capture");
  TRY(capture_forbids());
  const cudaError_t result = stream_query(event->mark);
  standin_count.calls -= result == cudaErrorNotReady;
  return result;
}

cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned int flags) {
  TRY(stream_enter(&stream));
  TRY(handle_check(event));
  if (flags != 0) return device_refuse(cudaErrorNotSupported, "flags for cudaStreamWaitEvent");
  const bool crosses = event->urgent != stream_is_urgent(stream);
  if (crosses && ++standin_count.priority_waits == standin.skipped_wait) return cudaSuccess;
  if (event->captured) return capture_wait(stream, &event->point);
  if (event->mark.stream == NULL) return cudaSuccess;
  if (capture_has(stream)) return device_refuse(cudaErrorStreamCaptureIsolation, "a capture waits for outside work");
  return stream_submit(stream, (work){WORK_WAIT, .wait = event->mark});
}
