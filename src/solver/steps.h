/* How long a cell's step may be, and what it costs. */
#pragma once

#include "mesh/geometry.h"
#include "solver/problem.h"

/* The cfl that is stable for bricks of any shape, whatever their equation; see docs/verification.md. */
double problem_safe_cfl(int order);

/* The longest step of a cell of this order and material, by a `cfl` like the problem's. */
double step_limit_of(const problem *p, int order, double cfl, const cell_geometry *g, const material *m);
double problem_step_limit(const problem *p, local_index cell);

/* The costs of one update of a cell and of a tick, in updates of the first equation at the highest order. They are
 * fixed, so that a config has the same clusters on every machine and back end. */
float problem_update_cost(const problem *p, int order, const material *m);
double problem_tick_cost(void);

/* The clusters that a solver for this problem, on a whole mesh, would use. Allocates no solution. */
status problem_clusters(const problem *p, lts_clusters *out, error *err);
