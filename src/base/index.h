/* The two kinds of number that name a cell, a vertex or a face. */
#pragma once

#include <stdint.h>

typedef int32_t local_index; /* A position in this process's arrays. */
typedef int64_t global_id;   /* A position in the whole mesh. */

/* Face f of a cell lies opposite its vertex f. A *side* is a face as one cell sees it, numbered 4 * cell + f. */
enum { CELL_FACES = 4, NO_SIDE = -1, MAX_LOCAL_CELLS = INT32_MAX / CELL_FACES };

/* Of a whole mesh, on all ranks together. A sum of 30 bits for each cell fits in an int64_t. */
#define MAX_MESH_CELLS INT64_C(8000000000)
