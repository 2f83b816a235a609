/* Puts a barrier before a stage that touches memory written since the last barrier, or overwrites what was read since
 * then. It runs after colouring, when two temporaries may be the same memory.
 *
 * A region may be skipped, so its barriers settle nothing for what follows it. It ends with one if what it leaves
 * unsettled could matter to a later stage or to its own next round. So blocks that skip it do not pay for it. */
#include "passes/footprint.h"
#include "passes/passes.h"

typedef struct analysis {
  context *c;
  kernel *k;
  const footprint *prints;
} analysis;

static bool matters_from(const analysis *a, const footprint *unsettled, int first) {
  spend(a->c, a->k->where, (int64_t)a->k->stages.count * unsettled->words);
  for (int i = first; i < a->k->stages.count; i++) {
    if (footprints_conflict(unsettled, &a->prints[i])) return true;
  }
  return false;
}

/* Takes the stages from `first` to before `end`, given what is unsettled before them. Returns what they add to that
 * after their last barrier. */
static footprint place_in(const analysis *a, int first, int end, const footprint *before) {
  footprint all = footprint_empty(a->c, before);
  footprint own = footprint_empty(a->c, before);
  footprint_add(&all, before);
  for (int at = first; at < end; at++) {
    stage *s = &a->k->stages.at[at];
    if (footprints_conflict(&all, &a->prints[at])) {
      s->barrier_before = true;
      all = footprint_empty(a->c, before);
      own = footprint_empty(a->c, before);
    }
    footprint_add(&all, &a->prints[at]); /* A region's opening reads its condition, if it has one. */
    footprint_add(&own, &a->prints[at]);
    const int close = region_end(a->k, at);
    if (close == at) continue;
    const footprint added = place_in(a, at + 1, close, &all);
    stage *last = &a->k->stages.at[close];
    last->barrier_before = matters_from(a, &added, s->ops->kind == OP_EACH ? at : close);
    at = close;
    if (last->barrier_before) continue;
    footprint_add(&all, &added);
    footprint_add(&own, &added);
  }
  return own;
}

void place_barriers(context *c, kernel *k) {
  if (k->stages.count == 0) return;
  const analysis a = {c, k, stage_footprints(c, k)};
  const footprint nothing = footprint_empty(c, a.prints);
  place_in(&a, 0, k->stages.count, &nothing);
}
