/* What forward and adjoint runs both do with their folder of results. Rank 0 speaks for all. */
#pragma once

#include "model/model.h"

typedef struct run_plan {
  tree *config;
  model *model;
  const char *directory;
  bool restart;
  double started; /* By clock_seconds. */
} run_plan;

/* Collective. Without writing, refuses a folder with under `bytes` of room, or where results would displace an input.
 */
status folder_check(const run_plan *plan, double bytes, error *err);

/* The results stand without the page, so a failure to make it is a warning. Returns whether it was made. */
bool folder_write_report(const run_plan *plan);

/* Writes the report, and a run's last lines. With no `outcome` they say how long it took. */
void folder_name_results(const run_plan *plan, const char *outcome);
