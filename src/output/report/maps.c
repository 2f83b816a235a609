/* The maps, as pixels. */
#include "report/data.h"

#include "base/numbers.h"
#include "report/picture.h"
#include "report/triangles.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_SIDE = 800, PIXEL_BATCH = 1024 };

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
  picture picture;
  float block[TRIANGLE_BLOCK];
} layer;

typedef struct painter {
  triangles triangles;
  raster raster;
  int layer_count;
  const char *const *measures;
  layer layers[KINDS + MAX_MAP_MEASURES];
  int64_t current; /* The triangle of the block that is being painted. */
  int found;       /* Its pixels that wait to be painted, with their heights. */
  int32_t pixels[PIXEL_BATCH];
  float heights[PIXEL_BATCH];
} painter;

/* Lays the raster over all points. */
static status measure(painter *p, error *err) {
  triangles *t = &p->triangles;
  bounds box;
  TRY(triangles_measure(t, &box, err));
  if (!raster_fits(&box)) return triangles_refuse(t, err);
  p->raster = raster_over((double[]){box.low[0], box.high[0]}, (double[]){box.low[1], box.high[1]}, LONGEST_SIDE);
  return OK;
}

static status add_if_there(painter *p, const char *name, style how, error *err) {
  const triangles *t = &p->triangles;
  if (how != STYLE_HEIGHT && submesh_file_rows(t->file, name, H5_FLOAT, 1) != t->total) return OK;
  layer *l = &p->layers[p->layer_count++];
  l->name = name;
  l->style = how;
  return picture_create(&p->raster, &l->picture, err);
}

static status find_layers(painter *p, error *err) {
  for (int k = 0; k < KINDS; k++) TRY(add_if_there(p, kinds[k].name, kinds[k].style, err));
  for (int k = 0; k < MAX_MAP_MEASURES && p->measures[k] != NULL; k++) {
    const bool is_flag = strncmp(p->measures[k], "resolved", strlen("resolved")) == 0;
    TRY(add_if_there(p, p->measures[k], is_flag ? STYLE_FLAG : STYLE_PEAK, err));
  }
  return OK;
}

/* `sign` is 1 to keep the greater, and -1 to keep the lesser. Either replaces a NAN. */
static void keep(float *pixel, float value, float sign) {
  if (isnan(*pixel) || sign * value > sign * *pixel) *pixel = value;
}

/* A layer at a time is several times faster than a pixel at a time. */
static void paint_found(painter *p) {
  const int count = p->found;
  for (int i = 0; i < count; i++) keep(&p->layers[0].picture.pixels[p->pixels[i]], p->heights[i], 1);
  for (const layer *l = p->layers + 1; l < p->layers + p->layer_count; l++) {
    const float value = l->block[p->current];
    const float sign = l->style == STYLE_FREQUENCY || l->style == STYLE_FLAG ? -1 : 1;
    for (int i = 0; i < count; i++) keep(&l->picture.pixels[p->pixels[i]], value, sign);
  }
  p->found = 0;
}

static void note_pixel(void *context, int64_t pixel, double z) {
  painter *p = context;
  p->pixels[p->found] = (int32_t)pixel;
  p->heights[p->found++] = (float)z;
  if (p->found == PIXEL_BATCH) paint_found(p);
}

static void paint_triangle(painter *p, const double *const c[3]) {
  const double area = fabs((c[1][0] - c[0][0]) * (c[2][1] - c[0][1]) - (c[2][0] - c[0][0]) * (c[1][1] - c[0][1])) / 2;
  double center[3];
  for (int d = 0; d < 3; d++) center[d] = (c[0][d] + c[1][d] + c[2][d]) / 3;
  for (int k = 0; k < 3; k++) picture_note(&p->layers[0].picture, c[k][2], c[k], area);
  for (layer *l = p->layers + 1; l < p->layers + p->layer_count; l++)
    picture_note(&l->picture, l->block[p->current], center, area);
  raster_cover(&p->raster, c, note_pixel, p);
  paint_found(p);
}

static status paint_block(painter *p, int64_t first, error *err) {
  triangles *t = &p->triangles;
  TRY(triangles_read(t, first, err));
  for (layer *l = p->layers + 1; l < p->layers + p->layer_count; l++)
    h5_read(t->file, l->name, 1, &first, &t->count, l->block);
  for (p->current = 0; p->current < t->count; p->current++) {
    const int64_t *ids = t->corners[p->current];
    paint_triangle(p, (const double *[]){t->points[ids[0]], t->points[ids[1]], t->points[ids[2]]});
  }
  return OK;
}

/* Values that hardly differ are given a range all the same, so that rounding does not look like a pattern. */
static raster_scale scale_of(style how, const picture *l) {
  if (how == STYLE_FLAG) return (raster_scale){0, 1, false};
  if (how == STYLE_HEIGHT) return (raster_scale){fmin(l->least, l->most - 1e-3), l->most, false};
  if (how == STYLE_LEVEL)
    return (raster_scale){clamp_real(l->least, l->most - DEPTH_IN_DECIBELS, l->most - 1), l->most, false};
  if (l->most <= 0) return (raster_scale){0, 1, false};
  return (raster_scale){clamp_real(l->least, l->most * pow(10, -DEPTH_IN_DECIBELS / 20), 0.9 * l->most), l->most, true};
}

static status add_file(page_data *d, const char *path, painter *p, error *err) {
  triangles *t = &p->triangles;
  TRY(triangles_open(path, t, err));
  TRY(measure(p, err));
  TRY(find_layers(p, err));
  for (int64_t first = 0; first < t->total; first += TRIANGLE_BLOCK) TRY(paint_block(p, first, err));
  cJSON *part = data_add(d, d->json.root, "maps", cJSON_CreateObject());
  data_add_number(d, part, "time", h5_get_number(t->file, "/", "time"));
  data_add_number(d, part, "source_frequency", h5_get_number(t->file, "/", "source_frequency"));
  data_add_number(d, part, "triangles", (double)t->total);
  cJSON *layers = data_add_raster(d, part, &p->raster);
  for (const layer *l = p->layers; l < p->layers + p->layer_count; l++)
    data_add_picture(d, layers, l->name, &p->raster, &l->picture, scale_of(l->style, &l->picture));
  return h5_check(t->file, err);
}

static status paint_file(page_data *d, const char *path, const char *const *measures, error *err) {
  painter *p = calloc(1, sizeof *p);
  if (p == NULL) return fail_memory(err);
  p->measures = measures;
  const status st = add_file(d, path, p, err);
  for (int k = 0; k < p->layer_count; k++) free(p->layers[k].picture.pixels);
  h5_close(p->triangles.file);
  free(p);
  return st;
}

status data_add_maps(page_data *d, const char *name, const char *const *measures, error *err) {
  char *path = data_find(d, name);
  const status st = path != NULL ? paint_file(d, path, measures, err) : OK;
  free(path);
  return st;
}
