/* Each vertex whose lot is above its neighbours' is the *seed* of an aggregate, which stays on its rank. The aggregates
 * then spread by one edge in each round, all at once. */
#include "mesh/coarse_graph.h"

#include "base/alloc.h"
#include "mesh/runs.h"

#include <stdlib.h>
#include <string.h>

enum { NO_AGGREGATE = -1 };

/* What a vertex adds to an aggregate: traffic with another, or work if that is NO_AGGREGATE. */
typedef struct share {
  global_id aggregate, other;
  int64_t amount;
} share;

typedef struct builder {
  const graph *fine;
  global_id *starts;    /* Of each rank's aggregates. */
  global_id *aggregate; /* Of each vertex and ghost. */
  graph *coarse;
  global_id *neighbour; /* Of each of its edges so far. */
  int64_t edges, neighbour_room, traffic_room;
} builder;

static bool is_seed(const graph *g, local_index v, const double *kept, int level) {
  const uint64_t lot = graph_lot(g->others.first + v, level);
  if (0x1p-64 * (double)lot >= 1 - kept[g->balance[v]]) return true;
  for (int64_t e = g->start[v]; e < g->start[v + 1]; e++) {
    const local_index other = g->neighbour[e];
    if (g->balance[other] == g->balance[v] && graph_lot(ghosts_id(&g->others, other), level) > lot) return false;
  }
  return true;
}

static status sow(builder *b, const double *kept, int level, error *err) {
  const graph *g = b->fine;
  for (local_index v = 0; v < g->count; v++)
    b->aggregate[v] = is_seed(g, v, kept, level) ? b->coarse->count++ : NO_AGGREGATE;
  TRY(runs_measure(g->others.ranks, b->coarse->count, &b->starts, err));
  for (local_index v = 0; v < g->count; v++)
    if (b->aggregate[v] != NO_AGGREGATE) b->aggregate[v] += b->starts[comm_rank(g->others.ranks)];
  return OK;
}

/* That of the neighbour with which it has the most traffic, of those that have one. */
static global_id nearest_aggregate(const builder *b, local_index v) {
  const graph *g = b->fine;
  global_id nearest = NO_AGGREGATE;
  int32_t most = 0;
  for (int64_t e = g->start[v]; e < g->start[v + 1]; e++) {
    const local_index other = g->neighbour[e];
    if (g->traffic[e] <= most || b->aggregate[other] == NO_AGGREGATE || g->balance[other] != g->balance[v]) continue;
    nearest = b->aggregate[other];
    most = g->traffic[e];
  }
  return nearest;
}

/* It ends, since rising lots lead from any vertex to a seed. */
static status spread(builder *b, error *err) {
  const graph *g = b->fine;
  global_id *next = alloc_array(g->count, sizeof *next);
  status st = comm_agree(g->others.ranks, next != NULL ? OK : fail_memory(err), err);
  if (st == OK) st = ghosts_fill(&g->others, b->aggregate, sizeof *b->aggregate, err);
  for (int64_t left = 1; left > 0 && st == OK;) {
    left = 0;
    for (local_index v = 0; v < g->count; v++) {
      next[v] = b->aggregate[v] != NO_AGGREGATE ? b->aggregate[v] : nearest_aggregate(b, v);
      left += next[v] == NO_AGGREGATE;
    }
    memcpy(b->aggregate, next, (size_t)g->count * sizeof *next);
    left = comm_reduce_integer(g->others.ranks, COMM_SUM, left);
    st = ghosts_fill(&g->others, b->aggregate, sizeof *b->aggregate, err);
  }
  free(next);
  return st;
}

/* Counts those for the other ranks' aggregates, and lists them unless `out` is NULL. */
static int64_t list_shares(const builder *b, const local_index *of_vertex, share *out) {
  const graph *g = b->fine;
  int64_t count = 0;
  for (local_index v = 0; v < g->count; v++) {
    if (of_vertex[v] < b->coarse->count) continue;
    if (out != NULL) out[count] = (share){b->aggregate[v], NO_AGGREGATE, g->work[v]};
    count++;
    for (int64_t e = g->start[v]; e < g->start[v + 1]; e++) {
      if (b->aggregate[g->neighbour[e]] == b->aggregate[v]) continue;
      if (out != NULL) out[count] = (share){b->aggregate[v], b->aggregate[g->neighbour[e]], g->traffic[e]};
      count++;
    }
  }
  return count;
}

static int compare_shares(const void *left, const void *right) {
  return compare_int64(((const share *)left)->aggregate, ((const share *)right)->aggregate);
}

/* They arrive in the order of their aggregates. */
static status send_shares(const builder *b, const local_index *of_vertex, comm_received *out, error *err) {
  const comm *ranks = b->fine->others.ranks;
  const int64_t count = list_shares(b, of_vertex, NULL);
  share *shares = alloc_array(count, sizeof *shares);
  int32_t *homes = alloc_array(count, sizeof *homes);
  status st = comm_agree(ranks, shares != NULL && homes != NULL ? OK : fail_memory(err), err);
  if (st == OK) list_shares(b, of_vertex, shares);
  for (int64_t i = 0; i < count && st == OK; i++) homes[i] = runs_holder(ranks, b->starts, shares[i].aggregate);
  if (st == OK) st = comm_route(ranks, shares, homes, count, sizeof *shares, out, err);
  if (st == OK) qsort(out->items, (size_t)out->count, sizeof *shares, compare_shares);
  free(shares);
  free(homes);
  return st;
}

