/* Each cell shares its values and its volume among the 6^3 nearest nodes of a lattice, by quintic B-splines. A node's
 * density is the one sum over the other, and the cell takes those back with the same weights. Each way adds half a
 * spacing squared to the variance, so the spacing is the standard deviation.
 *
 * No lattice is stored. It is cut into *tiles* of 6^3 nodes, which fall into 8 classes by whether their indices are
 * even, and a cell reaches one tile of each class. So the classes are taken in turn, and in each the tiles one by one.
 * Only those that the cells of several ranks reach are sent anywhere. */
#include "inverse/smoothing.h"

#include "base/alloc.h"
#include "base/hash.h"
#include "comm/total.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { SPAN = 6, CLASSES = 8, VOLUME = SMOOTHED_VALUES, SUMS, NO_PARTICLE = -1 };

typedef struct tile_key {
  int64_t index[3], medium;
} tile_key;

typedef struct particle {
  tile_key key;       /* Of its tile in the present class, */
  int from[3], to[3]; /* the nodes that it reaches there, */
  int64_t next;       /* and another particle of that tile. */
  int64_t cell, first_node[3];
  double weights[3][SPAN]; /* On the nodes, by their place in a tile. */
  double scaled[SUMS];     /* To under 1. */
  double density[SMOOTHED_VALUES];
} particle;

/* A rank's particles in one tile. It goes to the tile's owner and back. */
typedef struct tile {
  tile_key key;
  int64_t first;     /* Of those particles. */
  int64_t is_shared; /* Other ranks have some too. */
} tile;

/* What they give to its nodes. It comes back with what all ranks have given. */
typedef struct tile_sums {
  tile tile;
  exact_sum sums[SPAN][SPAN][SPAN][SUMS];
} tile_sums;

typedef struct smoother {
  const comm *ranks;
  int64_t count;
  particle *particles;
  int exponents[SUMS]; /* Of the scales. */
  tile *tiles;         /* These two have room for one a particle. */
  int32_t *owners;
} smoother;

static int place_in_tile(int64_t node) { return (int)((node % SPAN + SPAN) % SPAN); }

static uint64_t hash_of(const tile_key *key) { return hash_bytes(HASH_START, key, sizeof *key); }

static int32_t owner_of(const smoother *s, const tile_key *key) {
  return (int32_t)((hash_of(key) >> 32) % (uint64_t)comm_size(s->ranks));
}

/* For each item, which starts with its key, the first that has that key. NULL if memory runs out. */
static int64_t *find_firsts(const void *items, int64_t count, size_t bytes) {
  uint64_t size = 1;
  while (size < 2 * (uint64_t)count) size *= 2;
  int64_t *table = alloc_array((int64_t)size, sizeof *table); /* Each has an item plus 1, or 0. */
  int64_t *firsts = table != NULL ? alloc_array(count, sizeof *firsts) : NULL;
  for (int64_t i = 0; i < count && firsts != NULL; i++) {
    const void *key = (const char *)items + (size_t)i * bytes;
    uint64_t at = hash_of(key) % size;
    while (table[at] > 0 && memcmp((const char *)items + (size_t)(table[at] - 1) * bytes, key, sizeof(tile_key)) != 0)
      at = (at + 1) % size;
    if (table[at] == 0) table[at] = i + 1;
    firsts[i] = table[at] - 1;
  }
  free(table);
  return firsts;
}

/* By de Boor's recurrence, at a position in spacings. Returns the first node. */
static int64_t weigh_nodes(double position, double by_place[SPAN]) {
  const double part = position - floor(position);
  double w[SPAN] = {1};
  for (int degree = 1; degree < SPAN; degree++) {
    for (int i = degree; i >= 0; i--)
      w[i] = ((degree - i + part) * (i > 0 ? w[i - 1] : 0) + (i + 1 - part) * w[i]) / degree;
  }
  const int64_t first = (int64_t)floor(position) - (SPAN / 2 - 1);
  for (int i = 0; i < SPAN; i++) by_place[place_in_tile(first + i)] = w[i];
  return first;
}

