/* How a GPU kernel's blocks of threads fill a unit's shared memory and registers. */
#pragma once

#include "ir/program.h"

/* Shared memory begins with the block's own pointer into each argument, and the temporaries follow. */
int bound_bytes(const kernel *k);
int64_t shared_bytes(const kernel *k);

/* The entries of temporaries, for each lane, with which two blocks are still resident. */
int room_for_two(const kernel *k);

/* Whether a block that takes one lane has room for this many entries of temporaries. */
bool fits_at_narrowest(const kernel *k, int entries);

/* Halves the lanes that a block of threads takes until, with this many entries of temporaries, two blocks are resident.
 * It goes below a sector of lanes only for a block that would not fit at all. A large block loses half its threads too.
 */
void narrow_to_fit(kernel *k, int entries);

/* The blocks on a unit that the compiler is to leave registers for. */
int resident_blocks(const kernel *k);
