/* The keys `mesh` and `boundaries`. */
#include "model/model.h"

#include "base/alloc.h"
#include "mesh/layers.h"
#include "meshes/mesh_file.h"
#include "text/text.h"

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

static status read_layers(const node *list, double bottom, box_layer *out, error *err) {
  double above = INFINITY;
  for (const node *item = list->first; item != NULL; item = item->next, out++) {
    const node *top = node_find(item, "top");
    if (top->number >= above) {
      return refuse(err, top, "is not below the top before it, %.10g; list layers from the top down, with z up", above);
    }
    if (top->number <= bottom) {
      return refuse(err, top, "is not above the box's bottom, %.10g; z is up, so a depth is negative", bottom);
    }
    *out = (box_layer){(int32_t)config_number(item, "group"), top->number, config_number(item, "size")};
    above = top->number;
  }
  return OK;
}

static status load_box(const node *box, const node *boundaries, mesh *out, error *err) {
  const node *list = node_find(box, "layers");
  box_layer *layers = alloc_array(list->count, sizeof *layers);
  if (layers == NULL) return fail_memory(err);
  layered_box b = {.bottom = config_number(box, "bottom"), .layer_count = (int)list->count, .layers = layers};
  status st = read_span(node_find(box, "x"), b.x, err);
  if (st == OK) st = read_span(node_find(box, "y"), b.y, err);
  if (st == OK) st = read_layers(list, b.bottom, layers, err);
  if (st == OK) st = read_sides(boundaries, b.sides, err);
  if (st == OK && (st = mesh_layered_box(&b, out, err)) == BAD_INPUT) node_error(err, box, "%s", err->message);
  free(layers);
  return st;
}

static status load_box_on_rank_0(const node *box, const node *boundaries, const comm *ranks, mesh_slice *out,
                                 error *err) {
  mesh whole = {0};
  const status st = comm_agree(ranks, comm_rank(ranks) == 0 ? load_box(box, boundaries, &whole, err) : OK, err);
  return st == OK ? slice_from_whole(ranks, &whole, out, err) : st;
}

static status load_file(const node *file, const node *boundaries, model *m, mesh_slice *out, error *err) {
  boundary_rule *rules = alloc_array(boundaries->count, sizeof *rules);
  status st = rules != NULL ? model_input(m, file, &m->meshing.path, err) : fail_memory(err);
  st = comm_agree(m->problem.ranks, st, err);
  int count = 0;
  for (const node *rule = boundaries->first; rule != NULL && st == OK; rule = rule->next) {
    rules[count++] = (boundary_rule){rule->key, (boundary)rule->choice, rule->origin, rule->line};
  }
  if (st == OK) st = mesh_file_read_slices(m->problem.ranks, m->meshing.path, rules, count, out, err);
  free(rules);
  return st;
}

status model_load_mesh(const node *config, model *m, mesh_slice *out, error *err) {
  const comm *ranks = m->problem.ranks;
  const node *keys = node_find(config, "mesh"), *boundaries = node_find(config, "boundaries");
  const node *file = node_find(keys, "file"), *box = node_find(keys, "box");
  if ((file == NULL) == (box == NULL)) return refuse(err, keys, "give either 'file' or 'box'");
  const status st =
      file != NULL ? load_file(file, boundaries, m, out, err) : load_box_on_rank_0(box, boundaries, ranks, out, err);
  if (st != OK) return st;
  m->whole.cells = out->starts[comm_size(ranks)];
  m->meshing.quality = mesh_measure_quality(ranks, &out->mesh);
  m->whole.box = mesh_bounds(&out->mesh);
  comm_reduce_reals(ranks, COMM_MIN, m->whole.box.low, 3);
  comm_reduce_reals(ranks, COMM_MAX, m->whole.box.high, 3);
  return OK;
}

void model_meshing_free(model_meshing *meshing) { *meshing = (model_meshing){0}; }
