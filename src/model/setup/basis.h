/* A *basis* is what several runs share: the mesh, and the materials of its cells. A box is meshed for all the sources
 * of the config, and Q gets one band for them all. Each run then finds its own orders, steps and parts.
 *
 * What returns a status is collective. */
#pragma once

#include "setup/model.h"

/* It is never copied. Its model has no problem to solve, and keeps its sources and receivers as they were located. */
struct model_basis {
  model model;
  mesh_slice slice;
  const struct known_places *places; /* NULL, or what stands in for the mesh: see unmeshed.h. */
};

/* One run's claim on a basis. */
typedef struct model_share {
  const model_basis *basis; /* NULL if the run makes all for itself. */
  int64_t event;            /* Of the basis's catalogue, if the run's config has `event: each`. */
  bool is_adjoint;
} model_share;

typedef struct basis_options {
  bool runs; /* These three are as in a model_purpose. */
  int planned_parts;
  mesh_listener listener;
  bool has_foci; /* Its runs are for Green's functions: see foci.h. */
} basis_options;

/* Refuses an event of the catalogue that is not in the mesh. Borrows `config` and `ranks`. Release `out` with
 * model_basis_free, after a failure too. */
status model_basis_load(const node *config, const comm *ranks, basis_options options, model_basis *out, error *err);

/* The event of its catalogue whose pulses reach the highest frequency. */
int64_t model_basis_sharpest_event(const model_basis *b);

/* As model_resume, on the ranks of a basis, which it borrows. `config` has the basis's mesh, materials and order. */
status model_load_share(const node *config, model_share share, const model_checkpoint *from, model *out, error *err);

void model_basis_free(model_basis *b); /* Accepts a zeroed value. */
