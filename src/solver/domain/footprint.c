#include "solver/footprint.h"

#include "lts/schedule.h"
#include "solver/attenuation.h"

#include "solver/domain/domain.h"

static double bytes_of_one(const tg_program *waves, const tg_argument *a) {
  return (double)tg_bytes(waves, a, waves->lanes) / waves->lanes;
}

static bool is_in_earlier_role(const backend *b, cell_kind kind, int role, const char *name) {
  for (int earlier = 0; earlier < role; earlier++) {
    if (tg_find_argument(b->kernel[kind][earlier], name) >= 0) return true;
  }
  return false;
}

static double batched_bytes(const backend *b, cell_kind kind) {
  double bytes = 0;
  for (int role = 0; role < b->roles; role++) {
    if (role_reduces((kernel_role)role)) continue;
    const tg_kernel *k = b->kernel[kind][role];
    for (const tg_argument *a = k->arguments; a < k->arguments + k->argument_count; a++) {
      if (a->storage == TG_BATCHED && !a->is_tape && !is_in_earlier_role(b, kind, role, a->name))
        bytes += bytes_of_one(b->waves, a);
    }
  }
  return bytes;
}

/* Of one record of a pool, and of its adjoint. */
static double record_bytes(const backend *b, cell_kind kind, const char *pool) {
  const int copies = backend_adjoint_argument(b, kind, pool) != NULL ? 2 : 1;
  return copies * bytes_of_one(b->waves, backend_argument(b, kind, pool));
}

footprint footprint_of_backend(const backend *b, const problem *p, const lts_clusters *c) {
  footprint f = {.problem = p, .clusters = c, .on_gpu = !b->device->is_host};
  const double rates = record_bytes(b, CELL_ELASTIC, "relaxation") + record_bytes(b, CELL_ELASTIC, "trace_gain");
  const double list_entry = bytes_of_one(b->waves, backend_argument(b, CELL_ELASTIC, "mechanisms"));
  f.compensation_bytes = COMPENSATED_RECORDS * record_bytes(b, CELL_ELASTIC, "memory");
  for (cell_kind kind = 0; kind < CELL_KINDS; kind++) {
    const bool fluid = kind == CELL_ACOUSTIC;
    f.cell_bytes[kind] = batched_bytes(b, kind);
    f.slot_bytes[kind] = record_bytes(b, kind, fluid ? "fluid_slots" : "slots");
    /* A solid has a record for the normal stresses and one for the shear stresses. */
    f.mechanism_bytes[kind] =
        list_entry + rates + (fluid ? record_bytes(b, kind, "fluid_memory") : 2 * record_bytes(b, kind, "memory"));
  }
  return f;
}

status footprint_find(const problem *p, footprint *out, error *err) {
  backend b = {0};
  const status st = backend_choose(p->backend, p->order, p->precision, &b, err);
  if (st == OK) *out = footprint_of_backend(&b, p, p->clusters);
  return st;
}

status footprint_room(const problem *p, double *bytes, error *err) {
  backend b = {0};
  device *d = NULL;
  status st = backend_choose(p->backend, p->order, p->precision, &b, err);
  if (st != OK) return st;
  st = b.device->open(p, &d, err);
  if (st == OK) st = b.device->room(d, bytes, err);
  b.device->close(d);
  return st;
}

static double own_bytes(const footprint *f, cell_kind kind, const material *stuff) {
  const int mechanisms = material_attenuates(stuff) ? f->problem->attenuation.mechanisms : 0;
  return f->cell_bytes[kind] + mechanisms * f->mechanism_bytes[kind];
}

/* An inner face has at least one slot for each of its cells. Even in a slab, under a quarter of the faces are outer. */
double footprint_least_of_cell(const footprint *f, const material *stuff) {
  const cell_kind kind = material_kind(stuff);
  return own_bytes(f, kind, stuff) + (CELL_FACES - 1) * f->slot_bytes[kind];
}

double footprint_of_cell(const footprint *f, const int32_t *part_of, local_index cell) {
  const problem *p = f->problem;
  const lts_clusters *c = f->clusters;
  const cell_kind kind = problem_cell_kind(p, cell);
  int indices = CELL_FACES; /* In the maps and lists of one phase. */
  double bytes = own_bytes(f, kind, &p->materials[cell]);
  if (problem_find_compensated(p, cell) >= 0) bytes += f->compensation_bytes;
  for (int face = 0; face < CELL_FACES; face++) {
    const face_route route = layout_route(p, c, cell, face);
    if (route == ROUTE_NONE) continue;
    const local_index other = p->mesh->neighbour_side[cell][face] / CELL_FACES;
    const int finer_by = c->of_cell[other] - c->of_cell[cell];
    const lts_role role = finer_by == 0 ? LTS_FIRST : finer_by > 0 ? LTS_FINER : LTS_COARSER;
    const bool shared = other < p->mesh->cell_count && (part_of == NULL || part_of[other] == part_of[cell]);
    const double slot = fmax(f->slot_bytes[kind], f->slot_bytes[material_kind(&p->materials[other])]);
    bytes += (shared ? 0.5 : 1) * lts_ring_size(role, c->rate) * slot;
    if (route != ROUTE_DIRECT) indices += 2 * lts_parts(role, c->rate);
  }
  return bytes + (double)sizeof(int32_t) * indices * lts_phases(c->rate);
}
