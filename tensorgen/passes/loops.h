/* Which loops a run of operations can share.
 *
 * An index of the output can be a loop if no constant has it: the operation is then the same code for each of its
 * values. So a constant applied from the left loops over columns, and per-element coefficients loop over rows. A
 * constant's own index can be a loop too if every row of the constant has the same few values, as a selection or a
 * difference has: the rows that it reads then come from a table. Two operations share a loop if whatever one writes
 * and the other touches belongs to the same iteration in both. */
#pragma once

#include "ir/stage.h"

enum { MAX_RUN = 256 };

typedef struct op_facts {
  index_set plain, tabled; /* The indices that can be loops. */
  double instructions;     /* For the whole operation, roughly. */
} op_facts;

op_facts loop_facts(context *c, const op *o);

typedef struct shared_loop {
  int extent;
  bool tabled;
  int8_t index[MAX_RUN]; /* In each operation. */
} shared_loop;

typedef struct run {
  const op *ops;
  const op_facts *facts;
  int length, loop_count;
  shared_loop loops[MAX_RANK]; /* The longest first. */
} run;

/* A run of the first operation alone. */
void run_begin(run *r, const op *ops, const op_facts *facts);

/* Takes in the next operation, and drops the loops that it cannot share. */
void run_extend(run *r);

/* Whether a product reads its input through a table when this index is a loop. */
bool reads_through_table(const op *o, int index);