/* Keeps the last aggregate's edges in the order of their ids. Returns false if memory runs out. */
static bool add_traffic(builder *b, local_index aggregate, global_id other, int64_t amount) {
  graph *c = b->coarse;
  int64_t e = c->start[aggregate];
  while (e < b->edges && b->neighbour[e] < other) e++;
  if (e < b->edges && b->neighbour[e] == other) {
    c->traffic[e] += (int32_t)amount;
    return true;
  }
  global_id *neighbour = alloc_grow(b->neighbour, &b->neighbour_room, b->edges + 1, sizeof *neighbour);
  if (neighbour == NULL) return false;
  b->neighbour = neighbour;
  int32_t *traffic = alloc_grow(c->traffic, &b->traffic_room, b->edges + 1, sizeof *traffic);
  if (traffic == NULL) return false;
  c->traffic = traffic;
  for (int64_t later = b->edges++; later > e; later--) {
    neighbour[later] = neighbour[later - 1];
    traffic[later] = traffic[later - 1];
  }
  neighbour[e] = other;
  traffic[e] = (int32_t)amount;
  return true;
}

static bool add_vertex(builder *b, local_index aggregate, local_index v) {
  const graph *g = b->fine;
  b->coarse->work[aggregate] += g->work[v];
  b->coarse->balance[aggregate] = g->balance[v];
  bool fits = true;
  for (int64_t e = g->start[v]; e < g->start[v + 1] && fits; e++) {
    const global_id other = b->aggregate[g->neighbour[e]];
    if (other != b->aggregate[v]) fits = add_traffic(b, aggregate, other, g->traffic[e]);
  }
  return fits;
}

/* Sums up this rank's aggregates, from its own vertices and the others' shares. */
static status add_up(builder *b, const local_index *of_vertex, const comm_received *shares, error *err) {
  graph *c = b->coarse;
  const global_id first = b->starts[comm_rank(b->fine->others.ranks)];
  c->work = alloc_array(c->count, sizeof *c->work);
  c->balance = alloc_array(c->count, sizeof *c->balance);
  c->start = alloc_array(c->count + 1, sizeof *c->start);
  /* Each aggregate's vertices are a linked list, of their numbers plus 1. */
  local_index *head = alloc_array(c->count, sizeof *head);
  local_index *next = alloc_array(b->fine->count, sizeof *next);
  bool fits = c->work && c->balance && c->start && head && next;
  for (local_index v = 0; v < b->fine->count && fits; v++) {
    if (of_vertex[v] >= c->count) continue;
    next[v] = head[of_vertex[v]];
    head[of_vertex[v]] = v + 1;
  }
  const share *s = shares->items;
  const share *end = s + shares->count;
  for (local_index aggregate = 0; aggregate < c->count && fits; aggregate++) {
    for (local_index v = head[aggregate] - 1; v >= 0 && fits; v = next[v] - 1) fits = add_vertex(b, aggregate, v);
    for (; s < end && s->aggregate == first + aggregate && fits; s++) {
      if (s->other == NO_AGGREGATE)
        c->work[aggregate] += s->amount;
      else
        fits = add_traffic(b, aggregate, s->other, s->amount);
    }
    c->start[aggregate + 1] = b->edges;
  }
  free(head);
  free(next);
  return fits ? OK : fail_memory(err);
}

static status find_ghosts(const builder *b, error *err) {
  const comm *ranks = b->fine->others.ranks;
  graph *c = b->coarse;
  TRY(runs_localize(ranks, b->starts, b->neighbour, b->edges, 1, &c->neighbour, &c->others, err));
  uint8_t *balance = realloc(c->balance, (size_t)c->count + (size_t)c->others.count + 1);
  if (balance != NULL) c->balance = balance;
  TRY(comm_agree(ranks, balance != NULL ? OK : fail_memory(err), err));
  return ghosts_fill(&c->others, c->balance, sizeof *c->balance, err);
}

/* Collective. Fills all of `out` but its ghosts. */
static status join_vertices(builder *b, const double *kept, int level, coarse_graph *out, comm_received *shares,
                            error *err) {
  const comm *ranks = b->fine->others.ranks;
  TRY(comm_agree(ranks, b->aggregate != NULL ? OK : fail_memory(err), err));
  TRY(sow(b, kept, level, err));
  TRY(spread(b, err));
  TRY(runs_localize(ranks, b->starts, b->aggregate, b->fine->count, 1, &out->of_vertex, &out->foreign, err));
  TRY(send_shares(b, out->of_vertex, shares, err));
  return comm_agree(ranks, add_up(b, out->of_vertex, shares, err), err);
}

status coarse_graph_create(const graph *g, const double kept[LTS_MAX_CLUSTERS], int level, coarse_graph *out,
                           error *err) {
  *out = (coarse_graph){0};
  builder b = {
      .fine = g, .aggregate = alloc_array(g->count + g->others.count, sizeof *b.aggregate), .coarse = &out->coarse};
  comm_received shares = {0};
  status st = join_vertices(&b, kept, level, out, &shares, err);
  comm_received_free(&shares);
  free(b.aggregate);
  if (st == OK) st = find_ghosts(&b, err);
  free(b.neighbour);
  free(b.starts);
  return st;
}

void coarse_graph_free(coarse_graph *c) {
  graph_free(&c->coarse);
  free(c->of_vertex);
  ghosts_free(&c->foreign);
  *c = (coarse_graph){0};
}
