/* MaterialFileName. The config refers to the easi file, except that an anisotropic group gets its constants. */
#include "import/importer.h"

#include "base/numbers.h"
#include "base/stress.h"
#include "mesh/geometry.h"
#include "mesh/upright.h"

#include <math.h>
#include <stdlib.h>

static const name_list parameters = {EASI_MATERIAL_VALUES, {"rho", "lambda", "mu",  "c11", "c12", "c13", "c14", "c15",
                                                            "c16", "c22",    "c23", "c24", "c25", "c26", "c33", "c34",
                                                            "c35", "c36",    "c44", "c45", "c46", "c55", "c56", "c66"}};

status import_material_at(importer *im, int32_t group, const double position[3], easi_material *out) {
  for (int i = 0; i < EASI_MATERIAL_VALUES; i++) out->values[i] = NAN;
  if (im->material_query == NULL) return fail(im->err, BAD_INPUT, "the material cannot be read");
  TRY(easi_evaluate(im->material_query, group, position, out->values, im->err));
  out->is_anisotropic = isnan(out->values[EASI_LAMBDA]) && !isnan(out->values[EASI_C11]);
  if (isnan(out->values[EASI_RHO]) || (isnan(out->values[EASI_LAMBDA]) && !out->is_anisotropic))
    return refuse(im->err, im->materials.file.tree.root, "the material lacks rho or lambda at " POINT_FORMAT,
                  POINT_VALUES(position));
  for (int i = 0; i < EASI_MATERIAL_VALUES; i++) out->values[i] = isnan(out->values[i]) ? 0 : out->values[i];
  return OK;
}

double easi_material_constant(const easi_material *m, int row, int column) {
  const int i = min_int(row, column), j = max_int(row, column);
  return m->values[EASI_C11 + i * STRESSES - i * (i + 1) / 2 + j];
}

static void write_stiffness(const importer *im, const easi_material *m) {
  static const int turned[6] = {1, 0, 2, 4, 3, 5}, signs[6] = {1, 1, 1, -1, -1, 1}; /* xx, yy, zz, yz, xz, xy. */
  fprintf(im->config, "rho: %.12g, stiffness: {", m->values[EASI_RHO]);
  for (int i = 0; i < 6; i++) {
    for (int j = i; j < 6; j++) {
      const double value = im->turns ? signs[i] * signs[j] * easi_material_constant(m, turned[i], turned[j])
                                     : easi_material_constant(m, i, j);
      if (value != 0 || j == 0) fprintf(im->config, "%sc%d%d: %.12g", j == 0 ? "" : ", ", i + 1, j + 1, value);
    }
  }
  fputc('}', im->config);
}

static int by_number(const void *a, const void *b) { return compare_int64(*(const int32_t *)a, *(const int32_t *)b); }

/* The place of a group among those that the file names, or else their count. */
static int index_of(const easi_file *f, int32_t group) {
  const int32_t *named = bsearch(&group, f->groups, (size_t)f->group_count, sizeof *named, by_number);
  return named != NULL ? (int)(named - f->groups) : f->group_count;
}

static bool are_equal(const easi_material *a, const easi_material *b) {
  bool equal = true;
  for (int i = 0; i < EASI_MATERIAL_VALUES; i++) equal &= a->values[i] == b->values[i];
  return equal;
}

/* At the centres of the group's cells, or without a mesh at the origin. *found says whether it has any. */
static status sample_group(importer *im, int index, easi_material *first, bool *found) {
  const easi_file *f = &im->materials.file;
  *found = im->mesh.cell_count == 0;
  if (*found)
    return import_material_at(im, index < f->group_count ? f->groups[index] : NO_GROUP, (double[3]){0}, first);
  for (local_index cell = 0; cell < im->mesh.cell_count; cell++) {
    if (index_of(f, im->mesh.group[cell]) != index) continue;
    double center[3];
    easi_material here;
    mesh_cell_center(&im->mesh, cell, center);
    TRY(import_material_at(im, im->mesh.group[cell], center, &here));
    if (!*found) *first = here;
    *found = true;
    if ((here.is_anisotropic || first->is_anisotropic) && !are_equal(&here, first))
      return refuse(im->err, f->tree.root, "an anisotropic solid must be uniform in its group");
  }
  return OK;
}

