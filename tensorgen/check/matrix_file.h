/* Reads a constant's values from a file. */
#pragma once

#include "ir/tensor.h"

/* The file is Matrix Market (real, integer or pattern; coordinate or array; general or symmetric), or else plain
 * numbers in row-major order, parted by spaces, commas or semicolons, with comments after # or %. */
void read_matrix_file(context *c, const source *file, tensor *constant);
