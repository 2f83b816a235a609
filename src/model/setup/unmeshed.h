/* Sources and receivers without a mesh, at the places that a file of Green's functions knows. Their model has the
 * tensors, pulses, clock and stations of a run's, for outputs to go by, and each point has a cell to itself. It is for
 * one rank, and has no problem to solve. */
#pragma once

#include "setup/foci.h"

typedef struct known_places {
  const void *context;
  double frequency; /* The top of the band that the sources may have. */
  bounds box;       /* Of the mesh that there was. */

  /* The ground's height at the x and y of a source or a station, or NAN. */
  double (*ground)(const void *context, bool is_station, const double position[3]);

  /* Fails with a message that goes on from the place: "is not...". */
  status (*find)(const void *context, bool is_station, const model_point *p, focus *out, error *err);
} known_places;

/* As model_basis_load. model_load_share then gives such models. Borrows `places`. */
status model_basis_without_mesh(const node *config, const known_places *places, model_basis *out, error *err);

/* The step of model_load_share for those. */
status model_place_points(const node *config, const known_places *places, model *m, error *err);
