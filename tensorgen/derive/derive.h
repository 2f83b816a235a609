/* Reverse-mode differentiation of kernels. It runs between the checker and the passes. */
#pragma once

#include "ir/program.h"

/* Adds a kernel to the program for each of its `adjoint` statements. */
void derive_adjoints(context *c, program *p);
