/* Runs one block of threads, in turns from barrier to barrier. */
#pragma once

#include "work.h"

enum { MAX_THREADS = 1024 };

void block_run(const kernel_work *k, unsigned block);

/* After a bad access: ends the block with a fault. Returns only if no thread was running. */
void block_abandon(void);
