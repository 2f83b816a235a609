/* Gives scratch memory to the temporaries that leave a stage. Two of them interfere if their live ranges meet. The
 * largest go first, each to the lowest offset that no interfering one covers. */
#include "passes/passes.h"

#include <stdlib.h>

typedef struct live_range {
  tensor *tensor; /* NULL if it is never in memory. */
  int first, last;
} live_range;

/* Outside regions, a temporary lives through whole levels, so that reusing its memory needs no further barrier. */
static void touch(const kernel *k, live_range *ranges, tensor *t, int at) {
  if (t == NULL || t->storage != STORAGE_TEMPORARY) return;
  const stage *stages = k->stages.at;
  int first = at, last = at;
  while (t->region == 0 && first > 0 && stages[first - 1].level == stages[at].level) first--;
  while (t->region == 0 && last + 1 < k->stages.count && stages[last + 1].level == stages[at].level) last++;
  if (ranges[t->id].tensor == NULL) ranges[t->id] = (live_range){t, first, last};
  ranges[t->id].last = last;
}

static live_range *find_ranges(context *c, const kernel *k) {
  live_range *ranges = NEW(c, live_range, k->tensors.count);
  int loop_start = -1;
  for (int at = 0; at < k->stages.count; at++) {
    const stage *s = &k->stages.at[at];
    for (int i = 0; i < s->streams.count; i++) touch(k, ranges, s->streams.at[i].tensor, at);
    if (s->kind == STAGE_FUSED) continue;
    touch(k, ranges, s->ops->out.tensor, at);
    for (int i = 0; i < s->ops->inputs; i++) touch(k, ranges, s->ops->in[i].tensor, at);
    if (s->ops->kind == OP_EACH) loop_start = at;
    if (s->ops->kind != OP_END || loop_start < 0 || op_marks_condition(s->ops)) continue;
    /* What enters an `each` must last through all its rounds. */
    for (int i = 0; i < k->tensors.count; i++) {
      if (ranges[i].first < loop_start && ranges[i].last > loop_start && ranges[i].last < at) ranges[i].last = at;
    }
    loop_start = -1;
  }
  return ranges;
}

static int larger_first(const void *a, const void *b) {
  const tensor *x = ((const live_range *)a)->tensor, *y = ((const live_range *)b)->tensor;
  if (x == NULL || y == NULL) return (x == NULL) - (y == NULL);
  return x->size != y->size ? y->size - x->size : x->id - y->id;
}

static bool interfere(const live_range *a, const live_range *b) { return a->first <= b->last && b->first <= a->last; }

/* `placed` is in the order of the offsets. */
static int lowest_free(const live_range *placed, int count, const live_range *next) {
  int offset = 0;
  for (const live_range *p = placed; p < placed + count && p->tensor->offset - next->tensor->size < offset; p++) {
    const int end = p->tensor->offset + p->tensor->size;
    if (interfere(p, next) && end > offset) offset = end;
  }
  return offset;
}

void colour_temporaries(context *c, kernel *k) {
  live_range *ranges = find_ranges(c, k);
  qsort(ranges, (size_t)k->tensors.count, sizeof *ranges, larger_first);
  for (int i = 0; i < k->tensors.count && ranges[i].tensor != NULL; i++) {
    const live_range next = ranges[i];
    spend(c, k->where, i);
    kernel_place(c, k, next.tensor, lowest_free(ranges, i, &next));
    int at = i;
    for (; at > 0 && ranges[at - 1].tensor->offset > next.tensor->offset; at--) ranges[at] = ranges[at - 1];
    ranges[at] = next;
  }
}
