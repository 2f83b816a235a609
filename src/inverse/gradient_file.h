/* Writes gradient.h5, and gradient.xdmf, which shows it on the mesh together with as_run/model.h5. */
#pragma once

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

/* Collective, after the backward run. A misfit of NAN is left out. */
status gradient_file_write(const model *m, adjoint *run, const gradient_options *options, double misfit,
                           const char *directory, error *err);
