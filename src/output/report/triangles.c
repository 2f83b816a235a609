#include "report/triangles.h"

#include "base/numbers.h"

status submesh_file_open(const char *path, h5_file **out, error *err) {
  TRY(h5_open(NULL, path, false, out, err));
  const int64_t version = h5_get_integer(*out, "/", "format_version");
  if (version <= SUBMESH_FORMAT_VERSION) return h5_check(*out, err);
  return fail_at(err, BAD_INPUT, path, 0, "has format version %lld, and this seissolc knows %d; use a newer one",
                 (long long)version, SUBMESH_FORMAT_VERSION);
}

int64_t submesh_file_rows(h5_file *file, const char *name, h5_type type, int components) {
  const h5_shape shape = h5_shape_of(file, name);
  const bool fits = components > 1 ? shape.axes == 2 && shape.size[1] == components : shape.axes == 1;
  return fits && shape.type == type ? shape.size[0] : -1;
}

status triangles_refuse(const triangles *t, error *err) {
  return fail_at(err, BAD_INPUT, t->path, 0,
                 "is damaged: its triangles do not fit its points; restore the file, or remove it");
}

status triangles_open(const char *path, triangles *t, error *err) {
  t->path = path;
  TRY(submesh_file_open(path, &t->file, err));
  t->total = submesh_file_rows(t->file, "connect", H5_INT64, 3);
  t->point_total = submesh_file_rows(t->file, "points", H5_DOUBLE, 3);
  return t->total > 0 ? OK : triangles_refuse(t, err);
}

/* The points of successive triangles lie together, or else the file is not ours. */
status triangles_read(triangles *t, int64_t first, error *err) {
  t->first = first;
  t->count = min_int64(t->total - first, TRIANGLE_BLOCK);
  h5_read(t->file, "connect", 1, &first, &t->count, t->corners);
  TRY(h5_check(t->file, err));
  int64_t low = INT64_MAX;
  int64_t high = INT64_MIN;
  for (int64_t i = 0; i < 3 * t->count; i++) {
    low = min_int64(low, t->corners[i / 3][i % 3]);
    high = max_int64(high, t->corners[i / 3][i % 3]);
  }
  if (low < 0 || high >= t->point_total || high - low >= TRIANGLE_BLOCK_POINTS) return triangles_refuse(t, err);
  for (int64_t i = 0; i < 3 * t->count; i++) t->corners[i / 3][i % 3] -= low;
  t->first_point = low;
  t->point_count = high - low + 1;
  h5_read(t->file, "points", 1, &low, &t->point_count, t->points);
  return h5_check(t->file, err);
}

status triangles_measure(triangles *t, bounds *out, error *err) {
  *out = bounds_empty();
  for (int64_t first = 0; first < t->total; first += TRIANGLE_BLOCK) {
    TRY(triangles_read(t, first, err));
    for (int64_t i = 0; i < t->point_count; i++) bounds_add(out, t->points[i]);
  }
  return OK;
}

status triangles_need(const triangles *t, h5_file *snapshot, const char *path, const char *name, int components,
                      error *err) {
  if (submesh_file_rows(snapshot, name, H5_FLOAT, components) == t->point_total) return OK;
  return fail_at(err, BAD_INPUT, path, 0, "has no %s that fits mesh.h5; restore the file, or remove it", name);
}
