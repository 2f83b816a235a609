/* Writes gradient.h5, and gradient.xdmf, which shows it on the mesh together with as_run/model.h5. */
#pragma once

#include "physics/gradient.h"
#include "setup/model.h"

#define GRADIENT_FILE "gradient.h5"
#define GRADIENT_XDMF "gradient.xdmf"

/* The time between the values of the time functions' gradient. Refuses one that gives too many. */
status gradient_file_interval(const node *config, const model *m, double *interval, error *err);

/* About its size. */
double gradient_file_bytes(const model *m, double interval);

/* Collective, after the backward run. A misfit of NAN is left out. */
status gradient_file_write(const model *m, adjoint *run, double interval, double misfit, const char *directory,
                           error *err);
