/* What the intensity measures at stations and on maps share: the key `output.intensities`, and their names. */
#pragma once

#include "physics/intensity.h"
#include "setup/model.h"

/* From the root of a checked config that has the key. */
status measures_read(const node *config, oscillators *out, error *err);

/* Whether a config asks for them on its maps. */
bool measures_are_on_maps(const node *config);

/* Those of physics/intensity.h are followed by a flag for each period, which is 1 where the mesh resolves it. */
enum { MAX_MEASURES = FIRST_SPECTRAL + 3 * MAX_PERIODS };
static inline int measures_count(const oscillators *o) { return intensity_count(o) + o->count; }

static inline bool measures_resolve(double period, double frequency) { return period * frequency >= 1; }

typedef struct measure_name {
  char text[48];
  const char *unit; /* Static text. */
} measure_name;

measure_name measures_name(const oscillators *o, int measure);

/* Collective. Warns of periods that are too short for the least of all ranks' frequencies, which is that of `where`. */
void measures_warn(const node *config, const oscillators *o, double frequency, const char *where, model *m);
