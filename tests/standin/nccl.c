/* A stand-in for NCCL's sends and receives, as a library that the solver loads like the real one. A group is one task
 * on its stream. What NCCL forbids, or answers by hanging, is a broken rule here:
 *
 * - two ranks on one card, a buffer outside device memory, or a message to oneself that the same group does not
 * receive;
 * - ends of a message that differ in its length, in whether it is captured, or in the capture that it is replayed from;
 * - the capture of the first message between two peers;
 * - two groups that run at once;
 * - the end of a communicator while a graph holds one of its groups.
 *
 * Unlike NCCL, it takes only bytes, and only in groups with one stream. */
#include "capture.h"
#include "memory.h"
#include "nccl_calls.h"
#include "nccl_wire.h"
#include "stream.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { CUDA_ERROR = 1, INVALID_USAGE = 5, REMOTE_ERROR = 6 };
enum { MAX_RANKS = 16, MAX_TRANSFERS = 2 * MAX_RANKS };

/* What goes before the bytes of a message. `capture` counts those with this peer in this direction, and `position` the
 * messages within it. Both are 0 outside a capture. */
typedef struct label {
  int64_t bytes, capture, position;
} label;

typedef struct transfer {
  int peer;
  bool incoming;
  char *data;
  label label;
  char *received; /* While it runs: the label and the bytes. */
  wire_message *message;
} transfer;

typedef struct group {
  task task;
  struct group *next;
  ncclComm_t comm;
  cudaStream_t stream;
  int count;
  transfer transfers[MAX_TRANSFERS];
} group;

/* One direction between this rank and a peer. */
typedef struct connection {
  bool is_made;
  int64_t last_capture; /* By the stand-in's own number. */
  label last;
} connection;

struct ncclComm {
  int rank, size, channel;
  connection connections[MAX_RANKS][2];
  group *groups, *running;
};

static group draft;
static int depth;
static bool is_spoilt; /* A call in the group has failed, so none of it runs. */

static ncclResult_t refuse(const char *why) {
  device_refuse(cudaErrorInvalidValue, why);
  return INVALID_USAGE;
}

ncclResult_t ncclGetVersion(int *version) {
  *version = standin.nccl == STANDIN_NCCL_IS_OLD ? 2708 : 22809;
  return NCCL_SUCCESS;
}

const char *ncclGetErrorString(ncclResult_t result) {
  if (result == CUDA_ERROR) return cudaGetErrorString(cudaErrorUnknown);
  return result == REMOTE_ERROR ? "a peer has gone" : "invalid usage";
}

/* Each communicator has a channel of its own, so that none gets what another has left behind. */
ncclResult_t ncclGetUniqueId(ncclUniqueId *id) {
  static int channels;
  if (device_enter() != cudaSuccess) return CUDA_ERROR;
  channels++;
  memcpy(id->internal, &channels, sizeof channels);
  return NCCL_SUCCESS;
}

ncclResult_t ncclCommInitRank(ncclComm_t *comm, int nranks, ncclUniqueId commId, int rank) {
  if (nranks > MAX_RANKS) return refuse("too many ranks for NCCL's stand-in");
  int cards[MAX_RANKS] = {standin.serial_number};
  if (nranks > 1) wire_gather_all(standin.serial_number, cards);
  while (standin.nccl == STANDIN_NCCL_NEVER_JOINS) pause();
  for (int i = 0; i < nranks * nranks; i++) {
    if (i / nranks < i % nranks && cards[i / nranks] == cards[i % nranks])
      return refuse("two ranks of NCCL share a card");
  }
  if (device_enter() != cudaSuccess) return CUDA_ERROR;
  *comm = device_record(sizeof **comm);
  **comm = (struct ncclComm){.rank = rank, .size = nranks};
  memcpy(&(*comm)->channel, commId.internal, sizeof(*comm)->channel);
  standin_held.handles++;
  return NCCL_SUCCESS;
}

ncclResult_t ncclCommGetAsyncError(ncclComm_t comm, ncclResult_t *error) {
  *error = standin.nccl == STANDIN_NCCL_LOSES_PEER && comm->running != NULL ? REMOTE_ERROR : NCCL_SUCCESS;
  return NCCL_SUCCESS;
}

/* The send that feeds a receive from oneself, or the other way round: they match in order. NULL if there is none. */
static transfer *own_match(group *g, const transfer *t) {
  int place = 0;
  for (const transfer *o = g->transfers; o < t; o++) place += o->peer == t->peer && o->incoming == t->incoming;
  for (transfer *o = g->transfers; o < g->transfers + g->count; o++) {
    if (o->peer == t->peer && o->incoming != t->incoming && place-- == 0) return o;
  }
  return NULL;
}

static void start_transfers(group *g) {
  for (transfer *t = g->transfers; t < g->transfers + g->count; t++) {
    const size_t bytes = sizeof(label) + (size_t)t->label.bytes;
    t->received = device_record(bytes);
    if (!t->incoming) {
      memcpy(t->received, &t->label, sizeof(label));
      memcpy(t->received + sizeof(label), t->data, (size_t)t->label.bytes);
    }
    if (t->peer != g->comm->rank) t->message = wire_start(g->comm->channel, t->peer, t->incoming, t->received, bytes);
  }
}

