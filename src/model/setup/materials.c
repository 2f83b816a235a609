/* What each group is made of. */
#include "setup/materials_entry.h"

#include "base/alloc.h"
#include "base/numbers.h"
#include "earth/plausible.h"

#include <math.h>
#include <stdlib.h>

/* Above any ground, for a box whose top is still to be read. */
static const double HIGHEST_GROUND = 9000;
/* Rounded figures may put a qp this far over its limit. */
static const double QP_SLACK = 1.01;

static int32_t group_of(const node *keys) {
  const node *group = node_find(keys, "group");
  return group->type == KEY_CHOICE ? OTHER_GROUPS : (int32_t)group->number;
}

static int by_group(const void *a, const void *b) {
  const material_entry *x = a, *y = b;
  return compare_int64(x->group, y->group);
}

int64_t materials_index(const model *m, int32_t group) {
  const material_entry *table = m->materials.table;
  int64_t low = 0;
  int64_t high = m->materials.count - 1;
  if (high < 0) return -1;
  while (low < high) {
    const int64_t middle = (low + high) / 2;
    if (table[middle].group < group) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  if (table[low].group == group) return low;
  return table[0].group == OTHER_GROUPS ? 0 : -1;
}

static material_entry *find_entry(const model *m, int32_t group) {
  const int64_t index = materials_index(m, group);
  return index >= 0 ? &m->materials.table[index] : NULL;
}

material_entry *materials_find(const model *m, int32_t group) {
  const material_entry *e = find_entry(m, group);
  return e != NULL ? e->source : NULL;
}

static status find_source(const model *m, material_entry *e, error *err) {
  const node *other = node_find(e->keys, "same_as");
  e->source = other != NULL ? find_entry(m, (int32_t)other->number) : e;
  if (other == NULL) return OK;
  if (e->keys->count > 2) return refuse(err, other, "takes the whole material; remove all other keys but group");
  if (e->source != NULL && node_find(e->source->keys, "same_as") == NULL) return OK;
  return refuse(err, other, "group %s has no material of its own; name one that has", other->text);
}

static status list_entries(const node *list, model *m, error *err) {
  material_entry *table = alloc_array(list->count, sizeof *table);
  m->materials.table = table;
  if (table == NULL) return fail_memory(err);
  for (const node *keys = list->first; keys != NULL; keys = keys->next)
    table[m->materials.count++] = (material_entry){.group = group_of(keys), .keys = keys};
  qsort(table, (size_t)list->count, sizeof *table, by_group);
  for (int64_t i = 0; i < list->count; i++) {
    if (i > 0 && table[i - 1].group == table[i].group) {
      return refuse(err, table[i].keys, "group %s has two materials; keep one",
                    node_find(table[i].keys, "group")->text);
    }
    TRY(find_source(m, &table[i], err));
  }
  return OK;
}

bool materials_limit_qp(material *stuff) {
  const double most = material_most_qp(stuff);
  const double given = stuff->qp > 0 ? stuff->qp : INFINITY;
  if (given > most) stuff->qp = most;
  return given > QP_SLACK * most;
}

static status read_uniform(material_entry *e, model *m, error *err) {
  medium_sample(&e->medium, (const double[3]){0}, &e->uniform);
  const double given = e->uniform.qp;
  if (!materials_limit_qp(&e->uniform)) return OK;
  const node *typed = node_find(e->keys, "qp");
  if (typed != NULL) {
    return refuse(err, typed,
                  "with qs %g, this would make compression gain energy; give at most 3/4 (vp / vs)^2 qs = %.5g",
                  e->uniform.qs, e->uniform.qp);
  }
  warn_with(&m->warnings, node_error, e->keys, "qp %g would make compression gain energy; the run takes %.5g", given,
            e->uniform.qp);
  return OK;
}

static status make_field(material_entry *e, error *err) {
  if (e->medium.data.kind == FIELD_COMPUTED) return OK;
  if (e->medium.data.kind != FIELD_CONSTANT) {
    e->field = medium_field(&e->medium);
    return OK;
  }
  double values[MATERIAL_VALUES];
  material_to_values(&e->uniform, values);
  TRY(field_data_constant(MATERIAL_VALUES, values, &e->constant, err));
  e->field = field_of_data(&e->constant);
  return OK;
}

static status read_source(material_entry *e, const medium_site *site, model *m, error *err) {
  const node *file = node_find(e->keys, "file");
  const bool anisotropic = node_find(e->keys, "stiffness") != NULL || node_find(e->keys, "thomsen") != NULL;
  const char *path = NULL;
  if (file != NULL) TRY(model_input(m, file, &path, err));
  if (anisotropic) {
    TRY(materials_read_anisotropy(e, site, &m->warnings, err));
  } else {
    TRY(medium_read(e->keys, path, site, &e->medium, &m->warnings, err));
    if (e->medium.data.kind == FIELD_CONSTANT) TRY(read_uniform(e, m, err));
  }
  return make_field(e, err);
}

/* Padding follows a table below the box. What lies deeper than this sends nothing back, and is not judged. */
static double depth_below_box(const node *config, const bounds *box, const model *m) {
  static const double least = 200e3;
  const node *keys = node_find(node_find(config, "mesh"), "box");
  const node *asked = node_find(keys, "padding");
  const bool pads =
      keys != NULL ? m->defaults.pads && (asked == NULL || asked->choice) : padding_exists(&m->meshing.padding);
  return pads ? fmax(least, hypot(box->high[0] - box->low[0], box->high[1] - box->low[1])) : 0;
}

medium_site materials_site(const node *config, const bounds *box, bool top_is_known, model *m) {
  return (medium_site){.map = m->projection,
                       .box = {{box->low[0], box->low[1]}, {box->high[0], box->high[1]}},
                       .bottom = box->low[2],
                       .top = top_is_known ? box->high[2] : fmax(box->high[2], 0) + HIGHEST_GROUND,
                       .further = depth_below_box(config, box, m),
                       .attenuates = model_takes_q_of_files(config, m),
                       .may_be_scaled = bounds_longest_side(box) <= LARGEST_SCALED_MESH,
                       .as_version1 = m->defaults.reads_as_version1,
                       .files = &m->values.files};
}

status materials_read_sources(const node *config, const bounds *box, bool top_is_known, model *m, error *err) {
  const medium_site site = materials_site(config, box, top_is_known, m);
  status st = OK;
  for (const node *keys = node_find(config, "materials")->first; keys != NULL && st == OK; keys = keys->next) {
    material_entry *e = find_entry(m, group_of(keys));
    if (e == NULL || e->source != e) continue;
    st = read_source(e, &site, m, err);
    if (e->medium.unused_q) materials_warn_of_unused_q(config, e->medium.path, m);
  }
  return st;
}

/* The mesher may size its cells by the materials, so these are read first. */
static status read_for_box(const node *config, const node *keys, model *m, error *err) {
  double x[2], y[2];
  config_numbers(node_find(keys, "x"), x);
  config_numbers(node_find(keys, "y"), y);
  const double bottom = config_number(keys, "bottom");
  const node *layers = node_find(keys, "layers");
  const node *top = node_find(layers != NULL ? layers->first : keys, "top");
  const bool top_is_known = top == NULL || top->type == KEY_NUMBER;
  const double height = top != NULL ? top->number : 0;
  bounds box = bounds_empty();
  bounds_add(&box, (const double[]){x[0], y[0], bottom});
  bounds_add(&box, (const double[]){x[1], y[1], top_is_known ? height : bottom});
  return materials_read_sources(config, &box, top_is_known, m, err);
}

status model_read_materials(const node *config, model *m, error *err) {
  const node *box = node_find(node_find(config, "mesh"), "box");
  if (m->materials.path != NULL) return OK;
  TRY(list_entries(node_find(config, "materials"), m, err));
  return box != NULL ? read_for_box(config, box, m, err) : OK;
}

bool model_has_material(const model *m, int32_t group) { return materials_find(m, group) != NULL; }

bool model_materials_use_depth(const model *m) {
  for (int64_t i = 0; i < m->materials.count; i++)
    if (m->materials.table[i].medium.data.below_ground) return true;
  return false;
}

bool model_group_is_fluid(const model *m, int32_t group) {
  const material_entry *e = materials_find(m, group);
  return e != NULL && medium_is_fluid_in(&e->medium, group);
}

/* Where it fails, rock stands in until a cell that lies there is refused. */
static material compute_or_rock(const medium *source, int32_t group, const double position[3]) {
  material stuff;
  error ignored;
  return medium_compute(source, group, position, &stuff, &ignored) == OK ? stuff : material_of_speeds(2700, 6000, 3500);
}

material model_material_at(const model *m, int32_t group, const double position[3], double depth) {
  const material_entry *e = materials_find(m, group);
  if (e->medium.data.kind == FIELD_COMPUTED) return compute_or_rock(&e->medium, group, position);
  double at[3];
  field_data_position(&e->medium.data, position, depth, at);
  double values[MATERIAL_VALUES];
  e->field.evaluate(e->field.context, NO_CELL, at, values);
  material stuff = material_of_values(values);
  stuff.stiffness = e->uniform.stiffness;
  return stuff;
}

const double *model_stiffness_of(const model *m, int32_t group) {
  const material_entry *e = materials_find(m, group);
  return e != NULL ? e->uniform.stiffness : NULL;
}

const medium *model_medium_of(const model *m, int32_t group) {
  const material_entry *e = materials_find(m, group);
  return e != NULL ? &e->medium : NULL;
}

void model_materials_free(model_materials *materials) {
  for (int64_t i = 0; i < materials->count; i++) {
    medium_free(&materials->table[i].medium);
    field_data_free(&materials->table[i].constant);
  }
  free(materials->table);
  free(materials->of_cell);
}
