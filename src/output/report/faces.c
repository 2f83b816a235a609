/* The last snapshot of the faults, or of the sea surface, as pixels. Each fault is seen from its hanging wall, in its
 * mean plane: x runs along the strike, and y up the dip. The sea is seen from above. */
#include "report/data.h"

#include "base/numbers.h"
#include "base/vector.h"
#include "report/picture.h"
#include "report/triangles.h"
#include "text/path.h"

#include <stdlib.h>
#include <string.h>

/* Several faults share the pixels of one. */
enum { LONGEST_SIDE = 800, MOST_SHOWN = 12, TAGS = 256, MAX_LAYERS = 3 };

/* Under this, a normal's part up or sideways is rounding. */
static const double TILT = 1e-5;

/* Where triangles share a pixel, it shows the earliest time, and the largest of the others. A rough polynomial
 * overshoots at a face's corners, so the extremes of STYLE_ROUGH are those of the triangles' means. */
typedef enum style { STYLE_SIZE, STYLE_ROUGH, STYLE_TIME, STYLE_SIGNED } style;

typedef struct layer {
  const char *name;
  style style;
} layer;

static const layer fault_layers[] = {{"slip", STYLE_ROUGH}, {"peak_rate", STYLE_SIZE}, {"rupture_time", STYLE_TIME}};
static const layer sea_layers[] = {{"height", STYLE_SIGNED}};

/* One fault, or the sea. */
typedef struct sheet {
  double area, normal_sum[3];
  double axes[3][3];
  bounds extent; /* Along those. */
  bool is_shown;
  raster raster;
  picture pictures[MAX_LAYERS];
} sheet;

typedef struct painter {
  bool of_faults;
  const layer *layers;
  int layer_count;
  triangles triangles;
  h5_file *snapshot;
  int32_t tags[TRIANGLE_BLOCK];
  float values[MAX_LAYERS][TRIANGLE_BLOCK_POINTS];
  sheet sheets[TAGS];
} painter;

/* One of the block's. */
typedef struct triangle {
  const int64_t *corners;
  const double *at[3];
  double normal[3]; /* Its length is the area. */
} triangle;

typedef void triangle_visitor(const painter *p, sheet *s, const triangle *t);

static status visit_block(painter *p, triangle_visitor *visit, error *err) {
  const triangles *block = &p->triangles;
  for (int64_t i = 0; i < block->count; i++) {
    if (p->tags[i] < 0 || p->tags[i] >= TAGS) return triangles_refuse(block, err);
    triangle t = {.corners = block->corners[i]};
    for (int k = 0; k < 3; k++) t.at[k] = block->points[t.corners[k]];
    double edges[2][3];
    for (int e = 0; e < 2; e++) vector_difference(t.at[e + 1], t.at[0], edges[e]);
    vector_cross(edges[0], edges[1], t.normal);
    for (int d = 0; d < 3; d++) t.normal[d] /= 2;
    visit(p, &p->sheets[p->tags[i]], &t);
  }
  return OK;
}

static status visit_all(painter *p, triangle_visitor *visit, bool with_values, error *err) {
  triangles *block = &p->triangles;
  for (int64_t first = 0; first < block->total; first += TRIANGLE_BLOCK) {
    TRY(triangles_read(block, first, err));
    if (p->of_faults) h5_read(block->file, "tag", 1, &first, &block->count, p->tags);
    for (int l = 0; l < p->layer_count && with_values; l++)
      h5_read(p->snapshot, p->layers[l].name, 1, &block->first_point, &block->point_count, p->values[l]);
    TRY(visit_block(p, visit, err));
  }
  return h5_check(block->file, err);
}

static void add_area(const painter *p, sheet *s, const triangle *t) {
  (void)p;
  s->area += vector_length(t->normal);
  for (int d = 0; d < 3; d++) s->normal_sum[d] += t->normal[d];
}

