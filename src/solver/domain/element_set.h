/* An element set is the cells of one equation, or the faces of one law, in blocks of their program's lanes, with the
 * kernels that run on them. Every rank has the same sets, though some may be empty. */
#pragma once

#include "solver/device/backend.h"
#include "solver/equation.h"
#include "solver/term.h"

/* See kernels/update.tg, totals.tg and halo.tg. */
typedef enum kernel_role {
  KERNEL_UPDATE,
  KERNEL_CORRECT,
  KERNEL_PREDICT,
  KERNEL_MEASURE,
  KERNEL_SAMPLE_POINTS,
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

static inline bool role_moves_messages(kernel_role role) {
  return role == KERNEL_PACK || role == KERNEL_UNPACK || role >= KERNEL_REVERSE_PACK;
}

/* These run in readings, and not in batches. The elements of the last two are not cells. */
static inline bool role_reads(kernel_role role) { return role >= KERNEL_MEASURE && role <= KERNEL_DIGITS; }
static inline bool role_reduces(kernel_role role) { return role == KERNEL_LARGEST || role == KERNEL_DIGITS; }

enum { IDLE_LANE = -1, MAX_SET_ARRAYS = 64 };

/* The cells next to another rank, and the others. */
typedef enum zone { ZONE_BORDER, ZONE_INTERIOR, ZONES } zone;

typedef struct element_set {
  int number;               /* Among the sets. Those of faces count from MAX_SETS. */
  const equation *equation; /* NULL for faces. */
  const tg_program *program;
  const tg_kernel *kernel[KERNEL_ROLES]; /* Those for adjoints are NULL in a forward run. */

  /* The batched arguments that each cell has once, whichever kernels take them. Tapes are not among them. */
  int array_count;
  const tg_argument *arrays[MAX_SET_ARRAYS];

  /* layout.h fills these. */
  int64_t elements; /* Idle lanes included. */
  int64_t first_block[ZONES][LTS_MAX_CLUSTERS + 1];
  int64_t cells[LTS_MAX_CLUSTERS];
  local_index *cell; /* Of each element, or IDLE_LANE. */
} element_set;

typedef struct element_sets {
  int count;
  int roles; /* How many are in use: FORWARD_ROLES, or all. */
  element_set set[MAX_SETS];
} element_sets;

#define FOR_EACH_SET(name, sets)                                                                                       \
  for (const element_set *(name) = (sets)->set; (name) < (sets)->set + (sets)->count; (name)++)

/* Finds the kernels of each equation. Fails with BAD_INPUT if the program was built without the adjoints that are asked
 * for. */
status sets_find_kernels(const physics *known, const tg_program *program, bool adjoint, element_sets *out, error *err);

/* For the kernels that will run: of a set without cells, only those that move messages. See backend.h. */
status sets_prepare(const element_sets *sets, const backend *b, error *err);
status sets_verify(const element_sets *sets, int order, error *err);

void set_add_arrays(element_set *set, const tg_kernel *k);

static inline int64_t set_blocks(const element_set *set) { return tg_blocks(set->program, set->elements); }

/* The argument of that name in any of a set's kernels, and the reverse kernels' adjoint of it. Or NULL. */
const tg_argument *set_argument(const element_set *set, const char *name);
const tg_argument *set_adjoint_argument(const element_set *set, const char *name);

const element_set *sets_first_with(const element_sets *sets, const char *argument); /* Or NULL. */
bool sets_write(const element_sets *sets, const char *argument);                    /* Whether any kernel does. */

/* Lists the accesses of a set's update through a list, each pool and entry once. Returns their number. */
int set_list_accesses(const element_set *set, const char *list, tg_access out[MAX_LIST_ACCESSES]);
