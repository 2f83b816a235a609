#include "earth/medium_parts.h"

#include "text/text.h"

#include <math.h>
#include <string.h>

status medium_choose(const medium *m, const offer *offers, int count, meaning wanted, int *out, error *err) {
  int best = 0, rival = -1;
  *out = -1;
  for (int i = 0; i < count; i++) {
    const char *rest = offers[i].label.unit;
    const bool plain = !unit_is_given(rest) || (meaning_dimension(wanted) != NULL && unit_factor(wanted, rest) > 0);
    const int rank = offers[i].label.means != wanted ? 0 : plain ? 2 : 1;
    if (rank > 0 && rank == best) rival = i;
    if (rank <= best) continue;
    best = rank;
    rival = -1;
    *out = i;
  }
  if (rival < 0) return OK;
  return refuse(err, m->keys, "'%.60s' and '%.60s' could both be %s; choose with the key `%s`", offers[*out].name,
                offers[rival].name, meaning_name(wanted), m->kind == MEDIUM_GRID ? "variables" : "columns");
}

status medium_unit(const medium *m, const offer *o, double fallback, double *out, error *err) {
  const char *dimension = meaning_dimension(o->label.means);
  if (strchr(o->unit, '%') != NULL || strcasestr(o->unit, "percent") != NULL) {
    return fail_at(err, BAD_INPUT, m->path, 0, "'%.60s' is a change in per cent; add its reference model to it first",
                   o->name);
  }
  const node *given = dimension != NULL ? node_find(node_find(m->keys, "units"), dimension) : NULL;
  *out = given != NULL            ? unit_factor(o->label.means, given->text)
         : unit_is_given(o->unit) ? unit_factor(o->label.means, o->unit)
                                  : fallback;
  if (*out > 0) return OK;
  return fail_at(err, BAD_INPUT, m->path, 0,
                 "'%.60s' has the unit '%.60s', which is not known for a %s; give the material `units: {%s: ...}`",
                 o->name, o->unit, dimension, dimension);
}

static status check_complete(const medium *m, const offer *offers, int count, error *err) {
  char text[600] = "";
  text_append(text, sizeof text, "%.300s has", m->path);
  int listed = 0;
  for (int i = 0; i < count; i++) {
    if (offers[i].label.means < MEANS_DEPTH || offers[i].label.means == MEANS_NOTHING)
      text_append(text, sizeof text, "%s %.30s", listed++ > 0 ? "," : "", offers[i].name);
  }
  if (m->kind == MEDIUM_GRID && !m->recipe.has[MEANS_VP] && !m->recipe.has[MEANS_VS] && !m->recipe.has[MEANS_MU]) {
    return refuse(err, m->keys, "%s; say which is which, as `variables: {vs: %.30s}`", text, offers[0].name);
  }
  return recipe_check(&m->recipe, m->keys, listed > 0 ? text : "the table has no material in it", err);
}

status medium_pick(medium *m, const offer *offers, int count, bool in_km, const medium_site *site, picks *out,
                   error *err) {
  *out = (picks){0};
  for (meaning q = 0; q <= MEANS_QS; q++) {
    int chosen = -1;
    status st = recipe_wants(&m->recipe, q) ? medium_choose(m, offers, count, q, &chosen, err) : OK;
    if (st != OK) return st;
    m->unused_q |= chosen >= 0 && q >= MEANS_QP && !site->attenuates;
    if (chosen < 0 || (q >= MEANS_QP && !site->attenuates)) continue;
    st = medium_unit(m, &offers[chosen], in_km && q <= MEANS_VS ? 1000 : 1, &out->factor[out->count], err);
    if (st != OK) return st;
    m->recipe.has[q] = true;
    m->components[out->count] = q;
    out->offer[out->count++] = chosen;
  }
  const status st = check_complete(m, offers, count, err);
  if (st != OK || out->count > 0) return st;
  return refuse(err, m->keys, "the keys here replace all that %.300s has; remove them, or it", m->path);
}

/* Interpolating 1 / Q lets a Q of 0 mean no loss. */
static double swap_q(meaning quantity, double value) { return quantity >= MEANS_QP && value != 0 ? 1 / value : value; }

double medium_keep(const medium *m, const picks *p, int component, double value) {
  return swap_q(m->components[component], value * p->factor[component]);
}

static material from_components(const medium *m, const double *values) {
  double given[QUANTITIES] = {0};
  for (int c = 0; c < m->nodes.components; c++) given[m->components[c]] = swap_q(m->components[c], values[c]);
  return recipe_apply(&m->recipe, given);
}

material medium_at_node(const medium *m, int64_t node_index) {
  return from_components(m, m->kind == MEDIUM_UNIFORM ? m->recipe.value
                                                      : m->nodes.values + node_index * m->nodes.components);
}

bool medium_sample(const medium *m, const double place[3], material *out) {
  double values[QUANTITIES] = {0};
  const bool own = m->kind == MEDIUM_UNIFORM || grid_sample(&m->nodes, place, values);
  *out = from_components(m, values);
  return own;
}

void medium_set_datum(medium *m, bool below_ground) {
  const node *datum = node_find(m->keys, "datum");
  m->below_ground = below_ground && datum == NULL;
  m->datum = datum != NULL ? datum->number : 0;
}

double medium_deepest(const medium *m, const medium_site *site) {
  return (m->below_ground ? site->top : m->datum) - site->bottom;
}
