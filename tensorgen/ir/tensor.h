/* Tensors, the indices of one statement, and views that join the two. */
#pragma once

#include "support/context.h"

enum { MAX_RANK = 16, MAX_INDICES = 32, MAX_TENSOR_SIZE = 1 << 24, NO_INDEX = -1 };

typedef enum storage {
  STORAGE_CONSTANT,  /* Known now. */
  STORAGE_TEMPORARY, /* One for each element, for the length of a call. */
  STORAGE_BATCHED,   /* One for each element, the caller's. */
  STORAGE_SHARED,    /* One for all elements, given at run time. */
  STORAGE_POOL,      /* An array of records, reached through maps and lists. */
  STORAGE_MAP,       /* Record numbers, for each element. */
  STORAGE_LIST       /* Any number of such entries, for each element. */
} storage;

/* Dense and row-major. */
typedef struct tensor {
  const char *name;
  place where;
  storage storage;
  int rank, extent[MAX_RANK], size;
  double *values;         /* Of a constant. */
  uint8_t *nonzero;       /* A flag for each entry that may be other than 0; NULL if all may. */
  bool is_local;          /* A temporary that was declared, and not made by `let` or by tensorgen. */
  bool is_tape;           /* As it is declared: an `adjoint` statement names it as one. */
  const char *adjoint_of; /* Of an argument that is a bar: the primal's name. */
  bool interleaved;       /* A pool whose records lie in blocks, like elements. */
  bool padded;            /* A pool whose records fill whole cache lines. */

  /* A kernel has its own copy of each argument. */
  int id;                        /* Its position among the kernel's tensors; -1 for a constant. */
  const struct tensor *declared; /* What an argument is a copy of. */
  int region;                    /* The `when` or `each` that a temporary belongs to, or 0. */
  int offset;                    /* Of a temporary in scratch memory; -1 if it lives in registers. */
} tensor;

typedef uint32_t index_set;

typedef struct index_space {
  int count, extent[MAX_INDICES];
  const char *name[MAX_INDICES];
} index_space;

/* Along each dimension, the position is `start` plus the value of `index`, if there is one. */
typedef struct view {
  tensor *tensor;
  int index[MAX_RANK], start[MAX_RANK];
} view;

/* A value for each index. */
typedef struct point {
  int at[MAX_INDICES];
} point;

static inline index_set index_bit(int index) { return (index_set)1 << index; }
static inline bool index_in(index_set set, int index) { return (set >> index & 1) != 0; }

/* Lists the indices of a set, and returns how many there are. */
int index_list(index_set set, int indices[MAX_INDICES]);

/* The number of points, or 2^40 if there are more. */
int64_t index_volume(const index_space *space, index_set set);

/* Moves the indices in `set` to their next values, the last fastest. After the last point they are all 0 again and
 * the result is false. So `do ... while (point_next(...))` visits every point. */
bool point_next(const index_space *space, index_set set, point *p);

tensor *tensor_new(context *c, place where, const char *name, storage kind, int rank, const int *extent);
tensor *tensor_scalar(context *c, double value);
int tensor_stride(const tensor *t, int dimension);

/* The address in `t` of an entry of `part`, whose dimensions are the last of `t` and may be shorter. */
int tensor_embed(const tensor *t, const tensor *part, int address);

/* Fills `nonzero` from the values. */
void tensor_mark_nonzeros(context *c, tensor *constant);

/* A new tensor with one dimension for each of the indices, and the view of all of it. */
view view_new(context *c, place where, storage kind, const index_space *space, int rank, const int *indices);

/* The view of all of a tensor, whose indices are added to `space`. */
view view_whole(context *c, tensor *t, index_space *space);

index_set view_indices(const view *v);
int view_address(const view *v, const point *p);
static inline int view_origin(const view *v) { return view_address(v, &(point){{0}}); }
int view_step(const view *v, int index); /* The change of address for each unit of the index. */
static inline bool view_is_constant(const view *v) { return v->tensor->storage == STORAGE_CONSTANT; }
static inline bool view_nonzero(const view *v, const point *p) {
  return v->tensor->nonzero == NULL || v->tensor->nonzero[view_address(v, p)] != 0;
}

/* One past the last position that a view reaches along a dimension. */
int view_end(const view *v, const index_space *space, int dimension);

/* Whether two views, each with its own indices, can reach a common entry. */
bool views_overlap(const view *a, const index_space *of_a, const view *b, const index_space *of_b);
