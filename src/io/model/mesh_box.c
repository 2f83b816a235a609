/* The key `mesh.box`, and the `boundaries` of its sides. */
#include "model/points_locate.h"

#include "base/alloc.h"
#include "earth/elevation.h"
#include "mesher/mesher.h"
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
static status read_sides(const node *boundaries, boundary sides[BOX_SIDES], error *err) {
  const node *walls = node_find(boundaries, "sides"), *rule_of[BOX_SIDES] = {walls, walls, walls, walls};
  for (const node *rule = boundaries->first; rule != NULL; rule = rule->next) {
    if (rule->choice == BOUNDARY_NONE) {
      return refuse(err, rule, "only a face between two cells can be locked; use free_surface, absorbing or periodic");
    }
    if (rule == walls) continue;
    int side = 0;
    const status st = find_side(rule, &side, err);
    if (st != OK) return st;
    if (rule_of[side] != NULL && rule_of[side] != walls) {
      return refuse(err, rule, "is the same side as '%s'; keep one", rule_of[side]->key);
    }
    rule_of[side] = rule;
  }
  for (int side = 0; side < BOX_SIDES; side++) {
    const boundary usual = side == BOX_TOP ? BOUNDARY_FREE_SURFACE : BOUNDARY_ABSORBING;
    sides[side] = rule_of[side] == NULL ? usual : (boundary)rule_of[side]->choice;
  }
  for (int side = 0; side < BOX_SIDES; side++) {
    if (rule_of[side] == NULL || sides[side] != BOUNDARY_PERIODIC || sides[side ^ 1] == BOUNDARY_PERIODIC) continue;
    return refuse(err, rule_of[side], "periodic sides come in pairs; make '%s' periodic too", side_names[side ^ 1][0]);
  }
  return OK;
}

static status read_span(const node *span, double out[2], error *err) {
  config_numbers(span, out);
  return out[0] < out[1] ? OK : refuse(err, span, "give two different ends, the lower one first");
}

static status read_fineness(const node *item, double frequency, fineness *out, error *err) {
  *out = (fineness){config_number_or(item, "size", 0), config_number_or(item, "frequency", frequency)};
  if (out->size > 0 || out->frequency > 0) return OK;
  return refuse(err, item, "'size' is missing; give the edge of the cells in m, or a 'frequency' in Hz to resolve");
}

static status check_has_speed(const node *item, const model *m, int32_t group, fineness cells, error *err) {
  if (cells.frequency == 0 || model_has_material(m, group)) return OK;
  if (m->materials.count == 0) {
    return refuse(err, item,
                  "a frequency cannot size the cells that a file of materials is for; write the first run's mesh with "
                  "`seissolc mesh`, and give it as mesh.file");
  }
  return refuse(err, item, "a frequency needs the wave speed, but group %d has no material; add one", group);
}

static status check_height(const node *top, double above, double bottom, error *err) {
  if (top->number >= above)
    return refuse(err, top, "is not below the top before it, %.10g; list layers from the top down, with z up", above);
  if (top->number <= bottom)
    return refuse(err, top, "is not above the box's bottom, %.10g; z is up, so a depth is negative", bottom);
  return OK;
}

/* All ranks list the file among the inputs, and rank 0 reads it. */
static status open_surface(const node *top, const layered_box *b, model *m, elevation **out, error *err) {
  const node *settings = top->kind == NODE_MAP ? top : NULL;
  const char *path = NULL;
  const status st = model_input(m, settings != NULL ? node_find(top, "file") : top, &path, err);
  if (st != OK || comm_rank(m->problem.ranks) > 0) return st;
  return elevation_open(path, settings, m->projection, b->x, b->y, out, err);
}

