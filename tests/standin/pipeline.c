#include "cuda_pipeline_primitives.h"

#include "block.h"
#include "cuda_runtime.h"
#include "memory.h"

#include <stdlib.h>
#include <string.h>

typedef struct pending_copy {
  void *to;
  const void *from;
  size_t bytes;
} pending_copy;

static struct queue {
  pending_copy *copies;
  size_t count, committed, room;
} queues[MAX_THREADS];

void standin_copy_later(void *to, const void *from, size_t bytes) {
  struct queue *q = &queues[threadIdx.x];
  standin_assume(standin_is_global(from) && (uintptr_t)to % bytes == 0 && (uintptr_t)from % bytes == 0);
  if (q->count == q->room) {
    q->room = 2 * q->room + 16;
    pending_copy *grown = realloc(q->copies, q->room * sizeof *grown);
    if (grown == NULL) abort();
    q->copies = grown;
  }
  q->copies[q->count++] = (pending_copy){to, from, bytes};
  memory_poison(to, bytes);
}

void standin_commit_copies(void) { queues[threadIdx.x].committed = queues[threadIdx.x].count; }

void standin_finish_copies(int groups_left) {
  struct queue *q = &queues[threadIdx.x];
  standin_assume(groups_left == 0 && q->committed == q->count);
  for (size_t i = 0; i < q->count; i++) memcpy(q->copies[i].to, q->copies[i].from, q->copies[i].bytes);
  q->count = q->committed = 0;
}
