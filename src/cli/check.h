/* The report of --check. */
#pragma once

#include "plan/coverage.h"

enum { CHECK_MAX_PARTS = 65536 };

typedef struct check_request {
  const model *model;
  coverage coverage;
  int ranks, gpus;     /* To plan for. At least one of them is 0. */
  double disk_bytes;   /* Of the results. */
  double spill_bytes;  /* See recorder_spill_bytes. */
  const char *adjoint; /* The lines about an adjoint run, or NULL. */
} check_request;

/* Collective; only rank 0 prints, on standard output. */
status check_report(const check_request *request, error *err);
