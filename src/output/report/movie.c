/* Some of the snapshots of the surface, as the frames of a movie that is seen from above. Each pixel is first tied to
 * the three points from which it takes its value, so that a frame costs one pass over a snapshot. */
#include "report/data.h"

#include "base/alloc.h"
#include "base/numbers.h"
#include "report/picture.h"
#include "report/triangles.h"
#include "text/path.h"

#include <stdlib.h>

enum { MOST_FRAMES = 60, SHORTEST_SIDE = 48, LONGEST_SIDE = 256 };

/* The first that the snapshots have is shown. Of a vector that is its length. */
static const struct {
  const char *name;
  int components;
} variables[] = {{"velocity", 3}, {"vz", 1},  {"vx", 1},  {"vy", 1},  {"pressure", 1}, {"displacement", 3},
                 {"szz", 1},      {"sxx", 1}, {"syy", 1}, {"sxy", 1}, {"syz", 1},      {"sxz", 1}};

typedef struct tie {
  int64_t least; /* Of its points, or -1 if no triangle covers the pixel. */
  int64_t triangle;
  int32_t pixel, offsets[3]; /* Of the points, from the least. */
  float z, weights[3];
} tie;

typedef struct filmer {
  triangles triangles;
  raster raster;
  tie *ties;
  int64_t tie_count, current; /* The second is the triangle of the block that is being tied, */
  int corner;                 /* and this the corner that is being weighed. */
  int variable, frame_count;
  float *frames;
  double times[MOST_FRAMES], largest;
  float values[3 * TRIANGLE_BLOCK_POINTS];
} filmer;

/* More pixels would show nothing that the triangles have. */
static int longest_side(int64_t triangle_count) {
  return (int)clamp_real(2 * sqrt((double)triangle_count), SHORTEST_SIDE, LONGEST_SIDE);
}

double data_movie_bytes(int64_t triangle_count, int64_t snapshots) {
  return 4.0 / 3 * pow(longest_side(triangle_count), 2) * (double)min_int64(snapshots, MOST_FRAMES);
}

static void claim_if_highest(void *context, int64_t pixel, double z) {
  filmer *f = context;
  tie *t = &f->ties[pixel];
  if (t->least >= 0 && t->z >= (float)z) return;
  const int64_t *corners = f->triangles.corners[f->current];
  const int64_t least = min_int64(corners[0], min_int64(corners[1], corners[2]));
  *t = (tie){f->triangles.first_point + least, f->triangles.first + f->current, (int32_t)pixel, .z = (float)z};
  for (int k = 0; k < 3; k++) t->offsets[k] = (int32_t)(corners[k] - least);
}

static void weigh_if_claimed(void *context, int64_t pixel, double weight) {
  filmer *f = context;
  tie *t = &f->ties[pixel];
  if (t->triangle == f->triangles.first + f->current) t->weights[f->corner] = (float)weight;
}

/* A corner's weight is the height of a triangle that is 1 there and 0 at the others. */
static void tie_triangle(filmer *f) {
  double at[3][3];
  for (int n = 0; n < 9; n++) at[n / 3][n % 3] = f->triangles.points[f->triangles.corners[f->current][n / 3]][n % 3];
  const double *const corners[3] = {at[0], at[1], at[2]};
  raster_cover(&f->raster, corners, claim_if_highest, f);
  for (f->corner = 0; f->corner < 3; f->corner++) {
    for (int k = 0; k < 3; k++) at[k][2] = k == f->corner;
    raster_cover(&f->raster, corners, weigh_if_claimed, f);
  }
}

static int by_least_point(const void *a, const void *b) {
  return compare_int64(((const tie *)a)->least, ((const tie *)b)->least);
}

/* Leaves those of the covered pixels, in the order of their points. */
static status tie_pixels(filmer *f, error *err) {
  triangles *t = &f->triangles;
  const int64_t size = raster_size(&f->raster);
  f->ties = alloc_array(size, sizeof *f->ties);
  if (f->ties == NULL) return fail_memory(err);
  for (int64_t i = 0; i < size; i++) f->ties[i].least = -1;
  for (int64_t first = 0; first < t->total; first += TRIANGLE_BLOCK) {
    TRY(triangles_read(t, first, err));
    for (f->current = 0; f->current < t->count; f->current++) tie_triangle(f);
  }
  for (int64_t i = 0; i < size; i++) {
    if (f->ties[i].least >= 0) f->ties[f->tie_count++] = f->ties[i];
  }
  qsort(f->ties, (size_t)f->tie_count, sizeof *f->ties, by_least_point);
  return OK;
}

/* `values` start at the tie's least point. */
static float value_of(const tie *t, const float *values, int components) {
  float parts[3] = {0, 0, 0};
  for (int k = 0; k < 3; k++) {
    for (int c = 0; c < min_int(components, 3); c++) parts[c] += t->weights[k] * values[t->offsets[k] * components + c];
  }
  const double x = parts[0], y = parts[1], z = parts[2];
  return (float)(components == 1 ? x : sqrt(x * x + y * y + z * z));
}

