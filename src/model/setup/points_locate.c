#include "setup/points_locate.h"

#include "base/alloc.h"
#include "base/hash.h"
#include "physics/material.h"
#include "text/text.h"

#include <math.h>
#include <stdlib.h>

/* The lowest claim to a point wins. A claim is a cell's id, plus OTHER_SIDE if it is not of the wanted kind. */
static const int64_t OTHER_SIDE = INT64_C(1) << 62, NO_CLAIM = INT64_MAX;

/* A point may lie this far into the padding, as a share of the box's length. */
static const double ROUNDING = 1e-11;

static int64_t claim_of(const model *m, const model_finder *finder, const model_point *p) {
  const bool is_fluid = material_is_fluid(&m->materials.of_cell[p->place.cell]);
  const global_id first = finder->slice->starts[comm_rank(m->problem.ranks)];
  return first + p->place.cell + (is_fluid == p->prefers_fluid ? 0 : OTHER_SIDE);
}

static bool is_in_padding(const model *m, const double position[3]) {
  const double slack = ROUNDING * bounds_longest_side(&m->whole.box) + bounds_rounding(&m->whole.box);
  const padding *around = &m->meshing.padding;
  return padding_exists(around) &&
         fmax(padding_distance_to(around, position), around->box.low[2] - position[2]) > slack;
}

void model_project(const model *m, model_point *p) {
  const double *at = p->given.at;
  const projection *map = m->projection;
  for (int d = 0; d < 3; d++) p->position[d] = at[d];
  if (!p->given.in_degrees) return;
  if (map == NULL || fabs(at[1]) > 90 || fabs(at[0]) > 360 || !projection_forward(map, at[0], at[1], p->position))
    p->outcome = POINT_UNMAPPED;
}

static bool snaps(const model_point *p, double elevation) {
  const double rise = elevation - p->snap_depth - p->given.at[2];
  const bool is_barred = rise > 0 ? p->snaps_only_down : p->snaps_only_up;
  return !p->given.below_ground && fabs(rise) < p->snap && !is_barred;
}

double model_point_z(const model_point *p, double elevation) {
  if (p->given.below_ground) return elevation - p->given.at[2];
  return snaps(p, elevation) ? elevation - p->snap_depth : p->given.at[2];
}

void model_settle_height(model_point *p, double elevation) {
  p->elevation = elevation;
  p->is_snapped = snaps(p, elevation);
  p->position[2] = model_point_z(p, elevation);
  const bool needs_ground = p->given.below_ground || (isinf(p->snap) && !p->snaps_only_up);
  if (isnan(elevation) && needs_ground && p->outcome == POINT_FOUND) p->outcome = POINT_WITHOUT_GROUND;
}

static status find_positions(const model *m, const ground *g, model_point *points, int64_t count, error *err) {
  const comm *ranks = m->problem.ranks;
  uint64_t hash = HASH_START;
  for (int64_t i = 0; i < count; i++) hash = hash_bytes(hash, points[i].given.at, sizeof points[i].given.at);
  if (!comm_same(ranks, hash))
    return fail(err, BAD_INPUT, "the ranks read different sources or receivers; give all the same files, not pipes");
  double *xy = alloc_array(2 * count, sizeof *xy);
  double *heights = alloc_array(count, sizeof *heights);
  const status st = comm_agree(ranks, xy && heights ? OK : fail_memory(err), err);
  if (st != OK) goto done;
  for (int64_t i = 0; i < count; i++) {
    model_project(m, &points[i]);
    xy[2 * i] = points[i].position[0];
    xy[2 * i + 1] = points[i].position[1];
  }
  ground_heights(ranks, g, xy, count, heights);
  for (int64_t i = 0; i < count; i++) {
    const bool is_beside = is_in_padding(m, (double[]){xy[2 * i], xy[2 * i + 1], m->whole.box.low[2]});
    model_settle_height(&points[i],
                        is_beside || m->meshing.seems_upside_down ? NAN : model_ground_in_box(m, heights[i]));
  }
done:
  free(xy);
  free(heights);
  return st;
}

static status find_cells(const model *m, const model_finder *finder, model_point *points, int64_t count, error *err) {
  const comm *ranks = m->problem.ranks;
  int64_t *claims = alloc_array(count, sizeof *claims);
  int64_t *groups = alloc_array(count, sizeof *groups);
  const status st = comm_agree(ranks, claims && groups ? OK : fail_memory(err), err);
  if (st != OK) goto done;
  for (int64_t i = 0; i < count; i++) {
    model_point *p = &points[i];
    p->is_own = p->outcome == POINT_FOUND && !is_in_padding(m, p->position) &&
                locator_find_flagged(finder->cells, p->position, !p->prefers_fluid, &p->place);
    claims[i] = p->is_own ? claim_of(m, finder, p) : NO_CLAIM;
  }
  comm_reduce_integers(ranks, COMM_MIN, claims, count);
  for (int64_t i = 0; i < count; i++) {
    model_point *p = &points[i];
    p->is_own = p->is_own && claims[i] == claim_of(m, finder, p);
    if (p->outcome == POINT_FOUND && claims[i] == NO_CLAIM) p->outcome = POINT_OUTSIDE;
    p->in_fluid = (claims[i] < OTHER_SIDE) == p->prefers_fluid;
    p->cell = claims[i] % OTHER_SIDE;
    if (p->is_own) groups[i] = finder->slice->mesh.group[p->place.cell];
  }
  comm_reduce_integers(ranks, COMM_SUM, groups, count);
  for (int64_t i = 0; i < count; i++) points[i].group = (int32_t)groups[i];
done:
  free(claims);
  free(groups);
  return st;
}

