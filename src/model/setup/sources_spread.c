/* Shares sources among the cells around them. The cells of one ball meet on one rank, in the order of the whole mesh,
 * so the shares have the same bits on any ranks. */
#include "setup/sources_shares.h"

#include "base/alloc.h"
#include "base/numbers.h"
#include "physics/material.h"
#include "physics/spread.h"
#include "setup/points_draft.h"

#include <stdlib.h>

/* A ball ends where the strain would jump: at a change in the density or a modulus by more than these factors. Within a
 * group the larger one holds, since its cells stand for a smooth model. */
static const double SAME_IN_GROUP = 1.1, SAME_ACROSS_GROUPS = 1.02;

/* A ball with less than these parts of it left is cut, and is cut near its centre. */
static const double WHOLE = 0.95, HALVED = 0.8;

typedef struct ball_cell {
  int64_t spread;
  global_id id, across[CELL_FACES];
  double corners[4][3];
} ball_cell;

/* Records on their way to other ranks. */
typedef struct outbox {
  size_t bytes;
  char *items;
  int32_t *ranks;
  int64_t count, capacity, rank_capacity;
  bool is_short; /* Of memory. */
} outbox;

/* Returns room for one more, or NULL. */
static void *outbox_add(outbox *o, int32_t rank) {
  char *items = alloc_grow(o->items, &o->capacity, o->count + 1, o->bytes);
  if (items != NULL) o->items = items;
  int32_t *ranks = alloc_grow(o->ranks, &o->rank_capacity, o->count + 1, sizeof *ranks);
  if (ranks != NULL) o->ranks = ranks;
  o->is_short |= items == NULL || ranks == NULL;
  if (o->is_short) return NULL;
  o->ranks[o->count] = rank;
  return o->items + o->bytes * (size_t)o->count++;
}

static void outbox_free(outbox *o) {
  free(o->items);
  free(o->ranks);
}

/* Both kinds of record start with their point and their cell. */
static int by_point_and_cell(const void *left, const void *right) {
  const int64_t *a = left, *b = right;
  return a[0] != b[0] ? compare_int64(a[0], b[0]) : compare_int64(a[1], b[1]);
}

/* Collective. Frees the outbox, and sorts what arrives. */
static status outbox_send(const comm *ranks, outbox *o, comm_received *arrived, error *err) {
  status st = comm_agree(ranks, o->is_short ? fail_memory(err) : OK, err);
  if (st == OK) st = comm_route(ranks, o->items, o->ranks, o->count, o->bytes, arrived, err);
  if (st == OK) qsort(arrived->items, (size_t)arrived->count, o->bytes, by_point_and_cell);
  outbox_free(o);
  return st;
}

static int weights_in_share(const model *m) {
  return spread_shape_count(m->sources.has_slopes) * spread_node_count(m->problem.order);
}

size_t sources_share_bytes(const model *m) {
  return sizeof(source_share) + (size_t)weights_in_share(m) * sizeof(double);
}

source_share *sources_share(const model *m, int64_t i) {
  return (source_share *)((char *)m->points.shares.items + (size_t)i * sources_share_bytes(m));
}

static bool are_close(double a, double b, double factor) { return a <= factor * b && b <= factor * a; }

bool sources_rocks_are_alike(const material *a, const material *b, bool in_one_group) {
  const double factor = in_one_group ? SAME_IN_GROUP : SAME_ACROSS_GROUPS;
  return a->stiffness == b->stiffness && are_close(a->rho, b->rho, factor) && are_close(a->mu, b->mu, factor) &&
         are_close(a->lambda + 2 * a->mu, b->lambda + 2 * b->mu, factor);
}

typedef struct ball_search {
  const source_list *list;
  const mesh_slice *slice;
  int64_t spread;
  outbox found;
} ball_search;

static void offer_cell(void *context, local_index cell) {
  ball_search *s = context;
  const model *m = s->list->m;
  const mesh *cells = &s->slice->mesh;
  spread_point *spread = &s->list->spreads[s->spread];
  const material *own = &m->materials.of_cell[cell];
  const bool in_group = cells->group[cell] == s->list->points[spread->point].group;
  if (!sources_rocks_are_alike(own, &spread->rock, in_group)) {
    const mesh_point at = mesh_point_in(cells, cell, s->list->points[spread->point].position);
    bool touches = material_is_fluid(own) == material_is_fluid(&spread->rock);
    for (int k = 0; k < 4; k++) touches &= at.barycentric[k] > -SOURCE_TOUCHING;
    spread->is_on_jump |= touches;
    return;
  }
  ball_cell *c = outbox_add(&s->found, (int32_t)(s->spread % comm_size(m->problem.ranks)));
  if (c == NULL) return;
  *c = (ball_cell){.spread = s->spread, .id = s->slice->starts[comm_rank(m->problem.ranks)] + cell};
  for (int k = 0; k < 4; k++) {
    const global_id neighbour_side = slice_neighbour_side(s->slice, cell, k);
    c->across[k] = neighbour_side == NO_SIDE ? -1 : neighbour_side / CELL_FACES;
    memcpy(c->corners[k], cells->vertices[cells->cells[cell][k]], sizeof c->corners[k]);
  }
}

