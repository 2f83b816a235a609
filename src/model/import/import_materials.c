/* MaterialFileName: each group becomes constants, a table by height, or a grid. */
#include "import/importer.h"

#include "base/alloc.h"
#include "base/numbers.h"
#include "mesh/upright.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { RHO, LAMBDA, MU, QP, QS, COLUMNS };
static const char *const their_names[COLUMNS] = {"rho", "lambda", "mu", "Qp", "Qs"};
static const char *const our_names[COLUMNS] = {"rho", "lambda", "mu", "qp", "qs"};

typedef struct row {
  double height, values[COLUMNS];
} row;

/* By falling z. */
typedef struct profile {
  int64_t layers, count, capacity;
  row *rows;
  bool has_q, varies;
  easi_values special; /* Of a layer that is a grid or anisotropic, which must then be the only one. */
} profile;

static bool is_special(const easi_values *v) { return v->grid != NULL || easi_find(v, "c11") != NULL; }

static status check_layer(const importer *im, const easi_layer *layer) {
  const node *file = im->easi.tree.root;
  const easi_values *v = &layer->values;
  if (v->grid != NULL && v->count > 0) return refuse(im->err, file, "values beside a grid's cannot be imported");
  if (v->grid != NULL) return OK;
  if (easi_find(v, "porosity") != NULL) return refuse(im->err, file, "there is no poroelasticity");
  if (easi_find(v, "rho") == NULL || (easi_find(v, "lambda") == NULL && !is_special(v))) {
    return refuse(im->err, file, "the material lacks rho or lambda");
  }
  for (const easi_value *x = v->list; x < v->list + v->count; x++) {
    const bool is_endless = !isfinite(layer->top) || !isfinite(layer->bottom);
    if (x->is_lateral || (x->slope != 0 && is_endless)) {
      return refuse(im->err, file, "%.60s changes with x or y, or without end", x->name);
    }
    if (x->slope != 0 && is_special(v))
      return refuse(im->err, file, "an anisotropic solid must be uniform in its group");
  }
  return OK;
}

/* What is missing is 0: mu in an acoustic set-up, or a Q. */
static status add_row(const easi_values *values, double height, profile *p, error *err) {
  row r = {.height = height};
  for (int c = 0; c < COLUMNS; c++) {
    const easi_value *v = easi_find(values, their_names[c]);
    if (v != NULL) r.values[c] = v->slope == 0 ? v->offset : v->offset + v->slope * height;
  }
  if (r.values[MU] == 0) r.values[QS] = 0;
  p->has_q |= r.values[QP] > 0 || r.values[QS] > 0;
  bool is_new = p->count == 0;
  for (int c = 0; c < COLUMNS && p->count > 0; c++) {
    is_new |= fabs(r.values[c] - p->rows[p->count - 1].values[c]) > 1e-11 * fabs(r.values[c]);
  }
  p->varies |= is_new && p->count > 0;
  if (!is_new && p->rows[p->count - 1].height == height) return OK;
  row *rows = alloc_grow(p->rows, &p->capacity, p->count + 1, sizeof *rows);
  if (rows == NULL) return fail_memory(err);
  p->rows = rows;
  rows[p->count++] = r;
  return OK;
}

static status add_layer(importer *im, const easi_layer *layer, profile *p) {
  TRY(check_layer(im, layer));
  if (is_special(&layer->values)) p->special = layer->values;
  p->layers++;
  if (p->layers > 1 && is_special(&p->special))
    return refuse(im->err, im->easi.tree.root, "a grid or an anisotropic solid must fill its group");
  if (isfinite(layer->top)) TRY(add_row(&layer->values, layer->top, p, im->err));
  if (isfinite(layer->bottom)) TRY(add_row(&layer->values, layer->bottom, p, im->err));
  return p->count == 0 ? add_row(&layer->values, 0, p, im->err) : OK;
}

static status find_profile(importer *im, int32_t group, profile *p) {
  easi_layer layer = {.bottom = INFINITY};
  while (layer.bottom > -INFINITY) {
    TRY(easi_layer_below(&im->easi, group, layer.bottom, &layer, im->err));
    if (layer.is_covered) TRY(add_layer(im, &layer, p));
  }
  return OK;
}

static void write_values(const importer *im, const profile *p, const row *r) {
  for (int c = 0; c < (p->has_q && im->attenuates ? COLUMNS : QP); c++) {
    fprintf(im->config, ", %s: %.12g", our_names[c], r->values[c]);
  }
}

/* The constant of Voigt's row i and column j, each from 0, in the config's axes. What is missing is 0. */
static double stiffness_at(const importer *im, const easi_values *values, int i, int j) {
  static const int turned[6] = {1, 0, 2, 4, 3, 5}, signs[6] = {1, 1, 1, -1, -1, 1}; /* xx, yy, zz, yz, xz, xy. */
  const int a = im->turns ? turned[i] : i;
  const int b = im->turns ? turned[j] : j;
  const easi_value *v =
      easi_find(values, (char[]){'c', (char)('1' + min_int(a, b)), (char)('1' + max_int(a, b)), '\0'});
  if (v == NULL) return 0;
  return im->turns ? signs[i] * signs[j] * v->offset : v->offset;
}

static void write_stiffness(const importer *im, const easi_values *values) {
  FILE *out = im->config;
  fprintf(out, ", rho: %.12g, stiffness: {", easi_find(values, "rho")->offset);
  for (int i = 0; i < 6; i++) {
    for (int j = i; j < 6; j++) {
      const double value = stiffness_at(im, values, i, j);
      if (value != 0 || j == 0) fprintf(out, "%sc%d%d: %.12g", j == 0 ? "" : ", ", i + 1, j + 1, value);
    }
  }
  fputc('}', out);
}

