#include "earth/material_relations.h"

#include "base/numbers.h"
#include "config/config.h"
#include "earth/plausible.h"
#include "physics/material.h"

#include <math.h>

/* Brocher's regressions of 2005 for the crust, in km/s and g/cm^3, with the range in which each is used. */
typedef struct relation {
  double least, most, terms[6];
} relation;

static const relation vp_of_vs = {1e-9, 5, {0.9409, 2.0947, -0.8206, 0.2683, -0.0251}};
static const relation vs_of_vp = {1.5, 8.5, {0.7858, -1.2344, 0.7949, -0.1238, 0.0064}};
static const relation rho_of_vp = {0.9, 9, {0, 1.6612, -0.4721, 0.0671, -0.0043, 0.000106}};

/* The floor on vs raises vp too, as far as is needed to keep their ratio up to this. */
static const double KEPT_RATIO = 2;

static double polynomial(const double *terms, int count, double x) {
  double sum = 0;
  for (int i = count - 1; i >= 0; i--) sum = sum * x + terms[i];
  return sum;
}

static double relate(const relation *r, double speed) {
  const double x = speed / 1000;
  return x >= r->least && x <= r->most ? 1000 * polynomial(r->terms, COUNT_OF(r->terms), x) : NAN;
}

static status refuse_rivals(const node *keys, const char *one, const char *other, error *err) {
  if (node_find(keys, one) == NULL || node_find(keys, other) == NULL) return OK;
  return refuse(err, node_find(keys, other), "give either %s or %s", one, other);
}

status relations_read(const node *keys, material_relations *out, error *err) {
  *out = (material_relations){.brocher = node_find(keys, "relations") != NULL,
                              .vp_over_vs = config_number_or(keys, "vp_over_vs", 0),
                              .min_vs = config_number_or(keys, "min_vs", 0),
                              .qp_over_qs = config_number_or(keys, "qp_over_qs", 0),
                              .qs_polynomial[1] = 1000 * config_number_or(keys, "qs_over_vs", 0)};
  for (meaning q = 0; q <= MEANS_QS; q++) {
    out->constant[q] = node_find(keys, meaning_name(q)) != NULL;
    out->has[q] = out->constant[q];
    out->value[q] = config_number_or(keys, meaning_name(q), 0);
  }
  static const char *const rivals[][2] = {
      {"qs", "qs_over_vs"}, {"qs", "qs_polynomial"}, {"qs_over_vs", "qs_polynomial"}, {"qp", "qp_over_qs"}};
  for (int i = 0; i < COUNT_OF(rivals); i++) TRY(refuse_rivals(keys, rivals[i][0], rivals[i][1], err));
  if (out->qs_polynomial[1] > 0) out->qs_terms = 2;
  const node *terms = node_find(keys, "qs_polynomial");
  if (terms == NULL) return OK;
  if (terms->count < 1 || terms->count > MAX_Q_TERMS) return refuse(err, terms, "give 1 to %d terms", MAX_Q_TERMS);
  out->qs_terms = (int)terms->count;
  config_numbers(terms, out->qs_polynomial);
  return OK;
}

bool relations_wants(const material_relations *r, meaning quantity) {
  if (quantity == MEANS_QP) return !relations_has_qp(r);
  if (quantity == MEANS_QS) return !relations_has_qs(r);
  const bool modulus = quantity == MEANS_LAMBDA || quantity == MEANS_MU;
  return !r->has[quantity] && !(modulus && r->has[MEANS_VP] && r->has[MEANS_VS]);
}

