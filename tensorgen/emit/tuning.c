#include "emit/tuning.h"

#include "support/text.h"

#include <stdlib.h>
#include <string.h>

static const place nowhere = {0};

/* From the table of compute capabilities in the CUDA programming guide, and AMD's MI200 instruction set manual.
 * sm_86 stands for sm_89 and sm_120 too, and sm_90 for sm_100. */
static const gpu_model models[] = {
    {"sm_90", 32, 128, 227 << 10, 228 << 10, 1 << 10, 64 << 10, true},
    {"sm_80", 32, 128, 163 << 10, 164 << 10, 1 << 10, 64 << 10, true},
    {"sm_86", 32, 128, 99 << 10, 100 << 10, 1 << 10, 64 << 10, true},
    {"gfx90a", 64, 128, 64 << 10, 64 << 10, 0, 128 << 10, false},
};

static const struct key {
  const char *name;
  size_t offset;
  int least, most;
} keys[] = {
    {"threads", offsetof(gpu_tuning, threads), 32, 1024},     /* Of a block. */
    {"resident", offsetof(gpu_tuning, resident), 0, 32},      /* The blocks on a unit that registers must allow. */
    {"width", offsetof(gpu_tuning, width), 1, MAX_GPU_LANES}, /* The most lanes for a block of threads. */
    {"prefetch", offsetof(gpu_tuning, prefetch), 0, 1},       /* Ask for a block's own arguments at its start. */
    {"async", offsetof(gpu_tuning, async), 0, 1},             /* Gather records in the background. */
    {"hold", offsetof(gpu_tuning, hold), 0, 1},               /* Load once what all of a thread's iterations share. */
    {"interleave", offsetof(gpu_tuning, interleave), 0, 1},   /* Work out together two results of the same load. */
    {"merge", offsetof(gpu_tuning, merge), 0, 1},             /* Run stages with the same code side by side. */
    {"inline", offsetof(gpu_tuning, inlines), 0, 1},          /* Put the stages outside regions in the kernel's body. */
};

const gpu_model *gpu_model_named(context *c, const char *name) {
  text names = text_new(c);
  for (size_t i = 0; i < sizeof models / sizeof models[0]; i++) {
    if (name == NULL || strcmp(name, models[i].name) == 0) return &models[i];
    put(&names, "%s%s", i > 0 ? ", " : "", models[i].name);
  }
  refuse(c, nowhere, "unknown GPU '%s'; choose one of %s", name, names.data);
}

static const struct key *key_named(context *c, const char *name) {
  text names = text_new(c);
  for (size_t i = 0; i < sizeof keys / sizeof keys[0]; i++) {
    if (strcmp(name, keys[i].name) == 0) return &keys[i];
    put(&names, "%s%s", i > 0 ? ", " : "", keys[i].name);
  }
  refuse(c, nowhere, "--tune has no key '%s'; choose among %s", name, names.data);
}

static void apply(context *c, const char *pairs, gpu_tuning *tuning) {
  for (char *rest = printed(c, "%s", pairs); rest != NULL;) {
    char *value = strsep(&rest, ",");
    char *end = NULL;
    const struct key *key = key_named(c, strsep(&value, "="));
    const long number = value == NULL ? -1 : strtol(value, &end, 10);
    if (number < key->least || number > key->most || end == value || *end != '\0')
      refuse(c, nowhere, "--tune needs %s=N, with N from %d to %d", key->name, key->least, key->most);
    *(int *)((char *)tuning + key->offset) = (int)number;
  }
}

static void settle(context *c, machine *m) {
  gpu_tuning *t = &m->tuning;
  if (t->threads % m->gpu->warp != 0)
    refuse(c, nowhere, "the threads must be a multiple of %d on %s", m->gpu->warp, m->gpu->name);
  if ((t->width & (t->width - 1)) != 0) refuse(c, nowhere, "the width must be a power of two");
  if (t->width > m->lanes) t->width = m->lanes;
  if (!m->gpu->fetches_ahead) t->prefetch = t->async = 0;
  if (m->kind == MACHINE_GPU_UNFUSED)
    *t = (gpu_tuning){.threads = t->threads, .resident = t->resident, .width = m->lanes};
}

/* A name without its module stands for that kernel in every module. */
static bool is_called(const kernel *k, const char *name, size_t length) {
  const size_t own = strlen(k->name);
  return own >= length && strncmp(k->name + own - length, name, length) == 0 &&
         (own == length || k->name[own - length - 1] == '_');
}

static void apply_setting(context *c, const program *p, const char *setting) {
  const char *colon = strchr(setting, ':');
  bool applied = false;
  for (int n = 0; n < p->kernels.count; n++) {
    kernel *k = p->kernels.at[n];
    if (colon != NULL && !is_called(k, setting, (size_t)(colon - setting))) continue;
    apply(c, colon == NULL ? setting : colon + 1, &k->machine.tuning);
    applied = true;
  }
  if (colon != NULL && !applied)
    refuse(c, nowhere, "--tune names the kernel '%.*s', which the program lacks; --report lists them",
           (int)(colon - setting), setting);
}

void tune_kernels(context *c, const program *p, machine m, const char *const *settings, int count) {
  if (m.gpu != NULL) {
    m.tuning = (gpu_tuning){.threads = DEFAULT_THREADS,
                            .width = m.lanes,
                            .prefetch = 1,
                            .async = 1,
                            .hold = 1,
                            .interleave = 1,
                            .merge = 1};
  }
  for (int n = 0; n < p->kernels.count; n++) p->kernels.at[n]->machine = m;
  for (int i = 0; i < count; i++) apply_setting(c, p, settings[i]);
  for (int n = 0; n < p->kernels.count && m.gpu != NULL; n++) settle(c, &p->kernels.at[n]->machine);
}
