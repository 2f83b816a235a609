#include "solver/device/backend.h"

#include "kernels/programs.h"

#include <stdio.h>
#include <string.h>
#include <tensorgen/compare.h>

static bool is_auto(const char *name) { return name == NULL || strcmp(name, "auto") == 0; }

static bool is_for_gpu(const tg_program *p) { return p->kernels->device != NULL; }

/* The higher the faster. `auto` never takes what has none. */
static int priority(const tg_program *p) {
  if (is_for_gpu(p)) return strcmp(p->arch, "fused") == 0 ? 1000 : 0;
  if (strcmp(p->backend, "reference") == 0) return 0;
  return 2 * p->lanes + (strcmp(p->backend, "simd") == 0);
}

static bool has_name(const tg_program *p, const char *name) {
  if (is_auto(name)) return priority(p) > 0;
  char full[64];
  snprintf(full, sizeof full, "%s-%s", p->backend, p->arch);
  return strcmp(name, p->backend) == 0 || strcmp(name, full) == 0;
}

static bool is_for(const kernel_set *set, int order, precision wanted) {
  return set->order == order && set->waves->real_bytes == (wanted == PRECISION_SINGLE ? 4 : 8);
}

static const char *how_to_get(const char *name) {
  if (strcmp(name, "cuda") == 0) return ", or build where CMake finds nvcc, with -DSEISSOLC_GPU_ARCHS=all";
  if (strcmp(name, "hip") == 0)
    return ", or build where CMake finds hipcc, with -DSEISSOLC_GPU_ARCHS=gfx90a or your card's name";
  return strcmp(name, "libxsmm") == 0 ? ", or install libxsmm and run scripts/build" : "";
}

static status refuse_name(const char *name, int order, precision wanted, error *err) {
  char names[256] = "";
  for (const kernel_set *set = kernel_sets; set < kernel_sets + kernel_set_count; set++) {
    const size_t used = strlen(names);
    if (is_for(set, order, wanted) && strstr(names, set->waves->backend) == NULL) {
      snprintf(names + used, sizeof names - used, ", %s", set->waves->backend);
    }
  }
  if (names[0] == '\0')
    return fail(err, BAD_INPUT, "this build has no kernels of order %d; add it to SEISSOLC_ORDERS", order);
  return fail(err, BAD_INPUT, "backend '%.60s' is not in this build; choose one of auto%s%s", name, names,
              how_to_get(name));
}

/* A CPU that stood in for a broken GPU would take far longer, and not say why. */
static status refuse_card(const tg_program *p, const tg_error *why, error *err) {
  return fail(err, BAD_INPUT, "backend '%s' cannot use this machine's GPU: %s. For the CPU, choose backend simd",
              p->backend, why->message);
}

/* Of two programs for a GPU, the one for the newer card is the better. */
static bool is_better(const kernel_set *set, const kernel_set *best) {
  if (best == NULL) return true;
  const int lead = priority(set->waves) - priority(best->waves);
  return lead > 0 || (lead == 0 && set->capability > best->capability);
}

status backend_choose(const char *name, int order, precision wanted, backend *out, error *err) {
  const kernel_set *best = NULL, *too_new = NULL;
  tg_error why_not = {""};
  tg_card card = {0};
  for (const kernel_set *set = kernel_sets; set < kernel_sets + kernel_set_count; set++) {
    if (!is_for(set, order, wanted) || !has_name(set->waves, name) || !is_better(set, best)) continue;
    if (!is_for_gpu(set->waves)) {
      if (tg_check_usable(set->waves, &why_not)) best = set;
      continue;
    }
    const tg_card_state state = device_gpu->find_card(&card, &why_not);
    if (state == TG_CARD_UNUSABLE) return refuse_card(set->waves, &why_not, err);
    if (state == TG_CARD_READY && set->capability > card.capability) too_new = set;
    if (state == TG_CARD_READY && set->capability <= card.capability) best = set;
  }
  if (too_new != NULL && (best == NULL || !is_for_gpu(best->waves))) {
    snprintf(why_not.message, sizeof why_not.message,
             "this build's kernels are for newer cards than the %.100s; add sm_%d to SEISSOLC_GPU_ARCHS", card.name,
             card.capability);
    return refuse_card(too_new->waves, &why_not, err);
  }
  if (best != NULL) {
    const bool on_gpu = is_for_gpu(best->waves);
    const bool has_faces = best->faces != NULL && (on_gpu || tg_check_usable(best->faces, &why_not));
    *out = (backend){best->waves, best->points, has_faces ? best->faces : NULL, on_gpu ? device_gpu : &device_host};
    return OK;
  }
  if (why_not.message[0] == '\0') return refuse_name(is_auto(name) ? "auto" : name, order, wanted, err);
  if (is_auto(name))
    return fail(err, BAD_INPUT,
                "this build's kernels do not run here; build it on this machine, or with the release preset");
  return fail(err, BAD_INPUT, "backend '%.60s' cannot run here: %s; choose backend auto", name, why_not.message);
}

status backend_at_order(const backend *b, int order, backend *out, error *err) {
  char name[64];
  snprintf(name, sizeof name, "%s-%s", b->waves->backend, b->waves->arch);
  return backend_choose(name, order, b->waves->real_bytes == sizeof(float) ? PRECISION_SINGLE : PRECISION_DOUBLE, out,
                        err);
}

status backend_prepare(const backend *b, const tg_kernel *k, error *err) {
  tg_error why;
  if (b->device->is_host || b->device->prepare(k, &why)) return OK;
  return fail(err, BAD_INPUT, "%s; build with this card in SEISSOLC_GPU_ARCHS, or choose backend simd", why.message);
}

status backend_verify(const tg_kernel *k, int order, error *err) {
  enum { SEED = 1 };
  backend plain = {0};
  TRY(backend_choose("reference", order, PRECISION_DOUBLE, &plain, err));
  const tg_kernel *reference = tg_find_kernel(plain.waves, k->name);
  if (reference == NULL) return fail(err, FAILED, "%s lacks the kernel %s", plain.waves->name, k->name);
  double difference = 0;
  tg_error why;
  if (!tg_compare(k, reference, SEED, &difference, &why))
    return fail(err, FAILED, "the kernel %s could not be checked: %s; choose backend simd", k->name, why.message);
  if (difference <= tg_tolerance(k->program)) return OK;
  return fail(err, FAILED, "the %s kernel %s is wrong by %.1e on this machine; choose backend simd, and report this",
              k->program->backend, k->name, difference);
}
