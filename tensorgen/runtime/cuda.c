#include "tensorgen/cuda.h"

#include "driver.h"

#include <cuda_runtime_api.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Every card gives a block this much shared memory. */
enum { OLDEST_MAJOR = 8, LEAST_SHARED_BYTES = 48 << 10 };

bool tg_cuda_check(int result, const char *call, tg_error *err) {
  if (result == cudaSuccess) return true;
  snprintf(err->message, sizeof err->message, "%.*s failed: %s", (int)strcspn(call, "("), call,
           cudaGetErrorString((cudaError_t)result));
  return false;
}

tg_card_state tg_cuda_find_card(tg_card *out, tg_error *why_not) {
  const tg_card_state state = tg_ask_driver(why_not);
  if (state != TG_CARD_READY) return state;
  int device = 0;
  struct cudaDeviceProp card;
  if (!TG_CUDA(cudaGetDevice(&device), why_not) || !TG_CUDA(cudaGetDeviceProperties(&card, device), why_not))
    return TG_CARD_UNUSABLE;
  *out = (tg_card){.capability = 10 * card.major + card.minor, .shared_bytes = (int)card.sharedMemPerBlockOptin};
  snprintf(out->name, sizeof out->name, "%.100s", card.name);
  if (card.major >= OLDEST_MAJOR) return TG_CARD_READY;
  snprintf(why_not->message, sizeof why_not->message, "the %s has compute capability %d.%d, and %d.0 is needed",
           out->name, card.major, card.minor, OLDEST_MAJOR);
  return TG_CARD_UNUSABLE;
}

static bool fits_card(const tg_kernel *k, tg_error *err) {
  tg_card card;
  if (k->device->shared_bytes <= LEAST_SHARED_BYTES) return true;
  if (tg_cuda_find_card(&card, err) != TG_CARD_READY) return false;
  if (k->device->shared_bytes <= card.shared_bytes) return true;
  snprintf(err->message, sizeof err->message, "the kernel %.60s needs %d bytes of shared memory, and the %.100s has %d",
           k->name, k->device->shared_bytes, card.name, card.shared_bytes);
  return false;
}

bool tg_cuda_prepare_kernel(const tg_kernel *k, tg_error *err) {
  const tg_device_kernel *d = k->device;
  return fits_card(k, err) &&
         TG_CUDA(cudaFuncSetAttribute(d->function, cudaFuncAttributeMaxDynamicSharedMemorySize, d->shared_bytes), err);
}

bool tg_cuda_prepare(const tg_program *p, tg_error *err) {
  for (const tg_kernel *k = p->kernels; k < p->kernels + p->kernel_count; k++) {
    if (!tg_cuda_prepare_kernel(k, err)) return false;
  }
  return true;
}

static bool launch_stage(const tg_device_kernel *k, const tg_cuda_call *call, int stage, int layer, tg_error *err) {
  tg_launch launch = {call->segments, call->first, call->scratch, stage, layer, k->halvings};
  const dim3 grid = {(unsigned)(call->blocks << k->halvings), 1, 1};
  const dim3 block = {(unsigned)k->threads, 1, 1};
  return TG_CUDA(cudaLaunchKernel(k->function, grid, block, (void *[]){&launch}, (size_t)k->shared_bytes, call->stream),
                 err);
}

static bool launch_steps(const tg_device_kernel *k, const tg_cuda_call *call, int first, int end, int layer,
                         tg_error *err) {
  for (int i = first; i < end; i = k->steps[i].end + 1) {
    const tg_launch_step *step = &k->steps[i];
    if (step->kind == TG_STEP_LAUNCH && !launch_stage(k, call, i, layer, err)) return false;
    const int64_t layers = step->kind == TG_STEP_LAUNCH ? 0 : call->layers[step->list];
    for (int round = 0; round < (step->kind == TG_STEP_WHEN ? layers > 0 : layers); round++) {
      if (!launch_steps(k, call, i + 1, step->end, round, err)) return false;
    }
  }
  return true;
}

bool tg_cuda_launch(const tg_kernel *k, const tg_cuda_call *call, tg_error *err) {
  if (call->blocks == 0) return true;
  if (k->device->step_count == 0) return launch_stage(k->device, call, 0, 0, err);
  return launch_steps(k->device, call, 0, k->device->step_count, 0, err);
}

