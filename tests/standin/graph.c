#include "graph.h"

#include "capture.h"
#include "handle.h"
#include "stream.h"

#include <string.h>

struct CUgraph_st {
  handle handle;
  int count;
  work sequence[];
};

struct CUgraphExec_st {
  handle handle;
  cudaGraph_t graph; /* A destroyed graph keeps its work. */
  mark last_launch;
  bool keeps_priorities;
};

static void hold_tasks(cudaGraph_t graph, int change) {
  for (const work *w = graph->sequence; w < graph->sequence + graph->count; w++) {
    if (w->kind == WORK_TASK) w->task->graphs += change;
  }
}

cudaGraph_t graph_create(const work *sequence, int count) {
  const size_t bytes = (size_t)count * sizeof *sequence;
  cudaGraph_t graph = handle_create(sizeof *graph + bytes);
  graph->count = count;
  memcpy(graph->sequence, sequence, bytes);
  hold_tasks(graph, 1);
  return graph;
}

cudaError_t cudaGraphInstantiate(cudaGraphExec_t *pGraphExec, cudaGraph_t graph, unsigned long long flags) {
  TRY(device_enter());
  TRY(handle_check(graph));
  if (flags != 0 && flags != cudaGraphInstantiateFlagUseNodePriority)
    return device_refuse(cudaErrorNotSupported, "flags for cudaGraphInstantiate");
  *pGraphExec = handle_create(sizeof **pGraphExec);
  (*pGraphExec)->graph = graph;
  (*pGraphExec)->keeps_priorities = flags != 0;
  hold_tasks(graph, 1);
  return cudaSuccess;
}

cudaError_t cudaGraphLaunch(cudaGraphExec_t graphExec, cudaStream_t stream) {
  TRY(stream_enter(&stream));
  TRY(handle_check(graphExec));
  if (capture_has(stream)) return device_refuse(cudaErrorStreamCaptureUnsupported, "a graph launch was captured");
  TRY(stream_submit(stream, (work){WORK_WAIT, .wait = graphExec->last_launch}));
  stream_queue(stream, graphExec->graph->sequence, graphExec->graph->count, graphExec->keeps_priorities);
  graphExec->last_launch = stream_end(stream);
  standin_count.graph_launches++;
  return cudaSuccess;
}

cudaError_t cudaGraphDestroy(cudaGraph_t graph) {
  if (graph != NULL && !graph->handle.destroyed) hold_tasks(graph, -1);
  return handle_destroy(graph);
}

cudaError_t cudaGraphExecDestroy(cudaGraphExec_t graphExec) {
  if (graphExec != NULL && !graphExec->handle.destroyed) hold_tasks(graphExec->graph, -1);
  return handle_destroy(graphExec);
}
