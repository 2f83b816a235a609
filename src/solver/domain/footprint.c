#include "solver/footprint.h"

#include "lts/schedule.h"
#include "solver/attenuation.h"
#include "solver/device/backend.h"
#include "solver/domain/layout.h"

static double bytes_of_one(const tg_program *waves, const tg_argument *a) {
  return (double)tg_bytes(waves, a, waves->lanes) / waves->lanes;
}

status footprint_find(const problem *p, footprint *out, error *err) {
  backend b = {0};
  const status st = backend_choose(p->backend, p->order, p->precision, &b, err);
  if (st != OK) return st;
  *out = (footprint){.problem = p, .on_gpu = b.device != &device_host};
  for (cell_kind kind = 0; kind < CELL_KINDS; kind++) {
    const tg_kernel *k = b.kernel[kind][KERNEL_UPDATE];
    for (const tg_argument *a = k->arguments; a < k->arguments + k->argument_count; a++) {
      if (a->storage == TG_BATCHED) out->cell_bytes[kind] += bytes_of_one(k->program, a);
    }
    const bool fluid = kind == CELL_ACOUSTIC;
    out->mechanism_bytes[kind] =
        (fluid ? 1 : 2) * bytes_of_one(b.waves, backend_argument(&b, kind, fluid ? "fluid_memory" : "memory")) +
        bytes_of_one(b.waves, backend_argument(&b, kind, "relaxation"));
    for (const tg_access *a = k->accesses; a < k->accesses + k->access_count; a++) {
      if (k->arguments[a->map].storage == TG_MAP)
        out->slot_bytes[kind] = bytes_of_one(k->program, &k->arguments[a->pool]);
    }
  }
  return OK;
}

double footprint_of_cell(const footprint *f, const int32_t *part_of, local_index cell) {
  const problem *p = f->problem;
  const lts_clusters *c = p->clusters;
  const cell_kind kind = problem_cell_kind(p, cell);
  int indices = CELL_FACES; /* In the maps and lists of one phase. */
  double bytes = f->cell_bytes[kind];
  if (material_attenuates(&p->materials[cell])) bytes += p->attenuation.mechanisms * f->mechanism_bytes[kind];
  for (int face = 0; face < CELL_FACES; face++) {
    const face_route route = layout_route(p, c, cell, face);
    if (route == ROUTE_NONE) continue;
    const local_index other = p->mesh->twin[cell][face] / CELL_FACES;
    const int finer_by = c->of_cell[other] - c->of_cell[cell];
    const lts_role role = finer_by == 0 ? LTS_FIRST : finer_by > 0 ? LTS_FINER : LTS_COARSER;
    const bool shared = other < p->mesh->cell_count && (part_of == NULL || part_of[other] == part_of[cell]);
    const double slot = fmax(f->slot_bytes[kind], f->slot_bytes[material_kind(&p->materials[other])]);
    bytes += (shared ? 0.5 : 1) * lts_ring_size(role, c->rate) * slot;
    if (route != ROUTE_TWIN) indices += 2 * lts_parts(role, c->rate);
  }
  return bytes + (double)sizeof(int32_t) * indices * lts_phases(c->rate);
}
