/* Times the solver on plane waves in a periodic cube, with global steps or a ladder of clusters. */
#pragma once

#include "solver/problem.h"

/* The waves are the same in each solid: the Q is huge, and the 21 constants are isotropic. A fluid has the P wave. */
typedef enum proxy_medium {
  PROXY_ELASTIC,
  PROXY_VISCOELASTIC,
  PROXY_ANISOTROPIC,
  PROXY_ACOUSTIC,
  PROXY_MEDIA
} proxy_medium;

typedef struct proxy_request {
  const comm *ranks; /* NULL, or of size 1: its node_rank picks the GPU. */
  int order;
  precision precision;
  const char *backend; /* NULL or "auto" takes the fastest. */
  int64_t elements;    /* Rounded to fill a box of six cells a brick. */
  int64_t steps;       /* Rounded up to whole batches on a GPU, and to whole steps of the last cluster. */
  int64_t seconds;     /* If those steps take less, about this long a run after them is timed instead. */
  bool ladder;         /* Local time stepping, with the shares of cells that Helsinki's clusters have. */
  bool plain_launches;
  proxy_medium medium;
  /* GPU_TRANSFER_NCCL or GPU_TRANSFER_HOST sends the slots of the box's six sides to this rank itself, in that way. */
  gpu_transfer self_exchange;
} proxy_request;

typedef struct proxy_result {
  const char *backend, *arch; /* Static text. */
  int threads, clusters;
  int64_t elements, steps, updates, halo_bytes;
  double seconds, us_per_update, gflops, flops_per_update, bytes_per_element;
  double error; /* The largest difference from the exact waves, whose amplitude is 1, after the request's steps. */
} proxy_result;

status proxy_run(const proxy_request *request, proxy_result *out, error *err);
