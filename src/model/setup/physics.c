/* The last steps of loading a model. */
#include "setup/model.h"

#include "physics/attenuation.h"
#include "physics/material.h"

#include <stdlib.h>

static const double POOR_FIT = 0.1;

static bool relaxes_alike(const material *a, const material *b) {
  return a->qp == b->qp && a->qs == b->qs && a->lambda == b->lambda && a->mu == b->mu &&
         (a->stiffness == NULL) == (b->stiffness == NULL);
}

static void judge_fit(const node *keys, model *m) {
  const problem *p = &m->problem;
  const attenuation_band band = attenuation_sample_band(&m->attenuation);
  int64_t cells = 0;
  double least = INFINITY, misfit = 0;
  for (local_index cell = 0; cell < m->mesh.cell_count; cell++) {
    const material *own = &p->materials[cell];
    cells += material_attenuates(own);
    if (!material_attenuates(own) || (cell > 0 && relaxes_alike(own, own - 1))) continue;
    least = fmin(least, material_least_q(own));
    misfit = fmax(misfit, attenuation_misfit(&band, own));
  }
  m->physics.attenuating_cells = comm_reduce_integer(p->ranks, COMM_SUM, cells);
  m->physics.least_q = comm_reduce_real(p->ranks, COMM_MIN, least);
  m->physics.q_misfit = comm_reduce_real(p->ranks, COMM_MAX, misfit);
  if (attenuation_fit_error(&m->attenuation, m->physics.least_q) <= POOR_FIT) return;
  warn_with(&m->warnings, node_error, keys,
            "Q is off by up to %.0f%% within the band; give `attenuation` more mechanisms or a narrower band",
            100 * m->physics.q_misfit);
}

status model_load_physics(const node *config, model *m, error *err) {
  if (m->attenuation.mechanisms > 0) judge_fit(model_attenuation_keys(config), m);
  TRY(model_read_terms(config, m, err));
  if (padding_exists(&m->meshing.padding)) TRY(model_damp_padding(config, m, err));
  if (m->problem.precision == PRECISION_SINGLE) TRY(model_compensate_sources(config, m, err));
  const node *initial = node_find(config, "initial");
  return initial != NULL ? model_load_initial(initial, m, err) : OK;
}

void model_physics_free(model_physics *own) {
  for (int n = 0; n < MAX_TERM_READERS; n++) free(own->terms[n].numbers);
  free(own->viscosity);
  free((void *)own->compensated.cells);
  free(own->initial);
}
