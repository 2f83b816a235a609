/* The CPU as a device. All cells due at a tick are one parallel loop over blocks. */
#include "base/alloc.h"
#include "base/clock.h"
#include "base/denormals.h"
#include "base/numbers.h"
#include "solver/device/device.h"
#include "solver/device/team.h"

#include <omp.h>
#include <stdlib.h>
#include <string.h>

/* A task's first block is not prefetched, so tasks should be long; but the last must not keep the others waiting. */
enum { TASKS_PER_THREAD = 8, MAX_BUFFERS = 6 * BATCH_SLOTS };
static const double most_task_flops = 2e7;

/* About ten microseconds. A tick with less is done before a team of threads would have started. */
static const double flops_worth_threads = 4e5;

struct device {
  team team;
  int node_ranks, count;
  double process_room; /* Before anything was placed. */
  void *buffer[MAX_BUFFERS];
  size_t bytes[MAX_BUFFERS];
};

static status open_host(const problem *p, device **out, error *err) {
  *out = alloc_array(1, sizeof **out);
  if (*out == NULL) return fail_memory(err);
  (*out)->node_ranks = comm_node_size(p->ranks);
  (*out)->process_room = alloc_process_room();
  return OK;
}

static void close_host(device *d) {
  for (int i = 0; d != NULL && i < d->count; i++) alloc_pages_free(d->buffer[i], d->bytes[i]);
  free(d);
}

static card_id no_card(const device *d) {
  (void)d;
  return (card_id){{0}};
}

/* The other ranks on this machine are taken to need as much. */
static status room(device *d, double *bytes, error *err) {
  (void)err;
  *bytes = fmin((double)alloc_machine_bytes() / d->node_ranks, d->process_room);
  return OK;
}

static status require(device *d, double bytes, error *err) {
  if (bytes > d->process_room)
    return fail(err, BAD_INPUT,
                "a rank of this run needs %.3g GB of memory, and its ulimit leaves %.3g; raise the limit, or use fewer "
                "cells, a lower order, single precision or more ranks",
                bytes / 1e9, d->process_room / 1e9);
  bytes *= d->node_ranks;
  const double present = (double)alloc_machine_bytes();
  if (bytes <= present) return OK;
  return fail(err, BAD_INPUT,
              "this run needs %.3g GB of memory and the machine has %.3g; use fewer cells, a lower order, single "
              "precision or more machines",
              bytes / 1e9, present / 1e9);
}

static status place(device *d, void *host, size_t bytes, bool copies, void **resident, error *err) {
  (void)d, (void)bytes, (void)copies, (void)err;
  *resident = host;
  return OK;
}

static status stage(device *d, size_t bytes, staging *out, error *err) {
  for (int slot = 0; slot < BATCH_SLOTS; slot++) {
    out->host[slot] = out->resident[slot] = d->count < MAX_BUFFERS ? alloc_pages(bytes) : NULL;
    if (out->host[slot] == NULL) return fail_memory(err);
    d->buffer[d->count] = out->host[slot];
    d->bytes[d->count++] = bytes;
  }
  return OK;
}

enum { PIECE = 1 << 20 }; /* What a thread copies or clears at a time. */

/* What was placed is resident as it is, and needs no copy. */
static status copy(device *d, void *to, const void *from, size_t bytes, error *err) {
  (void)d, (void)err;
  if (to == from) return OK;
#pragma omp parallel for schedule(static) if (bytes > PIECE)
  for (size_t at = 0; at < bytes; at += PIECE)
    memcpy((char *)to + at, (const char *)from + at, bytes - at < PIECE ? bytes - at : PIECE);
  return OK;
}

static status clear(device *d, void *resident, size_t bytes, error *err) {
  (void)d, (void)err;
#pragma omp parallel for schedule(static) if (bytes > PIECE)
  for (size_t at = 0; at < bytes; at += PIECE)
    memset((char *)resident + at, 0, bytes - at < PIECE ? bytes - at : PIECE);
  return OK;
}

/* Blocks of one kernel that run on the same arguments. */
typedef struct stretch {
  const tg_kernel *kernel;
  void *const *arguments;
  int64_t first, end;
  double flops; /* Of it and of all before it in a step. */
} stretch;

