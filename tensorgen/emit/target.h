/* What code is generated for. */
#pragma once

#include "ir/tensor.h"

typedef struct target {
  const char *name; /* The C name of the program's table, and the prefix of its functions. */
  const char *backend, *arch;
  bool plain; /* The reference back end. */
  int real_bytes, lanes;
} target;

/* Refuses a name that is not one of the choices. */
target target_choose(context *c, const char *name, const char *backend, const char *arch, const char *precision);

/* The distance in reals from one record of a pool to the next. */
int target_record_stride(const target *t, const tensor *pool);

const char *target_real(const target *t);

enum { CACHE_LINE = 64 };
