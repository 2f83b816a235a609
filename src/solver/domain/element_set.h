/* An element set is the cells of one equation and order, the faces of one law, or the slots that one order converts.
 * They lie in blocks of their program's lanes, and it has the kernels that run on them. Every rank has the same sets,
 * though some may be empty. */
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
  KERNEL_RECORD_LAST,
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

/* The numbers of the sets begin with those of cells. */
enum {
  FIRST_FACE_SET = MAX_SETS,
  FIRST_CONVERSION_SET = FIRST_FACE_SET + MAX_FACE_GROUPS,
  ALL_SETS = FIRST_CONVERSION_SET + MAX_SETS
};

typedef struct element_set {
  int number;               /* Among all sets. */
  const equation *equation; /* NULL unless its elements are cells. */
  int order;
  const tg_program *program, *points;
  const tg_kernel *kernel[KERNEL_ROLES]; /* NULL for a role that it lacks, as for the adjoints in a forward run. */

  /* The batched arguments that each cell has once, whichever kernels take them. Tapes are not among them. */
  int array_count;
  const tg_argument *arrays[MAX_SET_ARRAYS];

  /* layout.h fills these. */
  int64_t elements; /* Idle lanes included. */
  int64_t first_block[ZONES][LTS_MAX_CLUSTERS + 1];
  int64_t cells[LTS_MAX_CLUSTERS];
  local_index *cell;    /* Of each element, or IDLE_LANE. */
  int32_t *block_start; /* NULL, or the earliest start in each block. It never falls within a cluster of a zone. */
} element_set;

typedef struct element_sets {
  int count;
  int roles; /* How many are in use: FORWARD_ROLES, or all. */
  element_set set[MAX_SETS];
} element_sets;

#define FOR_EACH_SET(name, sets)                                                                                       \
  for (const element_set *(name) = (sets)->set; (name) < (sets)->set + (sets)->count; (name)++)

/* Finds the kernels of each equation at each of a problem's orders, from the highest down. Fails with BAD_INPUT if the
 * build lacks one of those, or the adjoints that are asked for. */
status sets_find_kernels(const problem *p, const backend *b, bool adjoint, element_sets *out, error *err);

/* The one with that equation and order, which must be among them. */
const element_set *sets_find(const element_sets *sets, const equation *e, int order);
const element_set *sets_of_cell(const element_sets *sets, const problem *p, local_index cell);

/* For the kernels that will run: of a set without cells, only those that move messages. See backend.h. */
status sets_prepare(const element_sets *sets, const backend *b, error *err);
status sets_verify(const element_sets *sets, error *err);

void sets_free(element_sets *sets); /* Their elements. Accepts a zeroed value. */

void set_add_arrays(element_set *set, const tg_kernel *k);

static inline int64_t set_blocks(const element_set *set) { return tg_blocks(set->program, set->elements); }

/* How many of the blocks from `first` to before `end`, which are a cluster's, have not started at a tick. */
int64_t set_waiting_blocks(const element_set *set, int64_t first, int64_t end, int64_t tick);

/* The argument of that name in any of a set's kernels, and the reverse kernels' adjoint of it. Or NULL. */
const tg_argument *set_argument(const element_set *set, const char *name);
const tg_argument *set_adjoint_argument(const element_set *set, const char *name);

const element_set *sets_first_with(const element_sets *sets, const char *argument); /* Or NULL. */
bool sets_write(const element_sets *sets, const char *argument);                    /* Whether any kernel does. */

/* Lists the accesses of a set's update through a list, each pool and entry once. Returns their number. */
int set_list_accesses(const element_set *set, const char *list, tg_access out[MAX_LIST_ACCESSES]);