static void make_particles(smoother *s, const double lengths[3], const smoothed_cell *cells, int64_t count) {
  double largest[SUMS] = {0};
  for (int64_t i = 0; i < count; i++) {
    const smoothed_cell *c = &cells[i];
    if (!isfinite(c->values[0] + c->values[1] + c->values[2])) continue;
    particle *p = &s->particles[s->count++];
    *p = (particle){.key.medium = c->medium, .cell = i, .scaled[VOLUME] = c->volume};
    memcpy(p->scaled, c->values, sizeof c->values);
    for (int d = 0; d < 3; d++) p->first_node[d] = weigh_nodes(c->center[d] / lengths[d], p->weights[d]);
    for (int k = 0; k < SUMS; k++) largest[k] = fmax(largest[k], fabs(p->scaled[k]));
  }
  comm_reduce_reals(s->ranks, COMM_MAX, largest, SUMS);
  for (int k = 0; k < SUMS; k++) frexp(largest[k], &s->exponents[k]);
  for (particle *p = s->particles; p < s->particles + s->count; p++) {
    for (int k = 0; k < SUMS; k++) p->scaled[k] = ldexp(p->scaled[k], -s->exponents[k]);
  }
}

/* Along each axis a particle reaches the end of one tile and the start of the next. A bit of the class picks one. */
static void enter_class(particle *p, int class_bits) {
  for (int d = 0; d < 3; d++) {
    const int place = place_in_tile(p->first_node[d]);
    const int64_t lower = (p->first_node[d] - place) / SPAN;
    const bool is_lower = (lower % 2 != 0) == (class_bits >> d & 1);
    p->key.index[d] = is_lower ? lower : lower + 1;
    p->from[d] = is_lower ? place : 0;
    p->to[d] = is_lower ? SPAN : place;
  }
  p->next = NO_PARTICLE;
}

static status find_tiles(const smoother *s, int class_bits, int64_t *count, error *err) {
  for (particle *p = s->particles; p < s->particles + s->count; p++) enter_class(p, class_bits);
  int64_t *firsts = find_firsts(s->particles, s->count, sizeof *s->particles);
  if (firsts == NULL) return fail_memory(err);
  for (int64_t i = 0; i < s->count; i++) {
    particle *first = &s->particles[firsts[i]];
    if (firsts[i] == i) {
      s->owners[*count] = owner_of(s, &first->key);
      s->tiles[(*count)++] = (tile){first->key, i, false};
    } else {
      s->particles[i].next = first->next;
      first->next = i;
    }
  }
  free(firsts);
  return OK;
}

static double weight_on(const particle *p, int x, int y, int z) {
  return p->weights[0][x] * p->weights[1][y] * p->weights[2][z];
}

static void give_shares(const particle *p, tile_sums *t) {
  for (int x = p->from[0]; x < p->to[0]; x++) {
    for (int y = p->from[1]; y < p->to[1]; y++) {
      for (int z = p->from[2]; z < p->to[2]; z++) {
        for (int k = 0; k < SUMS; k++) exact_sum_add(&t->sums[x][y][z][k], weight_on(p, x, y, z) * p->scaled[k]);
      }
    }
  }
}

static void add_density(const exact_sum node[SUMS], double weight, double density[SMOOTHED_VALUES]) {
  const double volume = exact_sum_value(&node[VOLUME]);
  for (int k = 0; k < SMOOTHED_VALUES && volume > 0; k++) density[k] += weight * (exact_sum_value(&node[k]) / volume);
}

static void take_densities(particle *p, const tile_sums *t) {
  for (int x = p->from[0]; x < p->to[0]; x++) {
    for (int y = p->from[1]; y < p->to[1]; y++) {
      for (int z = p->from[2]; z < p->to[2]; z++) add_density(t->sums[x][y][z], weight_on(p, x, y, z), p->density);
    }
  }
}

static void fill_tile(const smoother *s, const tile *t, tile_sums *out) {
  *out = (tile_sums){.tile = *t};
  for (int64_t i = t->first; i != NO_PARTICLE; i = s->particles[i].next) give_shares(&s->particles[i], out);
}

static void read_tile(const smoother *s, const tile_sums *t) {
  for (int64_t i = t->tile.first; i != NO_PARTICLE; i = s->particles[i].next) take_densities(&s->particles[i], t);
}

/* What an owner does with the items that have arrived. `firsts` are those of find_firsts. */
typedef void owner_work(void *items, const int64_t *firsts, int64_t count);

