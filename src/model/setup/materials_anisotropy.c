/* The keys `stiffness` and `thomsen` of a material. */
#include "setup/materials_entry.h"

#include "earth/plausible.h"

#include <stdio.h>
#include <string.h>

static status refuse_other_keys(const node *keys, const node *law, error *err) {
  const bool by_thomsen = strcmp(law->key, "thomsen") == 0;
  for (const node *key = keys->first; key != NULL; key = key->next) {
    char word[32];
    snprintf(word, sizeof word, " %s ", key->key);
    if (key == law || strstr(by_thomsen ? " group rho vp vs qp qs " : " group rho qp qs ", word) != NULL) continue;
    return refuse(err, key, "cannot go with %s, which takes only %s and one Q, as numbers; remove it", law->key,
                  by_thomsen ? "rho, vp, vs" : "rho");
  }
  const node *varying = medium_first_field(keys);
  if (varying != NULL) return refuse(err, varying, "an anisotropic solid is uniform in its group; give a number");
  static const char *const needed[] = {"rho", "vp", "vs"};
  for (int i = 0; i < (by_thomsen ? 3 : 1); i++) {
    if (node_find(keys, needed[i]) != NULL) continue;
    return refuse(err, keys, "'%s' is missing; give %s", needed[i],
                  i == 0 ? "the density in kg/m^3" : "that speed along the axis of symmetry in m/s");
  }
  return OK;
}

/* The list has the upper triangle of Voigt's matrix, row by row. */
static void read_constants(const node *law, double stiffness[STIFFNESS_SIZE]) {
  const node *next = law->first;
  for (int i = 0; i < VX; i++) {
    for (int j = i; j < VX; j++) {
      const char name[] = {'c', (char)('1' + i), (char)('1' + j), '\0'};
      const node *value = law->kind == NODE_LIST ? next : node_find(law, name);
      const int row = stress_of_voigt[i], column = stress_of_voigt[j];
      stiffness[row * VX + column] = value != NULL ? value->number : 0;
      stiffness[column * VX + row] = stiffness[row * VX + column];
      if (next != NULL) next = next->next;
    }
  }
}

static status read_thomsen(const node *keys, const node *law, double stiffness[STIFFNESS_SIZE], error *err) {
  const thomsen t = {config_number(keys, "vp"),    config_number(keys, "vs"),   config_number(law, "epsilon"),
                     config_number(law, "delta"),  config_number(law, "gamma"), config_number(law, "dip"),
                     config_number(law, "azimuth")};
  if (t.vs == 0) return refuse(err, law, "a fluid cannot be anisotropic; give a vs above 0");
  if (t.vs >= t.vp) return refuse(err, node_find(keys, "vs"), "must be below vp; are they swapped, or is vp in km/s?");
  if (anisotropy_from_thomsen(config_number(keys, "rho"), &t, stiffness)) return OK;
  return refuse(err, node_find(law, "delta"), "no stiffness has this delta; with these speeds it must be over %.4g",
                (t.vs * t.vs / (t.vp * t.vp) - 1) / 2);
}

static status read_one_q(const node *keys, material *out, error *err) {
  const node *qp = node_find(keys, "qp");
  const node *qs = node_find(keys, "qs");
  const node *given = qs != NULL ? qs : qp;
  out->qp = out->qs = given != NULL ? given->number : 0;
  if (qp == NULL || qp->number == out->qp) return OK;
  return refuse(err, qp, "in an anisotropic solid one Q serves all waves; give only qs, or the same for both");
}

status materials_read_anisotropy(material_entry *e, const medium_site *site, warnings *notes, error *err) {
  const node *constants = node_find(e->keys, "stiffness");
  const node *law = constants != NULL ? constants : node_find(e->keys, "thomsen");
  TRY(refuse_other_keys(e->keys, law, err));
  if (constants != NULL) read_constants(law, e->stiffness);
  if (constants == NULL) TRY(read_thomsen(e->keys, law, e->stiffness, err));
  if (!anisotropy_is_positive_definite(e->stiffness)) {
    return refuse(err, law, "the stiffness is not positive definite, so some strain would release energy; check %s",
                  constants != NULL ? "the constants, whose indices 4, 5 and 6 are yz, xz and xy"
                                    : "epsilon, delta and gamma, which are fractions and not per cent");
  }
  e->uniform = anisotropy_material(config_number(e->keys, "rho"), e->stiffness);
  TRY(read_one_q(e->keys, &e->uniform, err));
  finding f = {0};
  if (material_judge(&e->uniform, constants != NULL, site->may_be_scaled, &f) == PLAUSIBLE) return OK;
  if (f.verdict == SCALED) {
    warn_with(notes, node_error, e->keys, "%s", f.text);
    return OK;
  }
  const node *blamed = node_find(e->keys, meaning_name(f.quantity));
  return refuse(err, blamed != NULL ? blamed : law, "%s", f.text);
}
