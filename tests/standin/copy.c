/* Copies and fills. How far a copy holds up the host depends on the memory at both ends. */
#include "capture.h"
#include "memory.h"
#include "stream.h"

#include <string.h>

static bool on_device(const void *address) { return memory_kind_of(address) == MEMORY_DEVICE; }

static bool fits(const void *address, size_t bytes) {
  return address != NULL && (memory_kind_of(address) == MEMORY_PAGEABLE || memory_room(address) >= bytes);
}

void copy_run(const copy_work *c) {
  memory_open(c->to);
  memory_open(c->from);
  if (!fits(c->to, c->bytes) || (c->from != NULL && !fits(c->from, c->bytes))) {
    device_fault(cudaErrorIllegalAddress, "a graph copies memory that was freed");
  } else if (c->from == NULL) {
    memset(c->to, c->value, c->bytes);
  } else {
    memcpy(c->to, c->from, c->bytes);
    if (on_device(c->to) && !on_device(c->from)) standin_count.bytes_to_device += (int64_t)c->bytes;
    if (!on_device(c->to) && on_device(c->from)) standin_count.bytes_to_host += (int64_t)c->bytes;
  }
}

static cudaError_t copy(void *to, const void *from, size_t bytes, enum cudaMemcpyKind kind, cudaStream_t stream,
                        bool blocking) {
  TRY(stream_enter(&stream));
  if (bytes == 0) return cudaSuccess;
  if (!fits(to, bytes) || !fits(from, bytes)) return device_refuse(cudaErrorInvalidValue, "a copy leaves its memory");
  const int direction = (on_device(from) ? cudaMemcpyDeviceToHost : 0) | (on_device(to) ? cudaMemcpyHostToDevice : 0);
  if (kind != cudaMemcpyDefault && (int)kind != direction) {
    return device_refuse(cudaErrorInvalidValue, "a copy's kind does not match its addresses");
  }
  work w = {WORK_COPY, .copy = {.to = to, .from = from, .bytes = bytes}};
  if (capture_has(stream)) return stream_submit(stream, w);

  /* Pageable memory is read at once, but even cudaMemcpy may return before the bytes have reached the device. */
  const bool staged = direction == cudaMemcpyHostToDevice && memory_kind_of(from) == MEMORY_PAGEABLE;
  if (staged && blocking) TRY(stream_finish(stream_end(stream)));
  if (staged) w.copy.from = w.copy.staging = memcpy(device_record(bytes), from, bytes);
  TRY(stream_submit(stream, w));
  const bool waits = memory_kind_of(to) == MEMORY_PAGEABLE || direction == cudaMemcpyHostToHost ||
                     (blocking && !staged && direction != cudaMemcpyDeviceToDevice);
  return waits ? stream_finish(stream_end(stream)) : cudaSuccess;
}

cudaError_t cudaMemcpy(void *dst, const void *src, size_t count, enum cudaMemcpyKind kind) {
  return copy(dst, src, count, kind, NULL, true);
}

cudaError_t cudaMemcpyAsync(void *dst, const void *src, size_t count, enum cudaMemcpyKind kind, cudaStream_t stream) {
  return copy(dst, src, count, kind, stream, false);
}

cudaError_t cudaMemsetAsync(void *devPtr, int value, size_t count, cudaStream_t stream) {
  TRY(stream_enter(&stream));
  if (count == 0) return cudaSuccess;
  if (!on_device(devPtr) || !fits(devPtr, count)) {
    return device_refuse(cudaErrorInvalidValue, "a fill is not within one device allocation");
  }
  return stream_submit(stream, (work){WORK_COPY, .copy = {.to = devPtr, .bytes = count, .value = value}});
}
