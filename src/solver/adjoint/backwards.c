#include "solver/adjoint/backwards.h"

#include "solver/stepping/ticks.h"

static tick_ends plan_cells(const launcher *l, batch *b, tick_ends before, const tick_plan *now) {
  const int interior = tick_add_launches(l, b, KERNEL_REVERSE, ZONE_INTERIOR, before.border, now);
  if (!exchange_is_due(l->exchange, now->tick)) return (tick_ends){NO_STEP, interior};
  tick_add_receive(b, now);
  tick_add_launches(l, b, KERNEL_REVERSE_PACK, ZONE_BORDER, before.interior, now);
  return (tick_ends){tick_add_launches(l, b, KERNEL_REVERSE, ZONE_BORDER, NO_STEP, now), interior};
}

static tick_ends plan_tick(const launcher *l, batch *b, int64_t tick, tick_ends before) {
  tick_plan now = tick_begin(l, tick);
  tick_add_streams(l, b, BACKWARDS, &now);
  tick_add_number(l, b, &now);
  const tick_ends cells = plan_cells(l, b, before, &now);
  if (!tick_has_faces(l)) return cells;
  return (tick_ends){NO_STEP, tick_add_faces(l, b, KERNEL_REVERSE, cells.border, &now)};
}

status backwards_submit(launcher *l, int64_t first, int ticks, error *err) {
  batch *b = launcher_begin(l);
  const int64_t end = first + ticks;
  tick_ends before = {NO_STEP, NO_STEP};
  for (int64_t tick = end - 1, sent = 0; tick >= first; tick--) {
    if (tick_closes_exchange(l, tick, first, end, &sent)) {
      const tick_plan then = tick_begin(l, sent);
      const int converted = tick_has_faces(l) ? before.interior : NO_STEP;
      tick_add_launches(l, b, KERNEL_REVERSE_UNPACK, ZONE_BORDER, converted, &then);
      tick_add_send(l, b, &then);
    }
    before = plan_tick(l, b, tick, before);
  }
  return launcher_submit(l, b, (pending_batch){first, ticks, BACKWARDS, true, false}, err);
}
