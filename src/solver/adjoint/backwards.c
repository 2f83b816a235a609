#include "solver/adjoint/backwards.h"

#include "solver/stepping/ticks.h"

static tick_ends plan_tick(const launcher *l, batch *b, int64_t tick, tick_ends before) {
  tick_plan now = tick_begin(l, tick);
  tick_add_streams(l, b, BACKWARDS, &now);
  const int interior = tick_add_launches(l, b, KERNEL_REVERSE, ZONE_INTERIOR, before.border, &now);
  if (!exchange_is_due(l->exchange, tick)) return (tick_ends){NO_STEP, interior};
  tick_add_receive(b, &now);
  tick_add_launches(l, b, KERNEL_REVERSE_PACK, ZONE_BORDER, before.interior, &now);
  return (tick_ends){tick_add_launches(l, b, KERNEL_REVERSE, ZONE_BORDER, NO_STEP, &now), interior};
}

status backwards_submit(launcher *l, int64_t first, int ticks, error *err) {
  batch b;
  launcher_begin(l, &b);
  const int64_t end = first + ticks;
  tick_ends before = {NO_STEP, NO_STEP};
  for (int64_t tick = end - 1, sent = 0; tick >= first; tick--) {
    if (tick_closes_exchange(l, tick, first, end, &sent)) {
      const tick_plan then = tick_begin(l, sent);
      tick_add_launches(l, &b, KERNEL_REVERSE_UNPACK, ZONE_BORDER, NO_STEP, &then);
      tick_add_send(l, &b, &then);
    }
    before = plan_tick(l, &b, tick, before);
  }
  return launcher_submit(l, &b, (pending_batch){first, ticks, BACKWARDS, true, false}, err);
}
