/* A cell that is at rest, and that no wave has reached, need not step. Its *start* is a tick at which a step begins for
 * it and for all its neighbours, so that the steps on the two sides of a face always match. */
#pragma once

#include "lts/clusters.h"

/* Single precision holds every tick up to this one. */
enum { LTS_LATEST_START = (1 << 24) - 1 };

/* Collective. Gives each cell the last such tick that is not after latest[cell], which counts in ticks. */
status lts_set_starts(const lts_cells *cells, const double *latest, lts_clusters *c, error *err);

/* The steps that begin before the tick `end`, in a cell of that cluster and start. */
int64_t lts_steps_between(const lts_clusters *c, int cluster, int64_t start, int64_t end);
