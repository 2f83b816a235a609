/* Reads the triangles of a submesh's file in blocks, so that memory does not grow with their number. */
#pragma once

#include "mesh/geometry.h"
#include "submesh/submesh.h"

enum { TRIANGLE_BLOCK = 1 << 15, TRIANGLE_BLOCK_POINTS = 3 * TRIANGLE_BLOCK + 2 * MAX_SUBDIVISION_POINTS };

typedef struct triangles {
  const char *path;
  h5_file *file;
  int64_t total, point_total;

  /* The block that was read last. Its corners count from its first point. */
  int64_t first, count, first_point, point_count;
  int64_t corners[TRIANGLE_BLOCK][3];
  double points[TRIANGLE_BLOCK_POINTS][3];
} triangles;

/* Opens one of a submesh's files, and refuses a newer format. Call h5_close after a failure too. */
status submesh_file_open(const char *path, h5_file **out, error *err);

/* The rows of a dataset, or -1 if the file has none of this type and width. */
int64_t submesh_file_rows(h5_file *file, const char *name, h5_type type, int components);

/* Borrows `path`. Close `file` after a failure too. */
status triangles_open(const char *path, triangles *t, error *err);

/* Reads the block that starts at a multiple of TRIANGLE_BLOCK. */
status triangles_read(triangles *t, int64_t first, error *err);

status triangles_measure(triangles *t, bounds *out, error *err); /* Reads all blocks. */

/* Refuses a snapshot, whose file is at `path`, that lacks this variable at their points. */
status triangles_need(const triangles *t, h5_file *snapshot, const char *path, const char *name, int components,
                      error *err);

status triangles_refuse(const triangles *t, error *err); /* For a file whose triangles make no picture. */
