/* The keys `mesh` and `boundaries`. */
#include "setup/model.h"

#include "base/alloc.h"
#include "mesh/upright.h"
#include "meshes/mesh_file.h"

#include <math.h>
#include <stdlib.h>

static const double NOTABLE_DISTORTION = 0.01;

/* A stored run goes on with a mesh that is refused today. */
static status read_file(const boundary_rule *rules, int count, model *m, mesh_slice *out, error *err) {
  const comm *ranks = m->problem.ranks;
  status st = mesh_file_read_slices(ranks, m->meshing.path, rules, count, MESH_MUST_BE_JOINED, out, err);
  if (st != BAD_INPUT || m->defaults.checks_mesh_file) return st;
  const error objection = *err;
  slice_free(out);
  st = mesh_file_read_slices(ranks, m->meshing.path, rules, count, MESH_MAY_BE_PIECES, out, err);
  if (st == OK) warn_with(&m->warnings, error_set, NULL, 0, "%s", objection.message);
  return st;
}

status model_read_fault_tag(const node *tag, boundary *out, error *err) {
  if (!is_fault_tag((int64_t)tag->number)) return refuse(err, tag, "is no fault's tag; give " FAULT_TAGS);
  *out = boundary_of_fault((int)tag->number);
  return OK;
}

static status read_rule(const node *rule, boundary_rule *out, error *err) {
  const boundary kind = rule->choice == BOUNDARY_FAULT ? RULE_ANY_FAULT : (boundary)rule->choice;
  *out = (boundary_rule){rule->key, kind, rule->origin, rule->line};
  return rule->kind == NODE_MAP ? model_read_fault_tag(node_find(rule, "fault"), &out->kind, err) : OK;
}

static status load_file(const node *config, const node *file, model *m, mesh_slice *out, error *err) {
  const node *boundaries = node_find(config, "boundaries");
  boundary_rule *rules = alloc_array(boundaries->count, sizeof *rules);
  status st = rules != NULL ? model_input(m, file, &m->meshing.path, err) : fail_memory(err);
  int count = 0;
  for (const node *rule = boundaries->first; rule != NULL && st == OK; rule = rule->next)
    st = read_rule(rule, &rules[count++], err);
  if (st == OK && comm_rank(m->problem.ranks) == 0) st = model_check_file_memory(config, m, err);
  st = comm_agree(m->problem.ranks, st, err);
  if (st != OK) goto done;
  st = read_file(rules, count, m, out, err);
  if (st == OK) m->meshing.padding = mesh_file_padding(m->meshing.path);
done:
  free(rules);
  return st;
}

static bool is_turned(const node *keys) {
  const node *axes = node_find(keys, "axes");
  return axes != NULL && axes->choice;
}

static status turn(const node *keys, const model *m, mesh *cells, error *err) {
  if (padding_exists(&m->meshing.padding))
    return refuse(err, node_find(keys, "axes"), "a box has z up already; remove the key");
  mesh_turn_upright(cells);
  return OK;
}

/* Collective. */
static bool has_air_below(const model *m, const mesh *cells) {
  const mesh_ends ends = mesh_find_ends(cells);
  double rho[2];
  for (int end = 0; end < 2; end++) {
    const bool is_own = ends.z[end] == comm_reduce_real(m->problem.ranks, end == 0 ? COMM_MIN : COMM_MAX, ends.z[end]);
    rho[end] = comm_reduce_real(m->problem.ranks, COMM_MAX, is_own ? m->materials.of_cell[ends.cell[end]].rho : 0);
  }
  return densities_are_upside_down(rho[0], rho[1]);
}

status model_check_upright(const node *config, const mesh_slice *s, model *m, error *err) {
  const node *keys = node_find(config, "mesh");
  const node *file = node_find(keys, "file");
  const node *axes = node_find(keys, "axes");
  const bool is_trusted = axes != NULL ? !is_turned(keys) : !m->defaults.checks_mesh_file;
  const bool has_depths = m->whole.box.high[2] > 0; /* If z pointed down, its rock would lie at positive z. */
  if (file == NULL || is_trusted || !has_depths) return OK;
  const char *sign = has_air_below(m, &s->mesh) ? "air lies at the bottom" : NULL;
  if (mesh_is_upside_down(m->problem.ranks, &s->mesh)) sign = "free surface faces down";
  if (sign == NULL) return OK;
  if (axes != NULL) return refuse(err, axes, "the file has z up already: once turned, its %s; remove the key", sign);
  m->meshing.seems_upside_down = true;
  if (model_materials_use_depth(m))
    return refuse(err, file, "the mesh's %s, so the materials' depths have no ground; " SAY_WHERE_Z_POINTS, sign);
  warn_with(
      &m->warnings, node_error, file,
      "the mesh's %s, so it runs in its own axes, with no ground for depths, maps or SAC headers; " SAY_WHERE_Z_POINTS,
      sign);
  return OK;
}

