/* Each vertex whose lot is above its neighbours' is the *seed* of a clump, which stays on its rank. The clumps then
 * spread by one edge in each round, all at once. */
#include "mesh/clumps.h"

#include "base/alloc.h"
#include "mesh/runs.h"

#include <stdlib.h>
#include <string.h>

enum { NO_CLUMP = -1 };

/* What a vertex adds to a clump: traffic with another, or work if that is NO_CLUMP. */
typedef struct share {
  global_id clump, other;
  int64_t amount;
} share;

typedef struct builder {
  const graph *fine;
  global_id *starts; /* Of each rank's clumps. */
  global_id *clump;  /* Of each vertex and ghost. */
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
  for (local_index v = 0; v < g->count; v++) b->clump[v] = is_seed(g, v, kept, level) ? b->coarse->count++ : NO_CLUMP;
  const status st = runs_measure(g->others.ranks, b->coarse->count, &b->starts, err);
  for (local_index v = 0; v < g->count && st == OK; v++)
    if (b->clump[v] != NO_CLUMP) b->clump[v] += b->starts[comm_rank(g->others.ranks)];
  return st;
}

/* That of the neighbour with which it has the most traffic, of those that have one. */
static global_id nearest_clump(const builder *b, local_index v) {
  const graph *g = b->fine;
  global_id nearest = NO_CLUMP;
  int32_t most = 0;
  for (int64_t e = g->start[v]; e < g->start[v + 1]; e++) {
    const local_index other = g->neighbour[e];
    if (g->traffic[e] <= most || b->clump[other] == NO_CLUMP || g->balance[other] != g->balance[v]) continue;
    nearest = b->clump[other];
    most = g->traffic[e];
  }
  return nearest;
}

/* It ends, since rising lots lead from any vertex to a seed. */
static status spread(builder *b, error *err) {
  const graph *g = b->fine;
  global_id *next = alloc_array(g->count, sizeof *next);
  status st = comm_agree(g->others.ranks, next != NULL ? OK : fail_memory(err), err);
  if (st == OK) st = ghosts_fill(&g->others, b->clump, sizeof *b->clump, err);
  for (int64_t left = 1; left > 0 && st == OK;) {
    left = 0;
    for (local_index v = 0; v < g->count; v++) {
      next[v] = b->clump[v] != NO_CLUMP ? b->clump[v] : nearest_clump(b, v);
      left += next[v] == NO_CLUMP;
    }
    memcpy(b->clump, next, (size_t)g->count * sizeof *next);
    left = comm_reduce_integer(g->others.ranks, COMM_SUM, left);
    st = ghosts_fill(&g->others, b->clump, sizeof *b->clump, err);
  }
  free(next);
  return st;
}

/* Counts those for the other ranks' clumps, and lists them unless `out` is NULL. */
static int64_t list_shares(const builder *b, const local_index *of_vertex, share *out) {
  const graph *g = b->fine;
  int64_t count = 0;
  for (local_index v = 0; v < g->count; v++) {
    if (of_vertex[v] < b->coarse->count) continue;
    if (out != NULL) out[count] = (share){b->clump[v], NO_CLUMP, g->work[v]};
    count++;
    for (int64_t e = g->start[v]; e < g->start[v + 1]; e++) {
      if (b->clump[g->neighbour[e]] == b->clump[v]) continue;
      if (out != NULL) out[count] = (share){b->clump[v], b->clump[g->neighbour[e]], g->traffic[e]};
      count++;
    }
  }
  return count;
}

static int compare_shares(const void *left, const void *right) {
  return compare_int64(((const share *)left)->clump, ((const share *)right)->clump);
}

/* They arrive in the order of their clumps. */
static status send_shares(const builder *b, const local_index *of_vertex, comm_parcel *out, error *err) {
  const comm *ranks = b->fine->others.ranks;
  const int64_t count = list_shares(b, of_vertex, NULL);
  share *shares = alloc_array(count, sizeof *shares);
  int32_t *homes = alloc_array(count, sizeof *homes);
  status st = comm_agree(ranks, shares != NULL && homes != NULL ? OK : fail_memory(err), err);
  if (st == OK) list_shares(b, of_vertex, shares);
  for (int64_t i = 0; i < count && st == OK; i++) homes[i] = runs_holder(ranks, b->starts, shares[i].clump);
  if (st == OK) st = comm_route(ranks, shares, homes, count, sizeof *shares, out, err);
  if (st == OK) qsort(out->items, (size_t)out->count, sizeof *shares, compare_shares);
  free(shares);
  free(homes);
  return st;
}

