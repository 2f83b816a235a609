/* The mesh of a box, as checkpoints and models hold it in their group `mesh`. results/mesh_group.h writes it. */
#pragma once

#include "model/mesh.h"

#define STORED_VERTICES "mesh/vertices"
#define STORED_CELLS "mesh/cells"
#define STORED_GROUP "mesh/group"
#define STORED_BOUNDARY "mesh/boundary"
#define STORED_PADDING "mesh/padding"
#define STORED_BOX "mesh/box"
#define STORED_CHECKSUM "mesh/checksum"

/* Of all the others. */
int64_t stored_mesh_checksum(const mesh *m, const padding *around, const box_description *box);

/* Not collective. The message of BAD_INPUT is only its cause. Free `out` and `box` after a failure too. */
status stored_mesh_read(const char *path, mesh *out, padding *around, box_description *box, error *err);
