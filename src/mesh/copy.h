/* Copies of meshes. Neither call is collective. Release `out` after a failure too. */
#pragma once

#include "mesh/slice.h"

/* Of a mesh that has no ghosts. An array that it lacks stays NULL. */
status mesh_copy(const mesh *m, mesh *out, error *err);

status slice_copy(const comm *ranks, const mesh_slice *s, mesh_slice *out, error *err);

/* Of an array, released with free(). NULL if that is NULL, or if memory runs out. */
void *array_copy(const void *items, int64_t count, size_t size);
