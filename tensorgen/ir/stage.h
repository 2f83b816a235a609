/* A stage is a run of operations fused into one loop nest, whose iterations are independent. Its body is
 * straight-line code on single entries, so what does not leave the stage stays in registers. */
#pragma once

#include "ir/op.h"

#include <string.h>

enum { MAX_LOOPS = 3, NO_COLUMN = -1 };

typedef enum stage_kind {
  STAGE_FUSED,
  STAGE_DENSE, /* One operation as plain loops over all its indices, zeros included. */
  STAGE_GEMM,  /* One product with a constant, by a library. */
  STAGE_OTHER  /* One gather, scatter, `when`, `each` or end. */
} stage_kind;

/* A pointer into a tensor, which moves with the loops. */
typedef struct stream {
  tensor *tensor;
  int base, step[MAX_LOOPS];
  bool written;
} stream;

/* An entry is at `offset` in a stream, plus, if it has a column, what the stage's table says for this iteration of
 * the innermost loop. */
typedef struct location {
  int stream, offset, column;
} location;

typedef enum step_kind {
  STEP_NUMBER,
  STEP_LOAD,
  STEP_STORE, /* of a */
  STEP_NEGATE,
  STEP_ADD,
  STEP_SUBTRACT,
  STEP_MULTIPLY,
  STEP_MULTIPLY_ADD, /* a * b + c, rounded once */
  STEP_FUNCTION
} step_kind;

/* Operands are the numbers of earlier steps, or -1. */
typedef struct step {
  step_kind kind;
  int operand[3];
  double number;
  location at;
  const function *function;
  bool repeated; /* A load of what an earlier step has loaded. */
} step;

typedef struct loop_binding {
  int index[MAX_LOOPS]; /* Which of an operation's indices each loop is. */
} loop_binding;

typedef ARRAY(step) step_list;
typedef ARRAY(stream) stream_list;
typedef ARRAY(const int *) column_list;

typedef struct stage {
  stage_kind kind;
  const op *ops;
  int op_count;

  int loops, extent[MAX_LOOPS]; /* Loop 0 is the innermost. */
  const loop_binding *bindings; /* One for each operation. */

  stream_list streams;
  column_list columns; /* The table: each column has extent[0] entries. */
  step_list steps;

  int64_t multiply_adds; /* Of a GEMM, without its zeros. */

  int level; /* Stages of one level are independent. */
  bool barrier_before;

  /* On a GPU. A *team* of threads shares a stage's iterations. `copies` stages with the same code, this one and those
   * after it, make one call, with a team for each. The later ones have 0. */
  int first_thread, team, copies;
} stage;

static inline bool step_computes(const step *s) { return s->kind > STEP_NEGATE; }

static inline bool steps_equal(const step *a, const step *b) {
  return a->kind == b->kind && memcmp(a->operand, b->operand, sizeof a->operand) == 0 && a->number == b->number &&
         memcmp(&a->at, &b->at, sizeof a->at) == 0 && a->function == b->function;
}

int64_t stage_iterations(const stage *s);
int stage_address(const stage *s, location at, int64_t iteration);

/* The pieces of work for each lane that a GPU's threads share. A record moves in whole groups of entries. */
enum { RECORD_GROUP = 8 };
int64_t stage_work_items(const stage *s);

/* For one element: floating-point operations, and arithmetic instructions, where a multiply-add is one. */
int64_t stage_flops(const stage *s);
int64_t stage_instructions(const stage *s);
