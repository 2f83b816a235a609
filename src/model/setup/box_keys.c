/* The key `mesh.box`, and the `boundaries` of its sides. */
#include "setup/box_request.h"

#include "base/alloc.h"
#include "earth/elevation.h"
#include "setup/points_locate.h"
#include "text/nearest.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const char *const side_names[BOX_SIDES][2] = {{"west", "x_min"},  {"east", "x_max"},   {"south", "y_min"},
                                                     {"north", "y_max"}, {"bottom", "z_min"}, {"top", "z_max"}};

static status find_side(const node *rule, int *side, error *err) {
  nearest_word nearest = {.word = rule->key};
  nearest_offer(&nearest, "sides");
  for (*side = 0; *side < BOX_SIDES; ++*side) {
    for (int synonym = 0; synonym < 2; synonym++) {
      if (strcmp(side_names[*side][synonym], rule->key) == 0) return OK;
      nearest_offer(&nearest, side_names[*side][synonym]);
    }
  }
  if (nearest.best != NULL) return refuse(err, rule, "a box has no such side; did you mean '%s'?", nearest.best);
  return refuse(err, rule, "a box has no such side; use west, east, south, north, bottom, top, or sides for the walls");
}

/* `sides` sets the four walls, and a wall's own key overrides it. */
static status read_sides(const node *boundaries, box_request *r, error *err) {
  boundary *sides = r->box.sides;
  const node *walls = node_find(boundaries, "sides");
  const node *rule_of[BOX_SIDES] = {walls, walls, walls, walls};
  for (const node *rule = boundaries->first; rule != NULL; rule = rule->next) {
    if (rule->kind == NODE_MAP || boundary_is_inner((boundary)rule->choice)) {
      return refuse(err, rule,
                    "only a face between two cells can be locked or a fault; use free_surface, absorbing or periodic");
    }
    if (rule == walls) continue;
    int side = 0;
    TRY(find_side(rule, &side, err));
    if (rule_of[side] != NULL && rule_of[side] != walls) {
      return refuse(err, rule, "is the same side as '%s'; keep one", rule_of[side]->key);
    }
    rule_of[side] = rule;
  }
  r->top_is_given = rule_of[BOX_TOP] != NULL;
  for (int side = 0; side < BOX_SIDES; side++) {
    const boundary usual = side == BOX_TOP ? BOUNDARY_FREE_SURFACE : BOUNDARY_ABSORBING;
    sides[side] = rule_of[side] == NULL ? usual : (boundary)rule_of[side]->choice;
  }
  for (int side = 0; side < BOX_SIDES; side++) {
    if (side != BOX_TOP && sides[side] == BOUNDARY_SEA_SURFACE)
      return refuse(err, rule_of[side],
                    "only the top can be the sea's surface; use free_surface, absorbing or periodic");
    if (rule_of[side] == NULL || sides[side] != BOUNDARY_PERIODIC || sides[side ^ 1] == BOUNDARY_PERIODIC) continue;
    return refuse(err, rule_of[side], "periodic sides come in pairs; make '%s' periodic too", side_names[side ^ 1][0]);
  }
  return OK;
}

static status read_span(const node *span, double out[2], error *err) {
  config_numbers(span, out);
  return out[0] < out[1] ? OK : refuse(err, span, "give two different ends, the lower one first");
}

static status check_height(const node *top, double above, double bottom, error *err) {
  if (top->number >= above)
    return refuse(err, top, "is not below the top before it, %.10g; list layers from the top down, with z up", above);
  if (top->number <= bottom)
    return refuse(err, top, "is not above the box's bottom, %.10g; z is up, so a depth is negative", bottom);
  return OK;
}

static status read_terrain(const node *top, const layered_box *b, model *m, box_terrain *out, error *err) {
  const node *settings = top->kind == NODE_MAP ? top : NULL;
  const char *path = NULL;
  TRY(model_input(m, settings != NULL ? node_find(top, "file") : top, &path, err));
  TRY(elevation_read(path, settings, m->projection, b->x, b->y, m->defaults.reads_as_version1, &out->data, err));
  out->height = field_of_data(&out->data);
  return OK;
}

