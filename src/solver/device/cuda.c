/* A GPU as a device: takes a card, makes its streams and events, and fills the table. The host waits only for the batch
 * before the one that it has just submitted. */
#include "base/alloc.h"
#include "solver/device/cuda_device.h"

#include <stdlib.h>
#include <string.h>

/* CUDA_VISIBLE_DEVICES and Slurm narrow what is counted, perhaps to one card that is this rank's own. */
static bool set_card(const comm *ranks, int *number, tg_error *failure) {
  int count = 0;
  if (!TG_CUDA(cudaGetDeviceCount(&count), failure)) return false;
  *number = comm_local_rank(ranks) % count;
  return TG_CUDA(cudaSetDevice(*number), failure);
}

static void take_card(const comm *ranks) { set_card(ranks, &(int){0}, &(tg_error){{0}}); }

static card_id identify(const device *d) {
  card_id id;
  memcpy(id.bytes, d->card.uuid.bytes, sizeof id.bytes);
  return id;
}

static bool create_event(device *d, cudaEvent_t *out) {
  return CUDA(d, cudaEventCreateWithFlags(out, cudaEventDisableTiming));
}

static bool create_sequence(device *d, int priority, sequence *out) {
  bool ok = true;
  for (int i = 0; i < SEQUENCE_STREAMS && ok; i++)
    ok = CUDA(d, cudaStreamCreateWithPriority(&out->stream[i], cudaStreamNonBlocking, priority));
  return ok && create_event(d, &out->reached[0]) && create_event(d, &out->reached[1]);
}

static status open_cuda(const problem *p, device **out, error *err) {
  device *d = *out = alloc_array(1, sizeof *d);
  if (d == NULL) return fail_memory(err);
  d->use_graphs = !p->plain_launches;
  int lowest = 0, highest = 0;
  bool ok = set_card(p->ranks, &d->number, &d->failure) && CUDA(d, cudaGetDeviceProperties(&d->card, d->number)) &&
            CUDA(d, cudaDeviceGetStreamPriorityRange(&lowest, &highest));
  ok = ok && create_sequence(d, lowest, &d->sequence[INTERIOR_SEQUENCE]) &&
       create_sequence(d, highest, &d->sequence[BORDER_SEQUENCE]);
  for (int i = 0; i < BATCH_SLOTS; i++) ok = ok && create_event(d, &d->done[i]) && create_event(d, &d->read[i]);
  ok = ok && create_event(d, &d->forked) && create_event(d, &d->joined) && create_event(d, &d->drained);
  return cuda_outcome(d, ok, err);
}

static void destroy_events(device *d, const cudaEvent_t *events, int count) {
  for (int i = 0; i < count; i++) {
    if (events[i] != NULL) CUDA(d, cudaEventDestroy(events[i]));
  }
}

static void destroy_sequence(device *d, const sequence *l) {
  for (int i = 0; i < SEQUENCE_STREAMS && l->stream[i] != NULL; i++) {
    CUDA(d, cudaStreamSynchronize(l->stream[i]));
    CUDA(d, cudaStreamDestroy(l->stream[i]));
  }
  destroy_events(d, l->reached, 2);
}

/* Results were complete before this, so a failure here can only be passed over. */
static void close_cuda(device *d) {
  if (d == NULL) return;
  cuda_disconnect(d);
  for (int i = 0; i < SEQUENCES; i++) destroy_sequence(d, &d->sequence[i]);
  cuda_free_graphs(d);
  cuda_free_memory(d);
  const cudaEvent_t events[] = {d->forked, d->joined, d->drained, d->done[0], d->done[1]};
  destroy_events(d, d->read, BATCH_SLOTS);
  destroy_events(d, events, sizeof events / sizeof(cudaEvent_t));
  free(d);
}

static status wait_cuda(device *d, int slot, error *err) { return cuda_await(d, d->done[slot], err); }
static status wait_for_reading(device *d, int slot, error *err) { return cuda_await(d, d->read[slot], err); }

static const device_ops cuda = {.batch_ticks = MAX_BATCH_TICKS,
                                .is_host = false,
                                .find_card = tg_cuda_find_card,
                                .prepare = tg_cuda_prepare_kernel,
                                .take_card = take_card,
                                .open = open_cuda,
                                .close = close_cuda,
                                .card = identify,
                                .room = cuda_room,
                                .require = cuda_require,
                                .place = cuda_place,
                                .stage = cuda_stage,
                                .send = cuda_send,
                                .fetch = cuda_fetch,
                                .copy = cuda_copy,
                                .clear = cuda_clear,
                                .submit = cuda_submit,
                                .wait = wait_cuda,
                                .read = cuda_read,
                                .wait_for_reading = wait_for_reading,
                                .connect = cuda_connect,
                                .disconnect = cuda_disconnect};
const device_ops *const device_gpu = &cuda;
