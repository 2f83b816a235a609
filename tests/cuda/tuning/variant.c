/* The solver would take longer to set up than the timing lasts, so this makes its own data: random numbers, with the
 * slots laid out as the solver lays them out for global steps. No cell is on a list. */
#include "variant.h"

#include "base/alloc.h"
#include "base/clock.h"
#include "base/numbers.h"
#include "mesh/box.h"

#include <cuda_runtime_api.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <tensorgen/compare.h>
#include <tensorgen/cuda.h>

/* The numbers repeat after PERIOD elements or records, which fill whole blocks at any lanes. */
enum { PERIOD = 352, PHASES = 2, SEEDS = 2, ROUNDS = 5, MOST_BRICKS = 100 };

/* With the long step every term of the series shows in the bits. With the short one the solution hardly grows. */
static const double long_step = 0x1p-4, short_step = 0x1p-24;

typedef struct rig {
  const tg_kernel *kernel;
  mesh mesh;
  int neighbour_side;
  void **arguments; /* On the card, as are the tables that the calls lead to. The map is that of the last phase. */
  tg_cuda_call call[PHASES];
  tg_error err;
} rig;

static bool give_up(rig *r, const char *why) {
  snprintf(r->err.message, sizeof r->err.message, "%s", why);
  return false;
}

static bool upload(rig *r, const void *host, size_t bytes, void **out) {
  return TG_CUDA(cudaMalloc(out, bytes), &r->err) &&
         TG_CUDA(cudaMemcpy(*out, host, bytes, cudaMemcpyHostToDevice), &r->err);
}

static size_t bytes_of(const rig *r, int argument) {
  const tg_kernel *k = r->kernel;
  int64_t count = k->arguments[argument].storage == TG_POOL ? 1 : r->mesh.cell_count;
  for (const tg_access *a = k->accesses; a < k->accesses + k->access_count; a++) {
    if (a->pool == argument && a->map == r->neighbour_side) count = (int64_t)CELL_FACES * r->mesh.cell_count;
  }
  return tg_bytes(k->program, &k->arguments[argument], count);
}

/* A face has two slots, side by side, and its two cells change places in each phase. */
static bool upload_map(rig *r, int phase) {
  const tg_program *p = r->kernel->program;
  const tg_argument *a = &r->kernel->arguments[r->neighbour_side];
  const local_index cells = r->mesh.cell_count;
  int32_t *slot = alloc_array(cells, CELL_FACES * sizeof *slot), *packed = tg_allocate(p, a, cells), next = 0;
  bool ok = (slot != NULL && packed != NULL) || give_up(r, "out of memory");
  for (local_index side = 0; ok && side < CELL_FACES * cells; side++) {
    const local_index neighbour_side = mesh_neighbour_side(&r->mesh, side);
    slot[side] = neighbour_side < side ? slot[neighbour_side] ^ 1 : PHASES * next++ + phase;
  }
  if (ok) tg_pack_map(p, a, packed, 0, cells, slot);
  ok = ok && upload(r, packed, bytes_of(r, r->neighbour_side), &r->arguments[r->neighbour_side]);
  free(slot);
  free(packed);
  return ok;
}

static bool allocate(rig *r) {
  const tg_kernel *k = r->kernel;
  bool ok = true;
  for (int i = 0; i < k->argument_count && ok; i++) {
    const tg_storage storage = k->arguments[i].storage;
    if (storage == TG_LIST) ok = upload(r, &(tg_list){0}, sizeof(tg_list), &r->arguments[i]);
    if (storage == TG_MAP && i != r->neighbour_side) ok = give_up(r, "the kernel has a map other than neighbour_side");
    if (storage < TG_MAP) ok = TG_CUDA(cudaMalloc(&r->arguments[i], bytes_of(r, i)), &r->err);
  }
  const int64_t blocks = tg_blocks(k->program, r->mesh.cell_count);
  for (int phase = 0; phase < PHASES && ok; phase++) {
    void *table = NULL, *segment = NULL;
    ok = upload_map(r, phase) && upload(r, r->arguments, (size_t)k->argument_count * sizeof(void *), &table) &&
         upload(r, &(tg_segment){blocks, table, 0}, sizeof(tg_segment), &segment);
    r->call[phase] = (tg_cuda_call){.segments = segment, .blocks = blocks};
  }
  return ok;
}

static uint64_t mix(uint64_t x) {
  x *= UINT64_C(0x9e3779b97f4a7c15);
  return x ^ x >> 32;
}

/* With numbers from a quarter of `scale` to all of it. */
static bool fill_argument(rig *r, int argument, double scale) {
  const tg_program *p = r->kernel->program;
  const tg_argument *a = &r->kernel->arguments[argument];
  double *plain = alloc_array(PERIOD, (size_t)a->size * sizeof *plain);
  void *packed = tg_allocate(p, a, PERIOD);
  bool ok = (plain != NULL && packed != NULL) || give_up(r, "out of memory");
  for (int n = 0; ok && n < PERIOD * a->size; n++) {
    const double share = 0x1p-64 * (double)mix(mix((uint64_t)argument << 32 | (uint64_t)n));
    if (a->nonzero == NULL || a->nonzero[n % a->size]) plain[n] = scale * (0.25 + 0.75 * share);
  }
  if (ok) tg_pack(p, a, packed, 0, a->storage == TG_SHARED ? 1 : PERIOD, plain);
  char *resident = r->arguments[argument];
  const int64_t all = (int64_t)bytes_of(r, argument), first = min_int64(all, (int64_t)tg_bytes(p, a, PERIOD));
  ok = ok && TG_CUDA(cudaMemcpy(resident, packed, (size_t)first, cudaMemcpyHostToDevice), &r->err);
  for (int64_t done = first; ok && done < all; done *= 2) {
    const size_t bytes = (size_t)min_int64(done, all - done);
    ok = TG_CUDA(cudaMemcpy(resident + done, resident, bytes, cudaMemcpyDeviceToDevice), &r->err);
  }
  free(plain);
  free(packed);
  return ok;
}

