#include "report/overview.h"

#include "base/numbers.h"
#include "folder/folder.h"
#include "folder/output_file.h"
#include "report/section.h"

#include <stdlib.h>

enum { DEGREE_NODES = 17 }; /* Along each side of the box. */

static void add_sketch(page_data *d, const model_sketch *sketch) {
  cJSON *outlines = data_add(d, d->json.root, "outlines", cJSON_CreateArray());
  for (int i = 0; i < sketch->outline_count; i++) {
    cJSON *corners = data_add(d, outlines, NULL, cJSON_CreateArray());
    for (int c = 0; c < 4; c++) data_add_numbers(d, corners, NULL, sketch->outlines[i][c], 3);
  }
  if (sketch->mark_count > MODEL_MAX_MARKS) return;
  cJSON *marks = data_add(d, d->json.root, "marks", cJSON_CreateArray());
  for (int i = 0; i < sketch->mark_count; i++) data_add_numbers(d, marks, NULL, sketch->marks[i], 3);
}

static void add_event(page_data *d, const model_points *p) {
  cJSON *start = data_add(d, d->json.root, "hypocenter", cJSON_CreateObject());
  data_add_numbers(d, start, "position", p->event.hypocenter, 3);
  data_add_number(d, start, "depth", p->event.depth);
  cJSON *list = data_add(d, d->json.root, "mechanisms", cJSON_CreateArray());
  for (int i = 0; i < p->mechanisms.count; i++) {
    cJSON *line = data_add(d, list, NULL, cJSON_CreateObject());
    data_add_text(d, line, "text", p->mechanisms.lines[i]);
    if (largest_size(p->mechanisms.tensors[i], STRESSES) > 0)
      data_add_numbers(d, line, "tensor", p->mechanisms.tensors[i], STRESSES);
  }
  add_sketch(d, &p->sketch);
}

/* At nodes in rows from the south-west on. There are none if the projection fails anywhere. */
static void add_degrees(page_data *d, const projection *map, const bounds *box) {
  double degrees[2][DEGREE_NODES * DEGREE_NODES];
  for (int n = 0; n < COUNT_OF(degrees[0]); n++) {
    const int steps[2] = {n % DEGREE_NODES, n / DEGREE_NODES};
    double at[2], found[2];
    for (int k = 0; k < 2; k++) at[k] = box->low[k] + (box->high[k] - box->low[k]) * steps[k] / (DEGREE_NODES - 1);
    if (!projection_inverse(map, at[0], at[1], found)) return;
    for (int k = 0; k < 2; k++) degrees[k][n] = found[k];
  }
  cJSON *part = data_add(d, d->json.root, "degrees", cJSON_CreateObject());
  data_add_numbers(d, part, "x", (double[]){box->low[0], box->high[0]}, 2);
  data_add_numbers(d, part, "y", (double[]){box->low[1], box->high[1]}, 2);
  data_add_numbers(d, part, "longitude", degrees[0], COUNT_OF(degrees[0]));
  data_add_numbers(d, part, "latitude", degrees[1], COUNT_OF(degrees[1]));
}

/* Through the hypocentre, or else the middle of the box. */
static status add_sections(page_data *d, const model *m, error *err) {
  const bounds *box = &m->whole.box;
  cJSON *list = data_add(d, d->json.root, "sections", cJSON_CreateArray());
  for (int along = 0; along < 2; along++) {
    const double low = box->low[1 - along], high = box->high[1 - along];
    const double at = m->whole.sources > 0 ? m->points.event.hypocenter[1 - along] : (low + high) / 2;
    TRY(section_add(d, list, m, along, fmin(at, high - 1e-6 * (high - low)), err));
  }
  return OK;
}

static status compose(page_data *d, const model *m, char **text, error *err) {
  const comm *ranks = m->problem.ranks;
  data_add_number(d, d->json.root, "format_version", OUTPUT_FORMAT_VERSION);
  if (m->whole.sources > 0) add_event(d, &m->points);
  if (m->projection != NULL) add_degrees(d, m->projection, &m->whole.box);
  TRY(add_sections(d, m, err));
  return comm_agree(ranks, json_text(&d->json, JSON_COMPACT, text, err), err);
}

status overview_write(const model *m, const char *directory, error *err) {
  page_data d = {.json = json_create()};
  char *text = NULL;
  status st = compose(&d, m, &text, err);
  json_free(&d.json);
  if (st == OK) st = output_replace_text(m->problem.ranks, directory, OUTPUT_OVERVIEW, text, err);
  free(text);
  return st;
}

double overview_bytes(const model *m) {
  enum { OTHER_BYTES = 10000 };
  return output_file_bytes(2 * section_bytes(m) + OTHER_BYTES);
}
