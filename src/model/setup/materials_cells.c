/* Gives each cell its material. A cell's is computed once, by the rank that has it in its slice, from that cell alone
 * and the ground above it. It is therefore the same on any number of ranks and threads. */
#include "setup/materials_entry.h"

#include "base/alloc.h"
#include "earth/average.h"
#include "earth/ground.h"
#include "earth/plausible.h"
#include "mesh/resolution.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A table's jump at the box's very bottom is not in the box. This is a share of the padding's thickness. */
static const double INSIDE_BOTTOM = 1e-9;

static status fill_uniform(const node *list, const mesh *cells, model *m, error *err) {
  m->materials.of_cell = alloc_array(cells->cell_count, sizeof *m->materials.of_cell);
  m->problem.materials = m->materials.of_cell;
  if (m->materials.of_cell == NULL) return fail_memory(err);
  for (local_index c = 0; c < cells->cell_count; c++) {
    const material_entry *e = materials_find(m, cells->group[c]);
    if (e == NULL) {
      return refuse(
          err, list,
          "the mesh has cells of group %d, which has no material; add {group: %d, rho: ..., vp: ..., vs: ...}",
          cells->group[c], cells->group[c]);
    }
    m->materials.of_cell[c] = e->uniform;
  }
  return OK;
}

static bool is_fluid_cell(const model *m, const mesh *cells, local_index cell) {
  const medium *source = model_medium_of(m, cells->group[cell]);
  if (source->data.kind != FIELD_COMPUTED) return source->fluid;
  double center[3];
  mesh_cell_center(cells, cell, center);
  const material stuff = model_material_at(m, cells->group[cell], center, 0);
  return material_is_fluid(&stuff);
}

/* Collective. Leaves *out NULL if no material goes by depth. */
static status find_ground(const mesh_slice *s, const model *m, ground **out, error *err) {
  if (!model_materials_use_depth(m)) return OK;
  bool *fluid = alloc_array(s->mesh.cell_count, sizeof *fluid);
  status st = comm_agree(m->problem.ranks, fluid != NULL ? OK : fail_memory(err), err);
  for (local_index c = 0; c < s->mesh.cell_count && st == OK; c++) fluid[c] = is_fluid_cell(m, &s->mesh, c);
  if (st == OK) st = ground_of_slice(m->problem.ranks, s, fluid, out, err);
  free(fluid);
  return st;
}

/* The places, in one entry's medium, of its cells' vertices. */
typedef struct vertex_places {
  const material_entry *entry;
  const mesh *cells;
  const padding *padding;
  double (*at)[3];
  bool *known;
} vertex_places;

/* In the padding a vertex takes the place across from it in the user's box, at its own depth. */
static void locate_vertices(const model *m, const ground *g, const vertex_places *p) {
  const medium *source = &p->entry->medium;
  for (local_index c = 0; c < p->cells->cell_count; c++) {
    if (materials_find(m, p->cells->group[c]) != p->entry) continue;
    for (int k = 0; k < 4; k++) {
      const local_index v = p->cells->cells[c][k];
      const double *x = p->cells->vertices[v];
      if (p->known[v]) continue;
      double inside[3] = {x[0], x[1], x[2]};
      padding_clamp(p->padding, inside);
      inside[2] = x[2];
      const double depth = source->data.below_ground ? model_ground_in_box(m, ground_height(g, x[0], x[1])) - x[2] : 0;
      field_data_position(&source->data, inside, depth, inside);
      field_data_locate(&source->data, inside, p->at[v]);
      p->known[v] = true;
    }
  }
}

