/* The datasets `cluster`, `order` and `start` of a checkpoint or a model, with a row for each cell. Their names begin
 * with `prefix`. */
#pragma once

#include "hdf5/h5_rows.h"
#include "setup/model.h"

void steps_lay_out(const model *m, h5_file *file, const char *prefix);
status steps_write(const model *m, h5_file *file, const char *prefix, error *err); /* Collective. */
