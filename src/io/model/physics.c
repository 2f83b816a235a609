#include "model/model.h"

#include "solver/attenuation.h"

#include <stdlib.h>

static const double WIDEST_BAND = 1e6;

status model_read_attenuation(const node *config, model *m, error *err) {
  const node *keys = node_find(config, "attenuation");
  if (keys == NULL) return OK;
  double band[2];
  config_numbers(node_find(keys, "band"), band);
  if (band[0] >= band[1])
    return refuse(err, node_find(keys, "band"), "give two different frequencies, the lower first");
  if (band[1] > WIDEST_BAND * band[0])
    return refuse(err, node_find(keys, "band"),
                  "spans more than 6 decades; give the frequencies that the run resolves");
  m->problem.attenuation = attenuation_over(band[0], band[1], config_number(keys, "reference_frequency"),
                                            (int)config_number(keys, "mechanisms"));
  return OK;
}

status model_load_physics(const node *config, model *m, error *err) {
  const node *keys = node_find(config, "sponge") != NULL ? node_find(config, "sponge") : node_find(config, "initial");
  (void)m;
  return keys == NULL ? OK : refuse(err, keys, "is not supported by this version");
}

void model_physics_free(model_physics *physics) { free(physics->damping); }
