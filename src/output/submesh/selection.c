#include "submesh/selection.h"

#include "base/alloc.h"
#include "base/numbers.h"
#include "hdf5/h5_rows.h"
#include "mesh/runs.h"
#include "physics/material.h"

#include <math.h>
#include <stdlib.h>

/* Snapshots show more than the ground: free surfaces that face any way, and the sea's surface under air. */
static ground_kind further_kind(const problem *p, local_index side) {
  const material *own = &p->materials[side / CELL_FACES];
  const bool is_solid = !material_is_fluid(own);
  const boundary edge = mesh_boundary(p->mesh, side);
  if (boundary_is_free(edge)) return is_solid ? GROUND_FREE : GROUND_FLUID_SURFACE;
  if (!boundary_is_inner(edge) || is_solid) return GROUND_NONE;
  const material *across = &p->materials[mesh_neighbour_side(p->mesh, side) / CELL_FACES];
  const bool is_air = material_is_fluid(across) && ground_is_air(across, own);
  return is_air ? GROUND_FLUID_SURFACE : GROUND_NONE;
}

typedef struct filter {
  bounds region;
  const bounds *box; /* The user's, if there is padding to leave out. */
  bool takes_padding;
  const node *groups; /* NULL takes all. */
  unsigned kinds;     /* A bit for each ground_kind. With none, it is cells that are chosen. */
  bool further;       /* See further_kind. */
  bool only_sea;      /* Sides under gravity. */
  bool fluid_side;    /* Of ground under a fluid. */
} filter;

static status read_region(const node *keys, bounds *out, error *err) {
  for (int d = 0; d < 3; d++) {
    const node *given = node_find(node_find(keys, "region"), (const char *[]){"x", "y", "z"}[d]);
    double span[2] = {-INFINITY, INFINITY};
    if (given != NULL) config_numbers(given, span);
    if (span[0] > span[1]) return refuse(err, given, "falls; write the lesser first, as [%g, %g]", span[1], span[0]);
    out->low[d] = span[0];
    out->high[d] = span[1];
  }
  return OK;
}

/* What straddles a side of the user's box goes by its middle, unless it is longer than the box. */
static bool reaches_into(bounds b, const filter *f) {
  if (!bounds_reach_into(&b, &f->region)) return false;
  for (int d = 0; d < 3 && f->box != NULL; d++) {
    const double middle = (b.low[d] + b.high[d]) / 2;
    const double slack = 1e-9 * (b.high[d] - b.low[d]);
    const bool is_outside = middle < f->box->low[d] - slack || middle > f->box->high[d] + slack;
    if (is_outside && b.high[d] - b.low[d] < f->box->high[d] - f->box->low[d]) return false;
  }
  return f->box == NULL || bounds_reach_into(&b, f->box);
}

static bool takes_cell(const filter *f, const mesh *m, local_index cell) {
  bool listed = f->groups == NULL;
  for (const node *g = listed ? NULL : f->groups->first; g != NULL; g = g->next) listed |= g->number == m->group[cell];
  return listed && reaches_into(mesh_cell_bounds(m, cell), f);
}

/* GROUND_NONE leaves it out. */
static ground_kind kind_taken(const filter *f, const problem *p, local_index side) {
  if (f->only_sea && mesh_boundary(p->mesh, side) != BOUNDARY_SEA_SURFACE) return GROUND_NONE;
  ground_kind kind = ground_side_kind(p->mesh, p->materials, side);
  if (kind == GROUND_NONE && f->further) kind = further_kind(p, side);
  return (f->kinds >> kind & 1) != 0 && reaches_into(mesh_side_bounds(p->mesh, side), f) ? kind : GROUND_NONE;
}

int32_t side_across(const problem *p, local_index side, global_id *key) {
  const local_index neighbour_side = mesh_neighbour_side(p->mesh, side);
  const local_index ghost = neighbour_side / CELL_FACES - p->mesh->cell_count;
  *key = side_key(p->mesh, neighbour_side);
  return ghost >= 0 ? p->mesh->owner[ghost] : comm_rank(p->ranks);
}

typedef struct marked_side {
  global_id key;
  int64_t kind;
} marked_side;

static local_index own_side(const mesh *m, global_id key) {
  const global_id cell = m->id != NULL ? ids_find(m->id, m->cell_count, key / CELL_FACES) : key / CELL_FACES;
  return (local_index)(cell * CELL_FACES + key % CELL_FACES);
}

