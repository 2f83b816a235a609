/* Each cell shares its values and its volume among the 6^3 nearest nodes of a lattice, by quintic B-splines. A node's
 * density is the one sum over the other, and the cell takes those back with the same weights. Each way adds half a
 * spacing squared to the variance, so the spacing is the standard deviation.
 *
 * No lattice is stored. Its nodes fall into 6^3 classes by their indices modulo 6, and a cell has just one node of
 * each. So the classes are taken in turn, and each has at most one record for each *box* of the lattice that has cells.
 */
#include "inverse/smoothing.h"

#include "base/alloc.h"
#include "base/hash.h"
#include "comm/total.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { SPAN = 6, VOLUME = SMOOTHED_VALUES, SUMS };

/* Of a node, or of a box by the first node of its cells. */
typedef struct lattice_key {
  int64_t index[3], medium;
} lattice_key;

typedef struct particle {
  lattice_key key;
  int64_t cell, box;
  double weights[3][SPAN]; /* On the nodes, by their class along each axis. */
  double scaled[SUMS];     /* To under 1. */
  double density[SMOOTHED_VALUES];
} particle;

/* What one rank gives to one node. It comes back with what all have given. */
typedef struct node_share {
  lattice_key key;
  int64_t place; /* Among that rank's. */
  exact_sum sums[SUMS];
} node_share;

typedef struct smoother {
  const comm *ranks;
  int64_t count, box_count;
  particle *particles;
  int exponents[SUMS]; /* Of the scales. */

  /* For each box: its key, and the key and the share of its node in the present class. */
  lattice_key *boxes, *nodes;
  int64_t *share_of;

  /* For each share. There is room for one a box. */
  int64_t share_count;
  node_share *shares;
  int32_t *owners;
  double (*densities)[SMOOTHED_VALUES];
} smoother;

static int class_of(int64_t index) { return (int)((index % SPAN + SPAN) % SPAN); }

static uint64_t hash_of(const lattice_key *key) { return hash_bytes(HASH_START, key, sizeof *key); }

/* For each item, which starts with its key, the first that has that key. NULL if memory runs out. */
static int64_t *find_firsts(const void *items, int64_t count, size_t bytes) {
  uint64_t size = 1;
  while (size < 2 * (uint64_t)count) size *= 2;
  int64_t *table = alloc_array((int64_t)size, sizeof *table); /* Each has an item plus 1, or 0. */
  int64_t *firsts = table != NULL ? alloc_array(count, sizeof *firsts) : NULL;
  for (int64_t i = 0; i < count && firsts != NULL; i++) {
    const void *key = (const char *)items + (size_t)i * bytes;
    uint64_t at = hash_of(key) % size;
    while (table[at] > 0 &&
           memcmp((const char *)items + (size_t)(table[at] - 1) * bytes, key, sizeof(lattice_key)) != 0)
      at = (at + 1) % size;
    if (table[at] == 0) table[at] = i + 1;
    firsts[i] = table[at] - 1;
  }
  free(table);
  return firsts;
}

/* By de Boor's recurrence, at a position in spacings. Returns the first node. */
static int64_t weigh_nodes(double position, double by_class[SPAN]) {
  const double part = position - floor(position);
  double w[SPAN] = {1};
  for (int degree = 1; degree < SPAN; degree++) {
    for (int i = degree; i >= 0; i--)
      w[i] = ((degree - i + part) * (i > 0 ? w[i - 1] : 0) + (i + 1 - part) * w[i]) / degree;
  }
  const int64_t first = (int64_t)floor(position) - (SPAN / 2 - 1);
  for (int i = 0; i < SPAN; i++) by_class[class_of(first + i)] = w[i];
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
    for (int d = 0; d < 3; d++) p->key.index[d] = weigh_nodes(c->center[d] / lengths[d], p->weights[d]);
    for (int k = 0; k < SUMS; k++) largest[k] = fmax(largest[k], fabs(p->scaled[k]));
  }
  comm_reduce_reals(s->ranks, COMM_MAX, largest, SUMS);
  for (int k = 0; k < SUMS; k++) frexp(largest[k], &s->exponents[k]);
  for (particle *p = s->particles; p < s->particles + s->count; p++) {
    for (int k = 0; k < SUMS; k++) p->scaled[k] = ldexp(p->scaled[k], -s->exponents[k]);
  }
}

static status find_boxes(smoother *s, error *err) {
  int64_t *firsts = find_firsts(s->particles, s->count, sizeof *s->particles);
  if (firsts == NULL) return fail_memory(err);
  for (int64_t i = 0; i < s->count; i++)
    s->particles[i].box = firsts[i] == i ? s->box_count++ : s->particles[firsts[i]].box;
  free(firsts);
  s->boxes = alloc_array(s->box_count, sizeof *s->boxes);
  s->nodes = alloc_array(s->box_count, sizeof *s->nodes);
  s->share_of = alloc_array(s->box_count, sizeof *s->share_of);
  s->shares = alloc_array(s->box_count, sizeof *s->shares);
  s->owners = alloc_array(s->box_count, sizeof *s->owners);
  s->densities = alloc_array(s->box_count, sizeof *s->densities);
  if (!s->boxes || !s->nodes || !s->share_of || !s->shares || !s->owners || !s->densities) return fail_memory(err);
  for (const particle *p = s->particles; p < s->particles + s->count; p++) s->boxes[p->box] = p->key;
  return OK;
}