/* A copy takes about as long for a byte as arithmetic does for a flop. A kernel of lists alone is taken to use one. */
static double block_flops(const tg_kernel *k) {
  int64_t each = k->cost.flops > 0 ? k->cost.flops : k->cost.bytes;
  for (int i = 0; i < k->argument_count && k->cost.bytes == 0; i++)
    each = max_int64(each, k->arguments[i].per_entry.bytes);
  return (double)(max_int64(each, 1) * k->program->lanes);
}

static int find_stretches(const launch *launches, int64_t count, stretch *out) {
  int found = 0;
  double flops = 0;
  for (const launch *l = launches; l < launches + count; l++) {
    const tg_segment *segment = l->segments;
    for (int64_t at = l->first; at < l->first + l->blocks; at = segment++->end) {
      const int64_t end = segment->end - segment->skipped;
      if (end <= at) continue;
      flops += (double)(end - at) * block_flops(l->kernel);
      out[found++] = (stretch){l->kernel, segment->arguments, at, end, flops};
    }
  }
  return found;
}

/* The first block of a stretch that begins at or after so many of the step's flops. */
static int64_t block_at(const stretch *s, double before, double flops) {
  const double share = clamp_real((flops - before) / (s->flops - before), 0, 1);
  return s->first + (int64_t)ceil(share * (double)(s->end - s->first));
}

static void run_between(const stretch *all, int count, double from, double to) {
  const uint64_t mode = denormals_flush();
  double before = 0;
  for (const stretch *s = all; s < all + count && before < to; before = s++->flops) {
    if (s->flops > from) s->kernel->run(s->arguments, block_at(s, before, from), block_at(s, before, to));
  }
  denormals_restore(mode);
}

/* Drives `hidden` meanwhile, if it is not NULL. */
static void run_step(device *d, const launch *launches, int64_t launch_count, const handover *hidden) {
  stretch all[MAX_STEP_LAUNCHES * LTS_MAX_CLUSTERS];
  const int count = find_stretches(launches, launch_count, all);
  const double flops = count > 0 ? all[count - 1].flops : 0;
  const int most = omp_get_max_threads();
  if ((most == 1 && hidden == NULL) || flops < flops_worth_threads) {
    run_between(all, count, 0, flops);
    return;
  }
  const int threads = team_size(&d->team, most);
  const double task =
      threads == 1 && hidden == NULL ? flops : ceil(fmin(flops / (threads * TASKS_PER_THREAD), most_task_flops));
  const int64_t tasks = (int64_t)ceil(flops / task);
  const double start = clock_seconds();
  double worked = 0;
#pragma omp parallel num_threads(threads) reduction(+ : worked)
  {
    const double begun = clock_thread_seconds();
#pragma omp for schedule(dynamic) nowait
    for (int64_t n = 0; n < tasks; n++) {
      run_between(all, count, (double)n * task, (double)(n + 1) * task);
      if (hidden != NULL && omp_get_thread_num() == 0) hidden->poll(hidden->context);
    }
    worked += clock_thread_seconds() - begun;
  }
  team_note(&d->team, most, clock_seconds() - start, worked);
}

static status submit(device *d, const batch *b, error *err) {
  const handover *h = b->handover, *hidden = NULL;
  status st = OK;
  for (const batch_step *s = b->step; s < b->step + b->steps && st == OK; s++) {
    if (s->kind == STEP_SEND) {
      st = h->begin(h->context, err);
      hidden = h;
    } else if (s->kind == STEP_RECEIVE) {
      st = h->end(h->context, err);
      hidden = NULL;
    } else {
      run_step(d, s->launches, s->count, hidden);
    }
  }
  return st;
}

static status read_host(device *d, const reading *r, error *err) {
  (void)err;
  for (int i = 0; i < r->count; i++) run_step(d, &r->launches[i], 1, NULL);
  return OK;
}

static status wait_host(device *d, int slot, error *err) {
  (void)d, (void)slot, (void)err;
  return OK;
}

const device_ops device_host = {.batch_ticks = 1,
                                .is_host = true,
                                .open = open_host,
                                .close = close_host,
                                .card = no_card,
                                .room = room,
                                .require = require,
                                .place = place,
                                .stage = stage,
                                .send = copy,
                                .fetch = copy,
                                .copy = copy,
                                .clear = clear,
                                .read = read_host,
                                .wait_for_reading = wait_host,
                                .submit = submit,
                                .wait = wait_host};
