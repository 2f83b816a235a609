/* The cells whose stress single precision sums with compensation. A cell's rounding radiates as its static stress times
 * its volume, which goes as the cube of its size over its distance from a source. */
#include "setup/model.h"

#include "base/alloc.h"
#include "comm/total.h"
#include "mesh/triangles.h"
#include "physics/material.h"

#include <stdlib.h>

/* From a source to a cell's centre, in that cell's longest edges. */
static const double REACH = 2;

/* With more nodes than this to the shortest S wave in a source's cell, the noise that is left can reach 1% of the
 * acceleration. It was measured at orders 2, 4 and 5. */
static const double MOST_NODES_PER_WAVE = 30;

static bool is_near(const model *m, const triangle_tree *sources, local_index cell) {
  if (padding_holds(&m->meshing.padding, &m->mesh, cell)) return false;
  const double reach = REACH * mesh_longest_edge(&m->mesh, cell);
  double center[3];
  mesh_cell_center(&m->mesh, cell, center);
  return triangle_tree_distance(sources, center, reach) < reach;
}

static status mark_cells(const model *m, bool *marked, error *err) {
  const model_event *event = &m->points.event;
  triangle *points = alloc_array(event->shown_count, sizeof *points);
  if (points == NULL) return fail_memory(err);
  for (int64_t i = 0; i < event->shown_count; i++) points[i] = triangle_of_point(event->shown[i]);
  triangle_tree sources = {0};
  const status st = triangle_tree_create(points, event->shown_count, &sources, err);
  const local_index count = st == OK ? m->mesh.cell_count : 0;
#pragma omp parallel for schedule(dynamic, 1024)
  for (local_index cell = 0; cell < count; cell++) marked[cell] = is_near(m, &sources, cell);
  for (int64_t i = 0; i < m->sources.count; i++) marked[m->sources.items[i].place.cell] = true;
  triangle_tree_free(&sources);
  free(points);
  return st;
}

static status list_cells(model *m, const bool *marked, error *err) {
  compensated_cells *list = &m->physics.compensated;
  local_index *cells = NULL;
  int64_t capacity = 0;
  for (local_index cell = 0; cell < m->mesh.cell_count; cell++) {
    const bool is_highest = problem_order_of(&m->problem, cell) == m->problem.order;
    if (!marked[cell] || !is_highest || material_is_fluid(&m->problem.materials[cell])) continue;
    cells = alloc_grow(cells, &capacity, list->count + 1, sizeof *cells);
    if (cells == NULL) return fail_memory(err);
    list->cells = cells;
    cells[list->count++] = cell;
  }
  problem_use_term(&m->problem, &compensation_term, list);
  return OK;
}

/* The noise goes as the cube of those nodes, and that of many sources adds up by its squares. */
static void warn_of_noise(const node *config, model *m) {
  const model_points *p = &m->points;
  const double total = total_of(m->problem.ranks, p->weights, p->source_count);
  if (p->band == 0 || total == 0) return;
  for (int64_t i = 0; i < p->source_count; i++) {
    const local_index cell = p->sources[i].place.cell;
    const material *stuff = &m->problem.materials[cell];
    const double wavelength = sqrt(stuff->mu / stuff->rho) / p->band;
    const double nodes = (m->problem.order - 1) * wavelength / mesh_longest_edge(&m->mesh, cell);
    const double noise = p->weights[i] / total * pow(nodes / MOST_NODES_PER_WAVE, 3);
    p->terms[i] = noise * noise;
  }
  if (total_of(m->problem.ranks, p->terms, p->source_count) <= 1) return;
  warn_with(&m->warnings, node_error, node_find(config, "precision"),
            "the sources' cells are far smaller than their waves, so single precision may put noise of over 1%% into "
            "accelerations; use double for those");
}

status model_compensate_sources(const node *config, model *m, error *err) {
  if (m->whole.sources == 0) return OK;
  warn_of_noise(config, m);
  bool *marked = alloc_array(m->mesh.cell_count, sizeof *marked);
  status st = marked != NULL ? mark_cells(m, marked, err) : fail_memory(err);
  if (st == OK) st = list_cells(m, marked, err);
  free(marked);
  m->physics.compensated_total = comm_reduce_integer(m->problem.ranks, COMM_SUM, m->physics.compensated.count);
  return comm_agree(m->problem.ranks, st, err);
}
