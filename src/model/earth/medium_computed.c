/* A medium that is computed at each point: from an easi file, or from quantities that are fields of their own. It has
 * no nodes that could be judged beforehand, so each sample is. */
#include "earth/medium_parts.h"

#include "config/keys.h"
#include "earth/plausible.h"
#include "earth/value.h"
#include "mesh/geometry.h"

#include <math.h>

/* The mesher looks for changes between so many levels, as it does in a grid. */
enum { LEVELS = 33 };

/* In m/s. SeisSol runs set-ups whose deep rock is faster than any real one, so those get only a warning. */
static const double FASTEST_IN_EASI = 1e6;

static const char *const easi_names[MATERIAL_PROPERTIES] = {
    [MEANS_RHO] = "rho", [MEANS_LAMBDA] = "lambda", [MEANS_MU] = "mu", [MEANS_QP] = "Qp", [MEANS_QS] = "Qs"};

const node *medium_first_field(const node *keys) {
  const node *found = node_find(keys, "easi");
  for (meaning q = 0; q <= MEANS_QS && found == NULL; q++) {
    const node *key = node_find(keys, meaning_name(q));
    if (key != NULL && key->type != KEY_NUMBER) found = key;
  }
  return found;
}

/* A file without mu is that of a fluid. */
static status ask_easi(medium *m, const node *file, meaning q, const medium_site *site, bool *gives, error *err) {
  material_relations *r = &m->relations;
  if (easi_names[q] == NULL || !relations_wants(r, q)) return OK;
  TRY(values_easi_supplies(site->files, file, easi_names[q], gives, err));
  if (*gives && q >= MEANS_QP && !site->attenuates) {
    m->unused_q = true;
    *gives = false;
  }
  if (q == MEANS_MU && !*gives && r->has[MEANS_LAMBDA]) r->has[q] = r->constant[q] = true;
  r->has[q] |= *gives;
  return OK;
}

static status check_parts(medium *m, const node *file, const medium_site *site, error *err) {
  bool is_anisotropic = false;
  if (file == NULL) return relations_check(&m->relations, m->keys, NULL, err);
  if (!m->relations.has[MEANS_LAMBDA]) TRY(values_easi_supplies(site->files, file, "c11", &is_anisotropic, err));
  if (is_anisotropic)
    return refuse(err, file, "it is anisotropic; give each group a `stiffness`, as seissolc import does");
  if (!m->relations.has[MEANS_RHO] || !(m->relations.has[MEANS_LAMBDA] || m->relations.has[MEANS_VP]))
    return refuse(err, file, "it gives no '%s'", m->relations.has[MEANS_RHO] ? "lambda" : "rho");
  return relations_check(&m->relations, m->keys, "the easi file has moduli", err);
}

static status make_levels(medium *m, int components, const medium_site *site, error *err) {
  TRY(grid_create(NULL, (const int64_t[]){1, 1, LEVELS}, components, &m->data.nodes, err));
  for (int i = 0; i < LEVELS; i++)
    m->data.nodes.axes[2].at[i] = (site->top - site->bottom) * i / (LEVELS - 1) - site->top;
  return OK;
}

status medium_read_computed(medium *m, const medium_site *site, warnings *notes, error *err) {
  const node *file = node_find(m->keys, "easi");
  value_source sources[MATERIAL_PROPERTIES];
  int count = 0;
  m->data.kind = FIELD_COMPUTED;
  m->site = *site;
  TRY(medium_check_keys(m, err));
  for (meaning q = 0; q <= MEANS_QS; q++) {
    const node *key = node_find(m->keys, meaning_name(q));
    bool is_in_file = false;
    if (file != NULL) TRY(ask_easi(m, file, q, site, &is_in_file, err));
    if (!is_in_file && (key == NULL || key->type == KEY_NUMBER)) continue;
    m->relations.constant[q] = false;
    m->components[count] = q;
    sources[count++] = is_in_file ? (value_source){m->keys, easi_names[q]} : (value_source){key, NULL};
  }
  if (file != NULL) TRY(site->files->find(site->files->context, file, &m->path, err));
  TRY(check_parts(m, file, site, err));
  TRY(make_levels(m, count, site, err));
  return values_read(sources, count, site, &m->values, notes, err);
}

static status refuse_sample(const medium *m, const finding *f, const double position[3], error *err) {
  const char *name = f->quantity != MEANS_NOTHING ? meaning_name(f->quantity) : "relations";
  return refuse(err, m->keys, "%s at " POINT_FORMAT ": %s", name, POINT_VALUES(position), f->text);
}

status medium_compute(const medium *m, int32_t group, const double position[3], material *out, error *err) {
  double values[MATERIAL_PROPERTIES], given[MATERIAL_PROPERTIES] = {0};
  TRY(values_at(m->values, group, position, values, err));
  for (int c = 0; c < m->data.nodes.components; c++) {
    const meaning q = m->components[c];
    given[q] = q >= MEANS_QP && values[c] == INFINITY ? 0 : values[c];
    if (q == MEANS_LAMBDA || values[c] >= 0) continue;
    return refuse_sample(m, &(finding){UNPHYSICAL, q, "is negative; give a value of 0 or more"}, position, err);
  }
  *out = relations_apply(&m->relations, given);
  finding f;
  const verdict v = medium_judge(m, out, &m->site, &f);
  const bool is_tolerated = v == WRONG_UNIT && f.quantity == MEANS_LAMBDA && m->path != NULL &&
                            material_is_too_fast(out) && material_vp(out) < FASTEST_IN_EASI;
  return v < WRONG_UNIT || is_tolerated ? OK : refuse_sample(m, &f, position, err);
}

bool medium_is_fluid_in(const medium *m, int32_t group) {
  if (m->data.kind != FIELD_COMPUTED) return m->fluid;
  const rectangle *box = &m->site.box;
  bool fluid = false;
  for (int i = 0; i < 3 * 3 * LEVELS; i++) {
    const int east = i % 3, north = i / 3 % 3;
    const double position[3] = {box->low[0] + (box->high[0] - box->low[0]) * east / 2,
                                box->low[1] + (box->high[1] - box->low[1]) * north / 2,
                                -m->data.nodes.axes[2].at[i / 9]};
    material stuff;
    error ignored;
    if (medium_compute(m, group, position, &stuff, &ignored) != OK) continue;
    fluid = material_is_fluid(&stuff);
    if (!fluid) break;
  }
  return fluid;
}
