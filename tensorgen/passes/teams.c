/* Gives each stage of a GPU kernel its threads.
 *
 * Stages with no barrier between them are independent. Those that have the same code, such as one for each face of a
 * cell, become one call with a team for each. Small teams then share a warp, and a thread stays with one stage's
 * coefficients. The calls start on successive warps. */
#include "passes/occupancy.h"
#include "passes/passes.h"

#include <string.h>

static bool same_stream(const stream *a, const stream *b) {
  const bool both_shared = a->tensor->storage == STORAGE_TEMPORARY && b->tensor->storage == STORAGE_TEMPORARY;
  return (both_shared || a->tensor == b->tensor) && a->written == b->written &&
         memcmp(a->step, b->step, sizeof a->step) == 0;
}

static bool same_code(const stage *a, const stage *b) {
  bool same = a->kind == STAGE_FUSED && b->kind == STAGE_FUSED && a->loops == b->loops &&
              memcmp(a->extent, b->extent, sizeof a->extent) == 0 && a->steps.count == b->steps.count &&
              a->streams.count == b->streams.count && a->columns.count == b->columns.count;
  for (int i = 0; same && i < a->streams.count; i++) same = same_stream(&a->streams.at[i], &b->streams.at[i]);
  for (int i = 0; same && i < a->steps.count; i++) same = steps_equal(&a->steps.at[i], &b->steps.at[i]);
  return same;
}

static bool begins_afresh(const stage *s) { return s->barrier_before || s->ops->kind >= OP_WHEN; }

/* Moves the copies of a stage to just after it, and returns how many there are with it. */
static int collect_copies(context *c, kernel *k, int first) {
  stage *stages = k->stages.at;
  const int most = k->machine.tuning.threads / k->machine.tuning.width;
  int copies = 1;
  for (int i = first + 1; i < k->stages.count && !begins_afresh(&stages[i]) && copies < most; i++) {
    spend(c, k->where, 1 + stages[i].steps.count);
    if (!same_code(&stages[first], &stages[i])) continue;
    const stage copy = stages[i];
    const int place_for_it = first + copies++;
    memmove(&stages[place_for_it + 1], &stages[place_for_it], (size_t)(i - place_for_it) * sizeof *stages);
    stages[place_for_it] = copy;
  }
  return copies;
}

void form_teams(context *c, kernel *k) {
  const bool fused = k->machine.kind == MACHINE_GPU;
  if (fused) narrow_to_fit(k, k->scratch);
  const int threads = k->machine.tuning.threads, width = k->machine.tuning.width, warp = k->machine.gpu->warp;
  for (int at = 0, next_thread = 0; at < k->stages.count; at += k->stages.at[at].copies) {
    stage *s = &k->stages.at[at];
    s->copies = k->machine.tuning.merge ? collect_copies(c, k, at) : 1;
    const int64_t items = stage_work_items(s) * width;
    s->team = threads / s->copies / width * width;
    if (s->copies > 1 && items < s->team) s->team = (int)items;
    if (begins_afresh(s) || !fused) next_thread = 0;
    s->first_thread = next_thread;
    const int64_t used = s->copies > 1 ? (int64_t)s->copies * s->team : items;
    next_thread = (int)((next_thread + (used + warp - 1) / warp * warp) % threads);
  }
}
