/* What a box gets where its config is silent: open sides, and cells that suit its materials and sources. */
#include "setup/box_request.h"

#include "base/alloc.h"
#include "base/numbers.h"
#include "base/vector.h"
#include "earth/medium.h"
#include "mesher/fault.h"
#include "mesher/fineness.h"
#include "physics/material.h"
#include "setup/points_draft.h"

#include <stdlib.h>

/* A fluid of at most this density in kg/m^3 is air, if its speed in m/s shows that the units are SI. */
static const double DENSEST_AIR = 5, SLOWEST_AIR = 100;

/* Around a source the longest edge is at most this share of the distance to the nearest receiver, and grows by as much
 * with the distance; but it is at least this share of the layer's own. */
static double near_field(int order) { return order > 4 ? 0.5 : 0.35; }
static const double FINEST_AT_SOURCE = 1.0 / 16;

/* At the middle of the box, just below the layer's top if that is flat. */
static material material_of_layer(const box_request *r, const model *m, int layer) {
  const layered_box *b = &r->box;
  const double position[3] = {(b->x[0] + b->x[1]) / 2, (b->y[0] + b->y[1]) / 2, b->layers[layer].top};
  return model_material_at(m, b->layers[layer].group, position, b->layers[box_ground_layer(b)].top - position[2]);
}

static bool has_air_on_top(const box_request *r, const model *m) {
  if (!model_has_material(m, r->layers[0].group)) return false;
  const material top = material_of_layer(r, m, 0);
  if (!material_is_fluid(&top)) return false;
  bool is_air = top.rho <= DENSEST_AIR && material_vp(&top) >= SLOWEST_AIR;
  for (int layer = 1; layer < r->box.layer_count; layer++) {
    if (!model_has_material(m, r->layers[layer].group)) continue;
    const material below = material_of_layer(r, m, layer);
    is_air |= ground_is_air(&top, &below);
  }
  return is_air;
}

/* The key of a term that absorbs in the padding's place, or NULL. */
static const char *other_absorber(const node *config) {
  for (const term_reader *const *reader = term_readers; *reader != NULL; reader++) {
    if ((*reader)->replaces_padding && node_find(config, (*reader)->key) != NULL) return (*reader)->key;
  }
  return NULL;
}

status box_choose_sides(const node *config, model *m, box_request *r, error *err) {
  layered_box *b = &r->box;
  const node *asked = node_find(node_find(node_find(config, "mesh"), "box"), "padding");
  const node *waves = node_find(node_find(config, "initial"), "plane_waves");
  const bool has_waves = waves != NULL && waves->count > 0;
  const char *absorber = other_absorber(config);
  if (asked != NULL && asked->choice && absorber != NULL)
    return refuse(err, asked, "padding takes the place of a %s; remove one of the two", absorber);
  const bool pads = m->defaults.pads && (asked != NULL ? asked->choice : absorber == NULL && !has_waves);
  m->meshing.has_open_sky = !r->top_is_given && m->defaults.air_absorbs && has_air_on_top(r, m);
  if (m->meshing.has_open_sky) b->sides[BOX_TOP] = BOUNDARY_ABSORBING;
  for (int side = 0; side < BOX_SIDES; side++) b->padded[side] = pads && b->sides[side] == BOUNDARY_ABSORBING;
  if (r->has_terrain_on_top) b->padded[BOX_TOP] = false;
  return OK;
}

static box_material material_in(const void *m, int32_t group, const double position[3], double depth) {
  const material stuff = model_material_at(m, group, position, depth);
  return (box_material){material_slowest_speed(&stuff), material_vp(&stuff), stuff.rho, material_is_fluid(&stuff)};
}

static bool has_frequency(const layered_box *b, const box_layer *layer) {
  bool found = layer->cells.frequency > 0;
  for (const box_region *r = b->regions; r < b->regions + b->region_count; r++)
    found |= r->cells.frequency > 0 && box_region_holds_in(r, layer);
  return found;
}

static status refuse_no_material(const node *config, int layer, const box_request *r, const model *m, error *err) {
  const int32_t group = r->layers[layer].group;
  if (m->materials.path == NULL) {
    return refuse(err, box_layer_keys(config, layer),
                  "group %d has no material; add {group: %d, rho: ..., vp: ..., vs: ...} to materials", group, group);
  }
  return refuse(err, box_layer_keys(config, layer),
                "%.300s does not hold the mesh that its rows are for; start from a whole copy of a run's "
                "as_run/model.h5, or name that run in time_stepping.reuse",
                m->materials.path);
}