const node *box_layer_keys(const node *config, int layer) {
  const node *box = node_find(node_find(config, "mesh"), "box");
  const node *layers = node_find(box, "layers");
  const node *item = layers != NULL ? layers->first : box;
  while (layer-- > 0) item = item->next;
  return item;
}

static status read_top(const node *top, double *above, box_request *r, model *m, error *err) {
  const int i = r->box.layer_count - 1;
  if (top->type == KEY_NUMBER) {
    const status st = check_height(top, *above, r->box.bottom, err);
    *above = r->layers[i].top = top->number;
    return st;
  }
  TRY(read_terrain(top, &r->box, m, &r->terrains[i], err));
  r->layers[i].surface = &r->terrains[i].height;
  r->has_terrain_on_top |= i == 0;
  return OK;
}

static void add_layer(int32_t group, fineness cells, double min_thickness, const model *m, box_request *r) {
  r->layers[r->box.layer_count++] = (box_layer){
      .group = group, .cells = cells, .min_thickness = min_thickness, .is_fluid = model_group_is_fluid(m, group)};
}

static status read_layers(const node *box, box_request *r, model *m, error *err) {
  const node *own_top = node_find(box, "top");
  if (own_top != NULL) return refuse(err, own_top, "is for a box without layers; give it as the first layer's top");
  const double frequency = config_number_or(box, "frequency", 0);
  double above = INFINITY;
  for (const node *item = node_find(box, "layers")->first; item != NULL; item = item->next) {
    const fineness cells = {config_number_or(item, "size", 0), config_number_or(item, "frequency", frequency)};
    add_layer((int32_t)config_number(item, "group"), cells, config_number_or(item, "min_thickness", 0), m, r);
    TRY(read_top(node_find(item, "top"), &above, r, m, err));
  }
  return OK;
}

static status read_only_layer(const node *box, const node *materials, box_request *r, model *m, error *err) {
  const bool is_list = materials->kind == NODE_LIST;
  if (is_list && materials->count > 1)
    return refuse(err, box, "'layers' is missing; say where each of the materials lies, as [{group: 1, top: 0}, ...]");
  const node *group = is_list ? node_find(materials->first, "group") : NULL;
  const node *top = node_find(box, "top");
  const fineness cells = {0, config_number_or(box, "frequency", 0)};
  add_layer(group != NULL && group->type != KEY_CHOICE ? (int32_t)group->number : 1, cells, 0, m, r);
  double above = INFINITY;
  if (top != NULL) return read_top(top, &above, r, m, err);
  if (r->box.bottom < 0) return OK;
  return refuse(err, node_find(box, "bottom"), "is not below the top, 0; z is up, so a depth is negative");
}

/* A depth or a height counts from the ground, which then becomes the region's datum. */
static status read_center(const node *center, const layered_box *b, const model *m, box_region *out, error *err) {
  model_point point = {0};
  if (center->kind == NODE_LIST) config_numbers(center, point.given.at);
  if (center->kind == NODE_MAP) TRY(model_read_place(center, &point.given, err));
  model_project(m, &point);
  if (model_check_inside(m, &point, err) != OK) return refuse(err, center, "%s", err->message);
  if (point.given.below_ground) {
    point.position[2] = -point.given.at[2];
    if (out->datum == BOX_ANY_LAYER) out->datum = box_ground_layer(b);
  }
  out->core = bounds_empty();
  bounds_add(&out->core, point.position);
  return OK;
}

static status read_core(const node *item, bounds *core, error *err) {
  static const char *const axes[3] = {"x", "y", "z"};
  const node *center = node_find(item, "center");
  bool has_span = false;
  for (int axis = 0; axis < 3; axis++) {
    const node *span = node_find(item, axes[axis]);
    double ends[2] = {-INFINITY, INFINITY};
    if (span != NULL && center != NULL) return refuse(err, span, "give either 'center', or the ends of a box");
    if (span != NULL) config_numbers(span, ends);
    if (ends[0] > ends[1]) return refuse(err, span, "give the lower end first");
    if (center != NULL) continue;
    has_span |= span != NULL;
    core->low[axis] = ends[0];
    core->high[axis] = ends[1];
  }
  if (center != NULL || has_span) return OK;
  return refuse(err, item, "give a 'center' and a 'radius', or the ends of a box along any of 'x', 'y' and 'z'");
}

