/* Runs the coupled case whole on every rank, then in parts, and compares the bits. For plain programs under mpirun. */
#pragma once

#include "coupled.h"
#include "part.h"

/* Reports a failure and goes on, so that the ranks stay in step. */
#define EXPECT(condition, ...) trial_expect((condition), __FILE__, __LINE__, __VA_ARGS__)
__attribute__((format(printf, 4, 5))) void trial_expect(bool holds, const char *file, int line, const char *format,
                                                        ...);

/* Ends the job if a call fails. The call takes `&err`, which this declares. */
#define REQUIRE_OK(call)                                                                                               \
  do {                                                                                                                 \
    error err;                                                                                                         \
    if ((call) != OK) trial_abort(&err);                                                                               \
  } while (0)
_Noreturn void trial_abort(const error *err);

/* What a run gave, as far as it came. */
typedef struct outcome {
  status status;
  error error;
  solver_report report; /* Without its clusters. */
  double energy[3];     /* At the start, at the second sync tick, and at the end. */
  double (*values)[COMPONENTS], (*samples)[COMPONENTS];
  int64_t sample_count, taken[COUPLED_RECEIVERS];
} outcome;

typedef struct trial {
  const comm *ranks;
  coupled scene; /* Its problem may be changed until trial_run_whole. */
  outcome whole, got;
  part part;              /* Its problem may be changed between trial_cut and trial_run_part. */
  int64_t refused_sample; /* The part's sink fails at this one, if it is not 0. */
  bool restarts;          /* The part goes on in a new solver from its second sync tick. */
  void (*started)(void);  /* Called before the part's first tick, if it is not NULL. */
} trial;

/* `t` must not move. */
void trial_create(trial *t, const comm *ranks, coupled_size size, int rate, const char *backend);
void trial_settle_clusters(trial *t); /* The next does this too. */
void trial_run_whole(trial *t);
void trial_cut(trial *t, cut how);
void trial_run_part(trial *t);
void trial_free(trial *t);

/* Expects a run to the end, with the bits of the whole. */
void trial_expect_same(const trial *t);

/* Expects every rank to have failed alike, with `words` in the message, and to have no sample that is wrong but NaN. */
void trial_expect_failure(const trial *t, status expected, const char *words);

/* The ticks in which any cell on either side of this rank's border is due. */
int64_t trial_crossing_ticks(const trial *t);

/* Starts the ranks, runs the tests, and returns the exit status. */
int trial_main(void (*tests)(const comm *ranks));
