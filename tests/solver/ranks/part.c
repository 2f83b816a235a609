#include "part.h"

#include "base/alloc.h"
#include "mesh/geometry.h"
#include "physics/viscosity.h"

#include <stdlib.h>

const char *const cut_names[CUTS] = {"slabs", "random", "sea floor", "clusters", "coarsest", "empty first", "one cell"};

void *must_allocate(int64_t count, size_t size) {
  void *array = alloc_array(count, size);
  if (array == NULL) abort();
  return array;
}

/* `dice` is a random number. */
static int owner_of(const problem *p, cut how, int ranks, local_index cell, int dice, const bounds *box) {
  const int cluster = p->clusters->of_cell[cell], fluid = p->materials[cell].mu == 0;
  double center[3];
  mesh_cell_center(p->mesh, cell, center);
  switch (ranks > 1 ? how : CUTS) {
  case CUT_SLABS: return (int)(ranks * (center[0] - box->low[0]) / (box->high[0] - box->low[0]));
  case CUT_RANDOM: return dice % ranks;
  case CUT_SEA_FLOOR: return 2 * (dice % ((ranks + 1 - fluid) / 2)) + fluid;
  case CUT_CLUSTERS: return cluster % ranks;
  case CUT_COARSEST: return cluster == p->clusters->count - 1 ? dice % ranks : 0;
  case CUT_EMPTY_FIRST: return 1 + dice % (ranks - 1);
  case CUT_ONE_CELL: return cell == sources_of(p)->items[0].place.cell ? ranks - 1 : 0;
  default: return 0;
  }
}

static bool touches(const mesh *m, const int *owner, local_index cell, int rank) {
  bool found = false;
  for (int face = 0; face < CELL_FACES; face++)
    found |= m->neighbour_side[cell][face] != NO_SIDE && owner[m->neighbour_side[cell][face] / CELL_FACES] == rank;
  return found;
}

/* Gives each of the whole mesh's cells its number in the part, if it has one. */
static void number_cells(const mesh *whole, const int *owner, int rank, mesh *m, local_index *number) {
  for (local_index cell = 0; cell < whole->cell_count; cell++) {
    if (owner[cell] == rank) m->id[number[cell] = m->cell_count++] = cell;
  }
  for (local_index cell = 0; cell < whole->cell_count; cell++) {
    if (owner[cell] == rank || !touches(whole, owner, cell, rank)) continue;
    m->owner[m->ghost_count] = owner[cell];
    m->id[number[cell] = m->cell_count + m->ghost_count++] = cell;
  }
}

static void copy_cells(const problem *whole, const local_index *number, part *out) {
  const mesh *from = whole->mesh;
  mesh *m = &out->mesh;
  for (local_index cell = 0; cell < m->cell_count + m->ghost_count; cell++) {
    const global_id id = m->id[cell];
    m->group[cell] = from->group[id];
    out->materials[cell] = whole->materials[id];
    if (out->damping != NULL) out->damping[cell] = problem_damping_rate(whole, (local_index)id);
    out->clusters.of_cell[cell] = whole->clusters->of_cell[id];
    if (out->clusters.start != NULL) out->clusters.start[cell] = whole->clusters->start[id];
    out->orders[cell] = (uint8_t)problem_order_of(whole, (local_index)id);
    for (int i = 0; i < CELL_FACES && cell < m->cell_count; i++) {
      const local_index neighbour_side = from->neighbour_side[id][i];
      m->cells[cell][i] = from->cells[id][i];
      m->boundary[cell][i] = from->boundary[id][i];
      m->neighbour_side[cell][i] = neighbour_side == NO_SIDE
                                       ? NO_SIDE
                                       : CELL_FACES * number[neighbour_side / CELL_FACES] + neighbour_side % CELL_FACES;
    }
  }
}

