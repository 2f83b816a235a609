/* Finds volumes that overlap, or that touch without sharing their faces. */
#pragma once

#include "mesh/slice.h"

/* Collective. Refuses such a mesh, with a place. The slices are connected, and their periodic faces need not be joined.
 * It looks at the outer faces alone. */
status mesh_check_overlap(const comm *ranks, const mesh_slice *s, error *err);