static void mark_shared(void *items, const int64_t *firsts, int64_t count) {
  tile *tiles = items;
  for (int64_t i = 0; i < count; i++) {
    if (firsts[i] != i) tiles[i].is_shared = tiles[firsts[i]].is_shared = true;
  }
}

static void join_sums(void *items, const int64_t *firsts, int64_t count) {
  tile_sums *tiles = items;
  for (int64_t i = 0; i < count; i++) {
    exact_sum *all = (exact_sum *)tiles[firsts[i]].sums;
    const exact_sum *own = (const exact_sum *)tiles[i].sums;
    for (size_t n = 0; n < sizeof tiles->sums / sizeof *own && firsts[i] != i; n++) exact_sum_join(&all[n], &own[n]);
  }
  for (int64_t i = 0; i < count; i++) memmove(tiles[i].sums, tiles[firsts[i]].sums, sizeof tiles->sums);
}

/* Collective. Sends items to `owners`, and gets them back after the work there. */
static status ask_owners(const smoother *s, const void *items, int64_t count, size_t bytes, owner_work *work,
                         comm_received *returned, error *err) {
  comm_received arrived = {0};
  TRY(comm_route(s->ranks, items, s->owners, count, bytes, &arrived, err));
  int64_t *firsts = find_firsts(arrived.items, arrived.count, bytes);
  if (firsts != NULL) work(arrived.items, firsts, arrived.count);
  status st = comm_agree(s->ranks, firsts != NULL ? OK : fail_memory(err), err);
  if (st == OK) st = comm_all_to_all(s->ranks, arrived.items, arrived.counts, bytes, returned, err);
  free(firsts);
  comm_received_free(&arrived);
  return st;
}

/* Collective. */
static status visit_tiles(const smoother *s, const tile *tiles, int64_t count, error *err) {
  int64_t shared_count = 0;
  for (const tile *t = tiles; t < tiles + count; t++) {
    if (t->is_shared) s->owners[shared_count++] = owner_of(s, &t->key);
  }
  tile_sums own, *shared = alloc_array(shared_count, sizeof *shared), *next = shared;
  status st = comm_agree(s->ranks, shared != NULL ? OK : fail_memory(err), err);
  for (const tile *t = tiles; t < tiles + count && st == OK; t++) {
    fill_tile(s, t, t->is_shared ? next++ : &own);
    if (!t->is_shared) read_tile(s, &own);
  }
  comm_received joined = {0};
  if (st == OK) st = ask_owners(s, shared, shared_count, sizeof *shared, join_sums, &joined, err);
  for (int64_t i = 0; i < joined.count; i++) read_tile(s, (const tile_sums *)joined.items + i);
  comm_received_free(&joined);
  free(shared);
  return st;
}

static status visit_class(const smoother *s, int class_bits, error *err) {
  int64_t count = 0;
  comm_received marked = {0};
  TRY(comm_agree(s->ranks, find_tiles(s, class_bits, &count, err), err));
  TRY(ask_owners(s, s->tiles, count, sizeof *s->tiles, mark_shared, &marked, err));
  const status st = visit_tiles(s, marked.items, marked.count, err);
  comm_received_free(&marked);
  return st;
}

static status smooth(smoother *s, const double lengths[3], smoothed_cell *cells, int64_t count, error *err) {
  TRY(comm_agree(s->ranks, s->particles != NULL && s->tiles != NULL && s->owners != NULL ? OK : fail_memory(err), err));
  make_particles(s, lengths, cells, count);
  for (int class_bits = 0; class_bits < CLASSES; class_bits++) TRY(visit_class(s, class_bits, err));
  for (const particle *p = s->particles; p < s->particles + s->count; p++) {
    for (int k = 0; k < SMOOTHED_VALUES; k++)
      cells[p->cell].values[k] = ldexp(p->density[k] * p->scaled[VOLUME], s->exponents[k]);
  }
  return OK;
}

status smooth_cells(const comm *ranks, const double lengths[3], smoothed_cell *cells, int64_t count, error *err) {
  smoother s = {.ranks = ranks,
                .particles = alloc_array(count, sizeof *s.particles),
                .tiles = alloc_array(count, sizeof *s.tiles),
                .owners = alloc_array(count, sizeof *s.owners)};
  const status st = smooth(&s, lengths, cells, count, err);
  free(s.particles);
  free(s.tiles);
  free(s.owners);
  return st;
}
