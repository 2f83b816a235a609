/* Joins the periodic faces of a mesh to their copies on the opposite side. */
#pragma once

#include "mesh/mesh.h"

/* Gives each BOUNDARY_PERIODIC face its neighbour: the same triangle, moved along x, y or z from one side of the mesh's
 * bounding box to the other. Reorders the cells' vertices to agree across the seams. Without such faces, does nothing.
 */
status mesh_join_periodic(mesh *m, error *err);