static status gather_balls(const model_finder *finder, const source_list *l, int64_t first, int64_t end,
                           comm_received *out) {
  ball_search s = {l, finder->slice, first, {.bytes = sizeof(ball_cell)}};
  for (; s.spread < end; s.spread++) {
    const spread_point *spread = &l->spreads[s.spread];
    locator_visit(finder->cells, l->points[spread->point].position, spread->radius, offer_cell, &s);
  }
  return outbox_send(l->m->problem.ranks, &s.found, out, l->err);
}

/* Lists the cells that can be reached from the source's own, which comes first, so that no share lies across a canyon
 * or a soft layer. Returns their number. */
static int64_t list_joined(const ball_cell *cells, int64_t count, global_id home, const ball_cell **joined,
                           bool *is_joined) {
  int64_t found = 0;
  for (int64_t next = -1; next < found; next++) {
    for (int face = 0; face < (next < 0 ? 1 : CELL_FACES); face++) {
      const int64_t key[2] = {cells->spread, next < 0 ? home : joined[next]->across[face]};
      const ball_cell *c = bsearch(key, cells, (size_t)count, sizeof *cells, by_point_and_cell);
      if (c == NULL || is_joined[c - cells]) continue;
      is_joined[c - cells] = true;
      joined[found++] = c;
    }
  }
  return found;
}

/* One ball, with room for all its cells. */
typedef struct ball_work {
  int64_t count;
  const ball_cell **joined;
  double (*corners)[4][3], *weights, fill;
} ball_work;

static void post_shares(const source_list *l, const mesh_slice *slice, const ball_work *w, outbox *out) {
  const model *m = l->m;
  const int nodes = spread_node_count(m->problem.order);
  const int64_t spread = w->joined[0]->spread;
  const double step = w->fill < WHOLE ? sources_step(m, l->spreads[spread].resolved, w->fill < HALVED) : 0;
  for (int64_t i = 0; i < w->count; i++) {
    const double *weights = w->weights + i * weights_in_share(m);
    bool has_weight = false;
    for (int n = 0; n < nodes; n++) has_weight |= weights[n] != 0;
    if (!has_weight) continue;
    source_share *share = outbox_add(out, runs_holder(m->problem.ranks, slice->starts, w->joined[i]->id));
    if (share == NULL) return;
    *share = (source_share){spread, w->joined[i]->id, step};
    memcpy(share->weights, weights, (size_t)weights_in_share(m) * sizeof *weights);
  }
}

static bool spread_ball_of(const source_list *l, const mesh_slice *slice, spreader *fit, const ball_cell *cells,
                           int64_t count, outbox *out) {
  const spread_point *spread = &l->spreads[cells->spread];
  const model_point *point = &l->points[spread->point];
  bool *is_joined = alloc_array(count, sizeof *is_joined);
  ball_work w = {.joined = (const ball_cell **)alloc_array(count, sizeof(ball_cell *)),
                 .corners = alloc_array(count, sizeof *w.corners),
                 .weights = alloc_array(count * weights_in_share(l->m), sizeof *w.weights)};
  bool has_memory = fit && is_joined && w.joined && w.corners && w.weights;
  if (has_memory) {
    w.count = list_joined(cells, count, point->cell, w.joined, is_joined);
    for (int64_t i = 0; i < w.count; i++) memcpy(w.corners[i], w.joined[i]->corners, sizeof w.corners[i]);
    const spread_ball ball = {{POINT_VALUES(point->position)}, spread->radius, w.count, w.corners};
    has_memory = spreader_spread(fit, &ball, w.weights, &w.fill);
  }
  if (has_memory && w.count > 0) {
#pragma omp critical(post_shares)
    post_shares(l, slice, &w, out);
  }
  free(is_joined);
  free((void *)w.joined);
  free(w.corners);
  free(w.weights);
  return has_memory;
}