/* Moves the marks of ground under a fluid to the fluid's sides, which may be on other ranks. */
static status cross_to_fluid(const problem *p, uint8_t *marks, error *err) {
  const local_index sides = p->mesh->cell_count * CELL_FACES;
  int64_t count = 0;
  for (local_index side = 0; side < sides; side++) count += lies_under_fluid(marks[side]);
  marked_side *leaving = alloc_array(count, sizeof *leaving);
  int32_t *owners = alloc_array(count, sizeof *owners);
  comm_received arrived = {0};
  status st = comm_agree(p->ranks, leaving != NULL && owners != NULL ? OK : fail_memory(err), err);
  for (local_index side = 0, n = 0; side < sides && st == OK; side++) {
    if (!lies_under_fluid(marks[side])) continue;
    leaving[n] = (marked_side){.kind = marks[side]};
    owners[n] = side_across(p, side, &leaving[n].key);
    marks[side] = GROUND_NONE;
    n++;
  }
  if (st == OK) st = comm_route(p->ranks, leaving, owners, count, sizeof *leaving, &arrived, err);
  const marked_side *m = arrived.items;
  for (int64_t i = 0; i < arrived.count; i++) marks[own_side(p->mesh, m[i].key)] = (uint8_t)m[i].kind;
  comm_received_free(&arrived);
  free(leaving);
  free(owners);
  return st;
}

static status list_marked(const problem *p, const uint8_t *marks, local_index candidates, selection *s, error *err) {
  for (local_index i = 0; i < candidates; i++) s->count += marks[i] != 0;
  s->items = alloc_array(s->count, sizeof *s->items);
  s->rows = alloc_array(s->count, sizeof *s->rows);
  s->kinds = alloc_array(s->count, sizeof *s->kinds);
  const status st = comm_agree(p->ranks, s->items && s->rows && s->kinds ? OK : fail_memory(err), err);
  if (st != OK) return st;
  for (local_index i = 0, n = 0; i < candidates; i++) {
    if (marks[i] == 0) continue;
    s->items[n] = i;
    s->kinds[n] = marks[i];
    s->rows[n++] = s->of_sides ? side_key(p->mesh, i) : mesh_cell_id(p->mesh, i);
  }
  return h5_number_items(p->ranks, s->rows, s->count, &s->total, err);
}

static status select_by(const node *keys, filter f, const model *m, selection *out, error *err) {
  const problem *p = &m->problem;
  *out = (selection){.of_sides = f.kinds != 0};
  if (padding_exists(&m->meshing.padding) && !f.takes_padding) f.box = &m->meshing.padding.box;
  const local_index candidates = p->mesh->cell_count * (out->of_sides ? CELL_FACES : 1);
  uint8_t *marks = alloc_array(candidates, sizeof *marks);
  status st = comm_agree(p->ranks, marks != NULL ? read_region(keys, &f.region, err) : fail_memory(err), err);
  for (local_index i = 0; i < candidates && st == OK; i++)
    marks[i] = out->of_sides ? (uint8_t)kind_taken(&f, p, i) : takes_cell(&f, p->mesh, i);
  if (st == OK && f.fluid_side) st = cross_to_fluid(p, marks, err);
  if (st == OK) st = list_marked(p, marks, candidates, out, err);
  free(marks);
  return st;
}

status select_both(const problem *p, const selection *a, const selection *b, selection *out, error *err) {
  *out = (selection){.of_sides = true};
  const local_index sides = p->mesh->cell_count * CELL_FACES;
  uint8_t *marks = alloc_array(sides, sizeof *marks);
  status st = comm_agree(p->ranks, marks != NULL ? OK : fail_memory(err), err);
  for (int64_t i = 0; i < a->count && st == OK; i++) marks[a->items[i]] = a->kinds[i];
  for (int64_t i = 0; i < b->count && st == OK; i++) marks[b->items[i]] = b->kinds[i];
  if (st == OK) st = list_marked(p, marks, sides, out, err);
  free(marks);
  return st;
}

static status refuse_region(const node *region, const char *what, const model *m, error *err) {
  return refuse(err, region, "holds %s; the mesh lies between " POINT_FORMAT " and " POINT_FORMAT, what,
                POINT_VALUES(m->whole.box.low), POINT_VALUES(m->whole.box.high));
}

