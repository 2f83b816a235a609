/* Writes as_run/model.h5: each cell's material and cluster, as `materials` and `time_stepping.reuse` read them. */
#pragma once

#include "setup/model.h"

/* About its size. */
double model_file_bytes(const model *m);

/* Collective. The folder as_run must be there. */
status model_file_write(const model *m, const char *directory, error *err);