static status size_layer(const node *config, int i, box_request *r, model *m, error *err) {
  box_layer *layer = &r->layers[i];
  if (layer->cells.size == 0 && layer->cells.frequency == 0) layer->cells.frequency = r->box.band;
  if (layer->cells.size == 0 && layer->cells.frequency == 0) {
    return refuse(err, box_layer_keys(config, i),
                  "no source has a pulse to size the cells by; give the box a 'frequency' in Hz, or its layers a "
                  "'size' in m");
  }
  const medium *source = model_medium_of(m, layer->group);
  if (source == NULL && (box_is_padded(&r->box) || has_frequency(&r->box, layer)))
    return refuse_no_material(config, i, r, m, err);
  if (source == NULL || source->data.kind == FIELD_CONSTANT || !box_has_bcc_cells(&r->box)) return OK;
  const grid_axis *down = &source->data.nodes.axes[2];
  layer->levels = (box_levels){down->count, down->at, source->data.below_ground, source->data.datum,
                               source->data.kind == FIELD_TABLE};
  return OK;
}

/* With z counted from the ground if it is given so. Returns false for a point that is not over the box. */
static bool place_in_box(const layered_box *b, const model *m, model_point point, double position[3], double *level) {
  model_project(m, &point);
  memcpy(position, point.position, sizeof point.position);
  if (point.outcome != POINT_FOUND) return false;
  if (position[0] < b->x[0] || position[0] > b->x[1] || position[1] < b->y[0] || position[1] > b->y[1]) return false;
  const box_layer *solid = &b->layers[box_ground_layer(b)];
  *level = solid->surface != NULL ? surface_height(solid->surface, position[0], position[1]) : solid->top;
  position[2] = model_point_z(&point, *level);
  return position[2] >= b->bottom;
}

/* A fault is one too. */
static bounds bounds_of_sources(const layered_box *b, const model *m) {
  const source_list *sources = &m->points.draft->sources;
  bounds around = box_has_fault(b) ? fault_bounds(&b->fault) : bounds_empty();
  double position[3], level = 0;
  for (int64_t i = 0; i < sources->point_count; i++)
    if (place_in_box(b, m, sources->points[i], position, &level)) bounds_add(&around, position);
  return around;
}

static double finest_size_at(const layered_box *b, const double position[3], double level) {
  double finest = INFINITY;
  for (const box_layer *layer = b->layers; layer < b->layers + b->layer_count; layer++) {
    const box_material stuff = b->material(b->medium, layer->group, position, level - position[2]);
    finest = fmin(finest, fineness_size(b, layer->cells, stuff.slowest));
  }
  return finest;
}

static box_region region_around(const layered_box *b, const double position[3]) {
  box_region region = {bounds_empty(), .grading = near_field(b->order) / M_SQRT2, .datum = BOX_ANY_LAYER,
                       .is_optional = true};
  bounds_add(&region.core, position);
  return region;
}

/* A near field falls off within a cell unless that is small beside the distance. */
static void refine_at_sources(box_request *r, const model *m) {
  layered_box *b = &r->box;
  const source_list *sources = &m->points.draft->sources;
  const receiver_list *receivers = &m->points.draft->receivers;
  const int first = b->region_count;
  double total = 0, nearest[BOX_SOURCE_REGIONS] = {0}, least[BOX_SOURCE_REGIONS] = {0}, position[3], level = 0;
  for (int64_t i = 0; i < sources->point_count; i++) total += sources->points[i].strength;
  for (const model_point *p = sources->points; p < sources->points + sources->point_count; p++) {
    const int count = b->region_count - first;
    if (sources->point_count > BOX_SOURCE_REGIONS && p->strength <= total / BOX_SOURCE_REGIONS) continue;
    if (count == BOX_SOURCE_REGIONS || b->region_count >= BOX_MAX_REGIONS) break;
    if (!place_in_box(b, m, *p, position, &level)) continue;
    r->regions[b->region_count++] = region_around(b, position);
    nearest[count] = INFINITY;
    least[count] = FINEST_AT_SOURCE * finest_size_at(b, position, level);
  }
  for (int64_t i = 0; i < receivers->count && b->region_count > first; i++) {
    if (!place_in_box(b, m, receivers->points[i], position, &level)) continue;
    for (int k = 0; k < b->region_count - first; k++)
      nearest[k] = fmin(nearest[k], vector_distance(position, r->regions[first + k].core.low));
  }
  const int end = b->region_count;
  b->region_count = first;
  for (int k = 0; k < end - first; k++) {
    r->regions[first + k].cells.size = fmax(least[k], near_field(b->order) * nearest[k] / M_SQRT2);
    if (isfinite(nearest[k])) r->regions[b->region_count++] = r->regions[first + k];
  }
}

