#include "passes/pattern.h"

#include <string.h>

/* Past these, a product's pattern gives up what it knows of a factor. */
enum { MAX_FLAGS = 1 << 18, MAX_WORK = 1 << 23 };

static const uint8_t always = 1;
const pattern pattern_dense = {0, &always};

static int position(const op *o, index_set set, const point *p) {
  int at = 0;
  for (; set != 0; set &= set - 1) at = at * o->space->extent[__builtin_ctz(set)] + p->at[__builtin_ctz(set)];
  return at;
}

static int64_t volume(const op *o, index_set set) { return index_volume(o->space, set); }

pattern pattern_of(context *c, const op *o, const view *v) {
  if (v->tensor->nonzero == NULL) return pattern_dense;
  const index_set indices = view_indices(v);
  spend(c, o->where, volume(o, indices));
  uint8_t *flags = NEW(c, uint8_t, volume(o, indices));
  point p = {{0}};
  size_t count = 0;
  do flags[count++] = view_nonzero(v, &p);
  while (point_next(o->space, indices, &p));
  return memchr(flags, 0, count) == NULL ? pattern_dense : (pattern){indices, flags};
}

static bool pattern_at(const op *o, pattern p, const point *at) { return p.flags[position(o, p.varies, at)] != 0; }

double pattern_count(const op *o, pattern p, index_set indices) {
  int64_t count = 0;
  for (int64_t i = volume(o, p.varies) - 1; i >= 0; i--) count += p.flags[i];
  return (double)count * (double)volume(o, indices & ~p.varies);
}

pattern pattern_product(context *c, const op *o, pattern a, pattern b, index_set kept) {
  const index_set result = (a.varies | b.varies) & kept;
  const index_set inner = b.varies & ~a.varies;
  const double work = pattern_count(o, a, a.varies | b.varies);
  if (b.varies != 0 && (volume(o, result) > MAX_FLAGS || work > MAX_WORK)) {
    return pattern_product(c, o, volume(o, a.varies) > volume(o, b.varies) ? a : b, pattern_dense, kept);
  }
  spend(c, o->where, (int64_t)work + volume(o, a.varies));
  uint8_t *flags = NEW(c, uint8_t, volume(o, result));
  point p = {{0}};
  const uint8_t *flag = a.flags;
  do {
    if (*flag++ == 0) continue;
    do flags[position(o, result, &p)] |= pattern_at(o, b, &p);
    while (point_next(o->space, inner, &p));
  } while (point_next(o->space, a.varies, &p));
  return memchr(flags, 0, (size_t)volume(o, result)) == NULL ? pattern_dense : (pattern){result, flags};
}

double pattern_pairs(context *c, const op *o, pattern a, pattern b, index_set indices) {
  const index_set common = a.varies & b.varies;
  spend(c, o->where, volume(o, a.varies) + volume(o, b.varies));
  double pairs = 0;
  point p = {{0}};
  do {
    double in_a = 0, in_b = 0;
    do in_a += pattern_at(o, a, &p);
    while (point_next(o->space, a.varies & ~common, &p));
    do in_b += pattern_at(o, b, &p);
    while (point_next(o->space, b.varies & ~common, &p));
    pairs += in_a * in_b;
  } while (point_next(o->space, common, &p));
  return pairs * (double)volume(o, indices & ~(a.varies | b.varies));
}

bool pattern_spread(const op *o, pattern p, const view *v, uint8_t *flags) {
  const index_set indices = view_indices(v);
  bool changed = false;
  point at = {{0}};
  do {
    uint8_t *flag = &flags[view_address(v, &at)];
    if (*flag == 0 && pattern_at(o, p, &at)) {
      *flag = 1;
      changed = true;
    }
  } while (point_next(o->space, indices, &at));
  return changed;
}
