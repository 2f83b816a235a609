#include "tensorgen/runtime.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { ALIGNMENT = 64 };

static bool cpu_has(const tg_program *p) {
#if defined(__x86_64__)
  if (strcmp(p->arch, "avx512") == 0) return __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq");
  if (strcmp(p->arch, "avx2") == 0) return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
#endif
  return strcmp(p->arch, "portable") == 0;
}

bool tg_check_usable(const tg_program *p, tg_error *why_not) {
  if (p->kernels->run != NULL && !cpu_has(p)) {
    snprintf(why_not->message, sizeof why_not->message, "this CPU lacks %s", p->arch);
    return false;
  }
  return p->engine == NULL || p->engine->usable(p, why_not);
}

bool tg_usable(const tg_program *p) { return tg_check_usable(p, &(tg_error){{0}}); }

const tg_kernel *tg_find_kernel(const tg_program *p, const char *name) {
  for (int i = 0; i < p->kernel_count; i++) {
    if (strcmp(p->kernels[i].name, name) == 0) return &p->kernels[i];
  }
  return NULL;
}

int tg_find_adjoint(const tg_kernel *k, const char *primal) {
  for (int i = 0; i < k->argument_count; i++) {
    if (k->arguments[i].adjoint_of != NULL && strcmp(k->arguments[i].adjoint_of, primal) == 0) return i;
  }
  return -1;
}

int tg_find_argument(const tg_kernel *k, const char *name) {
  for (int i = 0; i < k->argument_count; i++) {
    if (strcmp(k->arguments[i].name, name) == 0) return i;
  }
  return -1;
}

static int64_t lanes_of(const tg_program *p, const tg_argument *a) {
  return a->storage == TG_SHARED || (a->storage == TG_POOL && !a->interleaved) ? 1 : p->lanes;
}

/* Of an element's first entry. The others follow at steps of lanes_of. */
static int64_t position(const tg_program *p, const tg_argument *a, int64_t element) {
  const int64_t lanes = lanes_of(p, a);
  return element / lanes * lanes * a->stride + element % lanes;
}

size_t tg_bytes(const tg_program *p, const tg_argument *a, int64_t count) {
  const int64_t lanes = lanes_of(p, a);
  const int64_t padded = a->storage == TG_SHARED ? 1 : (count + lanes - 1) / lanes * lanes;
  return (size_t)(padded * a->stride) * (a->storage >= TG_MAP ? sizeof(int32_t) : (size_t)p->real_bytes);
}

void *tg_allocate(const tg_program *p, const tg_argument *a, int64_t count) {
  const size_t bytes = (tg_bytes(p, a, count) / ALIGNMENT + 1) * ALIGNMENT;
  void *memory = aligned_alloc(ALIGNMENT, bytes);
  if (memory == NULL) return NULL;
  return memset(memory, a->storage >= TG_MAP ? TG_NO_RECORD : 0, bytes);
}

void tg_pack(const tg_program *p, const tg_argument *a, void *packed, int64_t first, int64_t count,
             const double *plain) {
  const int64_t step = lanes_of(p, a);
  for (int64_t element = first; element < first + count; element++) {
    for (int64_t i = 0, at = position(p, a, element); i < a->size; i++, at += step) {
      if (p->real_bytes == sizeof(double)) {
        ((double *)packed)[at] = *plain++;
      } else {
        ((float *)packed)[at] = (float)*plain++;
      }
    }
  }
}

void tg_unpack(const tg_program *p, const tg_argument *a, const void *packed, int64_t first, int64_t count,
               double *plain) {
  const int64_t step = lanes_of(p, a);
  for (int64_t element = first; element < first + count; element++) {
    for (int64_t i = 0, at = position(p, a, element); i < a->size; i++, at += step) {
      *plain++ = p->real_bytes == sizeof(double) ? ((const double *)packed)[at] : ((const float *)packed)[at];
    }
  }
}

void tg_pack_map(const tg_program *p, const tg_argument *a, int32_t *packed, int64_t first, int64_t count,
                 const int32_t *plain) {
  for (int64_t element = first; element < first + count; element++) {
    for (int64_t i = 0, at = position(p, a, element); i < a->size; i++, at += p->lanes) packed[at] = *plain++;
  }
}

bool tg_pack_list(const tg_program *p, const tg_argument *a, int64_t elements, int64_t count, const int64_t *owner,
                  const int32_t *plain, tg_list *out) {
  *out = (tg_list){0};
  if (count == 0) return true;
  const int64_t blocks = tg_blocks(p, elements);
  int32_t *length = calloc((size_t)elements, sizeof *length);
  out->first = calloc((size_t)blocks + 1, sizeof *out->first);
  if (length != NULL && out->first != NULL) {
    for (int64_t i = 0; i < count; i++) {
      int64_t *layers = &out->first[owner[i] / p->lanes + 1];
      if (++length[owner[i]] > *layers) *layers = length[owner[i]];
    }
    for (int64_t b = 0; b < blocks; b++) out->first[b + 1] += out->first[b];
    out->entries = tg_allocate(p, a, out->first[blocks] * p->lanes);
  }
  for (int64_t i = count - 1; i >= 0 && out->entries != NULL; i--) {
    const int64_t layer = out->first[owner[i] / p->lanes] + --length[owner[i]];
    tg_pack_map(p, a, out->entries, layer * p->lanes + owner[i] % p->lanes, 1, plain + i * a->size);
  }
  free(length);
  if (out->entries == NULL) tg_list_free(out);
  return out->entries != NULL;
}

void tg_list_free(tg_list *l) {
  free(l->first);
  free(l->entries);
  *l = (tg_list){0};
}

int64_t tg_list_most_layers(const tg_list *l, int64_t blocks) {
  int64_t most = 0;
  for (int64_t b = 0; b < blocks && l->first != NULL; b++) {
    if (l->first[b + 1] - l->first[b] > most) most = l->first[b + 1] - l->first[b];
  }
  return most;
}

int64_t tg_pool_records(const tg_kernel *k, int pool, int64_t elements, void *const *arguments) {
  const int64_t blocks = tg_blocks(k->program, elements);
  const int64_t lanes = k->program->lanes;
  int64_t records = 0;
  for (int i = 0; i < k->access_count; i++) {
    const tg_access *a = &k->accesses[i];
    const tg_list *list = k->arguments[a->map].storage == TG_LIST ? arguments[a->map] : NULL;
    const int32_t *entries = list != NULL ? list->entries : arguments[a->map];
    if (a->pool != pool) continue;
    const int64_t count = lanes * (list != NULL ? tg_list_begin(list, blocks) : blocks);
    for (int64_t n = 0; n < count; n++) {
      const int32_t record = entries[(n / lanes * k->arguments[a->map].size + a->entry) * lanes + n % lanes];
      if (record >= records) records = (int64_t)record + 1;
    }
  }
  return records;
}
