/* The kernels for one order and precision, from the back end that suits this machine. */
#pragma once

#include "solver/device/device.h"

typedef struct backend {
  const tg_program *waves, *points;
  const tg_program *faces; /* NULL if the build has none of this order. */
  const device_ops *device;
} backend;

/* `name` is "auto" or NULL, a back end, or a back end and an architecture, such as "simd-avx2". "auto" passes over a
 * GPU that is absent, and refuses one that is there and cannot be used. */
status backend_choose(const char *name, int order, precision wanted, backend *out, error *err);

/* The same back end and precision at another order. */
status backend_at_order(const backend *b, int order, backend *out, error *err);

/* Readies a kernel on the open device. Fails with BAD_INPUT if it does not fit the card. */
status backend_prepare(const backend *b, const tg_kernel *k, error *err);

/* Runs a kernel on a few random cells, and fails if the reference back end gives other results. */
status backend_verify(const tg_kernel *k, int order, error *err);
