#include "solver/sampling/samplers.h"

#include "base/alloc.h"
#include "base/numbers.h"
#include "lts/schedule.h"
#include "solver/domain/terms.h"

#include <stdlib.h>
#include <string.h>

typedef struct sampler_run {
  const point_sampler *sampler;
  int64_t taken[LTS_MAX_CLUSTERS]; /* The next sample of each cluster. */
  int64_t handed;                  /* The next to hand over. */
  /* The values of the samples from that one on. A coarse cluster's wait here until the finest has reached them. */
  float **held;
  int64_t held_count, capacity;
} sampler_run;

status sampling_create(domain *d, sampling *out, error *err) {
  const problem *p = d->problem;
  *out = (sampling){.domain = d,
                    .tilings = alloc_array(p->sampler_count, sizeof *out->tilings),
                    .runs = alloc_array(p->sampler_count, sizeof *out->runs)};
  if (out->tilings == NULL || out->runs == NULL) return fail_memory(err);
  for (int n = 0; n < p->sampler_count; n++) out->runs[n].sampler = p->samplers[n];
  return tiles_create(d, out->tilings, err);
}

static double time_of(const point_sampler *s, int64_t sample) { return s->start + (double)sample * s->interval; }

static int64_t all_samples(const sampling *s, const sampler_run *r) {
  return sampler_samples_up_to(r->sampler, s->domain->problem->end_time);
}

/* The last step takes all that are left. */
static int64_t reached(const sampling *s, const sampler_run *r, int64_t tick) {
  if (tick >= s->domain->end_tick) return all_samples(s, r);
  return min_int64(sampler_samples_before(r->sampler, tick, s->domain->clusters.dt), all_samples(s, r));
}

/* The start of the cluster's step that holds its next sample. */
static int64_t next_tick_of(const sampling *s, const sampler_run *r, int cluster) {
  const lts_clusters *c = &s->domain->clusters;
  const int64_t sample = r->taken[cluster];
  const int64_t period = c->period[cluster];
  if (sample >= all_samples(s, r)) return INT64_MAX;
  int64_t tick = (int64_t)(time_of(r->sampler, sample) / c->dt) / period * period + period;
  while (tick > 0 && reached(s, r, tick) > sample) tick -= period;
  return tick;
}

int64_t sampling_next_tick(const sampling *s) {
  int64_t next = INT64_MAX;
  for (const sampler_run *r = s->runs; r < s->runs + s->domain->problem->sampler_count; r++) {
    for (int k = 0; k < s->domain->clusters.count; k++) next = min_int64(next, next_tick_of(s, r, k));
  }
  return next;
}

static status collect_slot(sampling *s, const reader *r, int slot, error *err) {
  const int count = s->awaited_count[slot];
  s->awaited_count[slot] = 0;
  const status st = count > 0 ? reader_wait(r, slot, err) : OK;
  for (const awaited_range *a = s->awaited[slot]; a < s->awaited[slot] + count && st == OK; a++)
    tiles_unpack(a->tiling, a->range, a->tiles, a->values);
  return st;
}

status sampling_collect(sampling *s, const reader *r, error *err) {
  status st = OK;
  for (int i = 0; i < BATCH_SLOTS && st == OK; i++) st = collect_slot(s, r, (r->next.slot + i) % BATCH_SLOTS, err);
  return st;
}

/* Makes room for the samples before `end`. */
static status hold(sampler_run *run, int64_t end, error *err) {
  const point_sampler *v = run->sampler;
  while (run->handed + run->held_count < end) {
    float **grown = alloc_grow(run->held, &run->capacity, run->held_count + 1, sizeof *grown);
    if (grown == NULL) return fail_memory(err);
    run->held = grown;
    grown[run->held_count] = alloc_array(v->cell_count * v->column_count * v->points, sizeof(float));
    if (grown[run->held_count] == NULL) return fail_memory(err);
    run->held_count++;
  }
  return OK;
}

/* Asks for a range of a sample, whose step begins at the tick. */
static status ask(sampling *s, reader *r, int number, const tile_range *p, int64_t sample, int64_t tick, error *err) {
  const lts_clusters *c = &s->domain->clusters;
  const sampler_run *run = &s->runs[number];
  const tiling *t = &s->tilings[number];
  const size_t bytes = tiles_bytes(t, p);
  if (!reader_has_room(r, bytes)) TRY(reader_submit(r, err));
  const int slot = r->next.slot;
  if (r->next.count == 0) TRY(collect_slot(s, r, slot, err));
  const double elapsed = fmax(0, time_of(run->sampler, sample) / c->dt - (double)tick) / (double)c->period[p->cluster];
  const reader_launch wanted = {
      .set = p->set,
      .role = KERNEL_SAMPLE_POINTS,
      .phase = number,
      .first = p->first_block,
      .blocks = p->blocks,
      .given = {{"elapsed", elapsed}, {"split_power", terms_split_power(s->domain, tick, elapsed)}},
      .result = "tiles",
      .bytes = bytes};
  s->awaited[slot][s->awaited_count[slot]++] =
      (awaited_range){t, p, reader_add(r, &wanted), run->held[sample - run->handed]};
  return OK;
}

static status take(sampling *s, reader *r, int number, int64_t tick, error *err) {
  const lts_clusters *c = &s->domain->clusters;
  sampler_run *run = &s->runs[number];
  const tiling *t = &s->tilings[number];
  for (int k = 0; k < lts_due(c, tick); k++) {
    const int64_t end = reached(s, run, tick + c->period[k]);
    TRY(hold(run, end, err));
    for (; run->taken[k] < end; run->taken[k]++) {
      for (int64_t n = 0; n < t->range_count; n++) {
        if (t->ranges[n].cluster == k) TRY(ask(s, r, number, &t->ranges[n], run->taken[k], tick, err));
      }
    }
  }
  return OK;
}

status sampling_take(sampling *s, reader *r, int64_t tick, error *err) {
  for (int n = 0; n < s->domain->problem->sampler_count; n++) TRY(take(s, r, n, tick, err));
  return r->next.count > 0 ? reader_submit(r, err) : OK;
}

status sampling_hand_over(sampling *s, error *err) {
  for (sampler_run *run = s->runs; run < s->runs + s->domain->problem->sampler_count; run++) {
    for (; run->handed < run->taken[0]; run->handed++) {
      float *values = run->held[0];
      TRY(run->sampler->take(run->sampler->context, run->handed, values, err));
      memmove(run->held, run->held + 1, (size_t)(run->held_count - 1) * sizeof *run->held);
      run->held[run->held_count - 1] = values;
    }
  }
  return OK;
}

void sampling_resume(sampling *s, int64_t tick) {
  for (sampler_run *r = s->runs; r < s->runs + s->domain->problem->sampler_count; r++) {
    r->handed = reached(s, r, tick);
    for (int k = 0; k < LTS_MAX_CLUSTERS; k++) r->taken[k] = r->handed;
  }
}

void sampling_free(sampling *s) {
  for (int n = 0; s->runs != NULL && s->tilings != NULL && n < s->domain->problem->sampler_count; n++) {
    for (int64_t i = 0; i < s->runs[n].held_count; i++) free(s->runs[n].held[i]);
    free(s->runs[n].held);
    tiles_free(&s->tilings[n]);
  }
  free(s->runs);
  free(s->tilings);
  *s = (sampling){0};
}
