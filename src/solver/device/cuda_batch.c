/* Puts a batch on a GPU's streams: its tables and streams in, its steps, and its streams out.
 *
 * The border's steps have streams of high priority, so they take the card as the interior's blocks leave it, and their
 * messages travel while the interior goes on. With NCCL, or with no messages, the whole batch is one graph. MPI knows
 * nothing of streams: the host waits for the packing, and each piece between two waits is a graph of its own. */
#include "base/numbers.h"
#include "solver/device/cuda_device.h"

static bool hides_nothing(const batch *b) { return b->handover != NULL && b->handover->blocking; }
static bool goes_by_mpi(const batch *b) { return b->handover != NULL && b->handover->transfer != GPU_TRANSFER_NCCL; }

static int sequence_of(const batch *b, int step) {
  return b->step[step].kind == STEP_INTERIOR || hides_nothing(b) ? INTERIOR_SEQUENCE : BORDER_SEQUENCE;
}

static bool queue_launch(device *d, const launch *l, cudaStream_t stream) {
  return tg_cuda_launch(l->kernel, &(tg_cuda_call){l->segments, l->first, l->blocks, stream, l->scratch, l->layers},
                        &d->failure);
}

/* Makes one stream wait for all that has been queued on another. */
static bool follow(device *d, cudaStream_t follower, cudaStream_t leader) {
  return CUDA(d, cudaEventRecord(d->joined, leader)) && CUDA(d, cudaStreamWaitEvent(follower, d->joined, 0));
}

/* The element sets run side by side, which matters when each is too small to fill the card. */
static bool queue_sets(device *d, const batch_step *s, const cudaStream_t streams[SEQUENCE_STREAMS]) {
  const int used = (int)min_int64(s->count, SEQUENCE_STREAMS);
  bool ok = used < 2 || CUDA(d, cudaEventRecord(d->forked, streams[0]));
  for (int n = 0; n < used && ok; n++) {
    ok = n == 0 || CUDA(d, cudaStreamWaitEvent(streams[n], d->forked, 0));
    for (int i = n; i < s->count && ok; i += used) ok = queue_launch(d, &s->launches[i], streams[n]);
    if (n > 0 && ok) ok = follow(d, streams[0], streams[n]);
  }
  return ok;
}

/* For steps of one sequence. */
static status queue_launches(device *d, piece p, error *err) {
  const sequence *own = &d->sequence[sequence_of(p.batch, p.first)];
  bool ok = true;
  for (int i = p.first; i < p.end && ok; i++) ok = queue_sets(d, &p.batch->step[i], own->stream);
  return cuda_outcome(d, ok, err);
}

static status queue_message_copies(device *d, piece p, enum cudaMemcpyKind direction, error *err) {
  const handover *h = p.batch->handover;
  const bool leaves = direction == cudaMemcpyDeviceToHost;
  const int variant = p.batch->step[p.first].due - 1;
  bool ok = true;
  for (int link = 0; link < h->link_count && h->transfer == GPU_TRANSFER_HOST && ok; link++) {
    const link_buffer *l = leaves ? &h->out[link] : &h->in[link];
    ok = cuda_queue_copy(d, leaves ? l->host : l->resident, leaves ? l->resident : l->host, l->bytes[variant],
                         direction, p.stream);
  }
  return cuda_outcome(d, ok, err);
}

static status start_exchange(device *d, piece p, error *err) {
  if (goes_by_mpi(p.batch)) return queue_message_copies(d, p, cudaMemcpyDeviceToHost, err);
  return cuda_queue_exchange(d, p.batch->step[p.first].due, p.stream, err);
}

/* By MPI, the wait is also for the last messages to be unpacked, whose buffers it is about to fill again. By NCCL,
 * plain launches could fill the card's queue behind a message that never comes, and the next would never return. */
static status finish_exchange(device *d, piece p, error *err) {
  const handover *h = p.batch->handover;
  if (!goes_by_mpi(p.batch)) return d->use_graphs ? OK : cuda_drain(d, p.stream, err);
  status st = cuda_drain(d, p.stream, err);
  if (st == OK) st = h->begin(h->context, err);
  if (st == OK) st = h->end(h->context, err);
  return st == OK ? queue_message_copies(d, p, cudaMemcpyHostToDevice, err) : st;
}

