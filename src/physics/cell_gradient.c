/* From the derivative with respect to the kernels' coefficients to that with respect to each cell's material.
 *
 * A coefficient is a short formula of two materials at most. Its slope is a central difference of the very code that
 * makes it, which is right to about 1e-10 and cannot drift apart from that code. */
#include "physics/gradient.h"

#include "base/alloc.h"
#include "physics/attenuation.h"
#include "physics/sources.h"
#include "solver/domain/coefficients.h"

#include <stdlib.h>
#include <string.h>

static const double relative_step = 1e-5;

/* A material with one parameter lower and higher, and the difference between the two. It is 0 if there is none. */
typedef struct variation {
  material low, high;
  double span;
} variation;

static variation vary(const attenuation *a, const material *m, cell_parameter which) {
  if (m->stiffness != NULL) return (variation){.span = 0};
  material given = *m;
  attenuation_relax(a, &given);
  const double values[CELL_PARAMETERS] = {given.rho, material_vp(&given), material_vs(&given)};
  variation v = {given, given, 2 * relative_step * values[which]};
  for (int side = 0; side < 2; side++) {
    double x[CELL_PARAMETERS];
    memcpy(x, values, sizeof x);
    x[which] += (side - 0.5) * v.span;
    material *out = side == 0 ? &v.low : &v.high;
    out->rho = x[PARAMETER_RHO];
    out->mu = out->rho * x[PARAMETER_VS] * x[PARAMETER_VS];
    out->lambda = out->rho * x[PARAMETER_VP] * x[PARAMETER_VP] - 2 * out->mu;
    attenuation_unrelax(a, out);
  }
  return v;
}

enum { OWN = -1 };

/* A cell, and the adjoints of its coefficients. */
typedef struct weighted_cell {
  local_index cell;
  surroundings around;
  double weights[MAX_CELL_COEFFICIENTS];
} weighted_cell;

/* With the material across a face replaced, or the cell's own, which is also the one across an absorbing face. */
static void fill_with(const domain *d, const weighted_cell *c, int face, const material *m, double *coefficients) {
  surroundings s = c->around;
  if (face == OWN) s.own = m;
  for (int f = 0; f < CELL_FACES; f++) {
    const bool absorbs = d->problem->mesh->neighbour_side[c->cell][f] == NO_SIDE && s.across[f] != NULL;
    if (f == face || (face == OWN && absorbs)) s.across[f] = m;
  }
  domain_set(d, c->cell)->equation->fill(&s, coefficients);
}

/* The derivative through one cell's coefficients, by a parameter of its own material or of the one across a face. */
static double slope(const domain *d, const weighted_cell *c, int face, cell_parameter which) {
  const variation v =
      vary(problem_attenuation(d->problem), face == OWN ? c->around.own : c->around.across[face], which);
  if (v.span == 0) return 0;
  double low[MAX_CELL_COEFFICIENTS] = {0}, high[MAX_CELL_COEFFICIENTS] = {0}, change = 0;
  fill_with(d, c, face, &v.low, low);
  fill_with(d, c, face, &v.high, high);
  for (int i = 0; i < MAX_CELL_COEFFICIENTS; i++) change += c->weights[i] * (high[i] - low[i]);
  if (face == OWN) change += attenuation_weigh(d, c->cell, &v.high) - attenuation_weigh(d, c->cell, &v.low);
  return change / v.span;
}

/* What one cell's coefficients give: to its own parameters, and to those of the cell across each face. */
static void share_out(const domain *d, const coefficient_adjoints *adjoints, local_index cell,
                      double own[CELL_PARAMETERS], double (*across)[CELL_PARAMETERS]) {
  weighted_cell c = {.cell = cell, .around = surroundings_of(d->problem, cell)};
  coefficients_read_adjoints(d, adjoints, cell, c.weights);
  for (cell_parameter which = 0; which < CELL_PARAMETERS; which++) {
    own[which] = slope(d, &c, OWN, which);
    for (int face = 0; face < CELL_FACES; face++) {
      if (d->problem->mesh->neighbour_side[cell][face] != NO_SIDE) across[face][which] = slope(d, &c, face, which);
    }
  }
}

