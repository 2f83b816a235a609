/* The keys `attenuation`, `sponge` and `initial`. */
#pragma once

#include "config/config.h"

typedef struct model model;

typedef struct model_physics {
  double *damping;
} model_physics;

/* Not collective. Comes before the materials, whose moduli depend on it. */
status model_read_attenuation(const node *config, model *m, error *err);

/* Collective. The sponge and the initial field, on this rank's part. */
status model_load_physics(const node *config, model *m, error *err);

void model_physics_free(model_physics *physics);
