/* The list of passes. */
#pragma once

#include "ir/program.h"
#include "support/text.h"

/* Runs the passes on every kernel. If `dump` names one of them, or "check", or is "all", it writes the kernels to
 * `dumped` as they stand after it. */
void run_passes(context *c, const program *p, const char *dump, text *dumped);
