/* Moves each stage as early as its data allow, so that independent stages stand together in one *level*: they need no
 * barrier between them, and can run on different warps. A region moves as a whole.
 *
 * A derived kernel works out primal values just where it needs them, to save memory. So its stages stay in their
 * order, a level each. So do those of a kernel that would not fit in shared memory otherwise. */
#include "passes/footprint.h"
#include "passes/passes.h"

/* Within a level the gathers go first, to be under way during the rest, and the regions last, since they have barriers
 * of their own. */
enum { GATHERS, OTHERS, REGIONS, TURNS };

static int turn_in_level(const stage *s) {
  if (s->ops->region != 0) return REGIONS;
  return s->ops->kind == OP_GATHER ? GATHERS : OTHERS;
}

/* By entry: the first level at which a stage may read it, and at which one may write it. */
typedef struct openings {
  int *to_read, *to_write;
} openings;

static int latest_of(const uint64_t *entries, int words, const int *levels, int level) {
  for (int w = 0; w < words; w++) {
    for (uint64_t left = entries[w]; left != 0; left &= left - 1) {
      const int own = levels[64 * w + __builtin_ctzll(left)];
      if (own > level) level = own;
    }
  }
  return level;
}

static void raise_to(const uint64_t *entries, int words, int *levels, int level) {
  for (int w = 0; w < words; w++) {
    for (uint64_t left = entries[w]; left != 0; left &= left - 1) {
      int *own = &levels[64 * w + __builtin_ctzll(left)];
      if (*own < level) *own = level;
    }
  }
}

/* The first level, from `least` on, that follows all stages so far with which the footprint conflicts. */
static int take_level(const openings *open, const footprint *f, int least) {
  const int level = latest_of(f->written, f->words, open->to_write, latest_of(f->read, f->words, open->to_read, least));
  raise_to(f->written, f->words, open->to_read, level + 1);
  raise_to(f->written, f->words, open->to_write, level + 1);
  raise_to(f->read, f->words, open->to_write, level + 1);
  return level;
}

/* Returns how many levels there are. */
static int find_levels(context *c, kernel *k) {
  footprint *prints = stage_footprints(c, k);
  const int64_t entries = 64 * (int64_t)prints->words;
  const openings open = {NEW(c, int, entries), NEW(c, int, entries)};
  int levels = 0;
  for (int at = 0; at < k->stages.count; at = region_end(k, at) + 1) {
    const int end = region_end(k, at);
    for (int i = at + 1; i < end; i++) footprint_add(&prints[at], &prints[i]);
    const int level = take_level(&open, &prints[at], k->derived || k->is_cramped ? levels : 0);
    for (int i = at; i <= end; i++) k->stages.at[i].level = level;
    if (level >= levels) levels = level + 1;
  }
  return levels;
}

static int turn_of(const stage *s) { return TURNS * s->level + turn_in_level(s); }

void schedule_stages(context *c, kernel *k) {
  const int count = k->stages.count;
  if (count == 0) return;
  const int turns = TURNS * find_levels(c, k);
  const stage *stages = k->stages.at;
  int *next = NEW(c, int, turns + 1); /* By turn: the place of its next stage. */
  for (int i = 0; i < count; i++) next[turn_of(&stages[i]) + 1]++;
  for (int turn = 1; turn < turns; turn++) next[turn] += next[turn - 1];
  k->stages.at = NEW(c, stage, count);
  k->stages.capacity = count;
  for (int i = 0; i < count; i++) k->stages.at[next[turn_of(&stages[i])]++] = stages[i];
}
