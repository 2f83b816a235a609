/* In each pass all vertices on a border ask at once to cross it. So that no two neighbours swap, each border is open
 * one way only, by lot, and the other way in the next pass. One rank judges all requests to join a part, and grants the
 * best for as long as that has room. */
#include "mesh/smooth.h"

#include "base/alloc.h"

#include <stdlib.h>

/* It goes on for longer only while some part is beyond the allowed excess. */
enum { PASSES = 16, MOST_PASSES = 48 };

/* Each neighbour of such a part takes one in so many of its excess, since it does not know what the others take. */
enum { HELPERS = 2 };

typedef struct request {
  global_id id;
  uint64_t lot;
  int64_t work, gain; /* The gain is the traffic that it saves. */
  int32_t from, to, balance, rank;
} request;

typedef struct smoother {
  const workload *w;
  const graph *g;
  int32_t *part_of;
  int pass;
  int64_t allowed[LTS_MAX_CLUSTERS];
  int64_t *load, *change; /* Of each part and balance, and its change in this pass. */
  int64_t *tally;         /* For each part, and zero between uses. */
  request *requests;
  int64_t count, capacity;
} smoother;

static int64_t place_of(const smoother *s, int32_t part, int balance) {
  return (int64_t)part * s->w->balances + balance;
}

/* For a part that has grown to `load`, and has taken so much from the vertex's own. A move that saves no traffic is
 * made too, since it often opens the way for one that does. */
static bool is_granted(const smoother *s, const request *r, int64_t load, int64_t taken) {
  const int64_t allowed = s->allowed[r->balance];
  const int64_t home = s->load[place_of(s, r->from, r->balance)];
  const bool evens_out = load + r->work < home - taken;
  if (r->gain >= 0) return evens_out || load + r->work <= allowed;
  return evens_out && home - HELPERS * taken > allowed;
}

static bool is_open(const smoother *s, int32_t from, int32_t to) {
  return (graph_lot(from, s->pass / 2) < graph_lot(to, s->pass / 2)) == (s->pass % 2 == 0);
}

static bool is_on_border(const smoother *s, local_index v) {
  for (int64_t e = s->g->start[v]; e < s->g->start[v + 1]; e++)
    if (s->part_of[s->g->neighbour[e]] != s->part_of[v]) return true;
  return false;
}

/* Its `to` is its `from` if there is none. */
static request best_request(const smoother *s, local_index v) {
  const graph *g = s->g;
  const int32_t home = s->part_of[v];
  request best = {.work = g->work[v], .gain = INT64_MIN, .from = home, .to = home, .balance = g->balance[v]};
  for (int64_t e = g->start[v]; e < g->start[v + 1]; e++) s->tally[s->part_of[g->neighbour[e]]] += g->traffic[e];
  for (int64_t e = g->start[v]; e < g->start[v + 1]; e++) {
    request r = best;
    r.to = s->part_of[g->neighbour[e]];
    r.gain = s->tally[r.to] - s->tally[home];
    if (r.to == home || r.gain <= best.gain || !is_open(s, home, r.to)) continue;
    if (is_granted(s, &r, s->load[place_of(s, r.to, r.balance)], 0)) best = r;
  }
  for (int64_t e = g->start[v]; e < g->start[v + 1]; e++) s->tally[s->part_of[g->neighbour[e]]] = 0;
  best.id = g->others.first + v;
  best.lot = graph_lot(best.id, s->pass);
  best.rank = comm_rank(g->others.ranks);
  return best;
}

static status list_requests(smoother *s, error *err) {
  s->count = 0;
  for (local_index v = 0; v < s->g->count; v++) {
    if (!is_on_border(s, v)) continue;
    const request r = best_request(s, v);
    if (r.to == r.from) continue;
    request *requests = alloc_grow(s->requests, &s->capacity, s->count + 1, sizeof *requests);
    if (requests == NULL) return fail_memory(err);
    s->requests = requests;
    requests[s->count++] = r;
  }
  return OK;
}

static int compare_requests(const void *left, const void *right) {
  const request *a = left, *b = right;
  if (a->to != b->to) return a->to - b->to;
  if (a->balance != b->balance) return a->balance - b->balance;
  if (a->gain != b->gain) return compare_int64(b->gain, a->gain);
  return (a->lot > b->lot) - (a->lot < b->lot);
}

