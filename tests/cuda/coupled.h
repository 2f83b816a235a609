/* The run on which back ends are compared: rock under water, graded so that both have several clusters, with every
 * kind of boundary, source and face. Needs no test framework, so that it runs on a bare GPU machine too. */
#pragma once

#include "../solver/term_data.h"
#include "physics/plasticity.h"

enum { COUPLED_SOURCES = 4, COUPLED_RECEIVERS = 6 };
#define COUPLED_TOLERANCE 1e-10

typedef struct coupled_size {
  int order;
  int bricks; /* Along x and along y. There are 48 cells for each of their product. */
  int ticks;  /* At least. */
} coupled_size;

typedef struct coupled {
  /* These three may be changed until coupled_start. */
  problem problem;
  term_data terms;
  bool at_rest; /* Otherwise it starts from weak noise. */

  mesh mesh;
  material *materials;
  double stiffness[VX * VX], *damping;
  local_index *peak_sides, *compensated;
  plastic_rock *rocks;
  uint8_t *orders;
  lts_clusters clusters; /* Of a run that is delayed, or that is cut into parts. */
  point_source sources[COUPLED_SOURCES];
  mesh_point receivers[COUPLED_RECEIVERS];
  solver *solver;

  /* A row for each cell, with the last solution at a point in it; then each receiver's samples. */
  double (*rows)[COMPONENTS];
  int64_t row_count, taken[COUPLED_RECEIVERS];
  double energy, *peaks, (*plastic_strain)[STRESSES];
} coupled;

/* Call coupled_free even if one of these fails. `c` must not move. */
status coupled_create(coupled *c, coupled_size size, const char *backend, error *err);
/* Before the start: makes parts of it anisotropic, lossy and a sponge, and keeps peaks on both sides of the sea floor.
 */
status coupled_enrich(coupled *c, error *err);
/* Likewise: gives the cells random orders, from all that the back end has up to the case's. */
status coupled_mix(coupled *c, error *err);
/* Likewise, after that: sums the stress of a quarter of the rock of the highest order with compensation. */
status coupled_compensate(coupled *c, error *err);
/* Likewise: lets half of the rock yield, which it does around the sources. */
status coupled_weaken(coupled *c, error *err);
/* Last of these: starts from rest, and lets the cells start at random ticks. */
status coupled_delay(coupled *c, error *err);
status coupled_start(coupled *c, error *err);

/* Gives a started run the state of another of the same case, which is at a sync tick, as a restart does. */
status coupled_resume(coupled *c, const coupled *from, error *err);

/* Runs what is left of the ticks, and reads the solution. Fails if a sample is missing. */
status coupled_finish(coupled *c, error *err);

void coupled_free(coupled *c);

/* The largest difference between two finished runs, relative to the reference's largest stress or velocity in the same
 * material. Seismograms and last solutions have scales of their own. NaN if a value is NaN, or if a scale is 0. */
double coupled_difference(const coupled *tested, const coupled *reference);