static void deliver(group *g, const transfer *t) {
  const char *received = t->message != NULL ? t->received : own_match(g, t)->received;
  if (memcmp(received, &t->label, sizeof(label)) == 0)
    memcpy(t->data, received + sizeof(label), (size_t)t->label.bytes);
  else
    device_fault(cudaErrorLaunchFailure, "the ends of a message of NCCL differ in its length or in its capture");
}

static void end_transfers(group *g) {
  for (transfer *t = g->transfers; t < g->transfers + g->count; t++) {
    if (t->message != NULL)
      wire_release(t->message);
    else
      free(t->received);
    t->message = NULL;
    t->received = NULL;
  }
  g->comm->running = NULL;
}

static bool advance(task *own) {
  group *g = (group *)own;
  if (g->comm->running != NULL && g->comm->running != g) {
    device_fault(cudaErrorLaunchFailure, "two groups of NCCL run at once");
    return true;
  }
  g->comm->running = g;
  if (standin.nccl == STANDIN_NCCL_IS_SILENT || standin.nccl == STANDIN_NCCL_LOSES_PEER) return false;
  if (g->transfers[0].received == NULL) start_transfers(g);
  for (const transfer *t = g->transfers; t < g->transfers + g->count; t++) {
    if (t->message != NULL && !wire_has_ended(t->message)) return false;
  }
  for (const transfer *t = g->transfers; t < g->transfers + g->count; t++) {
    if (t->incoming) deliver(g, t);
  }
  end_transfers(g);
  standin_count.nccl_groups_run++;
  return true;
}

ncclResult_t ncclGroupStart(void) {
  if (depth++ > 0) return NCCL_SUCCESS;
  draft = (group){.task.advance = advance};
  is_spoilt = false;
  return NCCL_SUCCESS;
}

static ncclResult_t add(transfer t, ncclDataType_t type, ncclComm_t comm, cudaStream_t stream) {
  is_spoilt |= device_enter() != cudaSuccess;
  if (is_spoilt) return CUDA_ERROR;
  const bool fits_group = draft.count == 0 || (draft.comm == comm && draft.stream == stream);
  if (depth == 0 || type != NCCL_BYTES || !fits_group || draft.count == MAX_TRANSFERS)
    return refuse("a message that NCCL's stand-in does not take");
  if (t.peer < 0 || t.peer >= comm->size) return refuse("a message of NCCL has no such peer");
  if (memory_kind_of(t.data) != MEMORY_DEVICE || memory_room(t.data) < (size_t)t.label.bytes)
    return refuse("a message of NCCL is not within device memory");
  draft.comm = comm;
  draft.stream = stream;
  draft.transfers[draft.count++] = t;
  return NCCL_SUCCESS;
}

ncclResult_t ncclSend(const void *sendbuff, size_t count, ncclDataType_t datatype, int peer, ncclComm_t comm,
                      cudaStream_t stream) {
  return add((transfer){peer, false, (char *)sendbuff, .label.bytes = (int64_t)count}, datatype, comm, stream);
}

ncclResult_t ncclRecv(void *recvbuff, size_t count, ncclDataType_t datatype, int peer, ncclComm_t comm,
                      cudaStream_t stream) {
  return add((transfer){peer, true, recvbuff, .label.bytes = (int64_t)count}, datatype, comm, stream);
}

static ncclResult_t label_transfer(group *g, transfer *t) {
  connection *c = &g->comm->connections[t->peer][t->incoming];
  if (t->peer == g->comm->rank && own_match(g, t) == NULL) return refuse("a message of NCCL to oneself has one end");
  if (!capture_has(g->stream)) {
    c->is_made = true;
    return NCCL_SUCCESS;
  }
  if (!c->is_made) return refuse("the first message of NCCL between two peers is captured");
  if (c->last_capture != capture_number()) c->last = (label){.capture = c->last.capture + 1};
  c->last_capture = capture_number();
  t->label.capture = c->last.capture;
  t->label.position = ++c->last.position;
  return NCCL_SUCCESS;
}

ncclResult_t ncclGroupEnd(void) {
  if (depth == 0) return refuse("a group of NCCL ends that has not begun");
  if (--depth > 0 || draft.count == 0) return NCCL_SUCCESS;
  if (is_spoilt || stream_enter(&draft.stream) != cudaSuccess) return CUDA_ERROR;
  for (transfer *t = draft.transfers; t < draft.transfers + draft.count; t++) {
    const ncclResult_t result = label_transfer(&draft, t);
    if (result != NCCL_SUCCESS) return result;
  }
  group *g = device_record(sizeof *g);
  *g = draft;
  g->next = g->comm->groups;
  g->comm->groups = g;
  return stream_submit(g->stream, (work){WORK_TASK, .task = &g->task}) == cudaSuccess ? NCCL_SUCCESS : CUDA_ERROR;
}

/* The work behind the groups goes on, with whatever their buffers hold. */
ncclResult_t ncclCommAbort(ncclComm_t comm) {
  for (const group *g = comm->groups; g != NULL; g = g->next) {
    if (g->task.graphs > 0) return refuse("a communicator of NCCL ends before a graph that uses it");
  }
  if (comm->running != NULL) end_transfers(comm->running);
  for (group *g = comm->groups; g != NULL; g = g->next) g->task.aborted = true;
  stream_finish_all();
  while (comm->groups != NULL) {
    group *g = comm->groups;
    comm->groups = g->next;
    free(g);
  }
  free(comm);
  standin_held.handles--;
  return NCCL_SUCCESS;
}
