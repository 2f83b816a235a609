/* The maps, as pixels. The file is read in blocks, so memory does not grow with the number of triangles. */
#include "report/data.h"

#include "base/alloc.h"
#include "base/numbers.h"
#include "report/raster.h"
#include "submesh/submesh.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_SIDE = 800, BLOCK = 1 << 15, BLOCK_POINTS = 3 * BLOCK + 2 * MAX_SUBDIVISION_POINTS };

/* Colours reach this far below a peak's largest value. */
static const double DEPTH_IN_DECIBELS = 60;

/* Where triangles share a pixel, it shows the greatest of a peak or a level, and the least of what is resolved. */
typedef enum style { STYLE_PEAK, STYLE_LEVEL, STYLE_FREQUENCY, STYLE_FLAG, STYLE_HEIGHT } style;

/* The first comes from the points, and the others are datasets. */
static const struct {
  const char *name;
  style style;
} kinds[] = {{"height", STYLE_HEIGHT},
             {"peak_velocity", STYLE_PEAK},
             {"peak_horizontal_velocity", STYLE_PEAK},
             {"peak_vertical_velocity", STYLE_PEAK},
             {"peak_acceleration", STYLE_PEAK},
             {"peak_displacement", STYLE_PEAK},
             {"peak_pressure", STYLE_PEAK},
             {"sound_level", STYLE_LEVEL},
             {"resolved_frequency", STYLE_FREQUENCY},
             {"sound_resolved_frequency", STYLE_FREQUENCY},
             {"died_down", STYLE_FLAG},
             {"sound_died_down", STYLE_FLAG},
             {"resolved", STYLE_FLAG},
             {"sound_resolved", STYLE_FLAG}};
enum { KINDS = COUNT_OF(kinds) };

typedef struct layer {
  const char *name;
  style style;
  float *pixels;
  float block[BLOCK];
  double least, most, where[3]; /* Of the triangles. `where` is that of the most. */
  double sum, area;             /* For the mean. */
} layer;

typedef struct painter {
  h5_file *file;
  int64_t point_count, triangle_count;
  raster raster;
  int layer_count;
  layer layers[KINDS];
  int64_t connect[BLOCK][3];
  double points[BLOCK_POINTS][3];
  int64_t current; /* The triangle of the block that is being painted. */
} painter;

static int64_t rows_of(h5_file *file, const char *name, h5_type type, int components) {
  const h5_shape shape = h5_shape_of(file, name);
  const bool fits = components > 1 ? shape.axes == 2 && shape.size[1] == components : shape.axes == 1;
  return fits && shape.type == type ? shape.size[0] : -1;
}

static int64_t block_from(int64_t first, int64_t total) { return min_int64(total - first, BLOCK); }

/* Lays the raster over all points. False if the file has no triangles that fit one. */
static bool measure(painter *p) {
  p->point_count = rows_of(p->file, "points", H5_DOUBLE, 3);
  p->triangle_count = rows_of(p->file, "connect", H5_INT64, 3);
  bounds box = bounds_empty();
  for (int64_t first = 0; first < p->point_count; first += BLOCK) {
    const int64_t count = block_from(first, p->point_count);
    h5_read(p->file, "points", 1, &first, &count, p->points);
    for (int64_t i = 0; i < count; i++) bounds_add(&box, p->points[i]);
  }
  const double x[2] = {box.low[0], box.high[0]};
  const double y[2] = {box.low[1], box.high[1]};
  if (p->triangle_count <= 0 || !(x[0] < x[1] && y[0] < y[1]) || !isfinite(bounds_longest_side(&box))) return false;
  p->raster = raster_over(x, y, LONGEST_SIDE);
  return true;
}

static status find_layers(painter *p, error *err) {
  for (int k = 0; k < KINDS; k++) {
    if (kinds[k].style != STYLE_HEIGHT && rows_of(p->file, kinds[k].name, H5_FLOAT, 1) != p->triangle_count) continue;
    layer *l = &p->layers[p->layer_count++];
    l->name = kinds[k].name;
    l->style = kinds[k].style;
    l->least = INFINITY;
    l->most = -INFINITY;
    l->pixels = alloc_array(raster_size(&p->raster), sizeof *l->pixels);
    if (l->pixels == NULL) return fail_memory(err);
    for (int64_t i = 0; i < raster_size(&p->raster); i++) l->pixels[i] = NAN;
  }
  return OK;
}

static void paint_pixel(void *context, int64_t pixel, double z) {
  painter *p = context;
  for (layer *l = p->layers; l < p->layers + p->layer_count; l++) {
    const float value = l->style == STYLE_HEIGHT ? (float)z : l->block[p->current];
    const float old = l->pixels[pixel];
    const bool least = l->style == STYLE_FREQUENCY || l->style == STYLE_FLAG;
    if (isnan(old) || (least ? value < old : value > old)) l->pixels[pixel] = value;
  }
}

static void note_value(layer *l, double value, const double at[3], double area) {
  if (!isfinite(value)) return;
  if (value > l->most) {
    l->most = value;
    memcpy(l->where, at, sizeof l->where);
  }
  if (value < l->least) l->least = value;
  l->sum += area * value;
  l->area += area;
}