static bool usable(const tg_program *p, tg_error *why_not) {
  (void)p;
  return tg_cuda_find_card(&(tg_card){0}, why_not) == TG_CARD_READY;
}

/* Device copies of a call's arguments. */
typedef struct mirror {
  void **owned, **arguments;
  int64_t *layers;
  size_t *bytes;
  int count;
  tg_error *err;
} mirror;

/* A copy of `host`, or fresh memory if that is NULL. Returns NULL on failure. */
static void *copy_in(mirror *m, const void *host, size_t bytes) {
  void *device = NULL;
  if (!TG_CUDA(cudaMalloc(&device, bytes > 0 ? bytes : 1), m->err)) return NULL;
  m->owned[m->count++] = device;
  return host == NULL || bytes == 0 || TG_CUDA(cudaMemcpy(device, host, bytes, cudaMemcpyHostToDevice), m->err) ? device
                                                                                                                : NULL;
}

static void *copy_list(mirror *m, const tg_kernel *k, int number, const tg_list *list, int64_t blocks) {
  tg_list copy = {0};
  if (list->first != NULL) {
    m->layers[number] = tg_list_most_layers(list, blocks);
    copy.first = copy_in(m, list->first, (size_t)(blocks + 1) * sizeof *list->first);
    copy.entries =
        copy_in(m, list->entries, tg_bytes(k->program, &k->arguments[number], list->first[blocks] * k->program->lanes));
    if (copy.first == NULL || copy.entries == NULL) return NULL;
  }
  return copy_in(m, &copy, sizeof copy);
}

static bool run_mirrored(mirror *m, const tg_kernel *k, int64_t elements, void *const *arguments) {
  const int64_t blocks = tg_blocks(k->program, elements);
  for (int i = 0; i < k->argument_count; i++) {
    const tg_argument *a = &k->arguments[i];
    m->bytes[i] =
        tg_bytes(k->program, a, a->storage == TG_POOL ? tg_pool_records(k, i, elements, arguments) : elements);
    m->arguments[i] =
        a->storage == TG_LIST ? copy_list(m, k, i, arguments[i], blocks) : copy_in(m, arguments[i], m->bytes[i]);
    if (m->arguments[i] == NULL) return false;
  }
  const tg_segment segment = {blocks, copy_in(m, m->arguments, (size_t)k->argument_count * sizeof(void *)), 0};
  tg_cuda_call call = {.segments = copy_in(m, &segment, sizeof segment), .blocks = blocks, .layers = m->layers};
  call.scratch = copy_in(m, NULL, (size_t)(blocks * k->device->scratch_bytes));
  if (segment.arguments == NULL || call.segments == NULL || call.scratch == NULL) return false;
  if (!tg_cuda_prepare_kernel(k, m->err) || !tg_cuda_launch(k, &call, m->err)) return false;
  for (int i = 0; i < k->argument_count; i++) {
    if (k->arguments[i].mode == TG_READ || m->bytes[i] == 0) continue;
    if (!TG_CUDA(cudaMemcpy(arguments[i], m->arguments[i], m->bytes[i], cudaMemcpyDeviceToHost), m->err)) return false;
  }
  return true;
}

static bool offload(const tg_kernel *k, int64_t elements, void *const *arguments, tg_error *err) {
  const size_t count = (size_t)k->argument_count;
  mirror m = {calloc(3 * count + 3, sizeof(void *)),
              calloc(count, sizeof(void *)),
              calloc(count, sizeof(int64_t)),
              calloc(count, sizeof(size_t)),
              0,
              err};
  snprintf(err->message, sizeof err->message, "out of memory");
  bool ok = m.owned != NULL && m.arguments != NULL && m.layers != NULL && m.bytes != NULL &&
            run_mirrored(&m, k, elements, arguments);
  for (int i = 0; i < m.count; i++) ok = TG_CUDA(cudaFree(m.owned[i]), ok ? err : &(tg_error){{0}}) && ok;
  free(m.owned);
  free(m.arguments);
  free(m.layers);
  free(m.bytes);
  return ok;
}

const tg_engine tg_cuda_engine = {usable, offload};
