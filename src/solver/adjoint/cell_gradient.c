/* From the derivative with respect to the kernels' coefficients to that with respect to each cell's material.
 *
 * A coefficient is a short formula of two materials at most. Its slope is a central difference of the very code that
 * makes it, which is right to about 1e-10 and cannot drift apart from that code. */
#include "solver/adjoint/internal.h"

#include "base/alloc.h"
#include "solver/attenuation.h"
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
  const double values[CELL_PARAMETERS] = {given.rho, material_vp(&given), sqrt(given.mu / given.rho)};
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

/* With the material across a face replaced, or the cell's own, which is also the one across an absorbing face. */
static coefficients coefficients_with(surroundings s, const local_index neighbour_side[CELL_FACES], int face,
                                      const material *m) {
  if (face == OWN) s.own = m;
  for (int f = 0; f < CELL_FACES; f++) {
    if (f == face || (face == OWN && neighbour_side[f] == NO_SIDE && s.across[f] != NULL)) s.across[f] = m;
  }
  return coefficients_of(&s, 0);
}

/* The derivative through one cell's coefficients, whose adjoints are `weights`, with respect to a parameter of its own
 * material or of the one across a face. */
static double slope(const adjoint *a, local_index cell, const surroundings *s, const coefficients *weights,
                    const array *trace_gains, int face, cell_parameter which) {
  const variation v = vary(&a->problem.attenuation, face == OWN ? s->own : s->across[face], which);
  if (v.span == 0) return 0;
  const local_index *neighbour_side = a->problem.mesh->neighbour_side[cell];
  const coefficients low = coefficients_with(*s, neighbour_side, face, &v.low),
                     high = coefficients_with(*s, neighbour_side, face, &v.high);
  double change = coefficients_weigh(weights, &low, &high);
  if (face == OWN) {
    const domain *d = &a->solver->domain;
    const losses *l = &a->solver->losses;
    change += losses_weigh(l, d, cell, &v.high, trace_gains) - losses_weigh(l, d, cell, &v.low, trace_gains);
  }
  return change / v.span;
}

/* What one cell's coefficients give: to its own parameters, and to those of the cell across each face. */
static void share_out(const adjoint *a, local_index cell, const coefficient_arrays *bars, const array *trace_gains,
                      double own[CELL_PARAMETERS], double (*across)[CELL_PARAMETERS]) {
  const domain *d = &a->solver->domain;
  const surroundings s = surroundings_of(&a->problem, cell);
  const coefficients weights = coefficients_read(&d->store, bars, d->layout.element[cell]);
  for (cell_parameter which = 0; which < CELL_PARAMETERS; which++) {
    own[which] = slope(a, cell, &s, &weights, trace_gains, OWN, which);
    for (int face = 0; face < CELL_FACES; face++) {
      if (a->problem.mesh->neighbour_side[cell][face] != NO_SIDE)
        across[face][which] = slope(a, cell, &s, &weights, trace_gains, face, which);
    }
  }
}

static status fetch_bars(const domain *d, coefficient_arrays bars[CELL_KINDS], const array *trace_gains, error *err) {
  status st = store_fetch_all(&d->store, trace_gains, err);
  for (cell_kind kind = 0; kind < CELL_KINDS; kind++) {
    bars[kind] = coefficients_find(&d->store, kind, "_bar");
    for (int i = 0; i < COEFFICIENT_ARRAYS && st == OK; i++) {
      if (bars[kind].of[i] != NULL) st = store_fetch_all(&d->store, bars[kind].of[i], err);
    }
  }
  return st;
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
    const local_index cell = side / CELL_FACES, neighbour_side = mesh_neighbour_side(p->mesh, side);
    const local_index giver = border_has_face(p->mesh, cell, side % CELL_FACES) ? side : neighbour_side;
    for (int which = 0; which < CELL_PARAMETERS; which++) {
      if (neighbour_side != NO_SIDE) gradient[cell][which] += shares[giver][which];
      if (p->materials[cell].stiffness != NULL) gradient[cell][which] = NAN;
    }
  }
}

static void add_sources(const adjoint *a, double (*gradient)[CELL_PARAMETERS]) {
  const problem *p = &a->problem;
  for (int64_t source = 0; source < p->source_count; source++) {
    const local_index cell = p->sources[source].place.cell;
    for (cell_parameter which = 0; which < CELL_PARAMETERS; which++) {
      const variation v = vary(&p->attenuation, &p->materials[cell], which);
      if (v.span > 0) gradient[cell][which] += adjoint_source_change(a, source, &v.low, &v.high) / v.span;
    }
  }
}

status adjoint_cell_gradient(adjoint *a, double (*gradient)[CELL_PARAMETERS], error *err) {
  const domain *d = &a->solver->domain;
  const problem *p = &a->problem;
  const array *trace_gains = store_find(&d->store, CELL_ELASTIC, "trace_gain_bar", 0);
  coefficient_arrays bars[CELL_KINDS];
  double(*shares)[CELL_PARAMETERS] = alloc_array((int64_t)CELL_FACES * p->mesh->cell_count, sizeof *shares);
  status st = comm_agree(p->ranks, shares != NULL ? fetch_bars(d, bars, trace_gains, err) : fail_memory(err), err);
  if (st == OK) {
#pragma omp parallel for schedule(static)
    for (local_index cell = 0; cell < p->mesh->cell_count; cell++)
      share_out(a, cell, &bars[domain_kind(d, cell)], trace_gains, gradient[cell], shares + CELL_FACES * cell);
    st = trade_at_border(d, shares, err);
  }
  if (st == OK) {
    gather_shares(p, shares, gradient);
    add_sources(a, gradient);
  }
  free(shares);
  return st;
}
