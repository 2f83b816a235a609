/* What code is generated for. */
#pragma once

#include "ir/machine.h"
#include "ir/tensor.h"

typedef struct target_request {
  const char *name; /* The C name of the program's table, and the prefix of its functions. */
  const char *backend, *arch, *precision;

  /* For cuda. */
  int lanes; /* 0 fills a sector. */
  bool no_fuse, tuned;
  const char *gpu; /* NULL takes the default. */
} target_request;

typedef struct target {
  const char *name, *backend, *arch;
  machine machine;
} target;

/* A letter, then letters, digits and underscores. */
bool is_identifier(const char *name);

/* Refuses a request that is not one of the choices. */
target target_choose(context *c, const target_request *r);

static inline bool target_is_gpu(const target *t) { return t->machine.kind >= MACHINE_GPU; }

/* The distance in reals from one record of a pool to the next. */
int target_record_stride(const target *t, const tensor *pool);

const char *target_real(const target *t);

enum { CACHE_LINE = 64 };
