#include "earth/value.h"

#include "base/alloc.h"
#include "base/numbers.h"
#include "config/config.h"
#include "formulas/formula.h"
#include "mesh/geometry.h"
#include "mesh/upright.h"
#include "seissol/easi.h"

#include <stdlib.h>
#include <string.h>

typedef struct kept_easi {
  struct kept_easi *next;
  const char *path;
  easi_file file;
} kept_easi;

/* The parameters of one easi file, in one system of axes. */
typedef struct easi_request {
  const node *given; /* The first key that asks for one. */
  easi_file *file;
  bool turns;
  name_list parameters;
  easi_query *query;
} easi_request;

/* A constant has none of `formula`, `data` and `request`. */
typedef struct value {
  const node *given;
  double scale;
  script *formula;
  medium *data;
  const easi_request *request;
  int parameter;
} value;

struct value_set {
  int count, request_count;
  value values[MOST_VALUES];
  easi_request requests[MOST_VALUES];
  double low[3], high[3]; /* In the padding, a grid goes on as it is at these sides. */
};

static status find_easi(value_files *files, const node *name, easi_file **out, error *err) {
  const char *path = NULL;
  TRY(files->find(files->context, name, &path, err));
  kept_easi *kept = files->first;
  while (kept != NULL && strcmp(kept->path, path) != 0) kept = kept->next;
  if (kept == NULL) {
    kept = alloc_array(1, sizeof *kept);
    if (kept == NULL) return fail_memory(err);
    kept->next = files->first;
    kept->path = "";
    files->first = kept;
    TRY(easi_read(path, &kept->file, err));
    kept->path = path;
  }
  *out = &kept->file;
  return OK;
}

void value_files_free(value_files *files) {
  while (files->first != NULL) {
    kept_easi *kept = files->first;
    files->first = kept->next;
    easi_file_free(&kept->file);
    free(kept);
  }
}

status values_easi_supplies(value_files *files, const node *name, const char *parameter, bool *out, error *err) {
  easi_file *file = NULL;
  TRY(find_easi(files, name, &file, err));
  return easi_supplies(file, parameter, out, err);
}

static status add_parameter(value_set *set, value *v, const char *parameter, value_files *files, error *err) {
  const node *name = node_find(v->given, "easi"), *axes = node_find(v->given, "axes");
  easi_request wanted = {.given = v->given, .turns = axes != NULL && axes->choice};
  bool is_there = false;
  TRY(find_easi(files, name, &wanted.file, err));
  TRY(easi_supplies(wanted.file, parameter, &is_there, err));
  if (!is_there) return refuse(err, v->given, "%.300s gives no parameter '%.60s'", name->text, parameter);
  easi_request *r = set->requests;
  while (r->file != NULL && (r->file != wanted.file || r->turns != wanted.turns)) r++;
  if (r->file == NULL) set->requests[set->request_count++] = wanted;
  v->request = r;
  v->parameter = r->parameters.count++;
  r->parameters.names[v->parameter] = parameter;
  return OK;
}

static status read_easi_keys(value_set *set, value *v, value_files *files, error *err) {
  for (const node *key = v->given->first; key != NULL; key = key->next) {
    if (!label_is_listed(" easi parameter scale axes ", key->key, strlen(key->key)))
      return refuse(err, key, "cannot go with easi, which takes only parameter, scale and axes; remove it");
  }
  const node *parameter = node_find(v->given, "parameter");
  if (parameter == NULL) return refuse(err, v->given, "'parameter' is missing; give its name in the easi file");
  return add_parameter(set, v, parameter->text, files, err);
}

static status read_data(value *v, const medium_site *site, warnings *notes, error *err) {
  const node *file = node_find(v->given, "file"), *parameter = node_find(v->given, "parameter");
  const char *path = NULL;
  if (file == NULL && node_find(v->given, "table") == NULL)
    return refuse(err, v->given, "give one of table, file and easi");
  if (parameter != NULL)
    return refuse(err, parameter, "is for an easi file; name a column or a netCDF variable with `variable`");
  if (file != NULL) TRY(site->files->find(site->files->context, file, &path, err));
  v->data = alloc_array(1, sizeof *v->data);
  return v->data != NULL ? medium_read_one_value(v->given, path, site, v->data, notes, err) : fail_memory(err);
}

