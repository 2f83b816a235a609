/* What a stored run keeps of how each cell steps. */
#pragma once

#include <stdint.h>

typedef struct cell_steps {
  int32_t start;
  uint8_t cluster, order;
} cell_steps;
