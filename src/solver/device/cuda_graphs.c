/* Captures steps as a graph when they first occur, and replays that afterwards. */
#include "solver/device/cuda_device.h"

#include <stdlib.h>
#include <string.h>

typedef struct graph {
  struct graph *next;
  cudaGraphExec_t replay;
  size_t bytes;
  unsigned char steps[];
} graph;

/* Thread-local, so that other threads of the process may use CUDA meanwhile. Without the flag, all kernels of a graph
 * would have the priority of the stream that it is launched on. */
static status capture(device *d, piece p, piece_queuer *queue, cudaGraphExec_t *out, error *err) {
  if (!CUDA(d, cudaStreamBeginCapture(p.stream, cudaStreamCaptureModeThreadLocal))) return cuda_outcome(d, false, err);
  cudaGraph_t recorded = NULL;
  status st = queue(d, p, err);
  const bool ended = CUDA(d, cudaStreamEndCapture(p.stream, &recorded));
  if (st == OK)
    st = cuda_outcome(d, ended && CUDA(d, cudaGraphInstantiate(out, recorded, cudaGraphInstantiateFlagUseNodePriority)),
                      err);
  if (recorded != NULL) CUDA(d, cudaGraphDestroy(recorded));
  return st;
}

static size_t bytes_of(piece p) {
  size_t bytes = 0;
  for (int i = p.first; i < p.end; i++) bytes += batch_step_bytes(&p.batch->step[i]);
  return bytes;
}

/* For a graph whose steps have as many bytes. */
static bool is_graph_of(const graph *g, piece p) {
  const unsigned char *stored = g->steps;
  for (const batch_step *s = p.batch->step + p.first; s < p.batch->step + p.end; stored += batch_step_bytes(s++)) {
    if (memcmp(stored, s, batch_step_bytes(s)) != 0) return false;
  }
  return true;
}

static status find_graph(device *d, piece p, piece_queuer *queue, const graph **out, error *err) {
  const size_t bytes = bytes_of(p);
  for (*out = d->graphs; *out != NULL; *out = (*out)->next) {
    if ((*out)->bytes == bytes && is_graph_of(*out, p)) return OK;
  }
  graph *g = malloc(sizeof *g + bytes);
  if (g == NULL) return fail_memory(err);
  const status st = capture(d, p, queue, &g->replay, err);
  if (st != OK) {
    free(g);
    return st;
  }
  g->next = d->graphs;
  g->bytes = bytes;
  unsigned char *stored = g->steps;
  for (const batch_step *s = p.batch->step + p.first; s < p.batch->step + p.end; stored += batch_step_bytes(s++))
    memcpy(stored, s, batch_step_bytes(s));
  *out = d->graphs = g;
  return OK;
}

static bool is_empty(piece p) {
  for (const batch_step *s = p.batch->step + p.first; s < p.batch->step + p.end; s++) {
    if (s->count > 0) return false;
  }
  return true;
}

status cuda_replay(device *d, piece p, piece_queuer *queue, error *err) {
  if (!d->use_graphs || is_empty(p)) return queue(d, p, err);
  const graph *g = NULL;
  const status st = find_graph(d, p, queue, &g, err);
  return st == OK ? cuda_outcome(d, CUDA(d, cudaGraphLaunch(g->replay, p.stream)), err) : st;
}

void cuda_free_graphs(device *d) {
  while (d->graphs != NULL) {
    graph *g = d->graphs;
    d->graphs = g->next;
    CUDA(d, cudaGraphExecDestroy(g->replay));
    free(g);
  }
}