static status add_value(value_set *set, value_source source, const medium_site *site, warnings *notes, error *err) {
  value *v = &set->values[set->count++];
  *v = (value){.given = source.given, .scale = config_number_or(source.given, "scale", 1)};
  if (source.parameter != NULL) return add_parameter(set, v, source.parameter, site->files, err);
  if (v->given->type == KEY_TEXT) return formula_compile(v->given->text, &v->formula, err);
  if (v->given->type == KEY_NUMBER) return OK;
  return node_find(v->given, "easi") != NULL ? read_easi_keys(set, v, site->files, err)
                                             : read_data(v, site, notes, err);
}

status values_read(const value_source *sources, int count, const medium_site *site, value_set **out, warnings *notes,
                   error *err) {
  value_set *set = alloc_array(1, sizeof *set);
  *out = set;
  if (set == NULL) return fail_memory(err);
  *set = (value_set){.low = {site->box.low[0], site->box.low[1], site->bottom},
                     .high = {site->box.high[0], site->box.high[1], site->top}};
  for (int i = 0; i < count; i++) TRY(add_value(set, sources[i], site, notes, err));
  for (easi_request *r = set->requests; r < set->requests + set->request_count; r++)
    TRY(easi_query_create(r->file, &r->parameters, r->parameters.count, &r->query, err));
  return OK;
}

static status add_place(status st, const node *given, const double position[3], error *err) {
  return st == BAD_INPUT ? refuse(err, given, "at " POINT_FORMAT ": %s", POINT_VALUES(position), err->message) : st;
}

static status sample(const value_set *set, const medium *m, const double position[3], double *out, error *err) {
  double at[3] = {position[0], position[1], position[2]};
  const bool is_grid = m->data.kind == FIELD_GRID;
  for (int d = 0; d < 3 && is_grid; d++) at[d] = clamp_real(at[d], set->low[d], set->high[d]);
  field_data_locate(&m->data, (const double[]){at[0], at[1], at[2]}, at);
  for (int d = 0; d < 3 && is_grid; d++) {
    if (!isnan(at[d]) && (m->beyond_edges || axis_covers(&m->data.nodes.axes[d], at[d]))) continue;
    return fail(err, BAD_INPUT, "this is beyond %.300s; add `outside: nearest` to continue its edges", m->path);
  }
  if (field_data_sample(&m->data, at, out) || m->across_gaps) return OK;
  return fail(err, BAD_INPUT, "%.300s has no data here; add `missing: nearest` to take the nearest", m->path);
}

static status finish(const value *v, const double position[3], double *out, error *err) {
  *out *= v->scale;
  if (!isnan(*out)) return OK;
  return refuse(err, v->given,
                "%s%sis not a number at " POINT_FORMAT
                "; look for %s0 / 0, or the root or the log of a negative number",
                v->request != NULL ? v->request->parameters.names[v->parameter] : "", v->request != NULL ? " " : "",
                POINT_VALUES(position), v->request != NULL ? "a gap in a grid, " : "");
}

/* Sets those of `out` that the request is for. */
static status answer_request(const value_set *set, const easi_request *r, int32_t group, const double position[3],
                             double *out, error *err) {
  double at[3] = {position[0], position[1], position[2]}, answers[MOST_VALUES] = {0};
  if (r->turns) upright_vector(at);
  TRY(add_place(easi_evaluate(r->query, group, at, answers, err), r->given, position, err));
  for (int i = 0; i < set->count; i++)
    if (set->values[i].request == r) out[i] = answers[set->values[i].parameter];
  return OK;
}

status values_at(const value_set *set, int32_t group, const double position[3], double *out, error *err) {
  for (const easi_request *r = set->requests; r < set->requests + set->request_count; r++)
    TRY(answer_request(set, r, group, position, out, err));
  for (const value *v = set->values; v < set->values + set->count; v++, out++) {
    if (v->request == NULL) *out = v->given->number;
    if (v->formula != NULL) TRY(add_place(script_run(v->formula, position, out, err), v->given, position, err));
    if (v->data != NULL) TRY(add_place(sample(set, v->data, position, out, err), v->given, position, err));
    TRY(finish(v, position, out, err));
  }
  return OK;
}

void values_destroy(value_set *set) {
  if (set == NULL) return;
  for (int i = 0; i < set->request_count; i++) easi_query_destroy(set->requests[i].query);
  for (value *v = set->values; v < set->values + set->count; v++) {
    script_destroy(v->formula);
    if (v->data != NULL) medium_free(v->data);
    free(v->data);
  }
  free(set);
}