/* Collective. Each side on the border trades its share with its neighbour, and so ends with the share that it is owed.
 */
static status trade_at_border(const domain *d, double (*shares)[CELL_PARAMETERS], error *err) {
  const comm *ranks = d->problem->ranks;
  const border *b = &d->border;
  const int64_t count = b->link_count > 0 ? b->first[b->link_count] : 0;
  double(*leaving)[CELL_PARAMETERS] = alloc_array(count, sizeof *leaving);
  int64_t *counts = alloc_array(comm_size(ranks), sizeof *counts);
  comm_received arrived = {0};
  status st = comm_agree(ranks, leaving != NULL && counts != NULL ? OK : fail_memory(err), err);
  for (int link = 0; link < b->link_count && st == OK; link++)
    counts[b->rank[link]] = b->first[link + 1] - b->first[link];
  for (int64_t i = 0; i < count && st == OK; i++) memcpy(leaving[i], shares[b->side[i]], sizeof *leaving);
  if (st == OK) st = comm_all_to_all(ranks, leaving, counts, sizeof *leaving, &arrived, err);
  for (int64_t i = 0; i < count && st == OK; i++)
    memcpy(shares[b->side[i]], (double *)arrived.items + i * CELL_PARAMETERS, sizeof *leaving);
  comm_received_free(&arrived);
  free(leaving);
  free(counts);
  return st;
}

static void gather_shares(const problem *p, double (*shares)[CELL_PARAMETERS], double (*gradient)[CELL_PARAMETERS]) {
  for (local_index side = 0; side < CELL_FACES * p->mesh->cell_count; side++) {
    const local_index cell = side / CELL_FACES;
    const local_index neighbour_side = mesh_neighbour_side(p->mesh, side);
    const local_index giver = border_has_face(p->mesh, cell, side % CELL_FACES) ? side : neighbour_side;
    for (int which = 0; which < CELL_PARAMETERS; which++) {
      if (neighbour_side != NO_SIDE) gradient[cell][which] += shares[giver][which];
      if (p->materials[cell].stiffness != NULL) gradient[cell][which] = NAN;
    }
  }
}

static void add_sources(const adjoint *a, const problem *p, double (*gradient)[CELL_PARAMETERS]) {
  const source_set *list = problem_sources(p);
  for (int64_t source = 0; source < list->count; source++) {
    const local_index cell = list->items[source].place.cell;
    for (cell_parameter which = 0; which < CELL_PARAMETERS; which++) {
      const variation v = vary(problem_attenuation(p), &p->materials[cell], which);
      if (v.span > 0) gradient[cell][which] += adjoint_source_change(a, source, &v.low, &v.high) / v.span;
    }
  }
}

status adjoint_cell_gradient(const adjoint *a, double (*gradient)[CELL_PARAMETERS], error *err) {
  const domain *d = solver_domain(adjoint_describe(a).solver);
  const problem *p = d->problem;
  double(*shares)[CELL_PARAMETERS] = alloc_array((int64_t)CELL_FACES * p->mesh->cell_count, sizeof *shares);
  coefficient_adjoints adjoints = {0};
  status st =
      comm_agree(p->ranks, shares != NULL ? coefficients_fetch_adjoints(d, &adjoints, err) : fail_memory(err), err);
  if (st == OK) {
#pragma omp parallel for schedule(static)
    for (local_index cell = 0; cell < p->mesh->cell_count; cell++)
      share_out(d, &adjoints, cell, gradient[cell], shares + CELL_FACES * cell);
    st = trade_at_border(d, shares, err);
  }
  if (st == OK) {
    gather_shares(p, shares, gradient);
    add_sources(a, p, gradient);
  }
  free(shares);
  return st;
}
