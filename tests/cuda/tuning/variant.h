/* Checks and times one variant of an update kernel on the card. */
#pragma once

#include <tensorgen/runtime.h>

/* The body of a program whose command line is BRICKS SECONDS. Each tg_program has the one kernel, and `standard` is
 * that of the defaults. It prints a hash of the solution after two updates of a periodic cube, which does not depend on
 * the lanes, and the picoseconds that the update of a cell takes there. Returns 0, or 1 if the card fails or the bits
 * differ from the standard's on a few cells, or 2 for a wrong command line. */
int variant_main(const tg_program *variant, const tg_program *standard, int argc, char **argv);
