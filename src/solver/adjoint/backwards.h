/* Batches of ticks that go backwards in time, through the tape. */
#pragma once

#include "solver/stepping/launcher.h"

/* Submits that many ticks, from the last back to `first`. */
status backwards_submit(launcher *l, int64_t first, int ticks, error *err);