/* A computed medium words its own failure, in `err`. */
static average_outcome average_cell(const vertex_places *p, local_index cell, average_memory *memory, material *out,
                                    error *err) {
  double corners[4][3], ends[2] = {-INFINITY, INFINITY}, origin = 0;
  for (int k = 0; k < 4; k++) {
    const local_index v = p->cells->cells[cell][k];
    memcpy(corners[k], p->at[v], sizeof corners[k]);
    origin += (p->at[v][2] + p->cells->vertices[v][2]) / 4;
  }
  if (padding_exists(p->padding)) {
    ends[0] = origin - p->padding->box.high[2];
    ends[1] = origin - p->padding->bottom - INSIDE_BOTTOM * p->padding->thickness;
  }
  const medium *source = &p->entry->medium;
  if (source->data.kind == FIELD_COMPUTED)
    return medium_average_computed(source, p->cells->group[cell], corners, ends, out, err) == OK ? AVERAGE_DONE
                                                                                                 : AVERAGE_GAP;
  average_outcome outcome = medium_average_with(memory, source, corners, ends, out);
  if (outcome == AVERAGE_OUTSIDE && padding_exists(p->padding)) { /* A grid need only reach the user's own bottom. */
    ends[1] = origin - p->padding->box.low[2] - INSIDE_BOTTOM * p->padding->thickness;
    outcome = medium_average_with(memory, source, corners, ends, out);
  }
  return !isnan(origin) && padding_holds(p->padding, p->cells, cell) ? AVERAGE_DONE : outcome;
}

static status refuse_cell(const vertex_places *p, local_index cell, error *err) {
  const medium *source = &p->entry->medium;
  const node *keys = p->entry->keys;
  double center[3];
  material ignored;
  mesh_cell_center(p->cells, cell, center);
  const average_outcome outcome = average_cell(p, cell, &(average_memory){0}, &ignored, err);
  if (source->data.kind == FIELD_COMPUTED) return BAD_INPUT;
  if (outcome == AVERAGE_MIXED) {
    return refuse(err, keys,
                  "the table makes the cell at " POINT_FORMAT " part fluid and part solid; let the mesh have a layer "
                  "that ends where the fluid does",
                  POINT_VALUES(center));
  }
  if (outcome == AVERAGE_GAP) {
    return refuse(err, keys,
                  "%.300s has no data%s in the cell at " POINT_FORMAT "; add `missing: nearest` to take the nearest",
                  source->path, source->fluid ? "" : " for a solid", POINT_VALUES(center));
  }
  const double top = source->data.below_ground ? source->levels[0] : source->data.datum - source->levels[0];
  const double bottom = source->data.below_ground ? source->levels[1] : source->data.datum - source->levels[1];
  return refuse(err, keys,
                "the cell at " POINT_FORMAT " reaches beyond %.300s, which spans %s, at %s %g to %g m; add `outside: "
                "nearest` to continue its edges",
                POINT_VALUES(center), source->path,
                frame_describe(&source->data.frame, &source->data.frame.extent).text,
                source->data.below_ground ? "depths" : "heights", top, bottom);
}

static status average_cells(const vertex_places *p, model *m, cell_tally *counts, error *err) {
  local_index first_failure = p->cells->cell_count;
  int64_t lowered = 0, too_fast = 0;
  average_memory memory = {0};
#pragma omp parallel for schedule(dynamic, 1024) firstprivate(memory) reduction(min : first_failure) reduction(+ : lowered, too_fast)
  for (local_index c = 0; c < p->cells->cell_count; c++) {
    if (c > first_failure || materials_find(m, p->cells->group[c]) != p->entry) continue;
    material *stuff = &m->materials.of_cell[c];
    error ignored;
    if (average_cell(p, c, &memory, stuff, &ignored) != AVERAGE_DONE) {
      first_failure = c;
      continue;
    }
    lowered += materials_limit_qp(stuff);
    too_fast += material_is_too_fast(stuff);
  }
  counts->lowered = lowered;
  counts->too_fast = too_fast;
  return first_failure < p->cells->cell_count ? refuse_cell(p, first_failure, err) : OK;
}

static status fill_varying(const material_entry *e, const mesh *cells, const ground *g, model *m, cell_tally *counts,
                           error *err) {
  const vertex_places p = {e, cells, &m->meshing.padding, alloc_array(cells->vertex_count, sizeof *p.at),
                           alloc_array(cells->vertex_count, sizeof *p.known)};
  status st = p.at != NULL && p.known != NULL ? OK : fail_memory(err);
  if (st == OK) locate_vertices(m, g, &p);
  if (st == OK) st = average_cells(&p, m, counts, err);
  free(p.at);
  free(p.known);
  return st;
}

/* Collective. */
static void sum_tallies(const comm *ranks, cell_tally *tallies, int64_t count) {
  comm_reduce_integers(ranks, COMM_SUM, (int64_t *)tallies, count * (int64_t)(sizeof *tallies / sizeof(int64_t)));
}

