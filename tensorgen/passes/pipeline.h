/* The list of passes. */
#pragma once

#include "ir/program.h"
#include "support/text.h"

/* Runs the passes on every kernel. If `dump` names one of them, or "check", or is "all", it writes the kernels to
 * `dumped` as they stand after it. `plain` takes the reference back end's passes. */
void run_passes(context *c, const program *p, bool plain, const char *dump, text *dumped);
