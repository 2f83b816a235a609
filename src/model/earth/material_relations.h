/* From the quantities that a table or a grid has at a point to a whole material: constants in their place, relations
 * for those that are lacking, the floor on vs, and rules for Q. */
#pragma once

#include "grids/labels.h"
#include "physics/material.h"
#include "yaml/tree.h"

enum { MAX_Q_TERMS = 8 };

typedef struct material_relations {
  bool has[MATERIAL_PROPERTIES];      /* Whether each is given at all, */
  bool constant[MATERIAL_PROPERTIES]; /* and whether as a number. */
  double value[MATERIAL_PROPERTIES];  /* Of the constants. */
  bool brocher;
  bool shear_loss_only;                  /* A file has one Q, and this supplies the other. */
  double vp_over_vs, min_vs, qp_over_qs; /* 0 if not given. */
  int qs_terms;
  double qs_polynomial[MAX_Q_TERMS]; /* In vs in km/s. */
} material_relations;

/* From the keys of one material. */
status relations_read(const node *keys, material_relations *out, error *err);

/* Whether a table's or a grid's values of this quantity would be used. */
bool relations_wants(const material_relations *r, meaning quantity);

/* Once `has` is complete: refuses relations that leave the density or a speed open. `contents` says what the file has,
 * and is NULL without one. */
status relations_check(const material_relations *r, const node *keys, const char *contents, error *err);

static inline bool relations_has_qp(const material_relations *r) { return r->has[MEANS_QP] || r->qp_over_qs > 0; }
static inline bool relations_has_qs(const material_relations *r) { return r->has[MEANS_QS] || r->qs_terms > 0; }

/* `given` needs only what is not constant. Beyond the range of a relation the result has NaN in it. */
material relations_apply(const material_relations *r, const double given[MATERIAL_PROPERTIES]);

/* An isotropic material without a Q. */
material material_of_speeds(double rho, double vp, double vs);
