/* The frequencies that each group of cells resolves, against those that the sources have. */
#pragma once

#include "setup/model.h"

enum { COVERAGE_GROUPS = 24 };

typedef struct group_coverage {
  int32_t group;
  int64_t cells;
  double slowest; /* The speed of the slowest wave in any of its cells. */

  /* The highest frequency that is resolved in every cell, in half of the volume, and in half of the volume of the cells
   * that touch the box around the sources and receivers. The last is 0 if none does. */
  double everywhere, typical, between;
} group_coverage;

typedef struct coverage {
  double source_frequency; /* The top of the sources' band, or 0 without sources. */
  int count;
  bool has_more; /* The last of `groups` also stands for all with higher numbers. */
  group_coverage groups[COVERAGE_GROUPS];
} coverage;

double coverage_of_cell(const model *m, local_index cell); /* The highest frequency that it resolves. */

/* The same for a cell at the ground, which sound from a source in the air shakes with its own short waves. */
double coverage_of_ground(const model *m, local_index cell);
bool coverage_suffices(double resolved, double band);

/* Collective, and the same on all ranks. */
coverage coverage_find(const model *m);

/* Whether the pulse is lost on its way from the sources to the receivers. */
bool coverage_falls_short(const coverage *c, const group_coverage *g);

/* Adds one warning if any group falls short. */
void coverage_warn(const coverage *c, const node *config, warnings *list);
