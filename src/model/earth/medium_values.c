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
  double given[QUANTITIES] = {0};
  for (int c = 0; c < m->nodes.components; c++) given[m->components[c]] = invert_if_q(m->components[c], values[c]);
  return relations_apply(&m->relations, given);
}

material medium_at_node(const medium *m, int64_t node_index) {
  return from_components(m, m->kind == MEDIUM_UNIFORM ? m->relations.value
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

void medium_locate(const medium *m, const double position[3], double depth, double place[3]) {
  place[0] = place[1] = 0;
  if (m->kind == MEDIUM_GRID) frame_to_grid(&m->frame, position, place);
  place[2] = m->below_ground ? depth : m->datum - position[2];
}
