/* The calls of solver.h that take a run's state out as records, and put it into another solver. */
#include "solver/stepping/internal.h"

#include "lts/schedule.h"
#include "solver/device/points.h"

#include <inttypes.h>
#include <string.h>

int solver_record_size(const solver *s, state_part part) {
  const problem *p = s->domain.problem;
  switch (part) {
  case STATE_CELLS: return UNKNOWNS * rows_at_order(p->order);
  case STATE_MEMORY: return p->attenuation.mechanisms * VX * rows_at_order(p->order);
  case STATE_RECEIVERS: return sizeof(step_end) / sizeof(double);
  case STATE_COMPENSATED: return compensation_record_size(&s->domain);
  case STATE_RECEIVER_PEAKS: return 1;
  default: return watch_record_size(&s->watch);
  }
}

status solver_save(solver *s, double *allowance, error *err) {
  *allowance = s->initial_strength;
  const status st = solver_fetch(s, err);
  return st == OK ? comm_agree(s->ranks, watch_fetch(&s->watch, &s->domain, err), err) : st;
}

void solver_get_records(const solver *s, state_part part, int64_t first, int64_t count, double *records) {
  const domain *d = &s->domain;
  const int size = solver_record_size(s, part), mechanisms = d->problem->attenuation.mechanisms;
  for (int64_t i = first; i < first + count; i++, records += size) {
    switch (part) {
    case STATE_CELLS: domain_read_cell(d, (local_index)i, records); break;
    case STATE_MEMORY:
      for (int m = 0; m < mechanisms; m++)
        losses_read_memory(&s->losses, d, (local_index)i, m, records + m * size / mechanisms);
      break;
    case STATE_RECEIVERS: memcpy(records, &s->receivers.ends[i], sizeof(step_end)); break;
    case STATE_COMPENSATED: compensation_read(d, i, records); break;
    case STATE_RECEIVER_PEAKS: *records = s->receivers.peaks[i]; break;
    default: watch_read(&s->watch, d, i, records);
    }
  }
}

void solver_put_records(solver *s, state_part part, int64_t first, int64_t count, const double *records) {
  const domain *d = &s->domain;
  const int size = solver_record_size(s, part), mechanisms = d->problem->attenuation.mechanisms;
  for (int64_t i = first; i < first + count; i++, records += size) {
    switch (part) {
    case STATE_CELLS: domain_write_cell(d, (local_index)i, records); break;
    case STATE_MEMORY:
      for (int m = 0; m < mechanisms; m++)
        losses_write_memory(&s->losses, d, (local_index)i, m, records + m * size / mechanisms);
      break;
    case STATE_RECEIVERS: memcpy(&s->receivers.ends[i], records, sizeof(step_end)); break;
    case STATE_COMPENSATED: compensation_write(d, i, records); break;
    case STATE_RECEIVER_PEAKS: s->receivers.peaks[i] = *records; break;
    default: watch_write(&s->watch, d, i, records);
    }
  }
}

status solver_resume(solver *s, int64_t tick, double allowance, error *err) {
  const domain *d = &s->domain;
  if (s->tick != 0 || tick < 0 || tick > d->end_tick || lts_due(&d->clusters, tick) != d->clusters.count)
    return fail(err, FAILED, "the run cannot go on from tick %" PRId64, tick);
  s->tick = tick;
  exchange_seek(&s->exchange, tick, false);
  s->initial_strength = allowance;
  sources_resume(&s->sources, d, tick);
  surveys_resume(&s->surveys, tick);
  const bool starts_from_field = tick == 0 && allowance > 0;
  status st = losses_set_share(&s->losses, d, starts_from_field ? 0.5 : 1, err);
  st = comm_agree(s->ranks, st == OK ? watch_send(&s->watch, d, err) : st, err);
  return st == OK ? solver_send(s, err) : st;
}