static void copy_points(const problem *whole, const int *owner, const local_index *number, part *out) {
  problem *p = &out->problem;
  sources_of(p)->items = out->sources = must_allocate(sources_of(whole)->count, sizeof *out->sources);
  receivers_of(p)->points = out->receivers = must_allocate(receivers_of(whole)->count, sizeof *out->receivers);
  out->whole_receiver = must_allocate(receivers_of(whole)->count, sizeof *out->whole_receiver);
  out->whole_source = must_allocate(sources_of(whole)->count, sizeof *out->whole_source);
  sources_of(p)->count = receivers_of(p)->count = 0;
  for (const point_source *s = sources_of(whole)->items; s < sources_of(whole)->items + sources_of(whole)->count; s++) {
    if (owner[s->place.cell] != comm_rank(p->ranks)) continue;
    out->whole_source[sources_of(p)->count] = s - sources_of(whole)->items;
    out->sources[sources_of(p)->count] = *s;
    out->sources[sources_of(p)->count++].place.cell = number[s->place.cell];
  }
  for (const mesh_point *r = receivers_of(whole)->points; r < receivers_of(whole)->points + receivers_of(whole)->count;
       r++) {
    if (owner[r->cell] != comm_rank(p->ranks)) continue;
    out->whole_receiver[receivers_of(p)->count] = r - receivers_of(whole)->points;
    out->receivers[receivers_of(p)->count] = *r;
    out->receivers[receivers_of(p)->count++].cell = number[r->cell];
  }
}

void part_create(const problem *whole, const comm *ranks, cut how, part *out) {
  const mesh *from = whole->mesh;
  const local_index count = from->cell_count;
  int *owner = must_allocate(count, sizeof *owner);
  local_index *number = must_allocate(count, sizeof *number);
  const bounds box = mesh_bounds(from);
  unsigned short seed[3] = {4, (unsigned short)how, (unsigned short)whole->clusters->rate};
  for (local_index cell = 0; cell < count; cell++)
    owner[cell] = owner_of(whole, how, comm_size(ranks), cell, (int)(nrand48(seed) >> 8), &box);

  *out = (part){*whole,
                {.vertex_count = from->vertex_count,
                 .vertices = from->vertices,
                 .cells = must_allocate(count, sizeof *from->cells),
                 .group = must_allocate(count, sizeof *from->group),
                 .neighbour_side = must_allocate(count, sizeof *from->neighbour_side),
                 .boundary = must_allocate(count, sizeof *from->boundary),
                 .id = must_allocate(count, sizeof *from->id),
                 .owner = must_allocate(count, sizeof *from->owner)},
                *whole->clusters,
                .materials = must_allocate(count, sizeof *out->materials)};
  out->clusters.of_cell = must_allocate(count, sizeof *out->clusters.of_cell);
  if (whole->clusters->start != NULL) out->clusters.start = must_allocate(count, sizeof *out->clusters.start);
  out->problem.orders = out->orders = must_allocate(count, sizeof *out->orders);
  out->problem.ranks = ranks;
  out->problem.mesh = &out->mesh;
  out->problem.materials = out->materials;
  out->problem.clusters = &out->clusters;
  problem_use_term(&out->problem, &peak_motion_term, NULL);
  out->terms = (term_data){.sources = *sources_of(whole), .receivers = *receivers_of(whole)};
  use_points(&out->problem, &out->terms);
  if (problem_term_data(whole, &sponge_term) != NULL) out->damping = must_allocate(count, sizeof *out->damping);
  problem_use_term(&out->problem, &sponge_term, out->damping);
  if (problem_term_data(whole, &viscosity_term) != NULL) /* Tests give it the sponge's rates. */
    problem_use_term(&out->problem, &viscosity_term, out->damping);
  number_cells(from, owner, comm_rank(ranks), &out->mesh, number);
  copy_cells(whole, number, out);
  copy_points(whole, owner, number, out);
  free(owner);
  free(number);
}

void part_free(part *p) {
  p->mesh.vertices = NULL;
  mesh_free(&p->mesh);
  lts_clusters_free(&p->clusters);
  free(p->materials);
  free(p->orders);
  free(p->damping);
  free(p->sources);
  free(p->receivers);
  free(p->whole_source);
  free(p->whole_receiver);
}
