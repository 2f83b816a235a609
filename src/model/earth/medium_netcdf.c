/* A medium from a netCDF file. */
#include "earth/medium_parts.h"

#include "grids/netcdf_file.h"
#include "grids/version1.h"

/* A variable that the key `variables` names has that meaning, and no other variable has it. */
static status list_columns(const medium *m, const netcdf_file *f, file_column *out, error *err) {
  const node *named = node_find(m->keys, "variables");
  for (int i = 0; i < f->array_count; i++) {
    const netcdf_array *array = &f->arrays[i];
    const char *name = array->name.text;
    out[i] = (file_column){name, array->unit.text, f->as_version1 ? version1_label(name) : label_read(name)};
    const meaning means = out[i].label.named_after;
    if (!unit_is_given(out[i].unit) && !f->as_version1) out[i].unit = out[i].label.unit;
    if (means > MEANS_QS || node_find(named, meaning_name(means)) != NULL) out[i].label = label_read("");
  }
  for (const node *name = named != NULL ? named->first : NULL; name != NULL; name = name->next) {
    const netcdf_array *array = NULL;
    TRY(netcdf_named_array(f, name, &array, err));
    out[array - f->arrays].label = label_read(name->key);
  }
  return OK;
}

static status read_levels(medium *m, netcdf_axes *axes, error *err) {
  const struct netcdf_axis *a = &axes->of[2];
  double factor = 1;
  const status st = medium_unit(m, &(file_column){a->name.text, a->unit.text, {.means = MEANS_DEPTH}}, 1, &factor, err);
  for (int64_t k = 0; k < a->nodes.count; k++) a->nodes.at[k] *= factor;
  m->levels[0] = a->nodes.at[0];
  m->levels[1] = a->nodes.at[a->nodes.count - 1];
  m->has_length_unit = unit_is_given(a->unit.text);
  m->has_direction = axes->has_direction;
  medium_set_datum(m, axes->depth && !axes->from_sea);
  return st;
}

static status read_window(medium *m, const netcdf_file *f, const chosen_columns *p, const medium_site *site,
                          error *err) {
  const netcdf_array *arrays[MATERIAL_PROPERTIES] = {0};
  for (int c = 0; c < p->count; c++) arrays[c] = &f->arrays[p->column[c]];
  netcdf_axes axes = {0};
  status st = netcdf_read_axes(f, arrays[0], &axes, err);
  if (st != OK) goto done;
  const node *pointing = node_find(m->keys, "axes");
  if (pointing != NULL && pointing->choice) netcdf_axes_turn_upright(&axes);
  st = read_levels(m, &axes, err);
  if (st != OK) goto done;
  const grid_request request = medium_request(m, site);
  grid_part part = {.frame = &m->data.frame, .nodes = &m->data.nodes, .components = p->count};
  st = netcdf_read_grid(f, arrays, &axes, &request, &part, err);
done:
  netcdf_axes_free(&axes);
  return st;
}

static status read_arrays(medium *m, netcdf_file *f, const medium_site *site, chosen_columns *p, warnings *notes,
                          error *err) {
  if (m->as_version1) version1_adopt(f);
  file_column columns[NETCDF_MAX_ARRAYS];
  TRY(list_columns(m, f, columns, err));
  TRY(medium_choose_columns(m, columns, f->array_count, false, site, p, notes, err));
  return read_window(m, f, p, site, err);
}

status medium_read_netcdf(medium *m, const medium_site *site, warnings *notes, error *err) {
  m->data.kind = FIELD_GRID;
  m->is_netcdf = true;
  TRY(medium_check_keys(m, err));
  netcdf_file f = {0};
  chosen_columns p = {0};
  status st = netcdf_open(m->path, 3, &f, err);
  if (st == OK) st = read_arrays(m, &f, site, &p, notes, err);
  netcdf_close(&f);
  if (st != OK) return st;
  return medium_finish_grid(m, &p, site, notes, err);
}
