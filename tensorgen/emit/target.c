#include "emit/target.h"

#include "emit/tuning.h"

#include <ctype.h>
#include <string.h>

static const place nowhere = {0};

bool is_identifier(const char *name) {
  for (const char *p = name; *p != '\0'; p++) {
    if (!isalnum((unsigned char)*p) && *p != '_') return false;
  }
  return isalpha((unsigned char)name[0]);
}

static int vector_bytes(context *c, const char *arch) {
  static const struct {
    const char *name;
    int bytes;
  } archs[] = {{"avx512", 64}, {"avx2", 32}, {"portable", 16}};
  for (size_t i = 0; i < sizeof archs / sizeof archs[0]; i++) {
    if (strcmp(arch, archs[i].name) == 0) return archs[i].bytes;
  }
  refuse(c, nowhere, "unknown architecture '%s'; choose avx512, avx2 or portable", arch);
}

static machine_kind machine_for(context *c, const char *backend) {
  static const char *const names[] = {[MACHINE_PLAIN] = "reference", "simd", "libxsmm", "cuda"};
  if (strcmp(backend, "hip") == 0) return MACHINE_GPU;
  for (machine_kind kind = MACHINE_PLAIN; kind <= MACHINE_GPU; kind++) {
    if (strcmp(backend, names[kind]) == 0) return kind;
  }
  refuse(c, nowhere, "unknown back end '%s'; choose simd, libxsmm, cuda, hip or reference", backend);
}

static target gpu_target(context *c, const target_request *r, target t) {
  const int lanes = r->lanes == 0 ? SECTOR_BYTES / t.machine.real_bytes : r->lanes;
  if (lanes < 1 || lanes > MAX_GPU_LANES || (lanes & (lanes - 1)) != 0) {
    refuse(c, nowhere, "the lanes must be a power of two from 1 to %d", MAX_GPU_LANES);
  }
  const bool is_hip = strcmp(r->backend, "hip") == 0;
  t.machine.gpu = gpu_model_named(c, is_hip && r->gpu == NULL ? "gfx90a" : r->gpu);
  if (is_hip && t.machine.gpu->fetches_ahead)
    refuse(c, nowhere, "hip is for AMD's cards; give --gpu gfx90a, or --backend cuda");
  t.machine.lanes = lanes;
  t.machine.kind = r->no_fuse ? MACHINE_GPU_UNFUSED : MACHINE_GPU;
  t.arch = r->no_fuse ? "unfused" : "fused";
  return t;
}

target target_choose(context *c, const target_request *r) {
  if (!is_identifier(r->name)) refuse(c, nowhere, "'%s' cannot be a name in C; give another with --name", r->name);
  if (strcmp(r->precision, "double") != 0 && strcmp(r->precision, "single") != 0) {
    refuse(c, nowhere, "unknown precision '%s'; choose double or single", r->precision);
  }
  const int real_bytes = strcmp(r->precision, "double") == 0 ? 8 : 4;
  const machine m = {
      .kind = machine_for(c, r->backend), .lanes = vector_bytes(c, r->arch) / real_bytes, .real_bytes = real_bytes};
  target t = {r->name, r->backend, r->arch, m};
  if (t.machine.kind == MACHINE_GPU) return gpu_target(c, r, t);
  if (r->lanes != 0 || r->no_fuse || r->tuned || r->gpu != NULL)
    refuse(c, nowhere, "--gpu, --lanes, --tune and --no-fuse are for the back ends cuda and hip");
  if (t.machine.kind == MACHINE_LIBRARY && strcmp(t.arch, "portable") == 0) {
    refuse(c, nowhere, "libxsmm needs --arch avx2 or avx512");
  }
  if (t.machine.kind == MACHINE_PLAIN) {
    t.arch = "portable";
    t.machine.lanes = 1;
  }
  return t;
}

int target_record_stride(const target *t, const tensor *pool) {
  const int unit = pool->padded ? CACHE_LINE / t->machine.real_bytes : 1;
  return (pool->size + unit - 1) / unit * unit;
}

const char *target_real(const target *t) { return t->machine.real_bytes == 8 ? "double" : "float"; }
