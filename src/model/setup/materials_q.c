/* What Q does to the cells' moduli. It comes last, since the band may follow from the cells. */
#include "setup/materials_entry.h"

void materials_warn_of_unused_q(const node *config, const char *path, model *m) {
  if (model_is_elastic(config)) return;
  warn_with(&m->warnings, error_set, path, 0,
            "its Q is left out, as in the stored run that this one builds on; `attenuation: true` uses it");
}

static bool has_same_moduli(const material *a, const material *b) {
  return a->rho == b->rho && a->lambda == b->lambda && a->mu == b->mu && a->qp == b->qp && a->qs == b->qs &&
         a->stiffness == b->stiffness;
}

static void unrelax(const mesh *cells, model *m) {
  const attenuation *a = &m->attenuation;
  for (material_entry *e = m->materials.table; e < m->materials.table + m->materials.count; e++) {
    if (e->uniform.stiffness == NULL || e->uniform.qp == 0) continue;
    const double factor = attenuation_stiffening(a, e->uniform.qp);
    for (int i = 0; i < STIFFNESS_SIZE; i++) e->stiffness[i] *= factor;
  }
  material given = {0}, unrelaxed = {0}; /* The last, which saves a fit for each cell of a uniform material. */
#pragma omp parallel for schedule(dynamic, 1024) firstprivate(given, unrelaxed)
  for (local_index c = 0; c < cells->cell_count; c++) {
    material *own = &m->materials.of_cell[c];
    if (!has_same_moduli(own, &given)) {
      given = unrelaxed = *own;
      attenuation_unrelax(a, &unrelaxed);
    }
    *own = unrelaxed;
  }
}

status materials_apply_q(const node *config, const mesh *cells, int64_t lossy, model *m, error *err) {
  if (model_is_elastic(config)) {
    for (local_index c = 0; c < cells->cell_count; c++) m->materials.of_cell[c].qp = m->materials.of_cell[c].qs = 0;
    return OK;
  }
  const node *keys = node_find(config, "attenuation");
  if (lossy == 0 && keys != NULL)
    warn_with(&m->warnings, node_error, keys, "no cell has a Q, so the run is elastic; give the materials qp and qs");
  if (lossy == 0) return OK;
  TRY(model_choose_attenuation(config, cells, m, err));
  unrelax(cells, m);
  return OK;
}
