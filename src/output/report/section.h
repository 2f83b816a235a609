/* An upright section through the mesh, without its padding: the polygon that it cuts from each cell, with the cell's
 * material, order and step. */
#pragma once

#include "report/data.h"

/* Collective. Adds the section to `list`, with its cells on rank 0. It runs along x if `along` is 0 and along y if that
 * is 1, where the other of the two is `at`. */
status section_add(page_data *d, cJSON *list, const model *m, int along, double at, error *err);

double section_bytes(const model *m); /* About. */
