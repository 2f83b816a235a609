#include "report/picture.h"

#include "base/alloc.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

status picture_create(const raster *r, picture *out, error *err) {
  *out = (picture){.pixels = alloc_array(raster_size(r), sizeof *out->pixels), .least = INFINITY, .most = -INFINITY};
  if (out->pixels == NULL) return fail_memory(err);
  for (int64_t i = 0; i < raster_size(r); i++) out->pixels[i] = NAN;
  return OK;
}

void picture_note(picture *p, double value, const double at[3], double area) {
  if (!isfinite(value)) return;
  if (value > p->most) {
    p->most = value;
    memcpy(p->where, at, sizeof p->where);
  }
  if (value < p->least) p->least = value;
  p->sum += area * value;
  p->area += area;
}

cJSON *data_add_raster(page_data *d, cJSON *part, const raster *r) {
  data_add_number(d, part, "columns", r->columns);
  data_add_number(d, part, "rows", r->rows);
  data_add_numbers(d, part, "x", r->x, 2);
  data_add_numbers(d, part, "y", r->y, 2);
  return data_add(d, part, "layers", cJSON_CreateObject());
}

cJSON *data_add_scale(page_data *d, cJSON *parent, const char *key, raster_scale scale) {
  cJSON *item = data_add(d, parent, key, cJSON_CreateObject());
  data_add_number(d, item, "low", scale.low);
  data_add_number(d, item, "high", scale.high);
  data_add(d, item, "log", cJSON_CreateBool(scale.logarithmic));
  return item;
}

void data_add_picture(page_data *d, cJSON *layers, const char *name, const raster *r, const picture *p,
                      raster_scale scale) {
  if (p->least > p->most) return;
  cJSON *item = data_add_scale(d, layers, name, scale);
  data_add_number(d, item, "least", p->least);
  data_add_number(d, item, "most", p->most);
  data_add_numbers(d, item, "where", p->where, 3);
  data_add_number(d, item, "mean", p->sum / p->area);
  uint8_t *runs = alloc_array(raster_size(r), 2);
  d->json.out_of_memory |= runs == NULL;
  if (runs != NULL) data_add_bytes(d, item, "runs", runs, raster_pack(r, p->pixels, scale, runs));
  free(runs);
}
