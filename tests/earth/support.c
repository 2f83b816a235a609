#include "support.h"

#include "earth/map_keys.h"
#include "physics/material.h"

static struct {
  tree config;
  projection *map;
  field_data terrain;
  field height;
  medium medium;
  model model;
  warnings notes;
  error err;
} held;

static void release(void) {
  field_data_free(&held.terrain);
  medium_free(&held.medium);
  model_free(&held.model);
  projection_destroy(held.map);
  tree_free(&held.config);
  memset(&held, 0, sizeof held);
}

void support_leave(void) {
  release();
  scratch_leave();
}

const char *message(void) { return held.err.message[0] != '\0' ? held.err.message : held.notes.kept[0].message; }

static status read_config(const char *layers, const char *materials, const char *more) {
  release();
  write_text("c.yaml", formatted("mesh: {box: {x: [-1000, 1000], y: [-1000, 1000], bottom: -2000, padding: false, "
                                 "layers: [%s]}}\n"
                                 "materials: %s\norder: 2\nend_time: 1\n%s\n",
                                 layers, materials, more));
  const status st = config_read("c.yaml", NULL, 0, &held.config, &held.err);
  return st == OK ? projection_read(node_find(held.config.root, "projection"), false, &held.map, &held.err) : st;
}

static bool passed(status st) {
  cr_assert_neq(st, FAILED, "%s", held.err.message);
  return st == OK;
}

const field *open_elevation(const char *top, const double box[4], const char *more) {
  if (!passed(read_config(formatted("{group: 1, size: 1000, top: %s}", top), "[{group: 1}]", more))) return NULL;
  const node *layers = node_find(node_find(node_find(held.config.root, "mesh"), "box"), "layers");
  const node *value = node_find(layers->first, "top"), *settings = value->kind == NODE_MAP ? value : NULL;
  const char *path = (settings != NULL ? node_find(settings, "file") : value)->text;
  if (!passed(elevation_read(path, settings, held.map, box, box + 2, false, &held.terrain, &held.err))) return NULL;
  held.height = field_of_data(&held.terrain);
  return &held.height;
}

double elevation_at(const field *height, double x, double y) {
  double value = 0;
  height->evaluate(height->context, NO_CELL, (const double[]){x, y, 123}, &value); /* z does not matter. */
  return value;
}

const medium *open_medium(const char *keys, double half_width, const char *more) {
  if (!passed(read_config("{group: 1, size: 1000, top: 0}", formatted("[{group: 1, %s}]", keys), more))) return NULL;
  const node *item = node_find(held.config.root, "materials")->first, *file = node_find(item, "file");
  const medium_site site = {.map = held.map,
                            .box = {{-half_width, -half_width}, {half_width, half_width}},
                            .bottom = -200e3,
                            .attenuates = true};
  const status st = medium_read(item, file != NULL ? file->text : NULL, &site, &held.medium, &held.notes, &held.err);
  return passed(st) ? &held.medium : NULL;
}

static const model *load(void) {
  const status st = model_load(held.config.root, NULL, &held.model, &held.err);
  held.notes = held.model.warnings;
  return passed(st) ? &held.model : NULL;
}

const model *load_model(const char *layers, const char *materials, const char *more) {
  return passed(read_config(layers, formatted("[%s]", materials), more)) ? load() : NULL;
}

const model *load_cell_file(const char *path) {
  return passed(read_config("{group: 1, size: 1000, top: 0}", path, "")) ? load() : NULL;
}

const model *load_config(const char *text) {
  release();
  write_text("c.yaml", text);
  return passed(config_read("c.yaml", NULL, 0, &held.config, &held.err)) ? load() : NULL;
}

const model *load_mesh_file(const char *path, const char *materials) {
  return load_config(formatted("mesh: {file: '%s'}\nmaterials: [%s]\norder: 2\nend_time: 1\n", path, materials));
}

speeds speeds_of(const material *m) { return (speeds){m->rho, material_vp(m), sqrt(m->mu / m->rho), m->qp, m->qs}; }

speeds sample_at(const medium *m, double x, double y, double z) {
  cr_assert_not_null(m, "%s", message());
  const field f = medium_field(m);
  double values[MATERIAL_VALUES];
  f.evaluate(f.context, NO_CELL, (const double[]){x, y, z}, values);
  const material stuff = material_of_values(values);
  return speeds_of(&stuff);
}

void project(double longitude, double latitude, double xy[2]) {
  cr_assert(held.map != NULL && projection_forward(held.map, longitude, latitude, xy), "%s", message());
}
