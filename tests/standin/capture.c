#include "capture.h"

#include "graph.h"
#include "stream.h"

#include <stdlib.h>

typedef struct node {
  struct node *next;
  capture_point point;
  work work;
} node;

typedef struct branch {
  cudaStream_t stream;
  capture_point point;
  node *first, *last;
} branch;

/* Branch 0 is the stream that began it. */
static struct capture_state {
  int64_t number;
  bool relaxed, spoilt;
  int branch_count, node_count;
  branch branches[MAX_BRANCHES];
} capture;

static int branch_of(cudaStream_t stream) {
  for (int b = 0; b < capture.branch_count; b++) {
    if (capture.branches[b].stream == stream) return b;
  }
  return -1;
}

bool capture_is_on(void) { return capture.branch_count > 0; }
bool capture_has(cudaStream_t stream) { return branch_of(stream) >= 0; }
int64_t capture_number(void) { return capture.number; }
void capture_spoil(void) { capture.spoilt = true; }

static cudaError_t check_unspoilt(void) {
  return capture.spoilt ? device_fail(cudaErrorStreamCaptureInvalidated) : cudaSuccess;
}

cudaError_t capture_forbids(void) {
  if (!capture_is_on() || capture.relaxed) return cudaSuccess;
  return device_refuse(cudaErrorStreamCaptureUnsupported, "a call allocates, frees or waits during a capture");
}

cudaError_t capture_add(cudaStream_t stream, work w) {
  TRY(check_unspoilt());
  const int number = branch_of(stream);
  branch *b = &capture.branches[number];
  node *n = device_record(sizeof *n);
  *n = (node){.point = b->point, .work = w};
  *(b->first == NULL ? &b->first : &b->last->next) = n;
  b->last = n;
  b->point.after[number]++;
  capture.node_count++;
  return cudaSuccess;
}

cudaError_t capture_mark(cudaStream_t stream, capture_point *out) {
  *out = capture.branches[branch_of(stream)].point;
  out->capture = capture.number;
  return check_unspoilt();
}

cudaError_t capture_wait(cudaStream_t stream, const capture_point *point) {
  if (!capture_is_on() || point->capture != capture.number) {
    return device_refuse(cudaErrorCapturedEvent, "a wait for an event of a capture that has ended");
  }
  TRY(check_unspoilt());
  if (!capture_has(stream)) {
    if (capture.branch_count == MAX_BRANCHES) return device_refuse(cudaErrorNotSupported, "too many captured streams");
    capture.branches[capture.branch_count++].stream = stream;
  }
  int *after = capture.branches[branch_of(stream)].point.after;
  for (int b = 0; b < MAX_BRANCHES; b++) after[b] = point->after[b] > after[b] ? point->after[b] : after[b];
  return cudaSuccess;
}

cudaError_t cudaStreamBeginCapture(cudaStream_t stream, enum cudaStreamCaptureMode mode) {
  TRY(stream_enter(&stream));
  if (stream_is_legacy(stream))
    return device_refuse(cudaErrorStreamCaptureUnsupported, "a capture of the legacy stream");
  if (capture_is_on()) return device_refuse(cudaErrorIllegalState, "a capture is already under way");
  capture = (struct capture_state){.number = capture.number + 1,
                                   .relaxed = mode == cudaStreamCaptureModeRelaxed,
                                   .branch_count = 1,
                                   .branches = {{.stream = stream}}};
  standin_count.captures++;
  return cudaSuccess;
}

static bool is_ready(const node *n, const int *taken) {
  for (int b = 0; n != NULL && b < capture.branch_count; b++) {
    if (n->point.after[b] > taken[b]) return false;
  }
  return n != NULL;
}

/* The first branch that is ready, and of high priority only if no other is. In reverse it is the other way round. */
static int next_branch(const int *taken) {
  int best = -1;
  for (int i = 0; i < capture.branch_count; i++) {
    const int b = standin.reverse ? capture.branch_count - 1 - i : i;
    if (!is_ready(capture.branches[b].first, taken)) continue;
    if (stream_is_urgent(capture.branches[b].stream) == standin.reverse) return b;
    if (best < 0) best = b;
  }
  return best;
}

/* Empties the branches into one sequence. */
static work *take_nodes(void) {
  work *sequence = device_record(((size_t)capture.node_count + 1) * sizeof *sequence);
  int taken[MAX_BRANCHES] = {0};
  for (int i = 0; i < capture.node_count; i++) {
    const int b = next_branch(taken);
    node *n = capture.branches[b].first;
    capture.branches[b].first = n->next;
    taken[b]++;
    sequence[i] = n->work;
    free(n);
  }
  return sequence;
}

static cudaError_t check_joined(void) {
  for (int b = 1; b < capture.branch_count; b++) {
    if (capture.branches[0].point.after[b] < capture.branches[b].point.after[b]) {
      return device_refuse(cudaErrorStreamCaptureUnjoined, "a forked stream was not joined before the capture ended");
    }
  }
  return cudaSuccess;
}

cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t *pGraph) {
  cudaError_t result = device_enter();
  *pGraph = NULL;
  if (!capture_has(stream)) return device_refuse(cudaErrorIllegalState, "this stream is not being captured");
  if (branch_of(stream) != 0) return device_refuse(cudaErrorStreamCaptureUnmatched, "a capture ends in a fork");
  if (result == cudaSuccess) result = check_unspoilt();
  if (result == cudaSuccess) result = check_joined();
  work *sequence = take_nodes();
  if (result == cudaSuccess) *pGraph = graph_create(sequence, capture.node_count);
  free(sequence);
  capture.branch_count = 0;
  return result;
}
