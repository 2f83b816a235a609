/* The mesh of a box, as checkpoints and models hold it in their group `mesh`. provenance/mesh_group.h writes it. */
#pragma once

#include "setup/mesh.h"

#define STORED_VERTICES "mesh/vertices"
#define STORED_CELLS "mesh/cells"
#define STORED_GROUP "mesh/group"
#define STORED_BOUNDARY "mesh/boundary"
#define STORED_PADDING "mesh/padding"
#define STORED_BOX "mesh/box"
#define STORED_CHECKSUM "mesh/checksum"

/* Both are collective, and each rank has its rows (mesh/build.h). This is of all the other datasets. */
status stored_mesh_checksum(const comm *ranks, const mesh *rows, const padding *around, const box_description *box,
                            int64_t *out, error *err);

/* Without `ranks`, the rows come connected. The message of BAD_INPUT is only its cause. Free `out` and `box` after a
 * failure too. */
status stored_mesh_read(const comm *ranks, const char *path, mesh *out, padding *around, box_description *box,
                        error *err);
