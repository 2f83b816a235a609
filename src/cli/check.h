/* The report of --check. */
#pragma once

#include "plan/coverage.h"

enum { CHECK_MAX_PARTS = 65536 };

typedef struct check_request {
  const model *model;
  const coverage *coverage;
  int ranks, gpus;     /* To plan for. At most one is given; the others are 0. */
  double disk_bytes;   /* Of the results. */
  const char *adjoint; /* The lines about an adjoint run, or NULL. */
} check_request;

/* Collective; rank 0 speaks for all, on standard output. */
status check_report(const check_request *request, error *err);
