/* Finds which columns of a table, or variables of a grid, a medium takes, and their units. */
#include "earth/medium_parts.h"

#include "text/text.h"

#include <string.h>

status medium_find_column(const medium *m, const file_column *columns, int count, meaning wanted, int *out,
                          error *err) {
  int best = 0, rival = -1;
  *out = -1;
  for (int i = 0; i < count; i++) {
    const char *rest = columns[i].label.unit;
    const bool plain = !unit_is_given(rest) || (meaning_dimension(wanted) != NULL && unit_factor(wanted, rest) > 0);
    const int rank = columns[i].label.means != wanted ? 0 : plain ? 2 : 1;
    if (rank > 0 && rank == best) rival = i;
    if (rank <= best) continue;
    best = rank;
    rival = -1;
    *out = i;
  }
  if (rival < 0) return OK;
  return refuse(err, m->keys, "'%.60s' and '%.60s' could both be %s; choose with the key `%s`", columns[*out].name,
                columns[rival].name, meaning_name(wanted), m->kind == MEDIUM_GRID ? "variables" : "columns");
}

status medium_unit(const medium *m, const file_column *column, double fallback, double *out, error *err) {
  const char *dimension = meaning_dimension(column->label.means);
  if (strchr(column->unit, '%') != NULL || strcasestr(column->unit, "percent") != NULL) {
    return fail_at(err, BAD_INPUT, m->path, 0, "'%.60s' is a change in per cent; add its reference model to it first",
                   column->name);
  }
  const node *given = dimension != NULL ? node_find(node_find(m->keys, "units"), dimension) : NULL;
  *out = given != NULL                 ? unit_factor(column->label.means, given->text)
         : unit_is_given(column->unit) ? unit_factor(column->label.means, column->unit)
                                       : fallback;
  if (*out > 0) return OK;
  return fail_at(err, BAD_INPUT, m->path, 0,
                 "'%.60s' has the unit '%.60s', which is not known for a %s; give the material `units: {%s: ...}`",
                 column->name, column->unit, dimension, dimension);
}

static status check_complete(const medium *m, const file_column *columns, int count, error *err) {
  char text[600] = "";
  text_append(text, sizeof text, "%.300s has", m->path);
  int listed = 0;
  for (int i = 0; i < count; i++) {
    if (columns[i].label.means < MEANS_DEPTH || columns[i].label.means == MEANS_NOTHING)
      text_append(text, sizeof text, "%s %.30s", listed++ > 0 ? "," : "", columns[i].name);
  }
  if (m->kind == MEDIUM_GRID && !m->recipe.has[MEANS_VP] && !m->recipe.has[MEANS_VS] && !m->recipe.has[MEANS_MU]) {
    return refuse(err, m->keys, "%s; say which is which, as `variables: {vs: %.30s}`", text, columns[0].name);
  }
  return recipe_check(&m->recipe, m->keys, listed > 0 ? text : "the table has no material in it", err);
}

status medium_choose_columns(medium *m, const file_column *columns, int count, bool in_km, const medium_site *site,
                             chosen_columns *out, error *err) {
  *out = (chosen_columns){0};
  const bool keys_have_q = recipe_has_qp(&m->recipe) || recipe_has_qs(&m->recipe);
  for (meaning q = 0; q <= MEANS_QS; q++) {
    int chosen = -1;
    status st = recipe_wants(&m->recipe, q) ? medium_find_column(m, columns, count, q, &chosen, err) : OK;
    if (st != OK) return st;
    const bool left_out = q >= MEANS_QP && !site->attenuates && !keys_have_q && node_find(m->keys, "file") != NULL;
    m->unused_q |= chosen >= 0 && left_out;
    if (chosen < 0 || left_out) continue;
    st = medium_unit(m, &columns[chosen], in_km && q <= MEANS_VS ? 1000 : 1, &out->factor[out->count], err);
    if (st != OK) return st;
    m->recipe.has[q] = true;
    m->components[out->count] = q;
    out->column[out->count++] = chosen;
  }
  m->recipe.shear_loss_only = !keys_have_q && m->recipe.has[MEANS_QP] != m->recipe.has[MEANS_QS];
  const status st = check_complete(m, columns, count, err);
  if (st != OK || out->count > 0) return st;
  return refuse(err, m->keys, "the keys here replace all that %.300s has; remove them, or it", m->path);
}
