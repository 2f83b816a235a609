/* The values of the maps: the solver's peaks and intensity measures on each triangle of the ground, with the pressure
 * just above it, and whether they can be trusted. */
#pragma once

#include "motion/motion.h"
#include "observers/measures.h"
#include "physics/shaking.h"
#include "submesh/submesh.h"

/* The first layers are the solver's peaks. Those from PEAK_PRESSURE to SOUND_RESOLVED need a fluid above the ground.
 * Any intensity measures follow them all. */
enum { SOUND_LEVEL = PEAKS, SOUND_FREQUENCY, SOUND_DIED_DOWN, SOUND_RESOLVED, FREQUENCY, DIED_DOWN, RESOLVED, LAYERS };

typedef struct mapped_ground {
  const model *model;
  submesh ground;
  selection above;         /* The fluid's side of the ground that has one. */
  selection both;          /* The sides at which the solver keeps peaks. */
  double source_frequency; /* The top of the sources' band. It is 0 without sources, and with faults. */
  shaken_sides shaken;     /* Its frequency is 0 without intensity measures. */
} mapped_ground;

static inline bool map_has_measures(const mapped_ground *p) { return p->shaken.frequency > 0; }

static inline int map_layer_count(const mapped_ground *p) {
  return LAYERS + (map_has_measures(p) ? measures_count(&p->shaken.oscillators) : 0);
}

typedef struct map_layers {
  float *values;  /* [layer][side][triangle], of this rank's ground. Release them with free(), after a failure too. */
  int64_t length; /* Of a layer. */
  double moving_share; /* By area, of all ranks' triangles at which the ground or the sound has not died down. */
} map_layers;

/* Collective, at a sync tick. */
status map_layers_read(const mapped_ground *p, solver *from, const motion_left *left, map_layers *out, error *err);
