/* The key `materials`. */
#include "model/model.h"

#include "base/alloc.h"

#include <math.h>
#include <stdlib.h>

/* The bounds of real materials in SI units, wide of any rock, ice, soil, liquid or gas. */
static const double LIGHTEST_CONDENSED = 30, HEAVIEST = 30000;
static const double SLOWEST_P = 20, SLOWEST_S = 10, FASTEST_IN_GAS = 1400, FASTEST = 20000;
/* A mesh larger than this is in metres, so it cannot be a model in scaled units. */
static const double LARGEST_SCALED_MESH = 1000;

typedef struct material_entry {
  int32_t group;
  material material;
  const node *keys;
} entry;

static status read_speeds(const node *keys, material *out, error *err) {
  const double vp = config_number(keys, "vp"), vs = config_number(keys, "vs");
  if (3 * vp * vp <= 4 * vs * vs) {
    const char *hint = vp < SLOWEST_P && vs > SLOWEST_P ? "; is vp in km/s?" : vs > vp ? "; are they swapped?" : "";
    return refuse(err, node_find(keys, "vs"),
                  "vp %g with vs %g makes the bulk modulus zero or negative: vp must be over 1.155 times vs%s", vp, vs,
                  hint);
  }
  out->mu = out->rho * vs * vs;
  out->lambda = out->rho * vp * vp - 2 * out->mu;
  return OK;
}

static status read_moduli(const node *keys, material *out, error *err) {
  out->lambda = config_number(keys, "lambda");
  out->mu = config_number(keys, "mu");
  if (3 * out->lambda + 2 * out->mu > 0) return OK;
  return refuse(err, node_find(keys, "lambda"), "the bulk modulus, lambda + 2/3 mu, must be above 0");
}

static status refuse_speed(const node *keys, bool shear, double speed, const char *fault, error *err) {
  const node *given = node_find(keys, shear ? "vs" : "vp");
  if (given != NULL)
    return refuse(err, given, "%g m/s is too %s for any material; give m/s, not km/s or cm/s", speed, fault);
  return refuse(err, node_find(keys, shear ? "mu" : "lambda"),
                "gives %s %g m/s, too %s for any material; give moduli in Pa, not GPa, and rho in kg/m^3",
                shear ? "vs" : "vp", speed, fault);
}

/* Catches other units. A small model whose density and speeds are all near 1 is taken to be scaled on purpose. */
static status check_units(const node *keys, const material *stuff, model *m, error *err) {
  const double vp = sqrt((stuff->lambda + 2 * stuff->mu) / stuff->rho), vs = sqrt(stuff->mu / stuff->rho);
  const double extent = bounds_longest_side(&m->whole.box);
  const bool light = stuff->rho < LIGHTEST_CONDENSED;
  if (light && vp > 0 && vp < SLOWEST_P && extent <= LARGEST_SCALED_MESH) {
    warn_with(&m->warnings, node_error, keys, "rho %g and vp %g are not in SI units; the run takes them as they are",
              stuff->rho, vp);
    return OK;
  }
  if (light && (vs > 0 || vp > FASTEST_IN_GAS)) {
    return refuse(err, node_find(keys, "rho"),
                  "%g kg/m^3 is too light for a solid or a liquid; if it is in g/cm^3, write %g", stuff->rho,
                  1000 * stuff->rho);
  }
  if (stuff->rho > HEAVIEST) {
    return refuse(err, node_find(keys, "rho"), "%g kg/m^3 is too dense for any material; give kg/m^3", stuff->rho);
  }
  if (!(vp <= FASTEST)) return refuse_speed(keys, false, vp, "fast", err);
  if (vp < SLOWEST_P) return refuse_speed(keys, false, vp, "slow", err);
  return vs > 0 && vs < SLOWEST_S ? refuse_speed(keys, true, vs, "slow", err) : OK;
}

static status read_entry(const node *keys, entry *out, error *err) {
  *out =
      (entry){.group = (int32_t)config_number(keys, "group"), .material.rho = config_number(keys, "rho"), .keys = keys};
  const int speeds = (node_find(keys, "vp") != NULL) + (node_find(keys, "vs") != NULL);
  const int moduli = (node_find(keys, "lambda") != NULL) + (node_find(keys, "mu") != NULL);
  if (speeds + moduli != 2 || speeds == 1) {
    return refuse(err, keys, "give either vp and vs, or lambda and mu; a fluid has vs or mu 0");
  }
  return speeds == 2 ? read_speeds(keys, &out->material, err) : read_moduli(keys, &out->material, err);
}

static int by_group(const void *a, const void *b) {
  const entry *x = a, *y = b;
  return (x->group > y->group) - (x->group < y->group);
}