status relations_check(const material_relations *r, const node *keys, const char *contents, error *err) {
  const int speeds = r->has[MEANS_VP] + r->has[MEANS_VS];
  const int moduli = r->has[MEANS_LAMBDA] + r->has[MEANS_MU];
  const bool whole = speeds == 0 ? moduli == 2 : moduli == 0 && (speeds == 2 || r->brocher || r->vp_over_vs > 0);
  const bool dense = r->has[MEANS_RHO] || (r->brocher && speeds > 0);
  if (whole && dense) return OK;
  if (contents == NULL && !dense) return refuse(err, keys, "'rho' is missing; give the density in kg/m^3");
  if (contents == NULL) return refuse(err, keys, "give either vp and vs, or lambda and mu; a fluid has vs or mu 0");
  if (!whole && (speeds != 1 || moduli > 0)) {
    return refuse(err, keys, "%s; with the keys here, that must make either vp and vs, or lambda and mu", contents);
  }
  if (whole)
    return refuse(err, keys, "%s, and no density; add rho%s", contents, speeds > 0 ? ", or `relations: brocher`" : "");
  return refuse(err, keys, "%s, and no %s%s; add `relations: brocher`, or vp_over_vs%s", contents,
                r->has[MEANS_VS] ? "vp" : "vs", dense ? "" : " or density", dense ? "" : " and rho");
}

material material_of_speeds(double rho, double vp, double vs) {
  const double mu = rho * vs * vs;
  return (material){.rho = rho, .lambda = rho * vp * vp - 2 * mu, .mu = mu};
}

/* Returns whether it changed anything. */
static bool apply_floor(const material_relations *r, double *vp, double *vs) {
  if (!(*vs > 0 && *vs < r->min_vs)) return false;
  *vp = fmax(*vp, r->min_vs * fmin(*vp / *vs, KEPT_RATIO));
  *vs = r->min_vs;
  return true;
}

static material elastic_part(const material_relations *r, const double q[MATERIAL_PROPERTIES]) {
  double vp = q[MEANS_VP], vs = q[MEANS_VS];
  if (r->has[MEANS_MU]) {
    vp = sqrt((q[MEANS_LAMBDA] + 2 * q[MEANS_MU]) / q[MEANS_RHO]);
    vs = sqrt(q[MEANS_MU] / q[MEANS_RHO]);
    if (apply_floor(r, &vp, &vs)) return material_of_speeds(q[MEANS_RHO], vp, vs);
    return (material){.rho = q[MEANS_RHO], .lambda = q[MEANS_LAMBDA], .mu = q[MEANS_MU]};
  }
  if (!r->has[MEANS_VS]) vs = r->vp_over_vs > 0 ? vp / r->vp_over_vs : relate(&vs_of_vp, vp);
  apply_floor(r, &vp, &vs);
  if (!r->has[MEANS_VP]) vp = r->vp_over_vs > 0 ? vs * r->vp_over_vs : relate(&vp_of_vs, vs);
  if (r->has[MEANS_RHO]) return material_of_speeds(q[MEANS_RHO], vp, vs);
  return material_of_speeds(vs > 0 ? relate(&rho_of_vp, vp) : NAN, vp, vs);
}

material relations_apply(const material_relations *r, const double given[MATERIAL_PROPERTIES]) {
  double q[MATERIAL_PROPERTIES];
  for (int i = 0; i < MATERIAL_PROPERTIES; i++) q[i] = r->has[i] && !r->constant[i] ? given[i] : r->value[i];
  const material m = elastic_part(r, q);
  double qs = 0;
  if (!material_is_fluid(&m))
    qs = r->qs_terms > 0 ? polynomial(r->qs_polynomial, r->qs_terms, material_vs(&m) / 1000) : q[MEANS_QS];
  double qp = r->qp_over_qs > 0 ? r->qp_over_qs * qs : q[MEANS_QP];
  if (r->shear_loss_only && !material_is_fluid(&m)) {
    const double ratio = material_most_qp(&(material){.lambda = m.lambda, .mu = m.mu, .qs = 1});
    if (r->has[MEANS_QS]) qp = qs * ratio;
    if (r->has[MEANS_QP]) qs = qp / ratio;
  }
  return (material){.rho = m.rho, .lambda = m.lambda, .mu = m.mu, .qp = qp, .qs = qs};
}
