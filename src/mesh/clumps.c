#include "mesh/clumps.h"

#include "base/alloc.h"

#include <math.h>
#include <stdlib.h>

/* METIS sums weights in 32 bits. Those of one balance add up to about this. */
static const double TOTAL_WEIGHT = 1 << 28;

/* The weight of a face that is crossed at every tick. Rarer ones have less, down to 1. */
enum { BUSIEST_TRAFFIC = 16 };

enum { NO_CLUMP = -1 };

typedef struct builder {
  const lts_cells *cells;
  const lts_clusters *clusters;
  const balance *balance;
  clumps *out;
  local_index *members; /* The cells, clump by clump. */
} builder;

static int balance_of(const builder *b, local_index cell) { return b->balance->of_cluster[b->clusters->of_cell[cell]]; }

static double work_of(const builder *b, local_index cell) {
  return b->cells->cost[cell] * b->balance->updates[b->clusters->of_cell[cell]];
}

/* The cell across a face, or a negative number. */
static local_index across(const builder *b, local_index cell, int face) {
  const local_index twin = b->cells->twin[CELL_FACES * cell + face];
  return twin == NO_SIDE ? NO_SIDE : twin / CELL_FACES;
}

/* Each clump spreads from the first free cell, nearest cells first. */
static void grow(builder *b, int most_cells) {
  idx_t *of_cell = b->out->of_cell;
  for (local_index cell = 0; cell < b->cells->count; cell++) of_cell[cell] = NO_CLUMP;
  for (local_index seed = 0, end = 0; seed < b->cells->count; seed++) {
    if (of_cell[seed] != NO_CLUMP) continue;
    const local_index first = end;
    of_cell[b->members[end++] = seed] = b->out->count;
    for (local_index next = first; next < end; next++)
      for (int face = 0; face < CELL_FACES && end - first < most_cells; face++) {
        const local_index other = across(b, b->members[next], face);
        if (other >= 0 && of_cell[other] == NO_CLUMP && balance_of(b, other) == balance_of(b, seed))
          of_cell[b->members[end++] = other] = b->out->count;
      }
    b->out->count++;
  }
}

static void weigh(builder *b) {
  double total[LTS_MAX_CLUSTERS] = {0};
  for (local_index cell = 0; cell < b->cells->count; cell++) total[balance_of(b, cell)] += work_of(b, cell);
  double owed[LTS_MAX_CLUSTERS] = {0}; /* What rounding has left out so far. */
  for (local_index i = 0; i < b->cells->count; i++) {
    const local_index cell = b->members[i];
    const int k = balance_of(b, cell);
    const double exact = owed[k] + work_of(b, cell) / total[k] * TOTAL_WEIGHT;
    owed[k] = exact - floor(exact);
    b->out->weight[(int64_t)b->out->of_cell[cell] * b->balance->count + k] += (idx_t)exact;
  }
}

static idx_t traffic_between(const builder *b, local_index cell, local_index other) {
  const uint8_t *of = b->clusters->of_cell;
  const int64_t period = b->clusters->period[of[cell] < of[other] ? of[cell] : of[other]];
  return period < BUSIEST_TRAFFIC ? (idx_t)(BUSIEST_TRAFFIC / period) : 1;
}

/* Returns the number of edges, and writes them if there are arrays for them. */
static int64_t join(builder *b) {
  clumps *c = b->out;
  int64_t edges = 0;
  for (local_index i = 0, clump = 0; clump < c->count; clump++) {
    idx_t neighbour[CELL_FACES * MOST_CLUMP_CELLS], traffic[CELL_FACES * MOST_CLUMP_CELLS] = {0};
    int count = 0;
    for (; i < b->cells->count && c->of_cell[b->members[i]] == clump; i++)
      for (int face = 0; face < CELL_FACES; face++) {
        const local_index other = across(b, b->members[i], face);
        if (other < 0 || c->of_cell[other] == clump) continue;
        int e = 0;
        while (e < count && neighbour[e] != c->of_cell[other]) e++;
        if (e == count) neighbour[count++] = c->of_cell[other];
        traffic[e] += traffic_between(b, b->members[i], other);
      }
    for (int e = 0; e < count && c->neighbour != NULL; e++) {
      c->neighbour[edges + e] = neighbour[e];
      c->traffic[edges + e] = traffic[e];
    }
    edges += count;
    c->start[clump + 1] = (idx_t)edges;
  }
  return edges;
}

status clumps_create(const lts_cells *cells, const lts_clusters *clusters, const balance *b, int most_cells,
                     clumps *out, error *err) {
  _Static_assert((int64_t)CELL_FACES * MAX_LOCAL_CELLS <= IDX_MAX, "an idx_t can count the edges");
  *out = (clumps){.of_cell = alloc_array(cells->count, sizeof *out->of_cell)};
  builder state = {cells, clusters, b, out, alloc_array(cells->count, sizeof *state.members)};
  status st = out->of_cell && state.members ? OK : fail_memory(err);
  if (st != OK) goto done;
  grow(&state, most_cells);
  const int64_t weights = (int64_t)out->count * b->count;
  if (weights > IDX_MAX) {
    st = fail(err, BAD_INPUT, "METIS cannot balance %d clusters of so many cells; lower time_stepping.clusters",
              b->count);
    goto done;
  }
  out->weight = alloc_array(weights, sizeof *out->weight);
  out->start = alloc_array(out->count + 1, sizeof *out->start);
  st = out->weight && out->start ? OK : fail_memory(err);
  if (st != OK) goto done;
  weigh(&state);
  const int64_t edges = join(&state);
  out->neighbour = alloc_array(edges, sizeof *out->neighbour);
  out->traffic = alloc_array(edges, sizeof *out->traffic);
  st = out->neighbour && out->traffic ? OK : fail_memory(err);
  if (st == OK) join(&state);
done:
  free(state.members);
  return st;
}

void clumps_free(clumps *c) {
  free(c->of_cell);
  free(c->weight);
  free(c->start);
  free(c->neighbour);
  free(c->traffic);
  *c = (clumps){0};
}
