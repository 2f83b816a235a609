#include "model/model.h"

#include <stdlib.h>

status model_read_attenuation(const node *config, model *m, error *err) {
  const node *keys = node_find(config, "attenuation");
  (void)m;
  return keys == NULL ? OK : refuse(err, keys, "is not supported by this version");
}

status model_load_physics(const node *config, model *m, error *err) {
  const node *keys = node_find(config, "sponge") != NULL ? node_find(config, "sponge") : node_find(config, "initial");
  (void)m;
  return keys == NULL ? OK : refuse(err, keys, "is not supported by this version");
}

void model_physics_free(model_physics *physics) { free(physics->damping); }