static status write_material(importer *im, const char *group, const easi_material *m) {
  fprintf(im->config, "  - {group: %s, ", group);
  if (m != NULL && m->is_anisotropic) {
    write_stiffness(im, m);
  } else {
    TRY(import_write_easi(im, &im->materials));
  }
  fputs("}\n", im->config);
  return OK;
}

static status import_by_groups(importer *im) {
  const easi_file *f = &im->materials.file;
  for (int i = 0; i <= f->group_count; i++) {
    char name[16] = "others", consequence[64];
    if (i < f->group_count) snprintf(name, sizeof name, "%d", f->groups[i]);
    snprintf(consequence, sizeof consequence, "Add a material for group %s", name);
    easi_material m = {0};
    bool found = false;
    const status st = sample_group(im, i, &m, &found);
    const bool may_be_bare = i == f->group_count && i > 0 && im->mesh.cell_count == 0;
    if (st == OK && found) TRY(write_material(im, name, &m));
    if (!may_be_bare) TRY(import_tolerate(im, st, consequence));
  }
  return OK;
}

/* Tries the first cell of each run of a group, which finds a group without a material. */
static status try_groups(importer *im) {
  for (local_index cell = 0; cell < im->mesh.cell_count && im->material_query != NULL; cell++) {
    if (cell > 0 && im->mesh.group[cell] == im->mesh.group[cell - 1]) continue;
    double center[3];
    mesh_cell_center(&im->mesh, cell, center);
    TRY(import_material_at(im, im->mesh.group[cell], center, &(easi_material){0}));
  }
  return OK;
}

status import_read_materials(importer *im) {
  const node *name = import_take(im, "Equations", "MaterialFileName");
  if (name == NULL) {
    import_note(im->omissions, im->parameters, "there is no MaterialFileName in &Equations; add `materials`");
    return OK;
  }
  status st = import_read_easi(im, name, &im->materials);
  if (st == OK && import_supplies(&im->materials, "porosity")) st = refuse(im->err, name, "there is no poroelasticity");
  if (st != OK) {
    easi_file_free(&im->materials.file);
    return import_tolerate(im, st, "Add the materials");
  }
  im->has_q = import_supplies(&im->materials, "Qp") || import_supplies(&im->materials, "Qs");
  st = easi_query_create(&im->materials.file, &parameters, 0, &im->material_query, im->err);
  if (st == OK) return OK;
  easi_query_destroy(im->material_query);
  im->material_query = NULL;
  return import_tolerate(im, st, NAMED_BUT_BROKEN);
}

/* NAN if it is not known. */
static double density_of(importer *im, local_index cell) {
  double center[3];
  easi_material m;
  mesh_cell_center(&im->mesh, cell, center);
  return import_material_at(im, im->mesh.group[cell], center, &m) == OK ? m.values[EASI_RHO] : NAN;
}

bool import_has_air_below(importer *im) {
  if (im->mesh.cell_count == 0) return false;
  const mesh_ends ends = mesh_find_ends(&im->mesh);
  return densities_are_upside_down(density_of(im, ends.cell[0]), density_of(im, ends.cell[1]));
}

status import_materials(importer *im) {
  if (im->materials.file.tree.root == NULL) return OK;
  fputs("materials:\n", im->config);
  if (im->material_query != NULL && import_supplies(&im->materials, "c11")) {
    if (im->has_q && im->attenuates)
      import_note(im->omissions, im->materials.file.tree.root, "Qp and Qs of an anisotropic solid are left out");
    return import_by_groups(im);
  }
  TRY(write_material(im, "others", NULL));
  return import_tolerate(im, try_groups(im), NAMED_BUT_BROKEN);
}