static status refuse_duplicates(const entry *entries, int64_t count, error *err) {
  for (int64_t i = 1; i < count; i++) {
    if (entries[i - 1].group != entries[i].group) continue;
    return refuse(err, entries[i].keys, "group %d has two materials; keep one", entries[i].group);
  }
  return OK;
}

static const entry *find_entry(const model *m, int32_t group) {
  const entry wanted = {.group = group};
  return bsearch(&wanted, m->materials.table, (size_t)m->materials.count, sizeof wanted, by_group);
}

status model_fill_materials(const node *config, const mesh *cells, model *m, error *err) {
  const node *list = node_find(config, "materials");
  const local_index count = cells->cell_count + cells->ghost_count;
  m->problem.materials = m->materials.of_cell = alloc_array(count, sizeof *m->materials.of_cell);
  if (m->materials.of_cell == NULL) return fail_memory(err);
  for (local_index c = 0; c < count; c++) {
    const entry *e = find_entry(m, cells->group[c]);
    if (e == NULL) {
      return refuse(
          err, list,
          "the mesh has cells of group %d, which has no material; add {group: %d, rho: ..., vp: ..., vs: ...}",
          cells->group[c], cells->group[c]);
    }
    m->materials.of_cell[c] = e->material;
  }
  return OK;
}

static status read_table(const node *list, model *m, error *err) {
  entry *next = m->materials.table = alloc_array(list->count, sizeof *next);
  if (next == NULL) return fail_memory(err);
  m->materials.count = list->count;
  status st = OK;
  for (const node *keys = list->first; keys != NULL && st == OK; keys = keys->next) st = read_entry(keys, next++, err);
  if (st != OK) return st;
  qsort(m->materials.table, (size_t)list->count, sizeof *next, by_group);
  return refuse_duplicates(m->materials.table, list->count, err);
}

static void count_cells(const node *list, const mesh *cells, int64_t *counts, model *m) {
  for (local_index c = 0; c < cells->cell_count; c++) counts[find_entry(m, cells->group[c]) - m->materials.table]++;
  comm_reduce_integers(m->problem.ranks, COMM_SUM, counts, list->count);
  for (int64_t i = 0; i < list->count; i++) {
    const entry *e = &m->materials.table[i];
    if (counts[i] == 0) warn_with(&m->warnings, node_error, e->keys, "the mesh has no cells of group %d", e->group);
    if (e->material.mu == 0) m->whole.fluid_cells += counts[i];
  }
}

status model_load_materials(const node *config, const mesh *cells, model *m, error *err) {
  const node *list = node_find(config, "materials");
  int64_t *counts = alloc_array(list->count, sizeof *counts);
  status st = counts != NULL ? OK : fail_memory(err);
  for (int64_t i = 0; i < list->count && st == OK; i++)
    st = check_units(m->materials.table[i].keys, &m->materials.table[i].material, m, err);
  if (st == OK) st = model_fill_materials(config, cells, m, err);
  st = comm_agree(m->problem.ranks, st, err);
  if (st == OK) count_cells(list, cells, counts, m);
  free(counts);
  return st;
}

status model_read_materials(const node *config, model *m, error *err) {
  const status st = projection_read(node_find(config, "projection"), &m->materials.projection, err);
  return st == OK ? read_table(node_find(config, "materials"), m, err) : st;
}

bool model_has_material(const model *m, int32_t group) { return find_entry(m, group) != NULL; }

bool model_group_is_fluid(const model *m, int32_t group) {
  const entry *e = find_entry(m, group);
  return e != NULL && e->material.mu == 0;
}

double model_slowest_speed(const model *m, int32_t group, const double position[3], double depth) {
  const entry *e = find_entry(m, group);
  (void)position, (void)depth;
  return e == NULL ? 0 : sqrt((e->material.mu > 0 ? e->material.mu : e->material.lambda) / e->material.rho);
}

status model_move_materials(const mesh_slice *s, const mesh *part, model *m, error *err) {
  const comm *ranks = m->problem.ranks;
  material *old = m->materials.of_cell, *moved = alloc_array(part->cell_count + part->ghost_count, sizeof *moved);
  m->problem.materials = m->materials.of_cell = moved;
  status st = comm_agree(ranks, moved != NULL ? OK : fail_memory(err), err);
  if (st == OK) st = runs_fetch(ranks, s->starts, old, sizeof *old, part->id, part->cell_count, moved, err);
  if (st == OK) {
    st = runs_fetch(ranks, s->starts, old, sizeof *old, part->id + part->cell_count, part->ghost_count,
                    moved + part->cell_count, err);
  }
  free(old);
  return st;
}

void model_materials_free(model_materials *materials) {
  projection_destroy(materials->projection);
  free(materials->table);
  free(materials->of_cell);
}
