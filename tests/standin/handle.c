#include "handle.h"

/* Never read: it keeps destroyed objects from looking like leaks. */
static handle *volatile all;

void *handle_create(size_t bytes) {
  handle *h = device_record(bytes);
  h->next = all;
  all = h;
  standin_held.handles++;
  return h;
}

cudaError_t handle_check(const void *object) {
  const handle *h = object;
  if (h != NULL && !h->destroyed) return cudaSuccess;
  return device_refuse(cudaErrorInvalidResourceHandle, "a stream, event or graph is null or was destroyed");
}

cudaError_t handle_destroy(void *object) {
  const cudaError_t entered = device_enter();
  TRY(handle_check(object));
  ((handle *)object)->destroyed = true;
  standin_held.handles--;
  return entered;
}