static status read_layers(const node *box, const layered_box *b, model *m, box_layer *out, elevation **surfaces,
                          error *err) {
  double above = INFINITY;
  status st = OK;
  for (const node *item = node_find(box, "layers")->first; item != NULL && st == OK; item = item->next) {
    const node *top = node_find(item, "top");
    const int32_t group = (int32_t)config_number(item, "group");
    *out = (box_layer){.group = group,
                       .min_thickness = config_number_or(item, "min_thickness", 0),
                       .is_fluid = model_group_is_fluid(m, group)};
    st = read_fineness(item, config_number_or(box, "frequency", 0), &out->cells, err);
    if (st == OK) st = check_has_speed(item, m, group, out->cells, err);
    if (st == OK && top->type == KEY_NUMBER) {
      st = check_height(top, above, b->bottom, err);
      above = out->top = top->number;
    } else if (st == OK) {
      st = open_surface(top, b, m, surfaces, err);
    }
    out->surface = *surfaces;
    out++;
    surfaces++;
  }
  return st;
}

/* A depth or a height counts from the ground, which then becomes the region's datum. */
static status read_center(const node *center, const layered_box *b, const model *m, box_region *out, error *err) {
  model_point point = {0};
  if (center->kind == NODE_LIST) config_numbers(center, point.given.at);
  const status st = center->kind == NODE_MAP ? model_read_place(center, &point.given, err) : OK;
  if (st != OK) return st;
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
                      .grading = config_number(item, "grading"),
                      .has_group = node_find(item, "group") != NULL,
                      .group = (int32_t)config_number_or(item, "group", 0)};
  int first = 0;
  status st = read_core(item, &out->core, err);
  if (st == OK) st = read_fineness(item, 0, &out->cells, err);
  if (st == OK) st = find_layer(node_find(item, "relative_to"), b, &out->datum, err);
  if (st == OK && node_find(item, "center") != NULL) st = read_center(node_find(item, "center"), b, m, out, err);
  if (st == OK) st = find_layer(node_find(item, "group"), b, &first, err);
  for (int i = 0; i < b->layer_count && st == OK; i++)
    if (box_region_holds_in(out, &b->layers[i])) st = check_has_speed(item, m, b->layers[i].group, out->cells, err);
  return st;
}

static double height_of(const void *surface, double x, double y) { return elevation_at(surface, x, y); }

static double speed_in(const void *medium, int32_t group, const double position[3], double depth) {
  return model_slowest_speed(medium, group, position, depth);
}

static status build_box(const node *box, const node *boundaries, model *m, mesh *out, error *err) {
  const node *refine = node_find(box, "refine");
  const int layer_count = (int)node_find(box, "layers")->count;
  box_layer *layers = alloc_array(layer_count, sizeof *layers);
  elevation **surfaces = (elevation **)alloc_array(layer_count, sizeof(elevation *));
  box_region *regions = alloc_array(refine->count, sizeof *regions);
  layered_box b = {.bottom = config_number(box, "bottom"),
                   .layer_count = layer_count,
                   .layers = layers,
                   .regions = regions,
                   .max_aspect = config_number_or(box, "max_aspect", 0),
                   .height = height_of,
                   .order = m->problem.order,
                   .speed = speed_in,
                   .medium = m};
  status st = layers != NULL && surfaces != NULL && regions != NULL ? OK : fail_memory(err);
  if (st == OK) st = read_span(node_find(box, "x"), b.x, err);
  if (st == OK) st = read_span(node_find(box, "y"), b.y, err);
  if (st == OK) st = read_layers(box, &b, m, layers, surfaces, err);
  for (const node *item = refine->first; item != NULL && st == OK; item = item->next)
    st = read_region(item, &b, m, &regions[b.region_count++], err);
  if (st == OK) st = read_sides(boundaries, b.sides, err);
  if (st == OK && comm_rank(m->problem.ranks) == 0) {
    st = mesh_layered_box(&b, out, err);
    if (st == BAD_INPUT) node_error(err, box, "%s", err->message);
  }
  for (int i = 0; i < layer_count && surfaces != NULL; i++) elevation_close(surfaces[i]);
  free(layers);
  free((void *)surfaces);
  free(regions);
  return st;
}

status model_load_box(const node *box, const node *boundaries, model *m, mesh_slice *out, error *err) {
  mesh whole = {0};
  const status st = comm_agree(m->problem.ranks, build_box(box, boundaries, m, &whole, err), err);
  if (st == OK) return slice_from_whole(m->problem.ranks, &whole, out, err);
  mesh_free(&whole);
  return st;
}
