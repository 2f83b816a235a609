/* The state of one derivation, and its parts as they see each other.
 *
 * The kernel that is derived from is the *primal*. The adjoint of one of its tensors is that tensor's *bar*. The new
 * kernel goes through the primal's operations from the last to the first, and adds to the bars of each one's inputs.
 * Where that takes a primal value, it *replays* the operations that made it, from the arguments or from a tape. */
#pragma once

#include "ir/program.h"

/* A primal tensor as it is after its first `version` writes. It lies in `home`, behind the fixed subscripts `lead`. */
typedef struct value {
  const tensor *primal;
  int version;
  tensor *home;
  int leading, lead[MAX_RANK];
} value;

/* The new kernel's body, or one of its `when` or `each` blocks, while it is being written. */
typedef struct frame {
  struct frame *outer;
  int primal_region;
  op mark; /* Its OP_WHEN or OP_EACH, with the new region. Zeroed for the body. */
  op_list ops;
  op_list deferred; /* Sums over rows. They wait, so as not to cut a loop over those rows in two. */
  int deferred_rows;
  ARRAY(value) values; /* Those that have been replayed here. */
} frame;

typedef struct bar {
  tensor *tensor; /* NULL until it is used. */
  uint8_t *zero;  /* By entry: the bar is 0 there, but nothing has been written to say so. */
} bar;

/* A `when` or an `each` of the primal: the positions of its first and last operation. */
typedef struct block {
  int outer, first, last;
} block;

typedef struct derivation {
  context *c;
  const adjoint_request *request;
  kernel primal;
  block *blocks;  /* By region. */
  bool *active;   /* By primal tensor: whether it has a bar. */
  bar *bars;      /* By primal tensor. */
  tensor **given; /* By primal argument: the new kernel's own copy, once it is used. */
  ARRAY(value) tapes;
  op_list cleared; /* Transfers of the primal whose record's bar is 0, though that has not been written. */

  kernel *made;
  ARRAY(tensor *) temporaries;
  int regions;
} derivation;

/* activity.c */
void find_blocks(derivation *d);
void find_activity(derivation *d);
access_mode bar_mode(const derivation *d, const tensor *argument);            /* 0 if the request does not name it. */
bool may_read_back(const derivation *d, const op *gather, const op *scatter); /* Both are the primal's. */
static inline bool is_active(const derivation *d, const view *v) {
  return !view_is_constant(v) && d->active[v->tensor->id];
}

/* frame.c. A frame's operations join those of the outer one when it closes. */
void frame_open(derivation *d, frame *outer, int primal_region, bool backwards, frame *out);
void frame_close(derivation *d, frame *f);
frame *frame_of(frame *f, const tensor *primal); /* The one around `f` in which a tensor lives. */
void frame_add(derivation *d, frame *f, op o);
void frame_add_sum(derivation *d, frame *f, op product); /* The same, but it may defer a sum over rows. */
void frame_flush(derivation *d, frame *f);
void frame_copy(derivation *d, frame *f, tensor *to, const value *from);
tensor *new_temporary(derivation *d, const frame *f, const tensor *like, const char *name);
view new_result(derivation *d, const frame *f, const op *like, index_set indices);
tensor *new_argument(derivation *d, const tensor *like, const char *name);
tensor *given_argument(derivation *d, const tensor *primal);
void describe(derivation *d, const tensor *data, const tensor *map, access_mode mode);
view value_view(const value *v, const view *primal);

/* replay.c. What a view of the primal holds just before the operation at a position. */
void find_tapes(derivation *d);
view replay(derivation *d, frame *f, const view *primal, int position);

/* bars.c. `o` is the primal operation that has the view. */
void bars_begin(derivation *d, frame *body);
bool bar_is_zero(const derivation *d, const op *o, const view *primal);
view bar_to_read(derivation *d, frame *f, const op *o, const view *primal);
view bar_to_change(derivation *d, frame *f, const op *o, const view *primal, bool *accumulate);
void bars_enter_loop(derivation *d, frame *outer, int region);
void bar_clear(derivation *d, const op *o, const view *primal);
void bars_end(derivation *d, frame *body);

/* rules.c: the operation at a position, which computes. */
void reverse_computation(derivation *d, frame *f, int position);

/* transfers.c */
void transfers_begin(derivation *d);
void reverse_transfer(derivation *d, frame *f, const op *o);
void transfers_end(derivation *d, frame *body);

/* singularities.c: of the finished kernel. */
void refuse_singularities(context *c, const kernel *k);
