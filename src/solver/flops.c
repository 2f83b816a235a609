#include "solver/flops.h"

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

double flops_of_cluster(const domain *d, int cluster) {
  double flops = 0;
  for (cell_kind kind = 0; kind < CELL_KINDS; kind++) {
    const tg_kernel *k = d->backend.kernel[kind][KERNEL_UPDATE];
    const kind_layout *own = &d->layout.kind[kind];
    flops += (double)own->cells[cluster] * (double)k->cost.flops;
    for (const tg_argument *a = k->arguments; a < k->arguments + k->argument_count; a++) {
      for (zone z = 0; z < ZONES && a->storage == TG_LIST; z++) {
        flops += list_flops(a, &store_find(&d->store, kind, a->name, 0)->list, k->program->lanes,
                            own->first_block[z][cluster], own->first_block[z][cluster + 1]);
      }
    }
  }
  return flops;
}
