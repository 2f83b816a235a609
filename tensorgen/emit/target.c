#include "emit/target.h"

#include <ctype.h>
#include <string.h>

static bool is_identifier(const char *name) {
  for (const char *p = name; *p != '\0'; p++) {
    if (!isalnum((unsigned char)*p) && *p != '_') return false;
  }
  return isalpha((unsigned char)name[0]);
}

target target_choose(context *c, const char *name, const char *backend, const char *arch, const char *precision) {
  static const struct {
    const char *name;
    int vector_bytes;
  } archs[] = {{"avx512", 64}, {"avx2", 32}, {"portable", 16}};
  const place nowhere = {0};
  if (!is_identifier(name)) refuse(c, nowhere, "'%s' cannot be a name in C; give another with --name", name);
  if (strcmp(precision, "double") != 0 && strcmp(precision, "single") != 0) {
    refuse(c, nowhere, "unknown precision '%s'; choose double or single", precision);
  }
  target t = {name, backend, arch, strcmp(backend, "reference") == 0, strcmp(precision, "double") == 0 ? 8 : 4, 0};
  if (!t.plain && strcmp(backend, "simd") != 0)
    refuse(c, nowhere, "unknown back end '%s'; choose simd or reference", backend);
  for (size_t i = 0; i < sizeof archs / sizeof archs[0]; i++) {
    if (strcmp(arch, archs[i].name) == 0) t.lanes = archs[i].vector_bytes / t.real_bytes;
  }
  if (t.lanes == 0) refuse(c, nowhere, "unknown architecture '%s'; choose avx512, avx2 or portable", arch);
  if (t.plain) t.arch = "portable", t.lanes = 1;
  return t;
}

int target_record_stride(const target *t, const tensor *pool) {
  const int unit = pool->padded ? CACHE_LINE / t->real_bytes : 1;
  return (pool->size + unit - 1) / unit * unit;
}

const char *target_real(const target *t) { return t->real_bytes == 8 ? "double" : "float"; }
