/* The memory and the time that a run will take. */
#pragma once

#include "proxy/proxy.h"
#include "setup/model.h"

typedef struct forecast {
  int parts;          /* Ranks, or GPUs. */
  int64_t most_cells; /* Of a part. */
  double imbalance;   /* See partition_imbalance. */

  /* Of all parts, and of the fullest: what the solver keeps on its device, and what stays on the host besides. */
  double solver_bytes, most_solver_bytes, mesh_bytes, most_mesh_bytes;

  double updates; /* The sum over the ticks of the busiest part's cost, in updates of an elastic cell. */
  bool on_gpu;    /* Where the proxy runs. */
  proxy_result proxy;
  double seconds;        /* Of the stepping, if each part is as fast as the proxy and messages are free. */
  double single_seconds; /* The same in single precision, for a run in double that takes a while; or else 0. */
} forecast;

/* Collective. Fills in all but the proxy and the times. A model on one rank is cut as `parts` ranks would cut it; one
 * on several is taken as it is, and `parts` is their number. */
status forecast_count(const model *m, int parts, forecast *out, error *err);

double forecast_mesh_bytes(double vertices_per_cell); /* What stays on the host for each cell. */

/* What snapshots add on their way to the disk, for all parts together. */
typedef struct snapshot_memory {
  double host_bytes, gpu_bytes;
} snapshot_memory;

snapshot_memory forecast_snapshots(const model *m, const forecast *f, bool on_gpus); /* Collective. */

/* Collective. Runs the proxy for about two seconds at most, on all ranks at once, and takes the slowest. */
status forecast_time(const model *m, forecast *f, error *err);