static void count_cells(const mesh *cells, const model *m, cell_tally *counts) {
  for (local_index c = 0; c < cells->cell_count; c++)
    cell_tally_add(&counts[materials_index(m, cells->group[c])], &m->materials.of_cell[c]);
  sum_tallies(m->problem.ranks, counts, m->materials.count);
}

/* Returns how many of these cells have a Q. */
static int64_t report_cells(const node *keys, const cell_tally *counts, model *m) {
  if (counts->lowered > 0) {
    warn_with(&m->warnings, node_error, keys,
              "in %" PRId64 " cells qp would make compression gain energy; the run takes 3/4 (vp / vs)^2 qs there",
              counts->lowered);
  }
  if (counts->too_fast > 0) {
    warn_with(&m->warnings, node_error, keys,
              "%" PRId64 " cells are faster than any real material, which shortens the steps; check the moduli",
              counts->too_fast);
  }
  m->whole.fluid_cells += counts->fluid;
  return counts->lossy;
}

/* Returns how many cells have a Q. */
static int64_t report(const cell_tally *counts, model *m) {
  int64_t lossy = 0;
  for (int64_t i = 0; i < m->materials.count; i++) {
    const material_entry *e = &m->materials.table[i];
    if (counts[i].cells == 0 && e->group != OTHER_GROUPS)
      warn_with(&m->warnings, node_error, e->keys, "the mesh has no cells of group %d", e->group);
    lossy += report_cells(e->keys, &counts[i], m);
  }
  return lossy;
}

static status load_from_file(const node *config, const mesh_slice *s, model *m, error *err) {
  cell_tally counts = {0};
  TRY(comm_agree(m->problem.ranks, materials_read_file(config, s, m, &counts, err), err));
  sum_tallies(m->problem.ranks, &counts, 1);
  return materials_apply_q(config, &s->mesh, report_cells(node_find(config, "materials"), &counts, m), m, err);
}

/* The files of a box were read before it was meshed. */
static status read_and_fill_uniform(const node *config, const mesh *cells, model *m, error *err) {
  const bool is_box = node_find(node_find(config, "mesh"), "box") != NULL;
  if (!is_box) TRY(materials_read_sources(config, &m->whole.box, true, m, err));
  return fill_uniform(node_find(config, "materials"), cells, m, err);
}

/* Collective. */
static status fill_all_varying(const mesh_slice *s, model *m, cell_tally *counts, error *err) {
  ground *g = NULL;
  status st = find_ground(s, m, &g, err);
  for (int64_t i = 0; i < m->materials.count && st == OK; i++) {
    const material_entry *e = &m->materials.table[i];
    if (e->medium.data.kind == FIELD_CONSTANT) continue;
    st = comm_agree(m->problem.ranks, fill_varying(e, &s->mesh, g, m, &counts[i], err), err);
  }
  ground_destroy(g);
  return st;
}

status model_load_materials(const node *config, const mesh_slice *s, model *m, error *err) {
  if (m->materials.path != NULL) return load_from_file(config, s, m, err);
  cell_tally *counts = alloc_array(m->materials.count, sizeof *counts);
  status st = counts != NULL ? read_and_fill_uniform(config, &s->mesh, m, err) : fail_memory(err);
  st = comm_agree(m->problem.ranks, st, err);
  if (st != OK) goto done;
  st = fill_all_varying(s, m, counts, err);
  if (st != OK) goto done;
  count_cells(&s->mesh, m, counts);
  st = materials_apply_q(config, &s->mesh, report(counts, m), m, err);
done:
  free(counts);
  return st;
}

status model_move_materials(const mesh_slice *s, const mesh *part, model *m, error *err) {
  status st = OK;
  material *moved = slice_move_items(m->problem.ranks, s, part, m->materials.of_cell, sizeof *moved, &st, err);
  m->problem.materials = m->materials.of_cell = moved;
  /* The pointers that came along were another process's. */
  for (local_index c = 0; c < part->cell_count + part->ghost_count && st == OK; c++)
    moved[c].stiffness = model_stiffness_of(m, part->group[c]);
  return st;
}

double model_resolved_frequency(const model *m, const mesh *cells, local_index cell, int order) {
  const double speed = material_slowest_speed(&m->materials.of_cell[cell]);
  return resolution_frequency(mesh_longest_edge(cells, cell), speed, order);
}
