/* What the libxsmm back end's code needs besides vector.h. That code defines tg_prepare. */
#pragma once

#include "tensorgen/gemm.h"
#include "tensorgen/vector.h"

#include <pthread.h>

static void tg_prepare(void);

static inline void tg_prepare_once(void) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, tg_prepare);
}
