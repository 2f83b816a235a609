#include "setup/steps.h"

#include "lts/schedule.h"
#include "lts/starts.h"
#include "physics/material.h"
#include "setup/points_draft.h"
#include "solver/steps.h"

/* A source shortens its cell's step to no less than this share. */
static const double SHORTEST_AT_SOURCE = 0.25;

void model_read_step_bounds(const node *config, model *m) {
  const node *keys = node_find(config, "time_stepping");
  m->problem.max_dt = config_number_or(keys, "max_dt", 0);
  m->headroom = (model_headroom){config_number_or(keys, "headroom", 0), config_number_or(keys, "source_headroom", 0)};
}

/* The safe cfl's step is the longer only in a flat cell, and is stable there too. */
double model_step_allowed(const model *m, local_index cell) {
  const problem *p = &m->problem;
  const cell_geometry g = mesh_cell_geometry(p->mesh, cell);
  const int order = problem_order_of(p, cell);
  const double own = step_limit_of(p, order, p->cfl, &g, &p->materials[cell]);
  return p->cfl > 0 ? own : fmax(own, step_limit_of(p, order, problem_safe_cfl(order), &g, &p->materials[cell]));
}

/* vp may rise by the headroom, and vs rise or fall by it. */
static double step_with_headroom(const problem *p, local_index cell, double headroom) {
  const cell_geometry g = mesh_cell_geometry(p->mesh, cell);
  const material *own = &p->materials[cell];
  const int order = problem_order_of(p, cell);
  if (p->cfl > 0 || headroom == 0) return step_limit_of(p, order, p->cfl / (1 + headroom), &g, own);
  material softer = *own;
  softer.mu /= pow(1 + headroom, 4);
  softer.lambda += 2 * (own->mu - softer.mu);
  return fmin(step_limit_of(p, order, 0, &g, own), step_limit_of(p, order, 0, &g, &softer)) / (1 + headroom);
}

double model_step_wanted(const model *m, local_index cell) {
  const problem *p = &m->problem;
  const double *at_sources = m->points.draft->source_steps;
  double step = step_with_headroom(p, cell, m->headroom.speeds);
  const bool steps_locally = p->stepping.rate != 1 && p->stepping.clusters != 1;
  if (at_sources != NULL && at_sources[cell] > 0 && steps_locally)
    step = fmin(step, fmax(at_sources[cell], SHORTEST_AT_SOURCE * step));
  if (step < p->stepping.dt) step = fmin(p->stepping.dt, model_step_allowed(m, cell));
  return step;
}

float model_update_cost(const model *m, local_index cell) {
  const problem *p = &m->problem;
  float cost = problem_update_cost(p, problem_order_of(p, cell), &p->materials[cell]);
  for (int face = 0; face < CELL_FACES; face++) {
    const boundary kind = (boundary)p->mesh->boundary[cell][face];
    for (int i = 0; i < m->faults.count && boundary_is_fault(kind); i++) {
      if (m->faults.items[i].tag == boundary_fault_tag(kind)) cost += m->faults.items[i].law->cost / 2;
    }
  }
  return cost;
}

void model_count_updates(model *m) {
  enum { ALL, OF_PADDING, PADDING_CELLS, COUNTS };
  const lts_clusters *c = &m->clusters;
  const int64_t ticks = lts_sync_tick(c, m->problem.end_time);
  int64_t counts[COUNTS] = {0};
  for (local_index cell = 0; cell < m->mesh.cell_count; cell++) {
    const int64_t steps = lts_steps_between(c, c->of_cell[cell], lts_start(c, cell), ticks);
    const bool is_padding = padding_holds(&m->meshing.padding, &m->mesh, cell);
    counts[ALL] += steps;
    counts[OF_PADDING] += is_padding ? steps : 0;
    counts[PADDING_CELLS] += is_padding;
    m->whole.cells_of_order[problem_order_of(&m->problem, cell)]++;
  }
  comm_reduce_integers(m->problem.ranks, COMM_SUM, counts, COUNTS);
  comm_reduce_integers(m->problem.ranks, COMM_SUM, m->whole.cells_of_order, MAX_ORDER + 1);
  m->whole.started_share = (double)counts[ALL] / (double)lts_updates(c, ticks);
  m->whole.padding_cells = counts[PADDING_CELLS];
  m->whole.padding_share = (double)counts[OF_PADDING] / (double)counts[ALL];
}
