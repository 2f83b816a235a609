/* Stream capture. Each stream in a capture is a branch of the graph. */
#pragma once

#include "work.h"

enum { MAX_BRANCHES = 32 };

/* How many nodes of each branch come before a point. */
typedef struct capture_point {
  int64_t capture;
  int after[MAX_BRANCHES];
} capture_point;

bool capture_is_on(void);
bool capture_has(cudaStream_t stream);
int64_t capture_number(void); /* Of the last that began, from 1 on. */

/* Refuses a call that allocates, frees or waits, if a capture that is not relaxed is under way. */
cudaError_t capture_forbids(void);

/* The capture under way, if any, will give no graph. */
void capture_spoil(void);

/* For a stream that the capture has. */
cudaError_t capture_add(cudaStream_t stream, work w);
cudaError_t capture_mark(cudaStream_t stream, capture_point *out);

/* For any stream: one that waits is drawn into the capture. */
cudaError_t capture_wait(cudaStream_t stream, const capture_point *point);
