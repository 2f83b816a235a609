#include "tensorgen/loop.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

/* Blocks that fit none of the parallel colours share a last one, which runs on one thread. */
enum { PARALLEL_COLOURS = 64, BLOCKS_PER_TASK = 32 };

struct tg_loop {
  const tg_kernel *kernel;
  tg_error failure;
  int64_t elements, blocks;
  int64_t *order; /* The blocks by colour; NULL if one colour has them all. */
  int64_t first[PARALLEL_COLOURS + 2];
};

typedef struct record_use {
  int64_t element; /* The last to touch it, plus 1. */
  bool written, shared;
  uint64_t colours;
} record_use;

typedef struct record_scan {
  const tg_kernel *kernel;
  void *const *arguments;
  record_use **pools; /* By argument. */
  uint64_t colours;
  tg_error *err;
} record_scan;

typedef bool visitor(record_scan *s, const tg_access *a, int64_t element, int32_t record);

/* Visits the records that a block reaches in the pools that the kernel changes, until a visit fails. */
static bool visit_block(record_scan *s, int64_t block, visitor *visit) {
  const tg_kernel *k = s->kernel;
  const int lanes = k->program->lanes;
  for (const tg_access *a = k->accesses; k->access_count > 0 && a < k->accesses + k->access_count; a++) {
    if (k->arguments[a->pool].mode == TG_READ) continue;
    const tg_list *list = k->arguments[a->map].storage == TG_LIST ? s->arguments[a->map] : NULL;
    const int32_t *entries = list != NULL ? list->entries : s->arguments[a->map];
    const int64_t end = list != NULL ? tg_list_begin(list, block + 1) : block + 1;
    for (int64_t layer = list != NULL ? tg_list_begin(list, block) : block; layer < end; layer++) {
      for (int lane = 0; lane < lanes; lane++) {
        const int32_t record = entries[(layer * k->arguments[a->map].size + a->entry) * lanes + lane];
        if (record >= 0 && !visit(s, a, block * lanes + lane, record)) return false;
      }
    }
  }
  return true;
}

static bool check_record(record_scan *s, const tg_access *a, int64_t element, int32_t record) {
  record_use *use = &s->pools[a->pool][record];
  if (a->mode >= TG_INCREMENT) s->colours |= use->colours;
  const bool writes = (a->mode & TG_WRITE) != 0;
  const bool again = writes && use->written;
  use->written |= writes;
  use->shared |= use->element != 0 && use->element != element + 1;
  use->element = element + 1;
  if (again && !use->shared) {
    snprintf(s->err->message, sizeof s->err->message,
             "kernel %.60s: element %" PRId64 " writes record %" PRId32
             " of %.60s through two entries; use 'increment'",
             s->kernel->name, element, record, s->kernel->arguments[a->pool].name);
    return false;
  }
  if (!use->written || !use->shared) return true;
  snprintf(s->err->message, sizeof s->err->message,
           "kernel %.60s: element %" PRId64 " and another both reach record %" PRId32
           " of %.60s, and one of them writes it; use 'increment', or a record for each",
           s->kernel->name, element, record, s->kernel->arguments[a->pool].name);
  return false;
}

static bool colour_record(record_scan *s, const tg_access *a, int64_t element, int32_t record) {
  (void)element;
  s->pools[a->pool][record].colours |= s->colours;
  return true;
}

static bool out_of_memory(tg_error *err) {
  snprintf(err->message, sizeof err->message, "out of memory");
  return false;
}

/* Gives each block the first colour that none of its records has yet. */
static bool check_and_colour(record_scan *s, int64_t blocks, uint8_t *colour) {
  for (int i = 0; i < s->kernel->argument_count; i++) {
    if (s->kernel->arguments[i].mode == TG_READ) continue;
    s->pools[i] = calloc((size_t)tg_pool_records(s->kernel, i, blocks * s->kernel->program->lanes, s->arguments) + 1,
                         sizeof(record_use));
    if (s->pools[i] == NULL) return out_of_memory(s->err);
  }
  for (int64_t b = 0; b < blocks; b++) {
    s->colours = 0;
    if (!visit_block(s, b, check_record)) return false;
    s->colours = ~s->colours & (s->colours + 1);
    colour[b] = (uint8_t)(s->colours == 0 ? PARALLEL_COLOURS : __builtin_ctzll(s->colours));
    visit_block(s, b, colour_record);
  }
  return true;
}

