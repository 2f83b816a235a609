/* Batches of ticks that go forwards in time. */
#pragma once

#include "solver/stepping/launcher.h"

/* Submits that many ticks from `first` on. KERNEL_PREDICT is for the first only, and the rest then update. */
status forwards_submit(launcher *l, kernel_role role, int64_t first, int ticks, error *err);
