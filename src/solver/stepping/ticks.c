#include "solver/stepping/ticks.h"

#include "base/numbers.h"
#include "lts/schedule.h"
#include "lts/starts.h"
#include "solver/domain/probes.h"

#include <string.h>

tick_plan tick_begin(const launcher *l, int64_t tick) {
  return (tick_plan){
      .tick = tick, .due = lts_due(&l->domain->clusters, tick), .with_input = streams_with_input(&l->streams, tick)};
}

static bool has_input(const tick_plan *now, int stream_number) { return (now->with_input >> stream_number & 1) != 0; }

void tick_add_streams(const launcher *l, batch *b, sense way, tick_plan *now) {
  for (int n = 0; n < l->streams.count; n++) {
    const stream *s = &l->streams.of[n];
    if (!stream_flows_in(s, way)) {
      now->pools[n] = l->out.resident[b->slot] + b->out_bytes;
      b->out_bytes += stream_bytes(s, now->due);
    } else if (way == BACKWARDS || has_input(now, n)) {
      s->term->term->stream->give(s->term, now->tick, now->due, l->in.host[b->slot] + b->in_bytes);
      now->pools[n] = l->in.resident[b->slot] + b->in_bytes;
      b->in_bytes += stream_bytes(s, now->due);
    }
  }
}

void tick_add_number(const launcher *l, batch *b, tick_plan *now) {
  const element_set *set = l->domain->sets.set;
  const double tick = (double)min_int64(now->tick, LTS_LATEST_START + 1);
  tg_pack(set->program, l->tick_shape, l->in.host[b->slot] + b->in_bytes, 0, 1, &tick);
  now->number = l->in.resident[b->slot] + b->in_bytes;
  b->in_bytes += staging_aligned(sizeof tick);
}

static void place_streams(const launcher *l, const binding *bound, const tick_plan *now, void **table) {
  if (bound->probed >= 0) table[bound->probed] = now->probed;
  if (bound->tick >= 0) table[bound->tick] = now->number;
  for (int n = 0; n < MAX_TERMS; n++) {
    if (bound->rare[n] >= 0 && now->tick % l->domain->terms[n].period != 0)
      table[bound->rare[n]] = l->domain->store.nothing;
  }
  for (int n = 0; n < l->streams.count; n++) {
    if (bound->pool[n] >= 0 && now->pools[n] != NULL) table[bound->pool[n]] = now->pools[n];
    if (bound->list[n] >= 0 && !has_input(now, n)) table[bound->list[n]] = l->domain->store.nothing;
  }
}

/* Adds a set to the last step, and writes its segments and tables at the end of the batch's input. Blocks that have not
 * started are skipped there, so that the launch itself never changes. */
static void add_launch(const launcher *l, batch *b, const element_set *set, kernel_role role, zone z,
                       const tick_plan *now) {
  const domain *d = l->domain;
  const tg_kernel *k = set->kernel[role];
  const binding *bound = &l->bindings[set->number][role];
  const int64_t *first_block = launcher_first_blocks(l, set, role, z);
  const int due = now->due;
  if (first_block[due] == first_block[0]) return;
  const bool has_tape = set->equation != NULL && role >= KERNEL_RECORD && role <= KERNEL_REVERSE;
  tg_segment *segments = (tg_segment *)(l->in.host[b->slot] + b->in_bytes);
  const tg_segment *resident = (const tg_segment *)(l->in.resident[b->slot] + b->in_bytes);
  for (int cluster = 0; cluster < due; cluster++) {
    if (first_block[cluster] < first_block[cluster + 1]) {
      const int64_t phase = now->tick / d->clusters.period[cluster] % l->phases;
      void **table = (void **)(segments + due) + cluster * k->argument_count;
      memcpy(table, bound->arguments + phase * k->argument_count, (size_t)k->argument_count * sizeof *table);
      place_streams(l, bound, now, table);
      if (has_tape) tape_place(l->tape, set, k, (tape_step){z, cluster, now->tick}, table);
    }
    const int64_t end = first_block[cluster + 1];
    const int64_t waiting =
        role_moves_messages(role) ? 0 : set_waiting_blocks(set, first_block[cluster], end, now->tick);
    segments[cluster] = (tg_segment){end, (void *const *)(resident + due) + cluster * k->argument_count, waiting};
  }
  b->in_bytes += launcher_table_bytes(k, due);
  batch_step *s = &b->step[b->steps - 1];
  s->launches[s->count++] = (launch){
      k, resident, first_block[0], first_block[due] - first_block[0], l->scratch[set->number][z], bound->layers};
}

static void add_step(batch *b, step_kind kind, int after, const tick_plan *now) {
  batch_step *s = &b->step[b->steps++];
  s->count = 0;
  s->kind = kind;
  s->after = after;
  s->due = now->due;
  s->with_input = (int)now->with_input;
}

int tick_add_launches(const launcher *l, batch *b, kernel_role role, zone z, int after, const tick_plan *now) {
  add_step(b, z == ZONE_BORDER ? STEP_BORDER : STEP_INTERIOR, after, now);
  FOR_EACH_SET(set, &l->domain->sets) add_launch(l, b, set, role, z, now);
  return b->steps - 1;
}

int tick_add_faces(const launcher *l, batch *b, kernel_role role, int after, tick_plan *now) {
  now->probed = l->out.resident[b->slot] + b->out_bytes;
  b->out_bytes += staging_aligned(probes_bytes(l->domain, now->due));
  add_step(b, STEP_INTERIOR, after, now);
  FOR_EACH_SET(set, &l->domain->faces.sets) add_launch(l, b, set, role, ZONE_INTERIOR, now);
  FOR_EACH_SET(set, &l->domain->conversions) add_launch(l, b, set, role, ZONE_INTERIOR, now);
  return b->steps - 1;
}

void tick_add_send(const launcher *l, batch *b, const tick_plan *now) {
  b->handover = exchange_prepare(l->exchange, now->due);
  add_step(b, STEP_SEND, NO_STEP, now);
}

void tick_add_receive(batch *b, const tick_plan *now) { add_step(b, STEP_RECEIVE, NO_STEP, now); }

bool tick_closes_exchange(const launcher *l, int64_t tick, int64_t first, int64_t end, int64_t *sent) {
  const int64_t period = l->exchange->period;
  if (period == 0) return false;
  *sent = tick - tick % period;
  return *sent >= first && (tick + 1 == end || tick + 1 == *sent + period);
}
