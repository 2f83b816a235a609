/* Turns the tags on a file's faces into the codes that SeisSol would see. */
#pragma once

#include "meshes/mesh_source.h"

/* Writes a code for each side of source->mesh, which is connected, and joins its periodic sides. Reorders
 * source->faces. */
status mesh_codes_find(mesh_source *source, int32_t *codes, error *err);