/* What is level, or has no mean normal, is seen from above. */
static void choose_axes(sheet *s, bool is_fault) {
  const double *sum = s->normal_sum;
  memcpy(s->axes, (double[3][3]){{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}, sizeof s->axes);
  s->extent = bounds_empty();
  if (!is_fault || !(hypot(sum[0], sum[1]) > TILT * s->area)) return;
  for (int d = 0; d < 3; d++) s->axes[2][d] = sum[2] > -TILT * s->area ? sum[d] : -sum[d];
  vector_normalize(s->axes[2]);
  vector_cross((double[]){0, 0, 1}, s->axes[2], s->axes[0]);
  vector_normalize(s->axes[0]);
  vector_cross(s->axes[2], s->axes[0], s->axes[1]);
}

static void add_extent(const painter *p, sheet *s, const triangle *t) {
  (void)p;
  for (int k = 0; k < 3; k++) {
    double at[3];
    vector_apply(s->axes, t->at[k], at);
    bounds_add(&s->extent, at);
  }
}

static status lay_out(painter *p, error *err) {
  int shown = 0;
  for (; shown < MOST_SHOWN; shown++) {
    sheet *largest = NULL;
    for (sheet *s = p->sheets; s < p->sheets + TAGS; s++) {
      if (!s->is_shown && raster_fits(&s->extent) && (largest == NULL || s->area > largest->area)) largest = s;
    }
    if (largest == NULL) break;
    largest->is_shown = true;
  }
  for (sheet *s = p->sheets; s < p->sheets + TAGS; s++) {
    if (!s->is_shown) continue;
    const bounds *b = &s->extent;
    s->raster = raster_over((double[]){b->low[0], b->high[0]}, (double[]){b->low[1], b->high[1]},
                            (int)(LONGEST_SIDE / sqrt(shown)));
    for (int l = 0; l < p->layer_count; l++) TRY(picture_create(&s->raster, &s->pictures[l], err));
  }
  return shown > 0 ? OK : triangles_refuse(&p->triangles, err);
}

static void keep_largest(void *pixels, int64_t pixel, double value) {
  float *old = (float *)pixels + pixel;
  if (isnan(*old) || fabs(value) > fabsf(*old)) *old = (float)value;
}

static void keep_earliest(void *pixels, int64_t pixel, double value) {
  float *old = (float *)pixels + pixel;
  *old = fminf(*old, (float)value);
}

static void paint(const painter *p, sheet *s, const triangle *t) {
  if (!s->is_shown) return;
  double flat[3][3], center[3];
  for (int d = 0; d < 3; d++) center[d] = (t->at[0][d] + t->at[1][d] + t->at[2][d]) / 3;
  for (int k = 0; k < 3; k++) vector_apply(s->axes, t->at[k], flat[k]);
  const double area = vector_length(t->normal);
  for (int l = 0; l < p->layer_count; l++) {
    const bool is_rough = p->layers[l].style == STYLE_ROUGH;
    for (int k = 0; k < 3; k++) flat[k][2] = p->values[l][t->corners[k]];
    if (is_rough) picture_note(&s->pictures[l], (flat[0][2] + flat[1][2] + flat[2][2]) / 3, center, area);
    for (int k = 0; k < 3 && !is_rough; k++) picture_note(&s->pictures[l], flat[k][2], t->at[k], area);
    raster_cover(&s->raster, (const double *[]){flat[0], flat[1], flat[2]},
                 p->layers[l].style == STYLE_TIME ? keep_earliest : keep_largest, s->pictures[l].pixels);
  }
}

static raster_scale scale_of(style how, const picture *p) {
  const double largest = fmax(p->most, -p->least);
  const double high = largest > 0 ? largest : 1;
  return (raster_scale){how == STYLE_SIGNED ? -high : 0, high, false};
}

static void add_sheet(page_data *d, cJSON *list, const painter *p, const sheet *s) {
  cJSON *part = data_add(d, list, NULL, cJSON_CreateObject());
  cJSON *layers = data_add_raster(d, part, &s->raster);
  for (int l = 0; l < p->layer_count; l++)
    data_add_picture(d, layers, p->layers[l].name, &s->raster, &s->pictures[l],
                     scale_of(p->layers[l].style, &s->pictures[l]));
  data_add_number(d, part, "tag", (double)(s - p->sheets));
  data_add_number(d, part, "area", s->area);
  data_add_numbers(d, part, "z", (double[]){s->extent.low[2], s->extent.high[2]}, 2);
  cJSON *axes = data_add(d, part, "axes", cJSON_CreateArray());
  for (int k = 0; k < 3; k++) data_add_numbers(d, axes, NULL, s->axes[k], 3);
}

static status check_datasets(const painter *p, const char *snapshot, error *err) {
  const triangles *t = &p->triangles;
  if (p->of_faults && submesh_file_rows(t->file, "tag", H5_INT32, 1) != t->total) return triangles_refuse(t, err);
  for (int l = 0; l < p->layer_count; l++) TRY(triangles_need(t, p->snapshot, snapshot, p->layers[l].name, 1, err));
  return OK;
}

static status paint_files(page_data *d, const char *mesh_path, const char *snapshot, painter *p, error *err) {
  TRY(triangles_open(mesh_path, &p->triangles, err));
  TRY(submesh_file_open(snapshot, &p->snapshot, err));
  TRY(check_datasets(p, snapshot, err));
  TRY(visit_all(p, add_area, false, err));
  for (sheet *s = p->sheets; s < p->sheets + TAGS; s++) choose_axes(s, p->of_faults);
  TRY(visit_all(p, add_extent, false, err));
  TRY(lay_out(p, err));
  TRY(visit_all(p, paint, true, err));
  cJSON *part = data_add(d, d->json.root, p->of_faults ? "faults" : "sea", cJSON_CreateObject());
  data_add_number(d, part, "time", h5_get_number(p->snapshot, "/", "time"));
  cJSON *list = data_add(d, part, "sheets", cJSON_CreateArray());
  for (const sheet *s = p->sheets; s < p->sheets + TAGS; s++) {
    if (s->is_shown) add_sheet(d, list, p, s);
  }
  return h5_check(p->snapshot, err);
}

static status add_series(page_data *d, const char *series, bool of_faults, error *err) {
  char *mesh_path = data_find(d, path_in(series, "mesh.h5").text);
  const int count = data_count_snapshots(d, series);
  char *snapshot = count > 0 ? data_find_snapshot(d, series, count - 1) : NULL;
  painter *p = NULL;
  status st = OK;
  if (mesh_path == NULL || snapshot == NULL) goto done;
  p = calloc(1, sizeof *p);
  if (p == NULL) {
    st = fail_memory(err);
    goto done;
  }
  p->of_faults = of_faults;
  p->layers = of_faults ? fault_layers : sea_layers;
  p->layer_count = of_faults ? COUNT_OF(fault_layers) : COUNT_OF(sea_layers);
  st = paint_files(d, mesh_path, snapshot, p, err);
  for (int n = 0; n < TAGS * MAX_LAYERS; n++) free(p->sheets[n / MAX_LAYERS].pictures[n % MAX_LAYERS].pixels);
  h5_close(p->triangles.file);
  h5_close(p->snapshot);
done:
  free(p);
  free(mesh_path);
  free(snapshot);
  return st;
}

status data_add_faults(page_data *d, const char *series, error *err) { return add_series(d, series, true, err); }
status data_add_sea(page_data *d, const char *series, error *err) { return add_series(d, series, false, err); }