/* Keeps the last clump's edges in the order of their ids. Returns false if memory runs out. */
static bool add_traffic(builder *b, local_index clump, global_id other, int64_t amount) {
  graph *c = b->coarse;
  int64_t e = c->start[clump];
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

static bool add_vertex(builder *b, local_index clump, local_index v) {
  const graph *g = b->fine;
  b->coarse->work[clump] += g->work[v];
  b->coarse->balance[clump] = g->balance[v];
  bool fits = true;
  for (int64_t e = g->start[v]; e < g->start[v + 1] && fits; e++) {
    const global_id other = b->clump[g->neighbour[e]];
    if (other != b->clump[v]) fits = add_traffic(b, clump, other, g->traffic[e]);
  }
  return fits;
}

/* Sums up this rank's clumps, from its own vertices and the others' shares. */
static status add_up(builder *b, const local_index *of_vertex, const comm_parcel *shares, error *err) {
  graph *c = b->coarse;
  const global_id first = b->starts[comm_rank(b->fine->others.ranks)];
  c->work = alloc_array(c->count, sizeof *c->work);
  c->balance = alloc_array(c->count, sizeof *c->balance);
  c->start = alloc_array(c->count + 1, sizeof *c->start);
  /* Each clump's vertices are a linked list, of their numbers plus 1. */
  local_index *head = alloc_array(c->count, sizeof *head), *next = alloc_array(b->fine->count, sizeof *next);
  bool fits = c->work && c->balance && c->start && head && next;
  for (local_index v = 0; v < b->fine->count && fits; v++) {
    if (of_vertex[v] >= c->count) continue;
    next[v] = head[of_vertex[v]];
    head[of_vertex[v]] = v + 1;
  }
  const share *s = shares->items, *end = s + shares->count;
  for (local_index clump = 0; clump < c->count && fits; clump++) {
    for (local_index v = head[clump] - 1; v >= 0 && fits; v = next[v] - 1) fits = add_vertex(b, clump, v);
    for (; s < end && s->clump == first + clump && fits; s++) {
      if (s->other == NO_CLUMP)
        c->work[clump] += s->amount;
      else
        fits = add_traffic(b, clump, s->other, s->amount);
    }
    c->start[clump + 1] = b->edges;
  }
  free(head);
  free(next);
  return fits ? OK : fail_memory(err);
}

static status find_ghosts(const builder *b, error *err) {
  const comm *ranks = b->fine->others.ranks;
  graph *c = b->coarse;
  status st = runs_localize(ranks, b->starts, b->neighbour, b->edges, 1, &c->neighbour, &c->others, err);
  if (st != OK) return st;
  uint8_t *balance = realloc(c->balance, (size_t)c->count + (size_t)c->others.count + 1);
  if (balance != NULL) c->balance = balance;
  st = comm_agree(ranks, balance != NULL ? OK : fail_memory(err), err);
  return st == OK ? ghosts_fill(&c->others, c->balance, sizeof *c->balance, err) : st;
}

status clumps_create(const graph *g, const double kept[LTS_MAX_CLUSTERS], int level, clumps *out, error *err) {
  const comm *ranks = g->others.ranks;
  *out = (clumps){0};
  builder b = {.fine = g, .clump = alloc_array(g->count + g->others.count, sizeof *b.clump), .coarse = &out->coarse};
  comm_parcel shares = {0};
  status st = comm_agree(ranks, b.clump != NULL ? OK : fail_memory(err), err);
  if (st == OK) st = sow(&b, kept, level, err);
  if (st == OK) st = spread(&b, err);
  if (st == OK) st = runs_localize(ranks, b.starts, b.clump, g->count, 1, &out->of_vertex, &out->foreign, err);
  if (st == OK) st = send_shares(&b, out->of_vertex, &shares, err);
  if (st == OK) st = comm_agree(ranks, add_up(&b, out->of_vertex, &shares, err), err);
  comm_parcel_free(&shares);
  free(b.clump);
  if (st == OK) st = find_ghosts(&b, err);
  free(b.neighbour);
  free(b.starts);
  return st;
}

void clumps_free(clumps *c) {
  graph_free(&c->coarse);
  free(c->of_vertex);
  ghosts_free(&c->foreign);
  *c = (clumps){0};
}