static bool sort_by_colour(tg_loop *loop, const uint8_t *colour, tg_error *err) {
  int64_t next[PARALLEL_COLOURS + 1] = {0};
  for (int64_t b = 0; b < loop->blocks; b++) loop->first[colour[b] + 1]++;
  for (int c = 0; c <= PARALLEL_COLOURS; c++) next[c] = loop->first[c], loop->first[c + 1] += loop->first[c];
  if (loop->first[1] == loop->blocks) return true;
  loop->order = calloc((size_t)loop->blocks + 1, sizeof *loop->order);
  if (loop->order == NULL) return out_of_memory(err);
  for (int64_t b = 0; b < loop->blocks; b++) loop->order[next[colour[b]]++] = b;
  return true;
}

tg_loop *tg_loop_create(const tg_kernel *k, int64_t elements, void *const *arguments, tg_error *err) {
  if (!tg_check_usable(k->program, err)) return NULL;
  const int64_t blocks = tg_blocks(k->program, elements);
  record_scan s = {k, arguments, calloc((size_t)k->argument_count, sizeof(record_use *)), 0, err};
  uint8_t *colour = calloc((size_t)blocks + 1, 1);
  tg_loop *loop = malloc(sizeof *loop);
  if (loop != NULL) *loop = (tg_loop){.kernel = k, .elements = elements, .blocks = blocks};
  const bool allocated = (s.pools != NULL && colour != NULL && loop != NULL) || out_of_memory(err);
  if (!allocated || !check_and_colour(&s, blocks, colour) || !sort_by_colour(loop, colour, err)) {
    tg_loop_destroy(loop);
    loop = NULL;
  }
  for (int i = 0; s.pools != NULL && i < k->argument_count; i++) free(s.pools[i]);
  free(s.pools);
  free(colour);
  return loop;
}

static void run_on_threads(const tg_loop *loop, void *const *arguments) {
  if (loop->order == NULL) {
#pragma omp parallel for schedule(static) if (loop->blocks > BLOCKS_PER_TASK)
    for (int64_t b = 0; b < loop->blocks; b += BLOCKS_PER_TASK) {
      loop->kernel->run(arguments, b, b + BLOCKS_PER_TASK < loop->blocks ? b + BLOCKS_PER_TASK : loop->blocks);
    }
    return;
  }
  for (int c = 0; c <= PARALLEL_COLOURS; c++) {
#pragma omp parallel for schedule(static) if (c < PARALLEL_COLOURS && loop->first[c + 1] - loop->first[c] > 1)
    for (int64_t i = loop->first[c]; i < loop->first[c + 1]; i++)
      loop->kernel->run(arguments, loop->order[i], loop->order[i] + 1);
  }
}

bool tg_loop_run(tg_loop *loop, void *const *arguments) {
  const tg_kernel *k = loop->kernel;
  if (k->run == NULL) return k->program->engine->offload(k, loop->elements, arguments, &loop->failure);
  run_on_threads(loop, arguments);
  return true;
}

const char *tg_loop_failure(const tg_loop *loop) { return loop->failure.message; }

int tg_loop_colours(const tg_loop *loop) {
  int colours = 0;
  for (int c = 0; c <= PARALLEL_COLOURS; c++) colours += loop->first[c + 1] > loop->first[c];
  return colours;
}

void tg_loop_destroy(tg_loop *loop) {
  if (loop != NULL) free(loop->order);
  free(loop);
}

bool tg_run(const tg_kernel *k, int64_t elements, void *const *arguments, tg_error *err) {
  tg_loop *loop = tg_loop_create(k, elements, arguments, err);
  if (loop == NULL) return false;
  const bool ran = tg_loop_run(loop, arguments);
  if (!ran) *err = loop->failure;
  tg_loop_destroy(loop);
  return ran;
}
