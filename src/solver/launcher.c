#include "solver/launcher.h"

#include "base/alloc.h"
#include "base/denormals.h"
#include "lts/schedule.h"

#include <omp.h>
#include <stdlib.h>

/* A task's first block is not prefetched, so tasks should be long; but the last must not keep the others waiting. */
enum { MAX_TASK_BLOCKS = 64, TASKS_PER_THREAD = 8 };

/* About ten microseconds. A tick with less is done before a team of threads would have started. */
static const double flops_worth_threads = 4e5;

typedef struct launch {
  const tg_kernel *kernel;
  void *const *arguments;
  int64_t first, end;
} launch;

static status bind_arguments(launcher *l, cell_kind kind, kernel_role role, error *err) {
  const tg_kernel *k = l->domain->backend.kernel[kind][role];
  void **bound = l->arguments[kind][role] = alloc_array((int64_t)l->phases * k->argument_count, sizeof *bound);
  if (bound == NULL) return fail_memory(err);
  for (int phase = 0; phase < l->phases; phase++) {
    for (int i = 0; i < k->argument_count; i++) {
      const array *a = store_find(&l->domain->store, kind, k->arguments[i].name, phase);
      if (a == NULL) return fail(err, FAILED, "nothing provides %s to the kernel %s", k->arguments[i].name, k->name);
      *bound++ = a->data;
    }
  }
  return OK;
}

/* Counts only the lanes that have entries. */
static double list_flops(const tg_argument *a, const tg_list *list, int lanes, int64_t first, int64_t end) {
  double flops = 0;
  for (int64_t block = first; block < end; block++) {
    for (int64_t layer = tg_list_begin(list, block); layer < tg_list_begin(list, block + 1); layer++) {
      const int64_t each = a->per_entry.flops + (layer == tg_list_begin(list, block) ? a->if_any.flops : 0);
      for (int lane = 0; lane < lanes; lane++)
        flops += list->entries[layer * a->size * lanes + lane] >= 0 ? (double)each : 0;
    }
  }
  return flops;
}

static void count_flops(launcher *l, cell_kind kind) {
  const tg_kernel *k = l->domain->backend.kernel[kind][KERNEL_UPDATE];
  const kind_layout *own = &l->domain->layout.kind[kind];
  for (int cluster = 0; cluster < l->domain->clusters.count; cluster++) {
    l->step_flops[cluster] += (double)own->cells[cluster] * (double)k->cost.flops;
    for (int i = 0; i < k->argument_count; i++) {
      if (k->arguments[i].storage != TG_LIST) continue;
      l->step_flops[cluster] += list_flops(&k->arguments[i], l->arguments[kind][KERNEL_UPDATE][i], k->program->lanes,
                                           own->first_block[cluster], own->first_block[cluster + 1]);
    }
  }
}

status launcher_create(const domain *d, launcher *out, error *err) {
  *out = (launcher){.domain = d, .phases = lts_phases(d->clusters.rate)};
  status st = OK;
  for (cell_kind kind = 0; kind < CELL_KINDS; kind++) {
    for (kernel_role role = 0; role < KERNEL_ROLES && st == OK; role++) st = bind_arguments(out, kind, role, err);
    if (st == OK) count_flops(out, kind);
  }
  return st;
}

/* Runs the blocks from `first` to before `end`, counted through all the launches. */
static void run_range(const launch *launches, int count, int64_t first, int64_t end) {
  const uint64_t mode = denormals_flush();
  for (const launch *one = launches; one < launches + count && end > 0; one++) {
    const int64_t length = one->end - one->first;
    if (first < length)
      one->kernel->run(one->arguments, one->first + (first > 0 ? first : 0),
                       one->first + (end < length ? end : length));
    first -= length;
    end -= length;
  }
  denormals_restore(mode);
}

void launcher_run(const launcher *l, kernel_role role, int64_t tick, int due) {
  const domain *d = l->domain;
  launch launches[CELL_KINDS * LTS_MAX_CLUSTERS];
  int count = 0;
  int64_t blocks = 0;
  double flops = 0;
  for (cell_kind kind = 0; kind < CELL_KINDS; kind++) {
    const tg_kernel *k = d->backend.kernel[kind][role];
    const int64_t *first = d->layout.kind[kind].first_block;
    for (int cluster = 0; cluster < due; cluster++) {
      const int64_t phase = tick / d->clusters.period[cluster] % l->phases;
      if (first[cluster] == first[cluster + 1]) continue;
      launches[count++] =
          (launch){k, l->arguments[kind][role] + phase * k->argument_count, first[cluster], first[cluster + 1]};
    }
    blocks += first[due];
    flops += (double)(first[due] * k->program->lanes * k->cost.flops);
  }
  const int threads = omp_get_max_threads();
  if (threads == 1 || flops < flops_worth_threads) {
    run_range(launches, count, 0, blocks);
    return;
  }
  const int64_t share = blocks / ((int64_t)threads * TASKS_PER_THREAD) + 1,
                task = share < MAX_TASK_BLOCKS ? share : MAX_TASK_BLOCKS;
#pragma omp parallel for schedule(dynamic)
  for (int64_t first = 0; first < blocks; first += task) run_range(launches, count, first, first + task);
}

void launcher_free(launcher *l) {
  for (int kind = 0; kind < CELL_KINDS; kind++) {
    for (int role = 0; role < KERNEL_ROLES; role++) free(l->arguments[kind][role]);
  }
  *l = (launcher){0};
}
