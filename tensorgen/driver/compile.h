/* The compiler as a library: one call from source to text. It writes no file and prints nothing. */
#pragma once

#include "ir/program.h"

typedef struct compile_request {
  const char *path;
  const char *text; /* If not NULL, the source itself; `path` then only names it. */
  const char *name, *backend, *arch, *precision;
  const parameter *parameters;
  int parameter_count;
  const char *dump;           /* A stage to show, "all", or NULL. */
  bool test;                  /* Gives the source of a test of the program `name`, instead of that program. */
  int lanes;                  /* For cuda; 0 takes 32 bytes of them. */
  bool no_fuse;               /* For cuda: one launch for each operation. */
  const char *gpu;            /* For cuda: the family of cards, or NULL for sm_90. */
  const char *const *tunings; /* For cuda: each is "[KERNEL:]key=value,...". */
  int tuning_count;
  const char *only; /* The kernels to keep, with commas between them, or NULL for all. */
} compile_request;

/* Everything here belongs to the context. */
typedef struct compile_result {
  const char *error; /* NULL on success. Otherwise nothing else is set. */
  const char *source, *header, *report, *dump;
  const program *program;
} compile_result;

compile_result compile(context *c, const compile_request *request);
