/* Finds which columns of a table, or variables of a grid, a medium takes, and their units. */
#include "earth/medium_parts.h"

#include "physics/material.h"
#include "text/text.h"

#include <string.h>

static const char *naming_key(const medium *m) { return m->is_netcdf ? "variables" : "columns"; }

/* A column that starts with a name and goes on with words that are not known, or NULL. */
static const file_column *find_unsure(const file_column *columns, int count, meaning wanted) {
  for (const file_column *c = columns; c < columns + count; c++) {
    if (c->label.unsure && c->label.named_after == wanted) return c;
  }
  return NULL;
}

void medium_add_doubt(const medium *m, const file_column *columns, int count, meaning wanted, error *err) {
  const file_column *c = find_unsure(columns, count, wanted);
  if (c == NULL) return;
  text_append(err->message, sizeof err->message, "; if '%.60s' is %s itself, say so with the key `%s`", c->name,
              meaning_name(wanted), naming_key(m));
}

status medium_find_column(const medium *m, const file_column *columns, int count, meaning wanted, int *out,
                          error *err) {
  int best = 0, rival = -1;
  *out = -1;
  for (int i = 0; i < count; i++) {
    const int rank = columns[i].label.means == wanted ? 1 + columns[i].label.plain : 0;
    if (rank > 0 && rank == best) rival = i;
    if (rank <= best) continue;
    best = rank;
    rival = -1;
    *out = i;
  }
  if (rival < 0) return OK;
  return refuse(err, m->keys, "'%.60s' and '%.60s' could both be %s; choose with the key `%s`", columns[*out].name,
                columns[rival].name, meaning_name(wanted), naming_key(m));
}

status medium_unit(const medium *m, const file_column *column, double fallback, double *out, error *err) {
  const char *dimension = meaning_dimension(column->label.means);
  if (strchr(column->unit, '%') != NULL || strcasestr(column->unit, "percent") != NULL) {
    return fail_at(err, BAD_INPUT, m->path, 0, "'%.60s' is a change in per cent; add its reference model to it first",
                   column->name);
  }
  const node *given = dimension != NULL ? node_find(node_find(m->keys, "units"), dimension) : NULL;
  *out = unit_is_given(column->unit) ? unit_factor(column->label.means, column->unit) : fallback;
  if (given != NULL) *out = unit_factor(column->label.means, given->text);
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
  if (m->is_netcdf && !m->relations.has[MEANS_VP] && !m->relations.has[MEANS_VS] && !m->relations.has[MEANS_MU]) {
    return refuse(err, m->keys, "%s; say which is which, as `variables: {vs: %.30s}`", text, columns[0].name);
  }
  return relations_check(&m->relations, m->keys, listed > 0 ? text : "the table has no material in it", err);
}

const char *medium_value_name(const medium *m) {
  const node *name = node_find(m->keys, "variable");
  return name != NULL ? name->text : "value";
}

/* It is kept as lambda is: with any sign, and as it is. A netCDF file's only variable needs no name. */
static status choose_one_value(medium *m, const file_column *columns, int count, chosen_columns *out, error *err) {
  const bool takes_any = m->is_netcdf && count == 1 && node_find(m->keys, "variable") == NULL;
  char names[300] = "";
  m->components[0] = MEANS_LAMBDA;
  for (int c = 0; c < count; c++) {
    *out = (chosen_columns){.count = 1, .column = {c}, .factor = {1}};
    if (takes_any || rows_heading_is(columns[c].name, medium_value_name(m))) return OK;
    text_append(names, sizeof names, "%s%.30s", c > 0 ? ", " : "", columns[c].name);
  }
  return refuse(err, m->keys, "%.300s has no '%.60s'; name one of these with `variable`: %s", m->path,
                medium_value_name(m), names);
}

status medium_choose_columns(medium *m, const file_column *columns, int count, bool in_km, const medium_site *site,
                             chosen_columns *out, warnings *notes, error *err) {
  if (m->is_one_value) return choose_one_value(m, columns, count, out, err);
  *out = (chosen_columns){0};
  const bool keys_have_q = relations_has_qp(&m->relations) || relations_has_qs(&m->relations);
  for (meaning q = 0; q <= MEANS_QS; q++) {
    int chosen = -1;
    if (relations_wants(&m->relations, q)) TRY(medium_find_column(m, columns, count, q, &chosen, err));
    const bool left_out = q >= MEANS_QP && !site->attenuates && !keys_have_q && node_find(m->keys, "file") != NULL;
    m->unused_q |= chosen >= 0 && left_out;
    const file_column *unsure = find_unsure(columns, count, q);
    if (chosen < 0 && unsure != NULL && relations_wants(&m->relations, q) && !left_out) {
      warn_with(notes, node_error, m->keys, "'%.60s' is not taken for %s; if it is that, say so with the key `%s`",
                unsure->name, meaning_name(q), naming_key(m));
    }
    if (chosen < 0 || left_out) continue;
    TRY(medium_unit(m, &columns[chosen], in_km && q <= MEANS_VS ? 1000 : 1, &out->factor[out->count], err));
    m->relations.has[q] = true;
    m->components[out->count] = q;
    out->column[out->count++] = chosen;
  }
  m->relations.shear_loss_only = !keys_have_q && m->relations.has[MEANS_QP] != m->relations.has[MEANS_QS];
  const status st = check_complete(m, columns, count, err);
  for (meaning q = 0; q <= MEANS_MU && st != OK; q++) {
    if (!m->relations.has[q]) medium_add_doubt(m, columns, count, q, err);
  }
  if (st != OK || out->count > 0) return st;
  return refuse(err, m->keys, "the keys here replace all that %.300s has; remove them, or it", m->path);
}

/* Levels are probably km if the model is thin, and has other units that are not SI, or has rock as fast as the deep
 * crust's, or is a grid in a far deeper mesh. The fastest rock is in no borehole. */
void medium_warn_of_km(const medium *m, const chosen_columns *p, const medium_site *site, warnings *notes) {
  if (m->has_length_unit || node_find(node_find(m->keys, "units"), "length") != NULL) return;
  const double span = m->levels[1] - m->levels[0];
  double fastest = 0;
  for (int64_t n = 0; n < grid_node_count(&m->data.nodes) && !m->is_one_value; n++) {
    const material stuff = medium_at_node(m, n);
    fastest = fmax(fastest, material_vp(&stuff));
  }
  const bool is_grid = m->data.kind == FIELD_GRID;
  bool all_si = node_find(m->keys, "units") == NULL && (!is_grid || m->data.frame.unit == 1);
  for (int c = 0; c < p->count; c++) all_si &= p->factor[c] == 1;
  const bool far_deeper = is_grid && fmin(site->top, 0) - site->bottom > 10 * span;
  const bool thin =
      (span < 1000 && (!all_si || far_deeper)) || (span < 100 && fastest > 5500) || (span < 7000 && fastest > 8500);
  const bool scaled = site->may_be_scaled && fastest < 20;
  if (span == 0 || scaled || !thin) return;
  warn_with(notes, node_error, m->keys,
            "the %s spans only %g m from top to bottom; if it is in km add `units: {length: km}`, and if not `units: "
            "{length: m}`",
            is_grid ? "grid" : "table", span);
}
