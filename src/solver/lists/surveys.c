#include "solver/lists/surveys.h"

#include "base/alloc.h"
#include "base/numbers.h"
#include "lts/schedule.h"

#include <stdlib.h>
#include <string.h>

typedef struct survey_run {
  const survey *survey;
  int64_t taken[LTS_MAX_CLUSTERS]; /* The next sample of each cluster. */
  int64_t handed;                  /* The next for the sink. */
  /* The values of the samples from that one on. A coarse cluster's wait here until the finest has reached them. */
  float **held;
  int64_t held_count, capacity;
} survey_run;

status surveys_create(domain *d, const losses *l, sample_sink sink, surveys *out, error *err) {
  const problem *p = d->problem;
  *out = (surveys){.domain = d,
                   .losses = l,
                   .sink = sink,
                   .tilings = alloc_array(p->survey_count, sizeof *out->tilings),
                   .runs = alloc_array(p->survey_count, sizeof *out->runs)};
  if (out->tilings == NULL || out->runs == NULL) return fail_memory(err);
  for (int n = 0; n < p->survey_count; n++) out->runs[n].survey = &p->surveys[n];
  return tiles_create(d, out->tilings, err);
}

static double time_of(const survey *s, int64_t sample) { return s->start + (double)sample * s->interval; }

static int64_t all_samples(const surveys *s, const survey_run *r) {
  return survey_samples_up_to(r->survey, s->domain->problem->end_time);
}

/* The last step takes all that are left. */
static int64_t reached(const surveys *s, const survey_run *r, int64_t tick) {
  if (tick >= s->domain->end_tick) return all_samples(s, r);
  return min_int64(survey_samples_before(r->survey, tick, s->domain->clusters.dt), all_samples(s, r));
}

/* The start of the cluster's step that holds its next sample. */
static int64_t next_tick_of(const surveys *s, const survey_run *r, int cluster) {
  const lts_clusters *c = &s->domain->clusters;
  const int64_t sample = r->taken[cluster], period = c->period[cluster];
  if (sample >= all_samples(s, r)) return INT64_MAX;
  int64_t tick = (int64_t)(time_of(r->survey, sample) / c->dt) / period * period + period;
  while (tick > 0 && reached(s, r, tick) > sample) tick -= period;
  return tick;
}

int64_t surveys_next_tick(const surveys *s) {
  int64_t next = INT64_MAX;
  for (const survey_run *r = s->runs; r < s->runs + s->domain->problem->survey_count; r++) {
    for (int k = 0; k < s->domain->clusters.count; k++) next = min_int64(next, next_tick_of(s, r, k));
  }
  return next;
}

static status collect_slot(surveys *s, const reader *r, int slot, error *err) {
  const int count = s->awaited_count[slot];
  s->awaited_count[slot] = 0;
  const status st = count > 0 ? reader_wait(r, slot, err) : OK;
  for (const awaited_range *a = s->awaited[slot]; a < s->awaited[slot] + count && st == OK; a++)
    tiles_unpack(s->domain, a->tiling, a->range, a->tiles, a->values);
  return st;
}

status surveys_collect(surveys *s, const reader *r, error *err) {
  status st = OK;
  for (int i = 0; i < BATCH_SLOTS && st == OK; i++) st = collect_slot(s, r, (r->next.slot + i) % BATCH_SLOTS, err);
  return st;
}

/* Makes room for the samples before `end`. */
static status hold(survey_run *run, int64_t end, error *err) {
  const survey *v = run->survey;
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
static status ask(surveys *s, reader *r, int number, const tile_range *p, int64_t sample, int64_t tick, error *err) {
  const lts_clusters *c = &s->domain->clusters;
  const survey_run *run = &s->runs[number];
  const tiling *t = &s->tilings[number];
  const size_t bytes = tiles_bytes(s->domain, t, p);
  status st = reader_has_room(r, bytes) ? OK : reader_submit(r, err);
  const int slot = r->next.slot;
  if (st == OK && r->next.count == 0) st = collect_slot(s, r, slot, err);
  if (st != OK) return st;
  const double elapsed = fmax(0, time_of(run->survey, sample) / c->dt - (double)tick) / (double)c->period[p->cluster];
  const reader_launch wanted = {.kind = p->kind,
                                .role = KERNEL_SURVEY,
                                .phase = number,
                                .first = p->first_block,
                                .blocks = p->blocks,
                                .given = {{"elapsed", elapsed}, {"loss_power", losses_power(s->losses, tick, elapsed)}},
                                .result = "tiles",
                                .bytes = bytes};
  s->awaited[slot][s->awaited_count[slot]++] =
      (awaited_range){t, p, reader_add(r, &wanted), run->held[sample - run->handed]};
  return OK;
}

static status take(surveys *s, reader *r, int number, int64_t tick, error *err) {
  const lts_clusters *c = &s->domain->clusters;
  survey_run *run = &s->runs[number];
  const tiling *t = &s->tilings[number];
  status st = OK;
  for (int k = 0; k < lts_due(c, tick) && st == OK; k++) {
    const int64_t end = reached(s, run, tick + c->period[k]);
    st = hold(run, end, err);
    for (; run->taken[k] < end && st == OK; run->taken[k]++) {
      for (int64_t n = 0; n < t->range_count && st == OK; n++) {
        if (t->ranges[n].cluster == k) st = ask(s, r, number, &t->ranges[n], run->taken[k], tick, err);
      }
    }
  }
  return st;
}

status surveys_take(surveys *s, reader *r, int64_t tick, error *err) {
  status st = OK;
  for (int n = 0; n < s->domain->problem->survey_count && st == OK; n++) st = take(s, r, n, tick, err);
  return st == OK && r->next.count > 0 ? reader_submit(r, err) : st;
}

status surveys_hand_over(surveys *s, error *err) {
  status st = OK;
  for (int n = 0; n < s->domain->problem->survey_count; n++) {
    for (survey_run *run = &s->runs[n]; run->handed < run->taken[0] && st == OK; run->handed++) {
      float *values = run->held[0];
      st = s->sink.take_survey(s->sink.survey_context, n, run->handed, values, err);
      memmove(run->held, run->held + 1, (size_t)(run->held_count - 1) * sizeof *run->held);
      run->held[run->held_count - 1] = values;
    }
  }
  return st;
}

void surveys_resume(surveys *s, int64_t tick) {
  for (survey_run *r = s->runs; r < s->runs + s->domain->problem->survey_count; r++) {
    r->handed = reached(s, r, tick);
    for (int k = 0; k < LTS_MAX_CLUSTERS; k++) r->taken[k] = r->handed;
  }
}

void surveys_free(surveys *s) {
  for (int n = 0; s->runs != NULL && s->tilings != NULL && n < s->domain->problem->survey_count; n++) {
    for (int64_t i = 0; i < s->runs[n].held_count; i++) free(s->runs[n].held[i]);
    free(s->runs[n].held);
    tiles_free(&s->tilings[n]);
  }
  free(s->runs);
  free(s->tilings);
  *s = (surveys){0};
}
