/* Numbers too small to be normal cost a CPU a hundred times more, and the quiet ahead of a wave front is full of
 * them. These make the calling thread treat them as zero. */
#pragma once

#include <stdint.h>

uint64_t denormals_flush(void); /* Returns the thread's old mode. */
void denormals_restore(uint64_t mode);
