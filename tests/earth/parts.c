/* On several ranks, every cell and ghost has the very material that it has on one. */
#include "comm/world.h"
#include "physics/anisotropy.h"
#include "setup/model.h"

#include <stdio.h>

static bool same(const material *a, const material *b) {
  bool equal = a->rho == b->rho && a->lambda == b->lambda && a->mu == b->mu && a->qp == b->qp && a->qs == b->qs &&
               (a->stiffness == NULL) == (b->stiffness == NULL);
  for (int i = 0; i < STIFFNESS_SIZE && equal && a->stiffness != NULL; i++) equal = a->stiffness[i] == b->stiffness[i];
  return equal;
}

static status compare(const model *part, const model *whole, error *err) {
  if (part->mesh.ghost_count == 0) return fail(err, FAILED, "a part has no ghosts");
  for (local_index c = 0; c < part->mesh.cell_count + part->mesh.ghost_count; c++) {
    const global_id id = part->mesh.id[c];
    if (!same(&part->problem.materials[c], &whole->problem.materials[id])) {
      return fail(err, FAILED, "cell %ld has another material than on one rank", (long)id);
    }
  }
  return part->whole.fluid_cells == whole->whole.fluid_cells ? OK : fail(err, FAILED, "the fluid cells differ");
}

int main(int argc, char **argv) {
  static model part, whole;
  comm ranks;
  tree config = {0};
  error err = {{0}};
  status st = comm_start(&ranks, &err);
  if (st == OK) st = config_read(argv[argc - 1], NULL, 0, &config, &err);
  if (st == OK) st = model_load(config.root, &ranks, &part, &err);
  if (st == OK) st = model_load(config.root, NULL, &whole, &err);
  if (st == OK) st = compare(&part, &whole, &err);
  if (st != OK) fprintf(stderr, "%s\n", err.message);
  model_free(&part);
  model_free(&whole);
  tree_free(&config);
  comm_stop(&ranks);
  return (int)st;
}
