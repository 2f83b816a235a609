/* The report of --check. */
#pragma once

#include "library/voice.h"
#include "run/simulation.h"

enum { CHECK_MAX_PARTS = 65536 };

typedef struct check_request {
  const run_plan *plan;
  int ranks, gpus; /* To plan for. At least one of them is 0. */
  voice *voice;
} check_request;

/* Collective; all ranks get the figures, and rank 0 the text. */
status check_report(check_request request, error *err);