typedef struct placed_point {
  double position[3], level, nearest;
  int64_t index;
} placed_point;

/* Those that are over the box. NULL if memory runs out. */
static placed_point *place_all(const layered_box *b, const model *m, const model_point *points, int64_t *count) {
  const int64_t given = *count;
  placed_point *out = alloc_array(given, sizeof *out);
  *count = 0;
  for (int64_t i = 0; i < given && out != NULL; i++) {
    placed_point p = {.nearest = INFINITY, .index = i};
    if (place_in_box(b, m, points[i], p.position, &p.level)) out[(*count)++] = p;
  }
  return out;
}

static int by_nearest(const void *left, const void *right) {
  const placed_point *a = left, *b = right;
  return a->nearest != b->nearest ? compare_real(a->nearest, b->nearest) : compare_int64(a->index, b->index);
}

static void refine_nearest(box_request *r, placed_point *centers, int64_t count, const placed_point *others,
                           int64_t other_count) {
  layered_box *b = &r->box;
  for (placed_point *p = centers; p < centers + count; p++) {
    for (const placed_point *other = others; other < others + other_count; other++)
      p->nearest = fmin(p->nearest, vector_distance(p->position, other->position));
  }
  qsort(centers, (size_t)count, sizeof *centers, by_nearest);
  for (const placed_point *p = centers; p < centers + min_int64(count, BOX_SOURCE_REGIONS); p++) {
    if (b->region_count >= BOX_MAX_REGIONS) break;
    box_region *region = &r->regions[b->region_count++];
    *region = region_around(b, p->position);
    region->cells.size =
        fmax(FINEST_AT_SOURCE * finest_size_at(b, p->position, p->level), region->grading * p->nearest);
  }
}

/* The same for many sources that each have a run, however weak they are. By reciprocity, small cells at the receivers
 * serve as well, so the fewer of the two get them. */
static status refine_for_each(box_request *r, const model *m, error *err) {
  const points_draft *draft = m->points.draft;
  int64_t counts[2] = {draft->sources.point_count, draft->receivers.count};
  placed_point *placed[2] = {place_all(&r->box, m, draft->sources.points, &counts[0]),
                             place_all(&r->box, m, draft->receivers.points, &counts[1])};
  const status st = placed[0] != NULL && placed[1] != NULL ? OK : fail_memory(err);
  const int fewer = counts[1] < counts[0];
  if (st == OK) refine_nearest(r, placed[fewer], counts[fewer], placed[!fewer], counts[!fewer]);
  free(placed[0]);
  free(placed[1]);
  return st;
}

status box_choose_sizes(const node *config, model *m, box_request *r, error *err) {
  layered_box *b = &r->box;
  b->material = material_in;
  b->medium = m;
  b->band = m->points.band;
  b->duration = clock_duration(&m->clock);
  bool is_graded = box_is_padded(b);
  bool has_materials = true;
  for (int i = 0; i < b->layer_count; i++) {
    TRY(size_layer(config, i, r, m, err));
    is_graded |= b->layers[i].cells.frequency > 0;
    has_materials &= model_has_material(m, b->layers[i].group);
  }
  if (!is_graded || !has_materials || !box_has_bcc_cells(b)) return OK;
  b->sources = bounds_of_sources(b, m);
  const bool run_apart = m->sharing.catalogue != NULL || m->sharing.foci != NULL;
  if (run_apart && m->points.draft->sources.point_count > BOX_SOURCE_REGIONS) return refine_for_each(r, m, err);
  refine_at_sources(r, m);
  return OK;
}