status model_locate(const model *m, const model_finder *finder, model_point *points, int64_t count, error *err) {
  if (finder->in_place_of_mesh != NULL) {
    finder->in_place_of_mesh(m, points, count);
    return OK;
  }
  TRY(find_positions(m, finder->ground, points, count, err));
  return find_cells(m, finder, points, count, err);
}

local_index model_own_cell(const model *m, global_id cell) {
  if (m->mesh.id != NULL) return ids_find(m->mesh.id, m->mesh.cell_count, cell);
  return cell < m->mesh.cell_count ? (local_index)cell : -1;
}

void model_claim_points(const model *m, model_point *points, int64_t count) {
  for (model_point *p = points; p < points + count; p++) {
    const local_index cell = p->outcome == POINT_FOUND ? model_own_cell(m, p->cell) : -1;
    p->is_own = cell >= 0;
    if (p->is_own) p->place = mesh_point_in(&m->mesh, cell, p->position);
  }
}

static void add_hint(const model *m, const model_point *p, char *text, size_t size) {
  const double *at = p->position, *low = m->whole.box.low, *high = m->whole.box.high;
  if (m->meshing.seems_upside_down && p->outcome == POINT_WITHOUT_GROUND) {
    text_append(text, size, "; it seems to be upside down, so " SAY_WHERE_Z_POINTS);
  } else if (p->given.below_ground && p->given.at[2] < 0 && p->outcome == POINT_OUTSIDE) {
    text_append(text, size, "; a point above the ground needs air or water in the mesh");
  } else if (!p->given.below_ground && at[2] > p->elevation) {
    if (at[2] > high[2] && -at[2] >= low[2])
      text_append(text, size, "; z is up, so a depth is negative (a file of receivers may have 'z_down: true')");
    text_append(text, size, "; the ground there is at z = %.10g, so lower it, give its depth, or snap it",
                p->elevation);
  } else if (p->given.in_degrees && isnan(p->elevation)) {
    text_append(text, size, "; check the projection, and which number is the longitude");
  }
}

status model_check_inside(const model *m, const model_point *point, error *err) {
  if (point->outcome == POINT_FOUND) return OK;
  const double *given = point->given.at, *at = point->position, *low = m->whole.box.low, *high = m->whole.box.high;
  char text[sizeof err->message] = "";
  if (point->given.in_degrees) text_append(text, sizeof text, "longitude %.10g, latitude %.10g ", given[0], given[1]);
  if (point->outcome == POINT_UNMAPPED && m->projection == NULL) {
    return fail(err, BAD_INPUT,
                "%sneeds a map projection; add one, as 'projection: {origin: [%.10g, %.10g]}', or if a file has metres "
                "in those columns, give it 'coordinates: metres'",
                text, given[0], given[1]);
  }
  if (point->outcome == POINT_UNMAPPED)
    return fail(err, BAD_INPUT, "%sis beyond the map projection; check which number is the longitude", text);
  if (point->given.in_degrees) text_append(text, sizeof text, "= ");
  if (point->outcome == POINT_WITHOUT_GROUND) {
    text_append(text, sizeof text, "[%.10g, %.10g] has no ground in the mesh", at[0], at[1]);
  } else {
    text_append(text, sizeof text, "[%.10g, %.10g, %.10g] is outside the mesh", at[0], at[1], at[2]);
  }
  text_append(text, sizeof text, ", which spans x %.10g to %.10g, y %.10g to %.10g and z %.10g to %.10g m", low[0],
              high[0], low[1], high[1], low[2], high[2]);
  add_hint(m, point, text, sizeof text);
  return fail(err, BAD_INPUT, "%s", text);
}

bool model_point_looks_like_degrees(const model *m, const model_point *point) {
  const double *at = point->given.at, *low = m->whole.box.low, *high = m->whole.box.high;
  for (int first = 0; first < 2 && !point->given.in_degrees; first++) {
    model_point as_degrees = {.given = {.at = {at[first], at[1 - first]}, .in_degrees = true}};
    model_project(m, &as_degrees);
    bool inside = as_degrees.outcome == POINT_FOUND && (at[0] != 0 || at[1] != 0);
    for (int d = 0; d < 2; d++) inside &= as_degrees.position[d] >= low[d] && as_degrees.position[d] <= high[d];
    if (inside) return true;
  }
  return false;
}

void model_point_degrees(const model *m, const model_point *point, double *longitude, double *latitude) {
  double degrees[2] = {remainder(point->given.at[0], 360), point->given.at[1]};
  const projection *map = m->projection;
  const bool known = point->given.in_degrees ||
                     (map != NULL && projection_inverse(map, point->position[0], point->position[1], degrees));
  *longitude = known ? degrees[0] : NAN;
  *latitude = known ? degrees[1] : NAN;
}
