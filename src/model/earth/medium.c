#include "earth/medium_parts.h"

#include "base/numbers.h"
#include "earth/average.h"
#include "earth/value.h"
#include "grids/sniff.h"

#include <stdlib.h>

enum { CONSTANTS = 1, TABLE = 2, TEXT_GRID = 4, NETCDF = 8, GRID = TEXT_GRID | NETCDF, EASI = 16 };

/* The keys that suit only some kinds of medium. */
static const struct {
  const char *name, *suits;
  int kinds;
} special_keys[] = {
    {"columns", "a file of text", TABLE | TEXT_GRID},
    {"interpolation", "a 1-D table", TABLE},
    {"units", "a table or a grid", TABLE | GRID},
    {"datum", "a table or a grid", TABLE | GRID},
    {"variables", "a netCDF grid", NETCDF},
    {"axes", "a netCDF grid or an easi file", NETCDF | EASI},
    {"coordinates", "a 3-D grid", GRID},
    {"crs", "a 3-D grid", GRID},
    {"outside", "a 3-D grid", GRID},
    {"missing", "a 3-D grid", GRID},
};

status medium_check_keys(const medium *m, error *err) {
  static const int kinds[] = {
      [FIELD_CONSTANT] = CONSTANTS, [FIELD_TABLE] = TABLE, [FIELD_GRID] = TEXT_GRID, [FIELD_COMPUTED] = CONSTANTS};
  int kind = m->is_netcdf ? NETCDF : kinds[m->data.kind];
  if (node_find(m->keys, "easi") != NULL) kind = EASI;
  for (int i = 0; i < COUNT_OF(special_keys); i++) {
    const node *key = node_find(m->keys, special_keys[i].name);
    if (key == NULL || (special_keys[i].kinds & kind) != 0) continue;
    return refuse(err, key, "is for %s, which this %s is not; remove it", special_keys[i].suits,
                  m->is_one_value ? "value" : "material");
  }
  return OK;
}

static status read_values(medium *m, const medium_site *site, warnings *notes, error *err) {
  const node *table = node_find(m->keys, "table");
  if (table != NULL && m->path != NULL) return refuse(err, table, "give either file or table");
  const node *computed = medium_first_field(m->keys);
  if (computed != NULL && (table != NULL || m->path != NULL))
    return refuse(err, computed, "beside `%s` only numbers can stand; give each quantity a field of its own",
                  table != NULL ? "table" : "file");
  if (computed != NULL) return medium_read_computed(m, site, notes, err);
  if (table == NULL && m->path == NULL) {
    TRY(medium_check_keys(m, err));
    return relations_check(&m->relations, m->keys, NULL, err);
  }
  file_format format = FORMAT_ROWS;
  if (m->path != NULL) TRY(sniff_format(m->path, m->as_version1, &format, err));
  if (format == FORMAT_NETCDF) return medium_read_netcdf(m, site, notes, err);
  if (format == FORMAT_ROWS) return medium_read_rows(m, site, notes, err);
  return fail_at(err, BAD_INPUT, m->path, 0,
                 "is the grid of a surface, which has no depth; give a 1-D table, or a 3-D grid in netCDF or as rows");
}

status medium_read(const node *keys, const char *path, const medium_site *site, medium *out, warnings *notes,
                   error *err) {
  *out = (medium){.keys = keys, .path = path, .as_version1 = site->as_version1};
  TRY(relations_read(keys, &out->relations, err));
  TRY(read_values(out, site, notes, err));
  TRY(medium_check(out, site, notes, err));
  return medium_prepare_averages(out, err);
}

status medium_read_one_value(const node *keys, const char *path, const medium_site *site, medium *out, warnings *notes,
                             error *err) {
  *out = (medium){.keys = keys, .path = path, .is_one_value = true};
  return read_values(out, site, notes, err);
}

void medium_free(medium *m) {
  values_destroy(m->values);
  field_data_free(&m->data);
  free(m->lines);
  free(m->blocks);
  *m = (medium){0};
}
