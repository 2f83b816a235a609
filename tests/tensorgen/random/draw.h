/* Draws random kernels, and writes each twice as it goes: in tensorgen's language, and as naive loops in C.
 *
 * It shares no code with tensorgen, and does not use its summation rule: it decides which indices a product sums over,
 * writes those loops, and then chooses factors that must mean the same. Tensor n is tn, and index n is in. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

enum { MAX_RANK = 5, MAX_INDICES = 28, MAX_TENSORS = 1024, NONE = -1, LARGE_EXTENT = 66 };

typedef enum storage { CONSTANT, LOCAL, BATCHED, SHARED, POOL, MAP, LIST } storage;
typedef enum use { READ = 1, WRITE = 2, INCREMENT = 4 } use;

typedef struct tensor {
  storage storage;
  int rank, extent[MAX_RANK], size;
  unsigned allowed, used; /* Sets of uses. */
  bool overwritten;       /* An argument that is written whole before anything else. */
  bool tape, passive;     /* For an adjoint, which names the first as a tape and the second not at all. */
  int via;                /* A pool's map or list. */
  int depth;              /* How many `when` and `each` blocks stand around a local. */
} tensor;

typedef struct indices {
  int count, at[MAX_INDICES];
} indices;

/* A tensor with subscripts, in both languages. */
typedef struct access {
  char tg[256], c[512];
} access;

typedef struct drawing {
  uint64_t random;
  FILE *declarations, *tg, *c, *c_declarations;

  /* Of the kernel. */
  bool for_adjoint; /* It has tapes and recurrences, and more lists and pools. */
  int extents[3];   /* Few, so that statements can share tensors and loops. */
  bool square;      /* Most tensors are matrices of one size, so that long runs of statements can fuse. */
  int tensor_count, variables;
  tensor tensors[MAX_TENSORS];
  int depth, list; /* The list is NONE outside `each`. */

  /* Of the statement. */
  int index_count, extent[MAX_INDICES];
} drawing;

typedef struct buffer {
  char *text;
  size_t size;
} buffer;

static inline bool is_only_written(const tensor *t) {
  return t->overwritten || (t->storage == POOL && t->used == WRITE);
}

/* main.c. The text is complete once the stream is closed. */
FILE *open_buffer(buffer *b);

/* tensors.c */
int below(drawing *d, int limit);
static inline bool chance(drawing *d, int percent) { return below(d, 100) < percent; }
int some_extent(drawing *d);
int new_index(drawing *d, int extent);
int volume(const drawing *d, const indices *set);
int new_tensor(drawing *d, storage kind, unsigned allowed, int rank, const int *extent);
int new_pool(drawing *d, unsigned allowed, int via, int rank, const int *extent);
int new_map(drawing *d, storage kind, int extent);

/* access.c. A dimension whose index is NONE is fixed at its start. */
access access_at(drawing *d, int number, const int *index, const int *start, int entry_index);
access access_whole(drawing *d, int number, const indices *set, int entry_index);
access draw_operand(drawing *d, const indices *set);
access draw_input(drawing *d, const indices *set);  /* Of a new batched tensor, so exact in any precision. */
access draw_record(drawing *d, const indices *set); /* Through the entry of the open `each`. */

/* expressions.c. The expression has each index of `set` free, and takes at most about `budget` steps for each of their
 * values. Returns the number of the C variable that holds it. */
int draw_expression(drawing *d, const indices *set, int depth, int budget);
int draw_entry_term(drawing *d, const indices *set, int budget); /* Zero where the open `each` has no entry. */
int draw_large_term(drawing *d, const indices *set);             /* Reduces a large matrix to `set`. */
void open_loops(drawing *d, const indices *set);

/* statements.c */
void draw_body(drawing *d);

/* adjoints.c. Writes a module, which is given without its closing brace, with an adjoint of its kernel. */
void draw_adjoint(drawing *d, const char *module, FILE *out);
