#include "solver/stepping/ticks.h"

#include "lts/schedule.h"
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

static void place_streams(const launcher *l, const binding *bound, const tick_plan *now, void **table) {
  if (bound->probed >= 0) table[bound->probed] = now->probed;
  for (int n = 0; n < l->streams.count; n++) {
    if (bound->pool[n] >= 0 && now->pools[n] != NULL) table[bound->pool[n]] = now->pools[n];
    if (bound->list[n] >= 0 && !has_input(now, n)) table[bound->list[n]] = l->domain->store.nothing;
  }
}

static void place_tapes(const tg_kernel *k, int64_t shift, void **table) {
  for (int i = 0; i < k->argument_count; i++) {
    if (k->arguments[i].is_tape)
      table[i] = (char *)table[i] + tg_bytes(k->program, &k->arguments[i], shift * k->program->lanes);
  }
}

/* Writes one set's segments and tables at the end of the batch's input. */
static launch plan_launch(const launcher *l, batch *b, const element_set *set, kernel_role role, zone z,
                          const tick_plan *now) {
  const domain *d = l->domain;
  const tg_kernel *k = set->kernel[role];
  const binding *bound = &l->bindings[set->number][role];
  const int64_t *first_block = launcher_first_blocks(l, set, role, z);
  const int due = now->due;
  if (first_block[due] == first_block[0]) return (launch){.kernel = k};
  const bool has_tape = role == KERNEL_RECORD || role == KERNEL_REVERSE;
  tg_segment *segments = (tg_segment *)(l->in.host[b->slot] + b->in_bytes);
  const tg_segment *resident = (const tg_segment *)(l->in.resident[b->slot] + b->in_bytes);
  for (int cluster = 0; cluster < due; cluster++) {
    const int64_t phase = now->tick / d->clusters.period[cluster] % l->phases;
    void **table = (void **)(segments + due) + cluster * k->argument_count;
    memcpy(table, bound->arguments + phase * k->argument_count, (size_t)k->argument_count * sizeof *table);
    place_streams(l, bound, now, table);
    if (has_tape && first_block[cluster] < first_block[cluster + 1])
      place_tapes(k, tape_shift(l->tape, d, set, z, cluster, now->tick), table);
    segments[cluster] =
        (tg_segment){first_block[cluster + 1], (void *const *)(resident + due) + cluster * k->argument_count};
  }
  b->in_bytes += launcher_table_bytes(k, due);
  return (launch){
      k, resident, first_block[0], first_block[due] - first_block[0], l->scratch[set->number][z], bound->layers};
}

static batch_step *add_step(batch *b, step_kind kind, int after, const tick_plan *now) {
  batch_step *s = &b->step[b->steps++];
  *s = (batch_step){.kind = kind, .after = after, .due = now->due, .with_input = (int)now->with_input};
  return s;
}

int tick_add_launches(const launcher *l, batch *b, kernel_role role, zone z, int after, const tick_plan *now) {
  batch_step *s = add_step(b, z == ZONE_BORDER ? STEP_BORDER : STEP_INTERIOR, after, now);
  FOR_EACH_SET(set, &l->domain->sets) s->launches[set->number] = plan_launch(l, b, set, role, z, now);
  return b->steps - 1;
}

int tick_add_faces(const launcher *l, batch *b, int after, tick_plan *now) {
  now->probed = l->out.resident[b->slot] + b->out_bytes;
  b->out_bytes += staging_aligned(probes_bytes(l->domain, now->due));
  batch_step *s = add_step(b, STEP_INTERIOR, after, now);
  FOR_EACH_SET(set, &l->domain->faces.sets)
  s->launches[set->number - MAX_SETS] = plan_launch(l, b, set, KERNEL_UPDATE, ZONE_INTERIOR, now);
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