/* Moves those that it grants to the front, and counts them. */
static int64_t judge(const smoother *s, request *requests, int64_t count) {
  qsort(requests, (size_t)count, sizeof *requests, compare_requests);
  int64_t granted = 0;
  for (int64_t i = 0; i < count;) {
    const int64_t place = place_of(s, requests[i].to, requests[i].balance);
    const int64_t earlier = granted;
    int64_t load = s->load[place];
    for (; i < count && place_of(s, requests[i].to, requests[i].balance) == place; i++) {
      const request r = requests[i];
      if (!is_granted(s, &r, load, s->tally[r.from])) continue;
      load += r.work;
      s->tally[r.from] += r.work;
      requests[granted++] = r;
    }
    for (int64_t j = earlier; j < granted; j++) s->tally[requests[j].from] = 0;
  }
  return granted;
}

/* Each request goes to its judge, or else back to its vertex. `st` is this rank's status so far. */
static status send(const smoother *s, status st, const request *requests, int64_t count, bool to_judges,
                   comm_received *out, error *err) {
  const comm *ranks = s->g->others.ranks;
  int32_t *destinations = alloc_array(count, sizeof *destinations);
  st = comm_agree(ranks, destinations != NULL ? st : fail_memory(err), err);
  for (int64_t i = 0; i < count && st == OK; i++)
    destinations[i] = to_judges ? requests[i].to % comm_size(ranks) : requests[i].rank;
  if (st == OK) st = comm_route(ranks, requests, destinations, count, sizeof *requests, out, err);
  free(destinations);
  return st;
}

static status move_vertices(smoother *s, error *err) {
  comm_received asked = {0}, granted = {0};
  status st = list_requests(s, err);
  st = send(s, st, s->requests, s->count, true, &asked, err);
  if (st == OK) st = send(s, OK, asked.items, judge(s, asked.items, asked.count), false, &granted, err);
  for (int64_t i = 0; i < granted.count; i++) {
    const request *r = (const request *)granted.items + i;
    s->part_of[r->id - s->g->others.first] = r->to;
    s->change[place_of(s, r->from, r->balance)] -= r->work;
    s->change[place_of(s, r->to, r->balance)] += r->work;
  }
  comm_received_free(&asked);
  comm_received_free(&granted);
  return st;
}

/* Collective. Adds all ranks' changes to the loads, and returns the sum of what is beyond the allowed excess. */
static int64_t settle(const smoother *s) {
  const int64_t count = (int64_t)s->w->parts * s->w->balances;
  comm_reduce_integers(s->g->others.ranks, COMM_SUM, s->change, count);
  int64_t beyond = 0;
  for (int64_t i = 0; i < count; i++) {
    s->load[i] += s->change[i];
    s->change[i] = 0;
    beyond += max_int64(0, s->load[i] - s->allowed[i % s->w->balances]);
  }
  return beyond;
}

static status run_passes(smoother *s, error *err) {
  const graph *g = s->g;
  for (local_index v = 0; v < g->count; v++) s->change[place_of(s, s->part_of[v], g->balance[v])] += g->work[v];
  int64_t earlier = INT64_MAX;
  for (; s->pass < MOST_PASSES; s->pass++) {
    const int64_t beyond = settle(s);
    if (s->pass % 2 == 0) {
      if (s->pass >= PASSES && (beyond == 0 || beyond >= earlier)) break;
      earlier = beyond;
    }
    TRY(ghosts_fill(&g->others, s->part_of, sizeof *s->part_of, err));
    TRY(move_vertices(s, err));
  }
  return OK;
}

/* NOLINTNEXTLINE(readability-non-const-parameter): it is written through the smoother. */
status smooth_borders(const workload *w, const graph *g, int32_t *part_of, error *err) {
  smoother s = {.w = w,
                .g = g,
                .part_of = part_of,
                .load = alloc_array((int64_t)w->parts * w->balances, sizeof *s.load),
                .change = alloc_array((int64_t)w->parts * w->balances, sizeof *s.change),
                .tally = alloc_array(w->parts, sizeof *s.tally)};
  for (int k = 0; k < w->balances; k++)
    s.allowed[k] = (int64_t)((double)w->total[k] / w->parts * (1 + 1e-3 * ALLOWED_EXCESS));
  status st = comm_agree(g->others.ranks, s.load && s.change && s.tally ? OK : fail_memory(err), err);
  if (st == OK) st = run_passes(&s, err);
  free(s.load);
  free(s.change);
  free(s.tally);
  free(s.requests);
  return st;
}
