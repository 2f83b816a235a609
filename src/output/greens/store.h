/* Reads a file of Green's functions, and finds the foci that stand for a place. Nothing is collective. */
#pragma once

#include "greens/greens_file.h"
#include "hdf5/h5_file.h"
#include "setup/unmeshed.h"

/* Foci that can be found by their position. */
typedef struct focus_index {
  int64_t count;
  focus *items;
  const focus **by_x;
} focus_index;

typedef struct greens_store {
  file_path path;
  h5_file *file;
  focus_clock clock;
  double impulse;
  focus_index points, stations;
  focus_grid grid;
  known_places places;
} greens_store;

/* `path` is the file, or its folder. Refuses one that was made for another model than the config's. Call greens_close
 * after a failure too. */
status greens_open(const char *path, const node *config, greens_store **out, error *err);

/* Refuses a file of the config's model that is not as it was. It reads them whole. One that is gone does no harm. */
status greens_compare_files(const greens_store *s, const node *config, error *err);

/* The number of the station at a position, or -1. Where a fluid meets a solid, each side may have one. */
int64_t greens_station_at(const greens_store *s, const double position[3], bool prefers_fluid);

/* Adds sum of moment[k] * strain[k] over all nine components, for each force at the station of that number, to records
 * [3][sample]. `rough` gets the same with a node less along each axis of a grid, by which to judge the first. */
status greens_add_response(const greens_store *s, int64_t number, const double position[3], bool in_fluid,
                           const double moment[STRESSES], double *records, double *rough, error *err);

void greens_close(greens_store *s); /* Accepts NULL. */
