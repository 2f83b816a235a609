/* Writes gradient.h5, and gradient.xdmf, which shows it on the mesh together with as_run/model.h5. */
#pragma once

#include "hdf5/h5_file.h"
#include "physics/gradient.h"
#include "setup/model.h"

#define GRADIENT_FILE "gradient.h5"
#define GRADIENT_XDMF "gradient.xdmf"

typedef struct gradient_options {
  double interval;     /* Between the values of the time functions' gradient. */
  double smoothing[3]; /* The lengths along x, y and z, or zeros. */
} gradient_options;

/* Refuses an interval that gives too many values. */
status gradient_file_options(const node *config, const model *m, gradient_options *out, error *err);

/* About its size. */
double gradient_file_bytes(const model *m, const gradient_options *options);

/* Those with the cells' gradient, by cell_parameter. The smoothed ones follow, and a file may lack them. */
enum { GRADIENT_DATASETS = 2 * CELL_PARAMETERS };

typedef struct gradient_dataset {
  const char *name, *unit;
  const char *shown; /* Its name in ParaView. */
} gradient_dataset;

extern const gradient_dataset gradient_datasets[GRADIENT_DATASETS];

/* Collective. As h5_create, for a mesh of so many cells. */
status gradient_file_create(const comm *ranks, const char *directory, int64_t cells, h5_file **out, error *err);

typedef struct gradient_view {
  const struct submesh *cells;
  int datasets;           /* How many of those above the file has. */
  const char *model_file; /* From the folder. */
} gradient_view;

/* Collective. Writes gradient.xdmf. */
status gradient_file_show(const comm *ranks, const char *directory, gradient_view view, error *err);

/* Collective, after the backward run. A misfit of NAN is left out. */
status gradient_file_write(const model *m, adjoint *run, const gradient_options *options, double misfit,
                           const char *directory, error *err);
