#include "earth/plausible.h"

#include "physics/attenuation.h"
#include "physics/material.h"

#include <stdarg.h>
#include <stdio.h>

/* The bounds of real materials in SI units, wide of any rock, ice, soil, liquid or gas. */
static const double LIGHTEST_CONDENSED = 30, HEAVIEST = 30000;
static const double SLOWEST_P = 20, SLOWEST_S = 10, FASTEST_IN_GAS = 1400, FASTEST = 20000;

__attribute__((format(printf, 4, 5))) static verdict find(finding *out, verdict v, meaning quantity, const char *format,
                                                          ...) {
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(out->text, sizeof out->text, format, arguments);
  va_end(arguments);
  out->quantity = quantity;
  return out->verdict = v;
}

static verdict find_speed(finding *out, bool by_moduli, bool shear, double speed, const char *extreme) {
  if (!by_moduli) {
    return find(out, WRONG_UNIT, shear ? MEANS_VS : MEANS_VP,
                "%g m/s is too %s for any material; give m/s, not km/s or cm/s", speed, extreme);
  }
  return find(out, WRONG_UNIT, shear ? MEANS_MU : MEANS_LAMBDA,
              "gives %s %g m/s, too %s for any material; give moduli in Pa, not GPa, and rho in kg/m^3",
              shear ? "vs" : "vp", speed, extreme);
}

static verdict find_bulk(finding *out, bool by_moduli, double vp, double vs) {
  if (by_moduli) return find(out, UNPHYSICAL, MEANS_LAMBDA, "the bulk modulus, lambda + 2/3 mu, must be above 0");
  const char *hint = vs > vp ? "; are they swapped?" : "";
  if (vp < SLOWEST_P && vs > SLOWEST_P) hint = "; is vp in km/s?";
  return find(out, UNPHYSICAL, MEANS_VS,
              "vp %g with vs %g makes the bulk modulus zero or negative: vp must be over 1.155 times vs%s", vp, vs,
              hint);
}

verdict material_judge(const material *m, bool by_moduli, bool may_be_scaled, finding *out) {
  const double vp = material_vp(m);
  const double vs = material_vs(m);
  const bool light = m->rho < LIGHTEST_CONDENSED;
  if (!(m->rho > 0)) return find(out, UNPHYSICAL, MEANS_RHO, "%g kg/m^3 is no density; give one above 0", m->rho);
  if (isinf(vs)) return find_speed(out, by_moduli, true, vs, "fast");
  if (!(3 * m->lambda + 2 * m->mu > 0) || m->mu < 0) return find_bulk(out, by_moduli, vp, vs);
  for (int shear = 1; shear >= 0; shear--) {
    const double q = shear ? m->qs : m->qp;
    if (q == 0 || (q >= LEAST_Q && isfinite(q))) continue;
    return find(out, UNPHYSICAL, shear ? MEANS_QS : MEANS_QP,
                "a Q of %g, at vs %g m/s, is below the least that can be fitted, %d; give Q itself, not 1/Q", q, vs,
                LEAST_Q);
  }
  if (light && vp < SLOWEST_P && may_be_scaled) {
    return find(out, SCALED, MEANS_NOTHING, "rho %g and vp %g are not in SI units; the run takes them as they are",
                m->rho, vp);
  }
  if (light && (vs > 0 || vp > FASTEST_IN_GAS)) {
    return find(out, WRONG_UNIT, MEANS_RHO,
                "%g kg/m^3 is too light for a solid or a liquid; if it is in g/cm^3, write %g", m->rho, 1000 * m->rho);
  }
  if (m->rho > HEAVIEST) {
    return find(out, WRONG_UNIT, MEANS_RHO, "%g kg/m^3 is too dense for any material; give kg/m^3", m->rho);
  }
  if (!(vp <= FASTEST)) return find_speed(out, by_moduli, false, vp, "fast");
  if (vp < SLOWEST_P) return find_speed(out, by_moduli, false, vp, "slow");
  if (vs > 0 && vs < SLOWEST_S) return find_speed(out, by_moduli, true, vs, "slow");
  return out->verdict = PLAUSIBLE;
}

bool material_is_too_fast(const material *m) { return material_vp(m) > FASTEST; }

double material_most_qp(const material *m) {
  return m->qs > 0 ? 0.75 * (m->lambda + 2 * m->mu) / m->mu * m->qs : INFINITY;
}
