/* The places on a medium's axes, and its materials there. */
#include "earth/medium_parts.h"

/* Interpolating 1 / Q lets a Q of 0 mean no loss. */
static double invert_if_q(meaning quantity, double value) {
  return quantity >= MEANS_QP && value != 0 ? 1 / value : value;
}

double medium_stored_value(const medium *m, const chosen_columns *p, int component, double value) {
  return invert_if_q(m->components[component], value * p->factor[component]);
}

static material from_components(const medium *m, const double *values) {
  double given[MATERIAL_PROPERTIES] = {0};
  for (int c = 0; c < m->data.nodes.components; c++) given[m->components[c]] = invert_if_q(m->components[c], values[c]);
  return relations_apply(&m->relations, given);
}

material medium_at_node(const medium *m, int64_t node_index) {
  if (m->data.kind == FIELD_CONSTANT) return from_components(m, m->relations.value);
  return from_components(m, m->data.nodes.values + node_index * m->data.nodes.components);
}

bool medium_sample(const medium *m, const double place[3], material *out) {
  double values[MATERIAL_PROPERTIES] = {0};
  const bool own = field_data_sample(&m->data, place, values);
  *out = from_components(m, values);
  return own;
}

void medium_set_datum(medium *m, bool below_ground) {
  const node *datum = node_find(m->keys, "datum");
  m->data.below_ground = below_ground && datum == NULL && !m->is_one_value;
  m->data.datum = datum != NULL ? datum->number : 0;
}

double medium_deepest(const medium *m, const medium_site *site) {
  return (m->data.below_ground ? site->top : m->data.datum) - site->bottom;
}

void material_to_values(const material *stuff, double values[MATERIAL_VALUES]) {
  values[VALUE_RHO] = stuff->rho;
  values[VALUE_LAMBDA] = stuff->lambda;
  values[VALUE_MU] = stuff->mu;
  values[VALUE_QP] = stuff->qp;
  values[VALUE_QS] = stuff->qs;
}

material material_of_values(const double values[MATERIAL_VALUES]) {
  return (material){.rho = values[VALUE_RHO],
                    .lambda = values[VALUE_LAMBDA],
                    .mu = values[VALUE_MU],
                    .qp = values[VALUE_QP],
                    .qs = values[VALUE_QS]};
}

static void evaluate(const void *context, local_index cell, const double position[3], double *values) {
  const medium *m = context;
  const field given = field_of_data(&m->data);
  double components[MATERIAL_PROPERTIES] = {0};
  given.evaluate(given.context, cell, position, components);
  const material stuff = from_components(m, components);
  material_to_values(&stuff, values);
}

field medium_field(const medium *m) { return (field){.size = MATERIAL_VALUES, .evaluate = evaluate, .context = m}; }
