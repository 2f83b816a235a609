/* Catches a run that blows up, long before its numbers overflow.
 *
 * A stable scheme makes no energy. So the root of the energy never passes `norm_bound`: that of the initial field, plus
 * all that the terms can add. The cell with the most energy is held against that bound. */
#pragma once

#include "solver/domain/reader.h"
#include "solver/stepping/launcher.h"

/* The ticks from one check to the next. They do not depend on the ranks. */
int64_t watchdog_period(const launcher *l);

/* Collective. Fails with FAILED, and names the time and the place. */
status watchdog_check(reader *r, double norm_bound, int64_t tick, error *err);
