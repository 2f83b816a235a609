#include "solver/stepping/forwards.h"

#include "solver/stepping/ticks.h"

static bool predicts(kernel_role role) { return role != KERNEL_CORRECT && role != KERNEL_RECORD_LAST; }

static bool corrects(kernel_role role) { return role != KERNEL_PREDICT; }

/* `unpacked` is the step that has just brought the messages of the last exchange, or NO_STEP. Faces between ranks need
 * it. The cells of both zones then follow the faces. */
static tick_ends plan_tick(const launcher *l, batch *b, kernel_role role, int64_t tick, tick_ends before,
                           int unpacked) {
  tick_plan now = tick_begin(l, tick);
  if (predicts(role)) tick_add_streams(l, b, FORWARDS, &now);
  tick_add_number(l, b, &now);
  if (corrects(role) && tick_has_faces(l))
    before =
        (tick_ends){NO_STEP, tick_add_faces(l, b, KERNEL_UPDATE, unpacked != NO_STEP ? unpacked : before.border, &now)};
  int packed = NO_STEP;
  if (exchange_is_due(l->exchange, tick)) {
    tick_add_launches(l, b, role, ZONE_BORDER, before.interior, &now);
    if (predicts(role)) {
      packed = tick_add_launches(l, b, KERNEL_PACK, ZONE_BORDER, NO_STEP, &now);
      tick_add_send(l, b, &now);
    }
  }
  return (tick_ends){packed, tick_add_launches(l, b, role, ZONE_INTERIOR, before.border, &now)};
}

status forwards_submit(launcher *l, kernel_role role, int64_t first, int ticks, error *err) {
  batch *b = launcher_begin(l);
  const int64_t end = first + ticks;
  const kernel_role later_role = role == KERNEL_PREDICT ? KERNEL_UPDATE : role;
  tick_ends before = {NO_STEP, NO_STEP};
  int unpacked = NO_STEP;
  for (int64_t tick = first, sent = 0; tick < end; tick++) {
    before = plan_tick(l, b, tick == first ? role : later_role, tick, before, unpacked);
    unpacked = NO_STEP;
    if (!predicts(role) || !tick_closes_exchange(l, tick, first, end, &sent)) continue;
    const tick_plan then = tick_begin(l, sent);
    tick_add_receive(b, &then);
    unpacked = tick_add_launches(l, b, KERNEL_UNPACK, ZONE_BORDER, NO_STEP, &then);
  }
  return launcher_submit(l, b, (pending_batch){first, ticks, FORWARDS, predicts(role) && !l->repeats, corrects(role)},
                         err);
}
