/* Judges every node of a medium, and names the place of the first that cannot be right. */
#include "earth/medium_parts.h"

#include "base/numbers.h"
#include "physics/material.h"
#include "text/text.h"

#include <math.h>
#include <stdio.h>

static int64_t node_count(const medium *m) {
  return m->data.kind == FIELD_CONSTANT ? 1 : grid_node_count(&m->data.nodes);
}

static const char *other_unit(meaning quantity) {
  if (quantity == MEANS_RHO) return "g/cm3";
  return quantity <= MEANS_VS ? "km/s" : "GPa";
}

/* The key that gave a quantity, if one did. */
static const node *key_of(const medium *m, meaning quantity) {
  const char *names[3] = {quantity != MEANS_NOTHING ? meaning_name(quantity) : "", "", ""};
  if (quantity == MEANS_QS) {
    names[1] = "qs_over_vs";
    names[2] = "qs_polynomial";
  }
  if (quantity == MEANS_QP) names[1] = "qp_over_qs";
  const node *key = NULL;
  for (int i = 0; i < 3 && key == NULL; i++) key = node_find(m->keys, names[i]);
  return key;
}

static status refuse_node(const medium *m, int64_t node_index, finding *f, error *err) {
  const node *key = key_of(m, f->quantity);
  if (m->data.kind == FIELD_CONSTANT || (key != NULL && (f->verdict == WRONG_UNIT || f->quantity >= MEANS_QP))) {
    return refuse(err, key != NULL ? key : m->keys, "%s", f->text);
  }
  char remedy[200] = "";
  if (f->verdict == WRONG_UNIT) {
    text_append(remedy, sizeof remedy, ", or say what the unit is, as `units: {%s: %s}`",
                meaning_dimension(f->quantity), other_unit(f->quantity));
  }
  if (f->verdict == WRONG_UNIT && f->quantity == MEANS_VS) text_append(remedy, sizeof remedy, "; min_vs sets a floor");
  const char *name = f->quantity != MEANS_NOTHING ? meaning_name(f->quantity) : "relations";
  if (m->data.kind == FIELD_TABLE) {
    return fail_at(err, BAD_INPUT, m->path, m->lines[node_index], "%s: %s%s", name, f->text, remedy);
  }
  double place[3];
  grid_node_place(&m->data.nodes, node_index, place);
  const rectangle point = {{place[0], place[1]}, {place[0], place[1]}};
  return fail_at(err, BAD_INPUT, m->path, 0, "%s at %s, %g m down: %s%s", name,
                 frame_describe(&m->data.frame, &point).text, place[2], f->text, remedy);
}

verdict medium_judge(const medium *m, const material *stuff, const medium_site *site, finding *out) {
  if (!m->relations.brocher || !isnan(stuff->lambda)) {
    return material_judge(stuff, m->relations.has[MEANS_MU], site->may_be_scaled, out);
  }
  *out = (finding){UNPHYSICAL, MEANS_NOTHING,
                   "Brocher's relations are for solids with vs up to 5,000 m/s and vp from 1,500 to 8,500 m/s, and "
                   "this is not one; check the units, or give vp_over_vs and rho"};
  return UNPHYSICAL;
}

/* Squaring would hide these. */
static bool find_negative(const medium *m, int64_t node_index, finding *out) {
  for (int c = 0; c < m->data.nodes.components; c++) {
    const double value = m->data.nodes.values[node_index * m->data.nodes.components + c];
    if (m->components[c] == MEANS_LAMBDA || value >= 0) continue;
    *out = (finding){UNPHYSICAL, m->components[c], "is negative or not a number; give a value of 0 or more"};
    return true;
  }
  return false;
}

static double largest_value(const medium *m, meaning quantity) {
  double most = m->relations.value[quantity];
  for (int c = 0; c < m->data.nodes.components; c++) {
    for (int64_t n = 0; n < node_count(m) && m->components[c] == quantity; n++)
      most = fmax(most, m->data.nodes.values[n * m->data.nodes.components + c]);
  }
  return most;
}

/* A floor or a relation would turn speeds in km/s, or a mu in GPa, into plausible ones. */
static bool find_large_unit(const medium *m, const medium_site *site, finding *out) {
  static const struct {
    meaning quantity;
    double least;
    const char *remedy;
  } limits[] = {{MEANS_VP, 10, "m/s; give m/s, not km/s"},
                {MEANS_VS, 10, "m/s; give m/s, not km/s"},
                {MEANS_MU, 1e4, "Pa; give Pa, not GPa"}};
  for (int i = 0; i < COUNT_OF(limits) && !site->may_be_scaled; i++) {
    const double most = largest_value(m, limits[i].quantity);
    if (most == 0 || most >= limits[i].least) continue;
    *out = (finding){.verdict = WRONG_UNIT, .quantity = limits[i].quantity};
    snprintf(out->text, sizeof out->text, "nowhere is it over %g %s", most, limits[i].remedy);
    return true;
  }
  return false;
}

static status check_q(const medium *m, warnings *notes, error *err) {
  const material_relations *r = &m->relations;
  if (m->fluid && !r->has[MEANS_QP] && (relations_has_qs(r) || relations_has_qp(r))) {
    warn_with(notes, node_error, m->keys, "a fluid has no qs, so this one has no loss; give it qp");
  }
  if (m->fluid || relations_has_qp(r) == relations_has_qs(r)) return OK;
  if (r->shear_loss_only) {
    warn_with(notes, error_set, m->path, 0, "has %s, so all loss is taken to be in shear: qp = 3/4 (vp / vs)^2 qs; %s",
              r->has[MEANS_QS] ? "qs and no qp" : "qp and no qs",
              r->has[MEANS_QS] ? "a key like `qp_over_qs: 2` sets another qp"
                               : "a key like `qs_over_vs: 0.05` sets qs");
    return OK;
  }
  return refuse(err, m->keys, "this solid has %s; add %s", relations_has_qs(r) ? "qs and no qp" : "qp and no qs",
                relations_has_qs(r) ? "qp, or a ratio such as `qp_over_qs: 2`"
                                    : "qs, or a rule such as `qs_over_vs: 0.05`");
}

status medium_check(medium *m, const medium_site *site, warnings *notes, error *err) {
  if (m->data.kind == FIELD_COMPUTED) {
    const meaning shear = m->relations.has[MEANS_MU] ? MEANS_MU : MEANS_VS;
    m->fluid = m->relations.constant[shear] && m->relations.value[shear] == 0;
    return check_q(m, notes, err);
  }
  const int64_t count = node_count(m);
  finding f = {0};
  bool scaled = false;
  if ((m->relations.min_vs > 0 || m->relations.brocher) && find_large_unit(m, site, &f))
    return refuse_node(m, 0, &f, err);
  m->fluid = true;
  for (int64_t n = 0; n < count; n++) {
    if (m->data.nodes.filled != NULL && m->data.nodes.filled[n]) continue;
    const material stuff = medium_at_node(m, n);
    if (find_negative(m, n, &f) || medium_judge(m, &stuff, site, &f) >= WRONG_UNIT) return refuse_node(m, n, &f, err);
    if (f.verdict == SCALED && !scaled) warn_with(notes, node_error, m->keys, "%s", f.text);
    scaled |= f.verdict == SCALED;
    m->fluid &= material_is_fluid(&stuff);
  }
  if (m->fluid && m->data.below_ground) {
    return refuse(err, m->keys,
                  "depth is below the ground, and a fluid lies on it; give the height of depth 0, as `datum: 0`");
  }
  return check_q(m, notes, err);
}
