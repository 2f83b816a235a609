/* Reads a time function at many times that lie close together. The tables of a large fault do not fit in a cache, so a
 * cursor keeps the piece that was read last. */
#pragma once

#include "physics/time_function.h"

/* The part of a table between two knots. */
typedef struct time_piece {
  double start, length;
  time_knot first, last;
} time_piece;

/* Start with `function` and zeros. */
typedef struct time_cursor {
  time_function function;
  time_piece piece;
  const time_knot *next; /* The knot after the piece's, or NULL. Only for prefetching. */
} time_cursor;

/* Whether the piece serves for a time. It must not lie so near a knot that rounding decides which piece it is in. */
static inline bool time_cursor_holds(const time_cursor *c, double time) {
  const double since = time - c->function.center;
  const double margin = 1e-3 * c->piece.length;
  return c->piece.start + margin < since && since < c->piece.start + c->piece.length - margin;
}

/* Asks the memory for what the next call will probably need. GCC drops a call to this unless it is inlined first. */
__attribute__((always_inline)) static inline void time_cursor_prefetch(const time_cursor *c, double time) {
  if (time_cursor_holds(c, time)) return;
  __builtin_prefetch(c->function.table);
  __builtin_prefetch(c->next);
}

/* The same bits as time_function_released, wherever the cursor stood. */
double time_cursor_released(time_cursor *c, double time);