static void paint_triangle(painter *p, const double *const c[3]) {
  const double area = fabs((c[1][0] - c[0][0]) * (c[2][1] - c[0][1]) - (c[2][0] - c[0][0]) * (c[1][1] - c[0][1])) / 2;
  double center[3];
  for (int d = 0; d < 3; d++) center[d] = (c[0][d] + c[1][d] + c[2][d]) / 3;
  for (int k = 0; k < 3; k++) note_value(&p->layers[0], c[k][2], c[k], area);
  for (layer *l = p->layers + 1; l < p->layers + p->layer_count; l++) note_value(l, l->block[p->current], center, area);
  raster_cover(&p->raster, c, paint_pixel, p);
}

/* The points of successive triangles lie together, or else the file is not ours. */
static bool paint_block(painter *p, int64_t first) {
  const int64_t count = block_from(first, p->triangle_count);
  h5_read(p->file, "connect", 1, &first, &count, p->connect);
  int64_t low = INT64_MAX;
  int64_t high = INT64_MIN;
  for (int64_t i = 0; i < 3 * count; i++) {
    low = min_int64(low, p->connect[i / 3][i % 3]);
    high = max_int64(high, p->connect[i / 3][i % 3]);
  }
  if (low < 0 || high >= p->point_count || high - low >= BLOCK_POINTS) return false;
  h5_read(p->file, "points", 1, &low, &(int64_t){high - low + 1}, p->points);
  for (layer *l = p->layers + 1; l < p->layers + p->layer_count; l++)
    h5_read(p->file, l->name, 1, &first, &count, l->block);
  for (p->current = 0; p->current < count; p->current++) {
    const int64_t *ids = p->connect[p->current];
    paint_triangle(p, (const double *[]){p->points[ids[0] - low], p->points[ids[1] - low], p->points[ids[2] - low]});
  }
  return true;
}

/* Values that hardly differ are given a range all the same, so that rounding does not look like a pattern. */
static raster_scale scale_of(const layer *l) {
  if (l->style == STYLE_FLAG) return (raster_scale){0, 1, false};
  if (l->style == STYLE_HEIGHT) return (raster_scale){fmin(l->least, l->most - 1e-3), l->most, false};
  if (l->style == STYLE_LEVEL)
    return (raster_scale){clamp_real(l->least, l->most - DEPTH_IN_DECIBELS, l->most - 1), l->most, false};
  if (l->most <= 0) return (raster_scale){0, 1, false};
  return (raster_scale){clamp_real(l->least, l->most * pow(10, -DEPTH_IN_DECIBELS / 20), 0.9 * l->most), l->most, true};
}

static status add_layers(page_data *d, cJSON *part, const painter *p, error *err) {
  uint8_t *runs = alloc_array(raster_size(&p->raster), 2);
  if (runs == NULL) return fail_memory(err);
  cJSON *layers = data_add(d, part, "layers", cJSON_CreateObject());
  for (const layer *l = p->layers; l < p->layers + p->layer_count; l++) {
    if (l->least > l->most) continue;
    const raster_scale scale = scale_of(l);
    cJSON *item = data_add(d, layers, l->name, cJSON_CreateObject());
    data_add_number(d, item, "low", scale.low);
    data_add_number(d, item, "high", scale.high);
    data_add(d, item, "log", cJSON_CreateBool(scale.logarithmic));
    data_add_number(d, item, "least", l->least);
    data_add_number(d, item, "most", l->most);
    data_add_numbers(d, item, "where", l->where, 3);
    data_add_number(d, item, "mean", l->sum / l->area);
    data_add_bytes(d, item, "runs", runs, raster_pack(&p->raster, l->pixels, scale, runs));
  }
  free(runs);
  return OK;
}

static status add_file(page_data *d, const char *path, painter *p, error *err) {
  const int64_t version = h5_get_integer(p->file, "/", "format_version");
  if (version > SUBMESH_FORMAT_VERSION) {
    return fail_at(err, BAD_INPUT, path, 0, "has format version %lld, and this seissolc knows %d; use a newer one",
                   (long long)version, SUBMESH_FORMAT_VERSION);
  }
  bool whole = measure(p);
  if (whole) TRY(find_layers(p, err));
  for (int64_t first = 0; first < p->triangle_count && whole; first += BLOCK) whole = paint_block(p, first);
  cJSON *part = data_add(d, d->json.root, "maps", cJSON_CreateObject());
  data_add_number(d, part, "time", h5_get_number(p->file, "/", "time"));
  data_add_number(d, part, "source_frequency", h5_get_number(p->file, "/", "source_frequency"));
  TRY(h5_check(p->file, err));
  if (!whole)
    return fail_at(err, BAD_INPUT, path, 0,
                   "is damaged: its triangles do not fit its points; restore the file, or remove it");
  data_add_number(d, part, "triangles", (double)p->triangle_count);
  data_add_number(d, part, "columns", p->raster.columns);
  data_add_number(d, part, "rows", p->raster.rows);
  data_add_numbers(d, part, "x", p->raster.x, 2);
  data_add_numbers(d, part, "y", p->raster.y, 2);
  return add_layers(d, part, p, err);
}

static status paint_file(page_data *d, const char *path, error *err) {
  painter *p = calloc(1, sizeof *p);
  if (p == NULL) return fail_memory(err);
  status st = h5_open(NULL, path, false, &p->file, err);
  if (st == OK) st = add_file(d, path, p, err);
  for (int k = 0; k < p->layer_count; k++) free(p->layers[k].pixels);
  h5_close(p->file);
  free(p);
  return st;
}

status data_add_maps(page_data *d, const char *name, error *err) {
  char *path = data_find(d, name);
  const status st = path != NULL ? paint_file(d, path, err) : OK;
  free(path);
  return st;
}