static status check_groups(const node *groups, const model *m, error *err) {
  if (groups->count == 0) return refuse(err, groups, "is empty; name a group, or remove the key to write all");
  for (const node *g = groups->first; g != NULL; g = g->next) {
    bool found = false;
    for (local_index c = 0; c < m->mesh.cell_count && !found; c++) found = m->mesh.group[c] == g->number;
    if (comm_reduce_integer(m->problem.ranks, COMM_MAX, found) == 0)
      return refuse(err, g, "no cell is in group %.0f; name a group of 'materials'", g->number);
  }
  return OK;
}

status select_cells(const node *keys, const model *m, selection *out, error *err) {
  const node *groups = node_find(keys, "groups");
  status st = groups != NULL ? check_groups(groups, m, err) : OK;
  if (st == OK) st = select_by(keys, (filter){.groups = groups}, m, out, err);
  if (st != OK || out->total > 0) return st;
  return refuse_region(node_find(keys, "region"), groups != NULL ? "no cell of these groups" : "no cell", m, err);
}

status select_all_cells(const model *m, selection *out, error *err) {
  return select_by(NULL, (filter){.takes_padding = true}, m, out, err);
}

status select_surfaces(const node *keys, const model *m, selection *out, error *err) {
  const node *kinds = node_find(keys, "kinds");
  const node *region = node_find(keys, "region");
  if (kinds != NULL && kinds->count == 0) return refuse(err, kinds, "is empty; name a kind, or remove the key");
  filter f = {.kinds = kinds == NULL ? ~(1U << GROUND_NONE) : 0,
              .further = true,
              .fluid_side = node_find(keys, "side")->choice};
  for (const node *k = kinds == NULL ? NULL : kinds->first; k != NULL; k = k->next) f.kinds |= 1U << k->choice;
  const status st = select_by(keys, f, m, out, err);
  if (st != OK || out->total > 0) return st;
  if (region != NULL) return refuse_region(region, kinds != NULL ? "no surface of these kinds" : "no surface", m, err);
  if (kinds != NULL) return refuse(err, kinds, "the mesh has no such surface; name others, or remove the key");
  return refuse(err, keys, "the mesh has no free surface, and no solid lies under a fluid in it; use 'volume' instead");
}

status select_ground(const node *keys, const model *m, selection *solid, selection *above, error *err) {
  const unsigned covered = 1U << GROUND_UNDER_AIR | 1U << GROUND_SEA_FLOOR;
  const node *region = node_find(keys, "region");
  const status st = select_by(keys, (filter){.kinds = covered | 1U << GROUND_FREE}, m, solid, err);
  if (st == OK && solid->total == 0 && region != NULL) return refuse_region(region, "no ground", m, err);
  return st == OK ? select_by(keys, (filter){.kinds = covered, .fluid_side = true}, m, above, err) : st;
}

status select_faults(const model *m, selection *out, error *err) {
  *out = (selection){.of_sides = true, .of_faults = true};
  const local_index sides = m->mesh.cell_count * CELL_FACES;
  uint8_t *marks = alloc_array(sides, sizeof *marks);
  status st = comm_agree(m->problem.ranks, marks != NULL ? OK : fail_memory(err), err);
  for (const model_fault *f = m->faults.items; f < m->faults.items + m->faults.count && st == OK; f++) {
    for (int64_t face = f->first; face < f->first + f->count; face++) {
      if (face_group_leads(f->group, &m->mesh, face)) marks[f->group->sides[face][0]] = (uint8_t)f->tag;
    }
  }
  if (st == OK) st = list_marked(&m->problem, marks, sides, out, err);
  free(marks);
  return st;
}

status select_sea_surface(const model *m, selection *out, error *err) {
  return select_by(NULL, (filter){.kinds = 1U << GROUND_FLUID_SURFACE, .further = true, .only_sea = true}, m, out, err);
}

static int by_item(const void *a, const void *b) {
  return compare_int64(*(const local_index *)a, *(const local_index *)b);
}

int64_t selection_find(const selection *s, local_index item) {
  const local_index *found = bsearch(&item, s->items, (size_t)s->count, sizeof item, by_item);
  return found != NULL ? found - s->items : -1;
}

void selection_free(selection *s) {
  free(s->items);
  free(s->rows);
  free(s->kinds);
  *s = (selection){0};
}