/* An !ASAGI takes only the points inside its grid. Returns the component that is offered the others, or NULL. */
static const node *fallback_of(const node *grid) {
  for (const node *n = grid; n->parent != NULL; n = n->parent) {
    if (n->tag != NULL && strcmp(n->tag, "!GroupFilter") == 0) break;
    if (n->parent->kind == NODE_LIST && n->next != NULL) return n->next;
  }
  return NULL;
}

static status write_grid(importer *im, const node *file) {
  char *path = easi_path(file);
  if (path == NULL) return fail_memory(im->err);
  const node *grid = file->parent;
  const node *interpolation = node_find(grid, "interpolation");
  const node *fallback = fallback_of(grid);
  if (interpolation != NULL && strcasecmp(interpolation->text, "linear") != 0)
    import_note(im->omissions, interpolation, "a grid is always interpolated linearly");
  if (fallback != NULL) {
    import_note(im->omissions, fallback,
                "what fills the mesh beyond a grid is left out, so the config is refused if the mesh reaches there; "
                "extend the grid");
  }
  if (im->turns) fputs(", axes: north_east_down", im->config);
  fprintf(im->config, ", outside: %s, file: ", fallback != NULL ? "refuse" : "nearest");
  const status st = import_write_path(im, path);
  im->has_q |= im->attenuates; /* Only the grid can tell. */
  free(path);
  return st;
}

static status write_profile(importer *im, const char *group, const profile *p) {
  status st = OK;
  fprintf(im->config, "  - {group: %s", group);
  if (p->special.grid != NULL) {
    st = write_grid(im, p->special.grid);
  } else if (is_special(&p->special)) {
    write_stiffness(im, &p->special);
    if (p->has_q) import_note(im->omissions, im->easi.tree.root, "Qp and Qs of an anisotropic solid are left out");
  } else if (p->varies) {
    fputs(", interpolation: linear, table: [", im->config);
    for (int64_t i = 0; i < p->count; i++) {
      const row *r = &p->rows[im->turns ? p->count - 1 - i : i];
      fprintf(im->config, "\n      {height: %.12g", (im->turns ? -r->height : r->height) + 0.0);
      write_values(im, p, r);
      fputs(i + 1 < p->count ? "}," : "}]", im->config);
    }
  } else {
    write_values(im, p, p->rows);
  }
  fputs("}\n", im->config);
  im->has_q |= p->has_q && !is_special(&p->special);
  return st;
}

static status import_group(importer *im, int32_t group) {
  char name[16] = "others", consequence[64] = "Add a material for the other groups";
  if (im->easi.group_count == 0) snprintf(consequence, sizeof consequence, "Add the materials");
  if (group != EASI_OTHER_GROUPS) {
    snprintf(name, sizeof name, "%d", group);
    snprintf(consequence, sizeof consequence, "Add a material for group %d", group);
  }
  profile p = {0};
  status st = find_profile(im, group, &p);
  const bool may_be_bare = group == EASI_OTHER_GROUPS && im->mesh.cell_count == 0 && im->easi.group_count > 0;
  if (st == OK && p.count == 0 && !may_be_bare)
    st = refuse(im->err, im->easi.tree.root, "no component takes the group");
  if (st == OK && p.count > 0) st = write_profile(im, name, &p);
  free(p.rows);
  return import_tolerate(im, st, consequence);
}

static int by_number(const void *a, const void *b) { return compare_int64(*(const int32_t *)a, *(const int32_t *)b); }

/* Only the groups that the mesh has, if it could be read. */
static status import_groups(importer *im) {
  const easi_file *f = &im->easi;
  bool used[EASI_MAX_GROUPS + 1] = {false};
  for (local_index cell = 0; cell < im->mesh.cell_count; cell++) {
    const int32_t *named = bsearch(&im->mesh.group[cell], f->groups, (size_t)f->group_count, sizeof *named, by_number);
    used[named != NULL ? named - f->groups : f->group_count] = true;
  }
  fputs("materials:\n", im->config);
  for (int i = 0; i <= f->group_count; i++) {
    if (used[i] || im->mesh.cell_count == 0)
      TRY(import_group(im, i < f->group_count ? f->groups[i] : EASI_OTHER_GROUPS));
  }
  return OK;
}

status import_read_easi(importer *im) {
  const node *name = import_take(im, "Equations", "MaterialFileName");
  if (name == NULL) {
    import_note(im->omissions, im->parameters, "there is no MaterialFileName in &Equations; add `materials`");
    return OK;
  }
  char *path = import_path(name, "");
  if (path == NULL) return fail_memory(im->err);
  const status st = easi_read(path, &im->easi, im->err);
  free(path);
  if (st != OK) tree_free(&im->easi.tree);
  return import_tolerate(im, st, "Add the materials");
}

/* NAN if it cannot be imported. */
static double density_at(importer *im, local_index cell, double z) {
  easi_layer layer;
  error unused;
  if (easi_layer_below(&im->easi, im->mesh.group[cell], z, &layer, &unused) != OK || !layer.is_covered) return NAN;
  const easi_value *rho = easi_find(&layer.values, "rho");
  return rho != NULL && !rho->is_lateral ? rho->offset + rho->slope * z : NAN;
}

bool import_has_air_below(importer *im) {
  if (im->easi.tree.root == NULL || im->mesh.cell_count == 0) return false;
  const mesh_ends ends = mesh_find_ends(&im->mesh);
  return densities_are_upside_down(density_at(im, ends.cell[0], ends.z[0]), density_at(im, ends.cell[1], ends.z[1]));
}

status import_materials(importer *im) { return im->easi.tree.root != NULL ? import_groups(im) : OK; }
