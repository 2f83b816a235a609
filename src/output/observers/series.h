/* The files of a *series* of snapshots: NAME/mesh.h5 has the submesh, NAME/000000.h5 and so on one time each, and
 * NAME.xdmf lists them. A file is never changed, only replaced whole, and the list names none that is not there. None
 * depends on the number of ranks.
 *
 * What returns a status is collective, and does what the observer's call of that name does. */
#pragma once

#include "folder/inventory.h"
#include "hdf5/h5_writer.h"
#include "observers/observer.h"
#include "observers/variables.h"
#include "submesh/submesh.h"

/* Starts zeroed. Its owner fills in the submesh's selection and the variables. */
typedef struct series {
  const char *name, *directory;
  submesh submesh;
  const variable *variables;
  int variable_count;
  h5_writer *writer; /* Of the snapshot after those that are written, if any. */
  int64_t written, listed;
  double *times; /* Of those, on rank 0. */
  int64_t time_capacity;
} series;

/* Its name is that of the observer's keys, which have `subdivisions`. `corners` is 4 for cells, and 3 for sides. */
status series_create(series *s, const observer_setup *setup, int corners, error *err);

/* Not collective. Refuses an interval that gives too many snapshots. */
status series_check_interval(const node *interval, const model *m, error *err);

void series_files(const char *name, inventory *list);
double series_bytes(const series *s, double snapshots);

/* Keeps the first snapshots. */
status series_resume(series *s, int64_t kept, error *err);

/* Removes all that are not kept. */
status series_start(series *s, error *err);

/* Waits for the snapshot before, and begins to write the next while the run goes on. `values` has a whole column after
 * another, each with the points of this rank's items. */
status series_add(series *s, double time, const float *values, error *err);

status series_poll(series *s, error *err);
status series_flush(series *s, error *err);

void series_free(series *s);
