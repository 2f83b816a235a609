#include "setup/model.h"

#include "mesh/build.h"
#include "meshes/mesh_file.h"
#include "setup/orders.h"

static const material ANY_SOLID = {.mu = 1}, ANY_FLUID = {0};

/* Kernels that this build or machine lacks are refused later, at their key. */
void model_limit_memory(const node *config, model *m) {
  problem *p = &m->problem;
  p->lower_orders = model_allowed_orders(config, m);
  error unused;
  double room = 0;
  status st = footprint_find(p, &m->memory.footprint, &unused);
  if (st == OK) st = footprint_room(p, &room, &unused);
  if (comm_agree(p->ranks, st, &unused) == OK) m->memory.room = comm_reduce_real(p->ranks, COMM_SUM, room);
}

double model_cell_bytes(const void *context, int32_t group, const double position[3], double depth) {
  const model *m = context;
  const material stuff = model_has_material(m, group) ? model_material_at(m, group, position, depth) : ANY_FLUID;
  return footprint_least_of_cell(&m->memory.footprint, &stuff);
}

static status check(const node *config, const model *m, double cells, double bytes, error *err) {
  if (mesh_check_run(cells, bytes, m->memory.room, "fewer cells", err) == OK) return OK;
  return refuse(err, node_find(config, "mesh"), "%s", err->message);
}

/* Tables and grids are read after the mesh, so only constants tell. */
static bool is_all_solid(const node *config, const model *m) {
  if (m->materials.path != NULL || m->materials.count == 0) return false;
  for (const node *keys = node_find(config, "materials")->first; keys != NULL; keys = keys->next) {
    const node *vs = node_find(keys, "vs");
    if (vs == NULL || vs->type != KEY_NUMBER || vs->number == 0) return false;
  }
  return true;
}

status model_check_file_memory(const node *config, const model *m, error *err) {
  if (m->memory.room == 0) return OK;
  const double cells = mesh_file_cell_count(m->meshing.path);
  const double each = footprint_least_of_cell(&m->memory.footprint, is_all_solid(config, m) ? &ANY_SOLID : &ANY_FLUID);
  return check(config, m, cells, cells * each, err);
}

status model_check_memory(const node *config, const mesh_slice *s, const model *m, error *err) {
  if (m->memory.room == 0) return OK;
  double bytes = 0;
  for (local_index cell = 0; cell < s->mesh.cell_count; cell++)
    bytes += footprint_least_of_cell(&m->memory.footprint, &m->materials.of_cell[cell]);
  bytes = comm_reduce_real(m->problem.ranks, COMM_SUM, bytes);
  return comm_agree(m->problem.ranks, check(config, m, (double)m->whole.cells, bytes, err), err);
}
