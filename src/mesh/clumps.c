#include "mesh/clumps.h"

#include "base/alloc.h"
#include "base/numbers.h"

#include <math.h>
#include <stdlib.h>

/* METIS sums weights in 32 bits. Those of one balance add up to about this. */
static const double TOTAL_WEIGHT = 1 << 28;

/* Clumps are smaller where that is needed to leave each part this many of a balance. */
enum { MOST_CLUMP_CELLS = 8, CLUMPS_PER_PART = 32 };

enum { NO_CLUMP = -1 };

typedef struct builder {
  const workload *w;
  local_index cell_count;
  local_index *members; /* The cells, clump by clump. */
  clumps *out;
} builder;

/* Each clump spreads from the first free cell, nearest cells first. */
static void grow(builder *b) {
  idx_t *of_cell = b->out->of_cell;
  for (local_index cell = 0; cell < b->cell_count; cell++) of_cell[cell] = NO_CLUMP;
  for (local_index seed = 0, end = 0; seed < b->cell_count; seed++) {
    if (of_cell[seed] != NO_CLUMP) continue;
    const local_index first = end;
    const int64_t fitting = b->w->size[workload_balance(b->w, seed)] / b->w->parts / CLUMPS_PER_PART;
    const int64_t most_cells = min_int64(fitting, MOST_CLUMP_CELLS);
    b->members[end++] = seed;
    of_cell[seed] = b->out->count;
    for (local_index next = first; next < end; next++)
      for (int face = 0; face < CELL_FACES && end - first < most_cells; face++) {
        const local_index other = workload_across(b->w, b->members[next], face);
        if (of_cell[other] != NO_CLUMP || workload_balance(b->w, other) != workload_balance(b->w, seed)) continue;
        b->members[end++] = other;
        of_cell[other] = b->out->count;
      }
    b->out->count++;
  }
}

static void weigh(builder *b) {
  double owed[LTS_MAX_CLUSTERS] = {0}; /* What rounding has left out so far. */
  for (local_index i = 0; i < b->cell_count; i++) {
    const local_index cell = b->members[i];
    const int k = workload_balance(b->w, cell);
    const double exact = owed[k] + workload_work(b->w, cell) / b->w->total[k] * TOTAL_WEIGHT;
    owed[k] = exact - floor(exact);
    b->out->weight[(int64_t)b->out->of_cell[cell] * b->w->balances + k] += (idx_t)exact;
  }
}

/* Returns the number of edges, and writes them if there are arrays for them. */
static int64_t join(builder *b) {
  clumps *c = b->out;
  int64_t edges = 0;
  for (local_index i = 0, clump = 0; clump < c->count; clump++) {
    idx_t neighbour[CELL_FACES * MOST_CLUMP_CELLS], traffic[CELL_FACES * MOST_CLUMP_CELLS] = {0};
    int count = 0;
    for (; i < b->cell_count && c->of_cell[b->members[i]] == clump; i++)
      for (int face = 0; face < CELL_FACES; face++) {
        const local_index other = workload_across(b->w, b->members[i], face);
        if (c->of_cell[other] == clump) continue;
        int e = 0;
        while (e < count && neighbour[e] != c->of_cell[other]) e++;
        if (e == count) neighbour[count++] = c->of_cell[other];
        traffic[e] += workload_traffic(b->w, b->members[i], other);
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

status clumps_create(const workload *w, clumps *out, error *err) {
  const local_index count = w->cells->count;
  _Static_assert((int64_t)CELL_FACES * MAX_LOCAL_CELLS <= IDX_MAX, "an idx_t can count the edges");
  *out = (clumps){.of_cell = alloc_array(count, sizeof *out->of_cell)};
  builder state = {w, count, alloc_array(count, sizeof *state.members), out};
  status st = out->of_cell && state.members ? OK : fail_memory(err);
  if (st != OK) goto done;
  grow(&state);
  const int64_t weights = (int64_t)out->count * w->balances;
  if (weights > IDX_MAX) {
    st = fail(err, BAD_INPUT, "METIS cannot balance %d clusters of so many cells; lower time_stepping.clusters",
              w->balances);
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
