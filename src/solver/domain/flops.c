#include "solver/domain/flops.h"

#include "solver/attenuation.h"

#include <string.h>

/* A lane without a Q may be on the list `mechanisms`, to fill its block. */
static bool lane_works(const domain *d, const tg_argument *list, local_index cell) {
  return cell != IDLE_LANE &&
         (strcmp(list->name, "mechanisms") != 0 || material_attenuates(&d->problem->materials[cell]));
}

static double list_flops(const domain *d, cell_kind kind, const tg_argument *a, int64_t first, int64_t end) {
  const tg_list *list = &store_find(&d->store, kind, a->name, 0)->list;
  const int lanes = d->backend.waves->lanes;
  double flops = 0;
  for (int64_t block = first; block < end; block++) {
    for (int64_t layer = tg_list_begin(list, block); layer < tg_list_begin(list, block + 1); layer++) {
      const int64_t each = a->per_entry.flops + (layer == tg_list_begin(list, block) ? a->if_any.flops : 0);
      for (int lane = 0; lane < lanes; lane++) {
        const bool listed = list->entries[layer * a->size * lanes + lane] >= 0;
        flops += listed && lane_works(d, a, d->layout.kind[kind].cell[block * lanes + lane]) ? (double)each : 0;
      }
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
      for (zone z = 0; z < ZONES && a->storage == TG_LIST; z++)
        flops += list_flops(d, kind, a, own->first_block[z][cluster], own->first_block[z][cluster + 1]);
    }
  }
  return flops;
}