static bool fill(rig *r, double step) {
  const tg_kernel *k = r->kernel;
  bool ok = true;
  for (int i = 0; i < k->argument_count && ok; i++) {
    if (k->arguments[i].storage < TG_MAP) ok = fill_argument(r, i, i == tg_find_argument(k, "step") ? step : 1);
  }
  return ok;
}

/* A cycle is an update in each phase. */
static bool run_cycles(rig *r, int cycles, double *seconds) {
  const double start = clock_seconds();
  bool ok = true;
  for (int i = 0; i < PHASES * cycles && ok; i++) ok = tg_cuda_launch(r->kernel, &r->call[i % PHASES], &r->err);
  ok = ok && TG_CUDA(cudaStreamSynchronize(NULL), &r->err);
  *seconds = clock_seconds() - start;
  return ok;
}

/* Of the first `cells`. Fails if a value is not finite. */
static bool hash_solution(rig *r, int64_t cells, uint64_t *hash) {
  const tg_program *p = r->kernel->program;
  const int q = tg_find_argument(r->kernel, "q");
  const tg_argument *a = &r->kernel->arguments[q];
  double *plain = alloc_array(PERIOD, (size_t)a->size * sizeof *plain);
  void *packed = tg_allocate(p, a, PERIOD);
  bool ok = (plain != NULL && packed != NULL) || give_up(r, "out of memory");
  for (int64_t first = 0; first < cells && ok; first += PERIOD) {
    const int64_t count = min_int64(PERIOD, cells - first);
    const char *resident = (char *)r->arguments[q] + tg_bytes(p, a, first);
    ok = TG_CUDA(cudaMemcpy(packed, resident, tg_bytes(p, a, count), cudaMemcpyDeviceToHost), &r->err);
    if (ok) tg_unpack(p, a, packed, 0, count, plain);
    for (int64_t n = 0; ok && n < count * a->size; n++) {
      uint64_t bits = 0;
      memcpy(&bits, &plain[n], sizeof bits);
      *hash += mix(bits ^ mix((uint64_t)(first * a->size + n)));
      ok = isfinite(plain[n]) || give_up(r, "the solution is not finite");
    }
  }
  free(plain);
  free(packed);
  return ok;
}

static int compare_times(const void *a, const void *b) { return compare_real(*(const double *)a, *(const double *)b); }

/* The median of a few rounds, which take about `seconds` together. */
static bool time_update(rig *r, double seconds, double *per_update) {
  double trial = 0, rounds[ROUNDS] = {0};
  bool ok = fill(r, short_step) && run_cycles(r, 1, &trial) && run_cycles(r, 1, &trial);
  const int cycles = (int)clamp_real(seconds / ROUNDS / trial, 1, 1000);
  for (int i = 0; i < ROUNDS && ok; i++) ok = run_cycles(r, cycles, &rounds[i]);
  qsort(rounds, ROUNDS, sizeof *rounds, compare_times);
  *per_update = rounds[ROUNDS / 2] / (PHASES * cycles) / r->mesh.cell_count;
  return ok && hash_solution(r, min_int64(PERIOD, r->mesh.cell_count), &(uint64_t){0});
}

/* These cells are on lists too. */
static bool has_bits_of(rig *r, const tg_kernel *standard) {
  for (uint64_t seed = 1; seed <= SEEDS; seed++) {
    double difference = 0;
    if (!tg_compare(r->kernel, standard, seed, &difference, &r->err)) return false;
    if (difference != 0) return give_up(r, "its bits differ from the default's");
  }
  return true;
}

/* The card's memory goes back when the process ends. */
int variant_main(const tg_program *variant, const tg_program *standard, int argc, char **argv) {
  const long bricks = argc == 3 ? strtol(argv[1], NULL, 10) : 0;
  if (bricks < 1 || bricks > MOST_BRICKS) {
    fprintf(stderr, "usage: %s BRICKS SECONDS\n", argv[0]);
    return BAD_INPUT;
  }
  const tg_kernel *k = variant->kernels;
  rig r = {.kernel = k, .neighbour_side = tg_find_argument(k, "neighbour")};
  r.arguments = alloc_array(k->argument_count, sizeof *r.arguments);
  error why;
  uint64_t hash = 0;
  double seconds = 0;
  const bool ok = (r.arguments != NULL || give_up(&r, "out of memory")) &&
                  (mesh_cube((int)bricks, 1, BOUNDARY_PERIODIC, &r.mesh, &why) == OK || give_up(&r, "no mesh")) &&
                  has_bits_of(&r, standard->kernels) && tg_cuda_prepare(variant, &r.err) && allocate(&r) &&
                  fill(&r, long_step) && run_cycles(&r, 1, &seconds) && hash_solution(&r, r.mesh.cell_count, &hash) &&
                  time_update(&r, strtod(argv[2], NULL), &seconds);
  if (ok) printf("%016" PRIx64 " %.0f\n", hash, 1e12 * seconds);
  if (!ok) fprintf(stderr, "%s\n", r.err.message);
  mesh_free(&r.mesh);
  free(r.arguments);
  return ok ? OK : FAILED;
}
