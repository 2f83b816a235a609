#include "setup/steps.h"

#include "physics/material.h"
#include "setup/points_draft.h"
#include "solver/steps.h"

/* A source shortens its cell's step to no less than this share. */
static const double SHORTEST_AT_SOURCE = 0.25;

/* The safe cfl's step is the longer only in a flat cell, and is stable there too. */
double model_step_allowed(const model *m, local_index cell) {
  const problem *p = &m->problem;
  const cell_geometry g = mesh_cell_geometry(p->mesh, cell);
  const double own = step_limit_of(p, p->cfl, &g, &p->materials[cell]);
  return p->cfl > 0 ? own : fmax(own, step_limit_of(p, problem_safe_cfl(p->order), &g, &p->materials[cell]));
}

/* vp may rise by the headroom, and vs rise or fall by it. */
static double step_with_headroom(const problem *p, local_index cell, double headroom) {
  const cell_geometry g = mesh_cell_geometry(p->mesh, cell);
  const material *own = &p->materials[cell];
  if (p->cfl > 0 || headroom == 0) return step_limit_of(p, p->cfl / (1 + headroom), &g, own);
  material softer = *own;
  softer.mu /= pow(1 + headroom, 4);
  softer.lambda += 2 * (own->mu - softer.mu);
  return fmin(step_limit_of(p, 0, &g, own), step_limit_of(p, 0, &g, &softer)) / (1 + headroom);
}

double model_step_wanted(const model *m, local_index cell, double headroom) {
  const problem *p = &m->problem;
  const double *at_sources = m->points.draft->source_steps;
  double step = step_with_headroom(p, cell, headroom);
  const bool steps_locally = p->stepping.rate != 1 && p->stepping.clusters != 1;
  if (at_sources != NULL && at_sources[cell] > 0 && steps_locally)
    step = fmin(step, fmax(at_sources[cell], SHORTEST_AT_SOURCE * step));
  if (step < p->stepping.dt) step = fmin(p->stepping.dt, model_step_allowed(m, cell));
  return step;
}
