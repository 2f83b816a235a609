#include "solver/backend.h"

#include "kernels/programs.h"

#include <stdio.h>
#include <string.h>

static bool has_name(const tg_program *p, const char *name) {
  char full[64];
  snprintf(full, sizeof full, "%s-%s", p->backend, p->arch);
  return name == NULL || strcmp(name, "auto") == 0 || strcmp(name, p->backend) == 0 || strcmp(name, full) == 0;
}

static status refuse_name(const char *name, const kernel_set *like, error *err) {
  char names[256] = "auto, simd";
  for (const kernel_set *set = kernel_sets; set < kernel_sets + kernel_set_count; set++) {
    const tg_program *p = set->waves;
    if (set->order != like->order || p->real_bytes != like->waves->real_bytes || !tg_usable(p)) continue;
    const size_t used = strlen(names);
    snprintf(names + used, sizeof names - used, p->lanes > 1 ? ", %s-%s" : ", %s", p->backend, p->arch);
  }
  return fail(err, BAD_INPUT, "backend '%.60s' is not in this build, or does not run on this CPU; choose one of %s",
              name, names);
}

status backend_choose(const char *name, int order, precision wanted, backend *out, error *err) {
  const kernel_set *best = NULL, *any = NULL;
  for (const kernel_set *set = kernel_sets; set < kernel_sets + kernel_set_count; set++) {
    if (set->order != order || set->waves->real_bytes != (wanted == PRECISION_SINGLE ? 4 : 8)) continue;
    any = set;
    if (!has_name(set->waves, name) || !tg_usable(set->waves)) continue;
    if (best == NULL || set->waves->lanes > best->waves->lanes) best = set;
  }
  if (any == NULL)
    return fail(err, BAD_INPUT, "this build has no kernels of order %d; add it to SEISSOLC_ORDERS", order);
  if (best == NULL) return refuse_name(name, any, err);
  if (best->waves->lanes == 1 && (name == NULL || strcmp(name, "auto") == 0)) {
    return fail(
        err, BAD_INPUT,
        "this build's kernels need instructions that this CPU lacks; build it here, or with the release preset");
  }

  static const char *const kinds[CELL_KINDS] = {"elastic", "acoustic"};
  static const char *const roles[KERNEL_ROLES] = {"update", "correct", "predict", "measure"};
  *out = (backend){.waves = best->waves, .points = best->points};
  for (int kind = 0; kind < CELL_KINDS; kind++) {
    for (int role = 0; role < KERNEL_ROLES; role++) {
      char kernel[64];
      snprintf(kernel, sizeof kernel, "%s_%s", kinds[kind], roles[role]);
      out->kernel[kind][role] = tg_find_kernel(best->waves, kernel);
      if (out->kernel[kind][role] == NULL)
        return fail(err, FAILED, "%s lacks the kernel %s", best->waves->name, kernel);
    }
  }
  return OK;
}

const tg_argument *backend_argument(const backend *b, cell_kind kind, const char *name) {
  for (int role = 0; role < KERNEL_ROLES; role++) {
    const int found = tg_find_argument(b->kernel[kind][role], name);
    if (found >= 0) return &b->kernel[kind][role]->arguments[found];
  }
  return NULL;
}
