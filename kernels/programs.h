/* Every generated program in this build. */
#pragma once

#include <tensorgen/runtime.h>

typedef struct kernel_set {
  int order;
  int capability;           /* The least that an NVIDIA card must have for `waves`, as 90 for sm_90; otherwise 0. */
  const tg_program *waves;  /* waves.tg, for one back end, architecture and precision. */
  const tg_program *points; /* points.tg, on plain arrays of double. */
  const tg_program *faces;  /* faces.tg, for the same device and precision as `waves`; or NULL. */
} kernel_set;

extern const kernel_set kernel_sets[];
extern const int kernel_set_count;
