/* What streams, events and graphs start with. A destroyed one is kept, so that a later use of it is caught. */
#pragma once

#include "device.h"

typedef struct handle {
  struct handle *next;
  bool destroyed;
} handle;

/* A zeroed object of that size, whose first member is a handle. */
void *handle_create(size_t bytes);
cudaError_t handle_check(const void *object);

/* A whole call, from device_enter on. */
cudaError_t handle_destroy(void *object);