static double weight_on(const particle *p, const int classes[3]) {
  return p->weights[0][classes[0]] * p->weights[1][classes[1]] * p->weights[2][classes[2]];
}

static status find_nodes(smoother *s, const int classes[3], error *err) {
  for (int64_t box = 0; box < s->box_count; box++) {
    s->nodes[box] = s->boxes[box];
    for (int d = 0; d < 3; d++) s->nodes[box].index[d] += class_of(classes[d] - s->boxes[box].index[d]);
  }
  int64_t *firsts = find_firsts(s->nodes, s->box_count, sizeof *s->nodes);
  if (firsts == NULL) return fail_memory(err);
  s->share_count = 0;
  for (int64_t box = 0; box < s->box_count; box++) {
    const int64_t place = s->share_of[box] = firsts[box] == box ? s->share_count++ : s->share_of[firsts[box]];
    if (firsts[box] != box) continue;
    s->shares[place] = (node_share){.key = s->nodes[box], .place = place};
    s->owners[place] = (int32_t)((hash_of(&s->nodes[box]) >> 32) % (uint64_t)comm_size(s->ranks));
  }
  free(firsts);
  return OK;
}

static void give_shares(const smoother *s, const int classes[3]) {
  for (const particle *p = s->particles; p < s->particles + s->count; p++) {
    const double weight = weight_on(p, classes);
    for (int k = 0; k < SUMS; k++) exact_sum_add(&s->shares[s->share_of[p->box]].sums[k], weight * p->scaled[k]);
  }
}

/* Gives each share the sums of all that have its node. */
static status join_shares(node_share *shares, int64_t count, error *err) {
  int64_t *firsts = find_firsts(shares, count, sizeof *shares);
  if (firsts == NULL) return fail_memory(err);
  for (int64_t i = 0; i < count; i++) {
    for (int k = 0; k < SUMS && firsts[i] != i; k++) exact_sum_join(&shares[firsts[i]].sums[k], &shares[i].sums[k]);
  }
  for (int64_t i = 0; i < count; i++) memmove(shares[i].sums, shares[firsts[i]].sums, sizeof shares[i].sums);
  free(firsts);
  return OK;
}

static void take_densities(const smoother *s, const int classes[3], const node_share *nodes) {
  for (const node_share *n = nodes; n < nodes + s->share_count; n++) {
    const double volume = exact_sum_value(&n->sums[VOLUME]);
    for (int k = 0; k < SMOOTHED_VALUES; k++)
      s->densities[n->place][k] = volume > 0 ? exact_sum_value(&n->sums[k]) / volume : 0;
  }
  for (particle *p = s->particles; p < s->particles + s->count; p++) {
    const double weight = weight_on(p, classes);
    for (int k = 0; k < SMOOTHED_VALUES; k++) p->density[k] += weight * s->densities[s->share_of[p->box]][k];
  }
}

static status visit_class(smoother *s, const int classes[3], error *err) {
  TRY(comm_agree(s->ranks, find_nodes(s, classes, err), err));
  comm_received arrived = {0}, returned = {0};
  give_shares(s, classes);
  status st = comm_route(s->ranks, s->shares, s->owners, s->share_count, sizeof *s->shares, &arrived, err);
  if (st == OK) st = comm_agree(s->ranks, join_shares(arrived.items, arrived.count, err), err);
  if (st == OK) st = comm_all_to_all(s->ranks, arrived.items, arrived.counts, sizeof *s->shares, &returned, err);
  if (st == OK) take_densities(s, classes, returned.items);
  comm_received_free(&arrived);
  comm_received_free(&returned);
  return st;
}

static status smooth(smoother *s, const double lengths[3], smoothed_cell *cells, int64_t count, error *err) {
  TRY(comm_agree(s->ranks, s->particles != NULL ? OK : fail_memory(err), err));
  make_particles(s, lengths, cells, count);
  TRY(comm_agree(s->ranks, find_boxes(s, err), err));
  for (int n = 0; n < SPAN * SPAN * SPAN; n++)
    TRY(visit_class(s, (const int[]){n % SPAN, n / SPAN % SPAN, n / (SPAN * SPAN)}, err));
  for (const particle *p = s->particles; p < s->particles + s->count; p++) {
    for (int k = 0; k < SMOOTHED_VALUES; k++)
      cells[p->cell].values[k] = ldexp(p->density[k] * p->scaled[VOLUME], s->exponents[k]);
  }
  return OK;
}

status smooth_cells(const comm *ranks, const double lengths[3], smoothed_cell *cells, int64_t count, error *err) {
  smoother s = {.ranks = ranks, .particles = alloc_array(count, sizeof *s.particles)};
  const status st = smooth(&s, lengths, cells, count, err);
  free(s.particles);
  free(s.boxes);
  free(s.nodes);
  free(s.share_of);
  free(s.shares);
  free(s.owners);
  free(s.densities);
  return st;
}
