/* Writes receivers/NAME.csv. Each rank writes those of its own receivers. Samples wait in memory, and only one file is
 * open at a time. */
#pragma once

#include "points/stations.h"
#include "solver/solver.h"

typedef struct seismograms seismograms;

/* About how much disk the files take. */
double seismograms_bytes(const problem *p);

/* Borrows `p` and `names`, which has a station for each of its receivers. Touches no file. */
status seismograms_create(const problem *p, const stations *names, const char *directory, seismograms **out,
                          error *err);

/* Collective. Makes each file, with its header. None may exist yet. */
status seismograms_start(seismograms *s, error *err);

sample_sink seismograms_sink(seismograms *s);

/* Writes the samples that are waiting. */
status seismograms_flush(seismograms *s, error *err);

void seismograms_destroy(seismograms *s); /* Does not flush. Accepts NULL. */
