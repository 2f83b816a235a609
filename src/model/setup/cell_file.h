/* Reads an HDF5 file with a row for each cell of the mesh, as a run writes it to as_run/model.h5. Numbers may be of any
 * type. Nothing here is collective: each rank opens the file by itself. */
#pragma once

#include "mesh/mesh.h"

/* Rises when a dataset or attribute goes, or changes its meaning. A file that names no version has the first. */
enum { CELL_FILE_VERSION = 2 };

/* The attribute with the version of its run's defaults (stored.h). Checkpoints have it too. */
#define STORED_DEFAULTS "defaults_version"

/* Where a run's own file is, in its folder. */
#define CELL_FILE_OF_RUN "as_run/model.h5"

typedef struct cell_file cell_file;

/* For a mesh of `total` cells. Borrows `path`. Call cell_file_close after a failure too. */
status cell_file_open(const char *path, int64_t total, cell_file **out, error *err);

/* Names are those in the group "cells". */
bool cell_file_has(const cell_file *f, const char *name);

bool cell_file_has_mesh(const cell_file *f); /* See stored_mesh.h. */

/* `count` rows from `first` on, each of `width` numbers. Free *out after a failure too. */
status cell_file_read(const cell_file *f, const char *name, global_id first, int64_t count, int width, double **out,
                      error *err);

/* If the file has the cells' centers, refuses it unless `cells`, which are rows from `first` on, lie there. */
status cell_file_check_places(const cell_file *f, const mesh *cells, global_id first, error *err);

/* An attribute of the file, or NAN. */
double cell_file_number(const cell_file *f, const char *name);

void cell_file_close(cell_file *f); /* Accepts NULL. */
