/* Damages a file a little, the same way for the same seed on any machine. */
#pragma once

#include <stddef.h>
#include <stdint.h>

enum { MOST_BYTES = 1 << 17 };

typedef struct bytes {
  size_t size;
  char data[MOST_BYTES];
} bytes;

/* Makes one change, or a few. */
void mutate(bytes *file, uint64_t seed);
