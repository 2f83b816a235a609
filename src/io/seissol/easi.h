/* Evaluates an easi file. It is a tree of components. Each maps named numbers, at first x, y and z, to others, and
 * hands them to the first of its own components that takes them. One that has none gives the result. */
#pragma once

#include "formulas/script.h"
#include "seissol/easi_file.h"

/* Some of a file's parameters, with only the components, scripts and grids that those need. */
typedef struct easi_query easi_query;

/* The first `required` parameters must have a value wherever it is asked. Borrows the file and the names' text. Destroy
 * *out after a failure too. */
status easi_query_create(easi_file *file, const name_list *parameters, int required, easi_query **out, error *err);

/* Leaves a value as it is where the file has none and none is required. Safe for threads. */
status easi_evaluate(const easi_query *q, int32_t group, const double position[3], double *values, error *err);

void easi_query_destroy(easi_query *q); /* Accepts NULL. */

/* Whether any component gives a parameter. It reads no grid and no script. */
status easi_supplies(easi_file *file, const char *parameter, bool *out, error *err);