/* The first layer of the group that `value` names, or BOX_ANY_LAYER if it is NULL. */
static status find_layer(const node *value, const layered_box *b, int *out, error *err) {
  *out = BOX_ANY_LAYER;
  if (value == NULL) return OK;
  for (*out = 0; *out < b->layer_count; ++*out)
    if (b->layers[*out].group == (int32_t)value->number) return OK;
  return refuse(err, value, "no layer has this group; give the group of one of the box's layers");
}

static status read_region(const node *item, const layered_box *b, const model *m, box_region *out, error *err) {
  *out = (box_region){.radius = config_number(item, "radius"),
                      .cells = {config_number_or(item, "size", 0), config_number_or(item, "frequency", 0)},
                      .grading = config_number(item, "grading"),
                      .has_group = node_find(item, "group") != NULL,
                      .group = (int32_t)config_number_or(item, "group", 0)};
  int first = 0;
  TRY(read_core(item, &out->core, err));
  if (out->cells.size == 0 && out->cells.frequency == 0)
    return refuse(err, item, "'size' is missing; give the edge of the cells in m, or a 'frequency' in Hz to resolve");
  TRY(find_layer(node_find(item, "relative_to"), b, &out->datum, err));
  if (node_find(item, "center") != NULL) TRY(read_center(node_find(item, "center"), b, m, out, err));
  return find_layer(node_find(item, "group"), b, &first, err);
}

static status read_fault(const node *keys, const model *m, layered_box *b, error *err) {
  box_region place = {.datum = BOX_ANY_LAYER};
  TRY(read_center(node_find(keys, "center"), b, m, &place, err));
  const double *center = place.core.low;
  const double datum = place.datum != BOX_ANY_LAYER ? b->layers[place.datum].top : 0;
  b->fault = (box_fault){.center = {center[0], center[1], datum + center[2]},
                         .strike = config_number(keys, "strike"),
                         .dip = config_number(keys, "dip"),
                         .length = config_number(keys, "length"),
                         .width = config_number(keys, "width"),
                         .size = config_number_or(keys, "size", 0),
                         .grading = config_number(keys, "grading")};
  return model_read_fault_tag(node_find(keys, "tag"), &b->fault.kind, err);
}

status box_read_keys(const node *config, model *m, box_request *r, error *err) {
  const node *box = node_find(node_find(config, "mesh"), "box");
  const node *layers = node_find(box, "layers");
  const node *refine = node_find(box, "refine");
  const int64_t layer_count = layers != NULL ? layers->count : 1;
  *r = (box_request){.layers = alloc_array(layer_count, sizeof *r->layers),
                     .regions = alloc_array(refine->count + BOX_SOURCE_REGIONS, sizeof *r->regions),
                     .terrains = alloc_array(layer_count, sizeof *r->terrains)};
  if (r->layers == NULL || r->regions == NULL || r->terrains == NULL) return fail_memory(err);
  layered_box *b = &r->box;
  *b = (layered_box){.bottom = config_number(box, "bottom"),
                     .layers = r->layers,
                     .regions = r->regions,
                     .max_aspect = config_number_or(box, "max_aspect", 0),
                     .order = m->problem.order,
                     .kuhn_sizes_per_wavelength = m->defaults.kuhn_sizes_per_wavelength};
  if (layer_count == 0) return refuse(err, layers, "is empty; give a layer, or remove the key for a box of one");
  TRY(read_span(node_find(box, "x"), b->x, err));
  TRY(read_span(node_find(box, "y"), b->y, err));
  TRY(layers != NULL ? read_layers(box, r, m, err) : read_only_layer(box, node_find(config, "materials"), r, m, err));
  for (const node *item = refine->first; item != NULL; item = item->next)
    TRY(read_region(item, b, m, &r->regions[b->region_count++], err));
  if (node_find(box, "fault") != NULL) TRY(read_fault(node_find(box, "fault"), m, b, err));
  return read_sides(node_find(config, "boundaries"), r, err);
}

void box_request_free(box_request *r) {
  for (int i = 0; i < r->box.layer_count; i++) field_data_free(&r->terrains[i].data);
  free(r->layers);
  free(r->terrains);
  free(r->regions);
}
