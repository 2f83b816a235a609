#include "earth/medium_parts.h"

#include "base/numbers.h"
#include "earth/average.h"
#include "earth/sniff.h"

#include <stdlib.h>

/* The keys that suit only some kinds of medium. */
static const struct {
  const char *name, *suits;
  bool kinds[3];
} special_keys[] = {
    {"columns", "a table in a file", {[MEDIUM_TABLE] = true}},
    {"interpolation", "a table", {[MEDIUM_TABLE] = true}},
    {"units", "a table or a grid", {[MEDIUM_TABLE] = true, [MEDIUM_GRID] = true}},
    {"datum", "a table or a grid", {[MEDIUM_TABLE] = true, [MEDIUM_GRID] = true}},
    {"variables", "a netCDF grid", {[MEDIUM_GRID] = true}},
    {"coordinates", "a netCDF grid", {[MEDIUM_GRID] = true}},
    {"crs", "a netCDF grid", {[MEDIUM_GRID] = true}},
    {"axes", "a netCDF grid", {[MEDIUM_GRID] = true}},
    {"outside", "a netCDF grid", {[MEDIUM_GRID] = true}},
    {"missing", "a netCDF grid", {[MEDIUM_GRID] = true}},
};

static status find_kind(medium *m, error *err) {
  const node *table = node_find(m->keys, "table");
  if (table != NULL && m->path != NULL) return refuse(err, table, "give either file or table");
  file_format format = FORMAT_ROWS;
  const status st = m->path != NULL ? sniff_format(m->path, &format, err) : OK;
  if (st != OK) return st;
  if (format == FORMAT_ESRI) {
    return fail_at(err, BAD_INPUT, m->path, 0,
                   "is an ESRI grid, which has no depth; give a 1-D table or a netCDF grid");
  }
  m->kind = format == FORMAT_NETCDF ? MEDIUM_GRID : table != NULL || m->path != NULL ? MEDIUM_TABLE : MEDIUM_UNIFORM;
  for (int i = 0; i < COUNT_OF(special_keys); i++) {
    const node *key = node_find(m->keys, special_keys[i].name);
    if (key == NULL || special_keys[i].kinds[m->kind]) continue;
    return refuse(err, key, "is for %s, which this material is not; remove it", special_keys[i].suits);
  }
  return OK;
}

status medium_read(const node *keys, const char *path, const medium_site *site, medium *out, warnings *notes,
                   error *err) {
  *out = (medium){.keys = keys, .path = path};
  status st = find_kind(out, err);
  if (st == OK) st = recipe_read(keys, &out->recipe, err);
  if (st != OK) return st;
  switch (out->kind) {
  case MEDIUM_UNIFORM: st = recipe_check(&out->recipe, keys, NULL, err); break;
  case MEDIUM_TABLE: st = medium_read_table(out, site, notes, err); break;
  case MEDIUM_GRID: st = medium_read_grid(out, site, err); break;
  }
  if (st == OK) st = medium_check(out, site, notes, err);
  return st == OK ? medium_prepare_averages(out, err) : st;
}

void medium_free(medium *m) {
  grid_free(&m->nodes);
  frame_free(&m->frame);
  free(m->lines);
  free(m->blocks);
  *m = (medium){0};
}