static const char *remedy_for_slivers(const model_meshing *meshing) {
  if (meshing->path != NULL) return "mesh again (in Gmsh, with Mesh.OptimizeNetgen = 1)";
  if (padding_exists(&meshing->padding))
    return "they lie in a thin layer or under steep terrain, so a run is faster with that thickened or smoothed";
  return "give the layer there a larger min_thickness if it thins out, set the box's max_aspect if it is flat, or "
         "smooth its top if that is steep";
}

static void warn_of_slivers(const node *keys, model *m) {
  const mesh_quality *q = &m->meshing.quality;
  if (q->slivers == 0 || model_is_stand_in(m)) return;
  warn_with(
      &m->warnings, node_error, keys,
      "%lld cell(s) are slivers, which shorten the time step; the worst has a quality of %.2g and lies at " POINT_FORMAT
      "; %s",
      (long long)q->slivers, q->worst, POINT_VALUES(q->worst_at), remedy_for_slivers(&m->meshing));
}

/* The waves take the map's metres for true ones. */
static void warn_of_distortion(const node *keys, model *m) {
  if (keys == NULL) return;
  const double *low = m->whole.box.low, *high = m->whole.box.high;
  const double scale = projection_scale(m->projection, (low[0] + high[0]) / 2, (low[1] + high[1]) / 2);
  if (!(fabs(scale - 1) > NOTABLE_DISTORTION)) return;
  warn_with(&m->warnings, node_error, keys,
            "in the middle of the mesh, distances on this map are %.3g times the true ones, and so are travel times; "
            "give the region's UTM zone, or only an 'origin' near the mesh",
            scale);
}

status model_load_mesh(const node *config, model *m, mesh_slice *out, error *err) {
  const comm *ranks = m->problem.ranks;
  const node *keys = node_find(config, "mesh");
  const node *file = node_find(keys, "file");
  const node *box = node_find(keys, "box");
  if ((file == NULL) == (box == NULL)) return refuse(err, keys, "give either 'file' or 'box'");
  const node *axes = node_find(keys, "axes");
  if (box != NULL && axes != NULL) return refuse(err, axes, "is for a 'file', and a box has z up; remove the key");
  const node *frequency = node_find(keys, "frequency");
  if (box != NULL && frequency != NULL) return refuse(err, frequency, "is for a 'file'; move the key into 'box'");
  TRY(file != NULL ? load_file(config, file, m, out, err) : model_load_box(config, m, out, err));
  if (is_turned(keys)) TRY(turn(keys, m, &out->mesh, err));
  m->whole.cells = out->starts[comm_size(ranks)];
  m->meshing.quality = mesh_measure_quality(ranks, &out->mesh, &m->meshing.padding);
  warn_of_slivers(keys, m);
  m->whole.box = mesh_bounds(&out->mesh);
  bounds_join_ranks(ranks, &m->whole.box);
  if (padding_exists(&m->meshing.padding)) m->whole.box = bounds_shared(&m->whole.box, &m->meshing.padding.box);
  warn_of_distortion(node_find(config, "projection"), m);
  return OK;
}

const double *model_fault_normal(const model *m, int tag) {
  return tag == m->meshing.fault_tag ? m->meshing.fault_normal : NULL;
}

const mesh *model_box_rows(const model *m) { return comm_size(m->problem.ranks) > 1 ? &m->meshing.rows : &m->mesh; }

double model_ground_in_box(const model *m, double height) {
  const padding *around = &m->meshing.padding;
  return padding_exists(around) && height > around->box.high[2] ? around->box.high[2] : height;
}

void model_meshing_free(model_meshing *meshing) {
  free(meshing->description.numbers);
  free(meshing->sample.cells);
  mesh_free(&meshing->rows);
}
