/* A term is a pointwise part of an update, in a file that kernels/terms.tg lists. A cell has it by being on the term's
 * list.
 *
 * The simplest needs a name, a list, `count_entries` and `fill`. Each of its cells then gets one entry, and one record
 * in every pool that the kernels reach through the list. Those that they read and write are saved in checkpoints. */
#pragma once

#include "solver/problem.h"

enum { MAX_SHARED_POOLS = 3 };
enum { MAX_LIST_ACCESSES = 16 }; /* The records that one entry leads to. */

enum { MAX_TERM_ARRAYS = MAX_LIST_ACCESSES * (MAX_ORDER - MIN_ORDER + 1) };

/* A term in one solver. solver/domain/terms.h has the calls that work on it. */
typedef struct active_term {
  const term *term;
  const void *data; /* The problem's. */
  struct domain *domain;
  void *work; /* The term's own: `work_bytes` of zeros at first. */

  /* The kernels pass over its list but at the multiples of this tick. It is 1 unless `plan` sets it to the period of a
   * cluster, or to a multiple of the last one's, alike on all ranks. That suits a term that only watches the waves. One
   * that changed them so seldom would make the smallest cells ring. */
  int64_t period;

  /* The rest is the solver's. */
  struct list_draft *drafts; /* While it is planned. */
  int state_count;
  const struct array *state[MAX_TERM_ARRAYS]; /* The pools that the kernels read and write through its list. */
  int32_t records, *record_of;                /* The record of each cell that has it, if the solver gives them, */
  local_index *cell_of;                       /* and the other way. */
} active_term;

/* A part of what a run carries from one sync tick on. Its records mean the same on any ranks and back end. */
typedef struct state_part {
  const char *name;  /* Checkpoints store it under this. */
  int64_t count;     /* Of this rank's records. */
  int size;          /* The numbers in a record: the same on all ranks. */
  bool needs_double; /* Otherwise those of a run in single precision are exact as floats. */

  /* NULL for a part with a record for each cell, in which columns of polynomials follow one another at the cell's own
   * order, and zeros fill what is left. Otherwise it gives a number that rises with the record, and that no other rank
   * has. */
  global_id (*key)(const active_term *t, int64_t record);

  /* On the host's copy. */
  void (*get)(const active_term *t, int64_t record, double *numbers);
  void (*put)(active_term *t, int64_t record, const double *numbers);
  active_term *owner; /* The solver sets it. */
} state_part;

enum { MAX_TERM_PARTS = 4 };

/* For a term with a pool that crosses between the host and the kernels at every tick. The host gives it if the kernels
 * read it, and takes it if they write it. Backwards, its adjoint goes the other way. */
typedef struct term_stream {
  const char *pool;
  int64_t (*records)(const active_term *t, int due); /* When that many clusters are due. */

  /* Both are for the steps that begin at a tick, and are called in the order in which the ticks run. */
  void (*give)(active_term *t, int64_t tick, int due, void *pool);
  status (*take)(active_term *t, int64_t tick, int due, const void *pool, error *err);

  /* The rest may be NULL. */

  /* Whether there is anything to give, alike on all ranks. If not, the kernels pass over the list. */
  bool (*has_input)(const active_term *t, int64_t tick);
  void (*resume)(active_term *t, int64_t tick); /* Stands in for giving all before a sync tick. */

  /* For an adjoint run: all that giving changes on the host, and the memory for what is taken backwards. */
  void *(*host_state)(const active_term *t, size_t *bytes);
  double (*adjoint_bytes)(const active_term *t);
  status (*prepare_adjoint)(active_term *t, error *err);
} term_stream;

/* All but the name, the list, and one way to count entries may be left out. */
struct term {
  const char *name;
  const char *list;

  /* The entries that each cell has on the list. They come as zeros. Cells are sorted by whether they have any, and
   * memory is foretold from their number. */
  void (*count_entries)(const void *data, const problem *p, int32_t *entries);
  /* The same for a term that follows from the material alone, and what it adds to an update, in the units of steps.h.
   */
  int (*entries_of_material)(const void *data, const material *m);
  float (*cost)(const material *m);
  const char *shared_pools[MAX_SHARED_POOLS]; /* Those in which an entry has no record of its own. */

  /* For a term that chooses its own entries and records. `release` frees what that has allocated, after a failure too.
   */
  size_t work_bytes;
  status (*plan)(active_term *t, error *err);
  void (*release)(active_term *t);
  int (*state_parts)(const active_term *t, state_part out[MAX_TERM_PARTS]); /* Returns their number. */

  /* Puts the records of a cell that has it in the store. Several threads call it at once. */
  void (*fill)(const active_term *t, local_index cell);

  /* A *split* term acts alone for a whole step before each prediction. That is Strang's splitting, if a run that starts
   * from a field takes half a step first, and if whoever reads the solution adds the last half. `fill` must therefore
   * take the time from term_split_time, and is called again when that changes. */
  bool is_split;

  /* Turns the host's copy of a cell's q[COMPONENTS][rows] into the solution, as terms_complete_reading in the kernels.
   * A split term acts for that share of a step, and is not asked if it is 0. */
  void (*complete_reading)(const active_term *t, local_index cell, double share, double *q);

  /* The rate at which it damps all that a cell holds. Other terms damp their own state by it. */
  double (*damping_rate)(const void *data, local_index cell);

  /* Both are collective, and come once all ranks have planned. The second bounds the root of the energy that it can
   * ever add. */
  void (*connect)(active_term *t);
  double (*energy_input)(const active_term *t);

  const term_stream *stream;
  bool is_forward_only; /* The adjoint kernels lack it, and it changes no sample. An adjoint run leaves it out. */
  bool forbids_adjoint; /* They lack it, but it does. An adjoint run is refused. */
};
