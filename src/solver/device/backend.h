/* The kernels for one order and precision, from the back end that suits this machine. */
#pragma once

#include "solver/device/device.h"

/* See kernels/waves.tg, totals.tg and halo.tg. */
typedef enum kernel_role {
  KERNEL_UPDATE,
  KERNEL_CORRECT,
  KERNEL_PREDICT,
  KERNEL_MEASURE,
  KERNEL_SURVEY,
  KERNEL_LARGEST,
  KERNEL_DIGITS,
  KERNEL_PACK,
  KERNEL_UNPACK,
  FORWARD_ROLES,
  KERNEL_RECORD = FORWARD_ROLES,
  KERNEL_REVERSE,
  KERNEL_REVERSE_PACK,
  KERNEL_REVERSE_UNPACK,
  KERNEL_ROLES
} kernel_role;

typedef struct backend {
  const tg_program *waves, *points;
  const device_ops *device;
  int roles; /* How many are in use: FORWARD_ROLES, or all after backend_add_adjoints. */
  const tg_kernel *kernel[CELL_KINDS][KERNEL_ROLES];
  bool prepared[CELL_KINDS][KERNEL_ROLES];
} backend;

/* `name` is "auto" or NULL, a back end, or a back end and an architecture, such as "simd-avx2". "auto" passes over a
 * GPU that is absent, and refuses one that is there and cannot be used. */
status backend_choose(const char *name, int order, precision wanted, backend *out, error *err);

static inline bool role_moves_messages(kernel_role role) {
  return role == KERNEL_PACK || role == KERNEL_UNPACK || role >= KERNEL_REVERSE_PACK;
}

/* These run in readings, and not in batches. The elements of the last two are not cells. */
static inline bool role_reads(kernel_role role) { return role >= KERNEL_MEASURE && role <= KERNEL_DIGITS; }
static inline bool role_reduces(kernel_role role) { return role == KERNEL_LARGEST || role == KERNEL_DIGITS; }

/* Fails with BAD_INPUT if its program was built without them. */
status backend_add_adjoints(backend *b, error *err);

/* Readies a kind's kernels on the open device: without cells, only those that move messages. Fails with BAD_INPUT if
 * one does not fit the card. */
status backend_prepare(backend *b, cell_kind kind, bool has_cells, error *err);

/* Runs each prepared kernel on a few random cells, and fails if the reference back end gives other results. */
status backend_verify(const backend *b, int order, error *err);

/* The argument of that name in any kernel of a kind, or NULL. */
const tg_argument *backend_argument(const backend *b, cell_kind kind, const char *name);

/* The reverse kernels' adjoint of that argument, or NULL. */
const tg_argument *backend_adjoint_argument(const backend *b, cell_kind kind, const char *name);

/* Whether the kernels write the argument of that name. */
bool backend_changes(const backend *b, const char *name);
