/* as_run/overview.json: what the report shows of the model, which no other result has. That is a sketch of the sources,
 * longitude and latitude over the box, and two sections through the mesh. The page takes it as it is. */
#pragma once

#include "report/data.h"

/* Collective. The folder as_run must be there. The file is the same on any number of ranks. */
status overview_write(const model *m, const char *directory, error *err);

double overview_bytes(const model *m); /* About. */