static status queue_piece(device *d, piece p, error *err) {
  const batch *b = p.batch;
  const step_kind kind = b->step[p.first].kind;
  if (kind == STEP_RECEIVE) return hides_nothing(b) ? OK : finish_exchange(d, p, err);
  if (kind != STEP_SEND) return goes_by_mpi(b) ? cuda_replay(d, p, queue_launches, err) : queue_launches(d, p, err);
  const status st = start_exchange(d, p, err);
  return st == OK && hides_nothing(b) ? finish_exchange(d, p, err) : st;
}

/* Gives an event to each step that the other sequence waits for. Returns whether both sequences are in use. */
static bool assign_events(const device *d, const batch *b, cudaEvent_t ends[MAX_BATCH_STEPS]) {
  int used[SEQUENCES] = {0};
  bool both = false;
  for (int i = 0; i < b->steps; i++) {
    const int after = b->step[i].after;
    ends[i] = NULL;
    both |= sequence_of(b, i) == BORDER_SEQUENCE;
    if (after == NO_STEP || hides_nothing(b)) continue;
    const int other = sequence_of(b, after);
    ends[after] = d->sequence[other].reached[used[other]++ % 2];
  }
  return both;
}

static cudaEvent_t awaited_by(const batch_step *s, const cudaEvent_t ends[MAX_BATCH_STEPS]) {
  return s->after != NO_STEP ? ends[s->after] : NULL;
}

/* As many steps of one kind as have no event between them. */
static piece piece_from(const device *d, const batch *b, int first, const cudaEvent_t ends[MAX_BATCH_STEPS]) {
  int end = first + 1;
  while (end < b->steps && b->step[end].kind == b->step[first].kind && ends[end - 1] == NULL &&
         awaited_by(&b->step[end], ends) == NULL)
    end++;
  return (piece){b, first, end, d->sequence[sequence_of(b, first)].stream[0]};
}

static status queue_steps(device *d, piece all, error *err) {
  const batch *b = all.batch;
  cudaStream_t border = d->sequence[BORDER_SEQUENCE].stream[0];
  cudaEvent_t ends[MAX_BATCH_STEPS];
  const bool forks = assign_events(d, b, ends);
  status st = cuda_outcome(d, !forks || follow(d, border, all.stream), err);
  for (int next = 0; next < b->steps && st == OK;) {
    const piece p = piece_from(d, b, next, ends);
    cudaEvent_t before = awaited_by(&b->step[p.first], ends);
    cudaEvent_t behind = ends[p.end - 1];
    if (before != NULL) st = cuda_outcome(d, CUDA(d, cudaStreamWaitEvent(p.stream, before, 0)), err);
    if (st == OK) st = queue_piece(d, p, err);
    if (st == OK && behind != NULL) st = cuda_outcome(d, CUDA(d, cudaEventRecord(behind, p.stream)), err);
    next = p.end;
  }
  return st == OK ? cuda_outcome(d, !forks || follow(d, all.stream, border), err) : st;
}

status cuda_submit(device *d, const batch *b, error *err) {
  const piece all = {b, 0, b->steps, cuda_main_stream(d)};
  const int slot = b->slot;
  if (!cuda_queue_copy(d, b->in->resident[slot], b->in->host[slot], b->in_bytes, cudaMemcpyHostToDevice, all.stream))
    return cuda_outcome(d, false, err);
  const status st = goes_by_mpi(b) ? queue_steps(d, all, err) : cuda_replay(d, all, queue_steps, err);
  if (st != OK) return st;
  const bool ok = cuda_queue_copy(d, b->out->host[slot], b->out->resident[slot], b->out_bytes, cudaMemcpyDeviceToHost,
                                  all.stream) &&
                  CUDA(d, cudaEventRecord(d->done[slot], all.stream));
  return cuda_outcome(d, ok, err);
}

status cuda_read(device *d, const reading *r, error *err) {
  cudaStream_t stream = cuda_main_stream(d);
  const int slot = r->slot;
  bool ok = cuda_queue_copy(d, r->in->resident[slot], r->in->host[slot], r->in_bytes, cudaMemcpyHostToDevice, stream);
  for (int i = 0; i < r->count && ok; i++) ok = queue_launch(d, &r->launches[i], stream);
  ok = ok &&
       cuda_queue_copy(d, r->out->host[slot], r->out->resident[slot], r->out_bytes, cudaMemcpyDeviceToHost, stream);
  return cuda_outcome(d, ok && CUDA(d, cudaEventRecord(d->read[slot], stream)), err);
}
