/* Moves each stage as early as its data allow, so that independent stages stand together in one *level*: they need no
 * barrier between them, and can run on different warps. A region moves as a whole.
 *
 * A derived kernel works out primal values just where it needs them, to save memory. So its stages stay in their
 * order, a level each. */
#include "passes/footprint.h"
#include "passes/passes.h"

/* Within a level the gathers go first, to be under way during the rest, and the regions last, since they have barriers
 * of their own. */
enum { GATHERS, OTHERS, REGIONS, TURNS };

static int turn_in_level(const stage *s) {
  if (s->ops->region != 0) return REGIONS;
  return s->ops->kind == OP_GATHER ? GATHERS : OTHERS;
}

void schedule_stages(context *c, kernel *k) {
  const int count = k->stages.count;
  footprint *prints = stage_footprints(c, k);
  stage *stages = k->stages.at;
  int levels = 0;
  for (int at = 0; at < count; at = region_end(k, at) + 1) {
    const int end = region_end(k, at);
    for (int i = at + 1; i < end; i++) footprint_add(&prints[at], &prints[i]);
    int level = k->derived ? levels : 0;
    /* The latest are the likeliest to set the level, and then most others need no look. */
    for (int earlier = at - 1; earlier >= 0; earlier--) {
      const bool may_raise = stages[earlier].level >= level;
      spend(c, k->where, may_raise ? prints->words : 1);
      if (may_raise && footprints_conflict(&prints[earlier], &prints[at])) level = stages[earlier].level + 1;
    }
    for (int i = at; i <= end; i++) stages[i].level = level;
    if (level >= levels) levels = level + 1;
  }

  k->stages.at = NEW(c, stage, count);
  k->stages.capacity = count;
  for (int turn = 0, placed = 0; turn < TURNS * levels; turn++) {
    for (int i = 0; i < count; i++) {
      if (TURNS * stages[i].level + turn_in_level(&stages[i]) == turn) k->stages.at[placed++] = stages[i];
    }
  }
}