static void paint_frame(filmer *f, h5_file *snapshot, float *pixels) {
  const int components = variables[f->variable].components;
  int64_t first = 0, count = 0;
  for (int64_t i = 0; i < raster_size(&f->raster); i++) pixels[i] = NAN;
  for (const tie *t = f->ties; t < f->ties + f->tie_count; t++) {
    if (t->least + max_int(t->offsets[0], max_int(t->offsets[1], t->offsets[2])) >= first + count) {
      first = t->least;
      count = min_int64(f->triangles.point_total - first, TRIANGLE_BLOCK_POINTS);
      h5_read(snapshot, variables[f->variable].name, 1, &first, &count, f->values);
    }
    const float value = value_of(t, f->values + (t->least - first) * components, components);
    if (!isfinite(value)) continue;
    pixels[t->pixel] = value;
    if (fabsf(value) > f->largest) f->largest = fabsf(value);
  }
}

static int first_variable(h5_file *snapshot) {
  for (int v = 0; v < COUNT_OF(variables); v++) {
    if (h5_shape_of(snapshot, variables[v].name).axes > 0) return v;
  }
  return 0;
}

static status read_frame(filmer *f, const char *path, h5_file *snapshot, error *err) {
  if (f->frame_count == 0) f->variable = first_variable(snapshot);
  const int v = f->variable;
  TRY(triangles_need(&f->triangles, snapshot, path, variables[v].name, variables[v].components, err));
  paint_frame(f, snapshot, f->frames + f->frame_count * raster_size(&f->raster));
  f->times[f->frame_count++] = h5_get_number(snapshot, "/", "time");
  return h5_check(snapshot, err);
}

/* One that a restart has removed meanwhile is left out. */
static status add_frame(filmer *f, page_data *d, const char *series, int number, error *err) {
  char *path = data_find_snapshot(d, series, number);
  if (path == NULL) return OK;
  h5_file *snapshot = NULL;
  status st = submesh_file_open(path, &snapshot, err);
  if (st == OK) st = read_frame(f, path, snapshot, err);
  h5_close(snapshot);
  free(path);
  return st;
}

/* A byte for each pixel. Levels go by the root of the value, with its sign, so that weak waves show too. */
static status add_levels(page_data *d, const filmer *f, int snapshots, error *err) {
  const int64_t size = f->frame_count * raster_size(&f->raster);
  uint8_t *levels = alloc_array(size, 1);
  if (levels == NULL) return fail_memory(err);
  const bool is_signed = variables[f->variable].components == 1;
  const double high = f->largest > 0 ? f->largest : 1, root = sqrt(high);
  const raster_scale scale = {is_signed ? -root : 0, root, false};
  for (int64_t i = 0; i < size; i++)
    levels[i] = raster_level(copysignf(sqrtf(fabsf(f->frames[i])), f->frames[i]), scale);
  cJSON *part = data_add(d, d->json.root, "movie", cJSON_CreateObject());
  cJSON *layers = data_add_raster(d, part, &f->raster);
  cJSON *layer =
      data_add_scale(d, layers, variables[f->variable].name, (raster_scale){is_signed ? -high : 0, high, false});
  data_add_bytes(d, layer, "levels", levels, (size_t)size);
  data_add_numbers(d, part, "times", f->times, f->frame_count);
  data_add_number(d, part, "snapshots", snapshots);
  free(levels);
  return OK;
}

static status film(filmer *f, page_data *d, const char *series, const char *mesh_path, int snapshots, error *err) {
  bounds box;
  TRY(triangles_open(mesh_path, &f->triangles, err));
  TRY(triangles_measure(&f->triangles, &box, err));
  if (!raster_fits(&box)) return OK; /* An upright surface. */
  f->raster = raster_over((double[]){box.low[0], box.high[0]}, (double[]){box.low[1], box.high[1]},
                          longest_side(f->triangles.total));
  TRY(tie_pixels(f, err));
  f->frames = alloc_array(min_int(snapshots, MOST_FRAMES) * raster_size(&f->raster), sizeof *f->frames);
  if (f->frames == NULL) return fail_memory(err);
  const int stride = (int)divide_up(snapshots, MOST_FRAMES);
  for (int number = 0; number < snapshots; number += stride) TRY(add_frame(f, d, series, number, err));
  return f->frame_count > 0 ? add_levels(d, f, snapshots, err) : OK;
}

status data_add_movie(page_data *d, const char *series, error *err) {
  char *mesh_path = data_find(d, path_in(series, "mesh.h5").text);
  const int snapshots = mesh_path != NULL ? data_count_snapshots(d, series) : 0;
  filmer *f = snapshots > 1 ? calloc(1, sizeof *f) : NULL;
  status st = snapshots > 1 && f == NULL ? fail_memory(err) : OK;
  if (f != NULL) {
    st = film(f, d, series, mesh_path, snapshots, err);
    h5_close(f->triangles.file);
    free(f->ties);
    free(f->frames);
  }
  free(f);
  free(mesh_path);
  return st;
}
