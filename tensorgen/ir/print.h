/* Shows a kernel as it stands between passes. */
#pragma once

#include "ir/program.h"
#include "support/text.h"

/* Its arguments and temporaries, then its stages, or its operations if it has no stages yet. */
void print_kernel(text *out, const kernel *k);
