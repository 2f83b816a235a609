/* The only part of the drawing that calls the compiler. */
#pragma once

#include <stdbool.h>

/* Whether a program is refused because an adjoint needs what it cannot have. Other errors are left for the build. */
bool asks_too_much(const char *text);
