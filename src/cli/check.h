/* The report of --check. */
#pragma once

#include "run/simulation.h"

enum { CHECK_MAX_PARTS = 65536 };

typedef struct check_request {
  const run_plan *plan;
  int ranks, gpus; /* To plan for. At least one of them is 0. */
} check_request;

/* Collective; only rank 0 prints, on standard output. */
status check_report(const check_request *request, error *err);