static void spread_balls(const source_list *l, const mesh_slice *slice, const comm_received *balls, outbox *shares) {
  const ball_cell *cells = balls->items;
  bool has_memory = true;
#pragma omp parallel reduction(&& : has_memory) if (l->spread_count > 1)
  {
    spreader *fit = spreader_create(l->m->problem.order, l->m->sources.has_slopes);
#pragma omp for schedule(dynamic, 256)
    for (int64_t first = 0; first < balls->count; first++) {
      if (first > 0 && cells[first - 1].spread == cells[first].spread) continue;
      int64_t end = first;
      while (end < balls->count && cells[end].spread == cells[first].spread) end++;
      has_memory = spread_ball_of(l, slice, fit, cells + first, end - first, shares) && has_memory;
    }
    spreader_destroy(fit);
  }
  shares->is_short |= !has_memory;
}

/* Collective. The balls' cells take several times the memory of their shares, so only some are gathered at a time. */
static status find_shares(const model_finder *finder, const source_list *l) {
  enum { BALLS_PER_RANK = 256 };
  const comm *ranks = l->m->problem.ranks;
  const int64_t at_once = (int64_t)BALLS_PER_RANK * comm_size(ranks);
  outbox shares = {.bytes = sources_share_bytes(l->m)};
  status st = OK;
  for (int64_t first = 0; first < l->spread_count && st == OK; first += at_once) {
    comm_received balls = {0};
    st = gather_balls(finder, l, first, min_int64(first + at_once, l->spread_count), &balls);
    if (st == OK) spread_balls(l, finder->slice, &balls, &shares);
    comm_received_free(&balls);
  }
  if (st == OK) return outbox_send(ranks, &shares, &l->m->points.shares, l->err);
  outbox_free(&shares);
  return st;
}

status sources_spread(const model_finder *finder, source_list *l) {
  model *m = l->m;
  const comm *ranks = m->problem.ranks;
  double *steps = alloc_array(finder->slice->mesh.cell_count, sizeof *steps);
  m->points.draft->source_steps = steps;
  TRY(comm_agree(ranks, steps != NULL ? OK : fail_memory(l->err), l->err));
  TRY(sources_choose_spread(l, &finder->slice->mesh, steps));
  TRY(find_shares(finder, l));
  for (int64_t i = 0; i < m->points.shares.count; i++) {
    const source_share *share = sources_share(m, i);
    double *step = &steps[share->cell - finder->slice->starts[comm_rank(ranks)]];
    if (share->step > 0 && (*step == 0 || share->step < *step)) *step = share->step;
  }
  return OK;
}

void sources_mark_cells(const model *m, const mesh_slice *s, bool *marked) {
  const source_list *l = &m->points.draft->sources;
  for (const model_point *p = l->points; p < l->points + l->point_count; p++) {
    if (p->is_own) marked[p->place.cell] = true;
  }
  for (int64_t i = 0; i < m->points.shares.count; i++)
    marked[sources_share(m, i)->cell - s->starts[comm_rank(m->problem.ranks)]] = true;
}

status sources_send_shares(const model *m, const mesh_slice *s, const int32_t *owners, comm_received *out, error *err) {
  outbox moving = {.bytes = sources_share_bytes(m)};
  for (int64_t i = 0; i < m->points.shares.count; i++) {
    const source_share *share = sources_share(m, i);
    void *copy = outbox_add(&moving, owners[share->cell - s->starts[comm_rank(m->problem.ranks)]]);
    if (copy != NULL) memcpy(copy, share, moving.bytes);
  }
  return outbox_send(m->problem.ranks, &moving, out, err);
}

status model_move_sources(const mesh_slice *s, const int32_t *owners, model *m, error *err) {
  comm_received arrived = {0};
  const status st = sources_send_shares(m, s, owners, &arrived, err);
  comm_received_free(&m->points.shares);
  m->points.shares = arrived;
  return st;
}

status sources_index_shares(source_list *l) {
  model *m = l->m;
  int64_t *homes = alloc_array(l->spread_count, sizeof *homes);
  const status st = comm_agree(m->problem.ranks, homes != NULL ? OK : fail_memory(l->err), l->err);
  if (st != OK) goto done;
  for (int i = 0; i < l->spread_count; i++)
    if (l->points[l->spreads[i].point].is_own) homes[i] = comm_rank(m->problem.ranks);
  comm_reduce_integers(m->problem.ranks, COMM_MAX, homes, l->spread_count);
  for (int i = 0; i < l->spread_count; i++) l->spreads[i].home = (int32_t)homes[i];
  for (int64_t i = 0; i < m->points.shares.count; i++) {
    spread_point *spread = &l->spreads[sources_share(m, i)->spread];
    if (spread->share_count++ == 0) spread->first_share = i;
  }
  m->points.spread_count = l->spread_count;
done:
  free(homes);
  return st;
}
