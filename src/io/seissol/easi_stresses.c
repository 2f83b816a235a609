/* The components that make a stress from how near to failure the best-oriented fault is, after Aochi and Madariaga
 * (2003) and Ulrich et al. (2019). That fault's plane is at the angle pi / 4 - atan(mu_s) / 2 to the greatest
 * compression, and on it the possible drop of stress is the share R of the drop from static to dynamic strength. x is
 * east and y north. */
#include "seissol/easi_parts.h"

#include "base/numbers.h"
#include "base/stress.h"
#include "base/vector.h"

/* The parameters of all three kinds start alike. */
enum { MU_D, MU_S, COHESION, SHAPE, LOAD, RATIO, STRIKE, DIP, RAKE, MOST_PARAMETERS };
enum { VERTICAL_AXIS = DIP, IS_DIP_SLIP = RAKE };

#define COMMON "mu_d", "mu_s", "cohesion", "s2ratio"
static const name_list of_optimal = {9, {COMMON, "effectiveConfiningStress", "R", "strike", "dip", "rake"}};
static const name_list of_andersonian = {8, {COMMON, "sig_zz", "S", "SH_max", "S_v"}};
static const name_list of_aochi = {9, {COMMON, "s_zz", "R", "strike", "dip", "DipSlipFaulting"}};

/* The numbers are each parameter's constant, and then each one's input or -1. */
static status read_parameters(builder *b, component *c, const name_list *parameters, const name_list *in,
                              name_list *out) {
  const node *constants = node_find(c->keys, "constants");
  c->count = parameters->count;
  TRY(easi_reserve(b, c, 2 * c->count));
  for (const node *n = constants != NULL && constants->kind == NODE_MAP ? constants->first : NULL; n != NULL;
       n = n->next) {
    if (name_list_find(parameters, n->key) < 0) return refuse(b->err, n, "%s has no such constant", c->kind->tag);
  }
  for (int i = 0; i < parameters->count; i++) {
    const node *constant = node_find(constants, parameters->names[i]);
    int input = -1;
    if (constant != NULL) TRY(easi_number(b, constant, constant->text, &c->numbers[i]));
    if (constant == NULL) TRY(easi_input(b, c->keys, parameters->names[i], in, &input));
    c->numbers[c->count + i] = input;
  }
  *out = (name_list){STRESSES, {"b_xx", "b_yy", "b_zz", "b_xy", "b_yz", "b_xz"}};
  return OK;
}

static status read_optimal(builder *b, component *c, const name_list *in, name_list *out) {
  return read_parameters(b, c, &of_optimal, in, out);
}

static status read_andersonian(builder *b, component *c, const name_list *in, name_list *out) {
  return read_parameters(b, c, &of_andersonian, in, out);
}

static status read_aochi(builder *b, component *c, const name_list *in, name_list *out) {
  return read_parameters(b, c, &of_aochi, in, out);
}

static void gather(const component *c, const double *in, double p[MOST_PARAMETERS]) {
  for (int64_t i = 0; i < c->count; i++) {
    const int input = (int)c->numbers[c->count + i];
    p[i] = input >= 0 ? in[input] : c->numbers[i];
  }
}

static double best_angle(const double p[MOST_PARAMETERS]) { return M_PI / 4 - atan(p[MU_S]) / 2; }

/* The principal values, the greatest compression first. `load` lies `offset` radii from the centre of Mohr's circle. */
static void find_principal(const double p[MOST_PARAMETERS], double load, double ratio, double offset, double out[3]) {
  const double angle = best_angle(p);
  const double friction = p[MU_D] + ratio * (p[MU_S] - p[MU_D]);
  const double radius =
      (friction * load + ratio * p[COHESION]) / (sin(2 * angle) + friction * (cos(2 * angle) + offset));
  const double centre = load - offset * radius;
  out[0] = centre + radius;
  out[1] = centre + (2 * p[SHAPE] - 1) * radius;
  out[2] = centre - radius;
}

static double offset_of_mean(const double p[MOST_PARAMETERS]) { return (2 * p[SHAPE] - 1) / 3; }

/* The first principal axis is turned by `angle` from the slip towards the normal. The second is across both. */
static void compose(const double principal[3], double factor, double strike, double dip, double rake, double angle,
                    double out[STRESSES]) {
  const double along[3] = {sin(strike), cos(strike), 0};
  const double up_dip[3] = {-cos(strike) * cos(dip), sin(strike) * cos(dip), sin(dip)};
  double normal[3], axes[3][3];
  vector_cross(along, up_dip, normal);
  for (int d = 0; d < 3; d++) {
    const double slip = cos(rake) * along[d] + sin(rake) * up_dip[d];
    axes[0][d] = cos(angle) * slip + sin(angle) * normal[d];
    axes[2][d] = cos(angle) * normal[d] - sin(angle) * slip;
  }
  vector_cross(axes[2], axes[0], axes[1]);
  for (int s = 0; s < STRESSES; s++) {
    out[s] = 0;
    for (int k = 0; k < 3; k++)
      out[s] += factor * principal[k] * axes[k][axes_of_stress[s][0]] * axes[k][axes_of_stress[s][1]];
  }
}

static status map_optimal(const component *c, const visit *v, const double *in, double *out) {
  (void)v;
  double p[MOST_PARAMETERS] = {0}, principal[3];
  gather(c, in, p);
  find_principal(p, fabs(p[LOAD]), p[RATIO], offset_of_mean(p), principal);
  compose(principal, -1, p[STRIKE] * DEGREE, p[DIP] * DEGREE, p[RAKE] * DEGREE, -best_angle(p), out);
  return OK;
}

/* One principal axis is vertical, and the stress is scaled so that it has the load. */
static status map_andersonian(const component *c, const visit *v, const double *in, double *out) {
  (void)v;
  double p[MOST_PARAMETERS] = {0}, s[3];
  gather(c, in, p);
  find_principal(p, fabs(p[LOAD]), 1 / (1 + p[RATIO]), offset_of_mean(p), s);
  const int vertical = p[VERTICAL_AXIS] == 1 ? 0 : 2 - (p[VERTICAL_AXIS] == 2);
  const double by_axis[3] = {s[vertical == 0 ? 1 : 0], s[vertical == 2 ? 1 : 2], s[vertical]};
  compose(by_axis, -fabs(p[LOAD]) / s[vertical], p[STRIKE] * DEGREE, 0, 0, 0, out);
  out[stress_of_axes[2][2]] = -fabs(p[LOAD]);
  out[stress_of_axes[0][2]] = out[stress_of_axes[1][2]] = 0;
  return OK;
}

/* It is divided by the load. */
static status map_aochi(const component *c, const visit *v, const double *in, double *out) {
  (void)v;
  double p[MOST_PARAMETERS] = {0}, principal[3];
  gather(c, in, p);
  const bool dips = p[IS_DIP_SLIP] != 0;
  find_principal(p, p[LOAD], p[RATIO], dips ? -cos(2 * (best_angle(p) - p[DIP] * DEGREE)) : 0, principal);
  compose(principal, 1 / p[LOAD], p[STRIKE] * DEGREE, p[DIP] * DEGREE, dips ? -M_PI / 2 : 0, best_angle(p), out);
  return OK;
}

const component_kind easi_stresses[] = {{.tag = "!OptimalStress", .read = read_optimal, .map = map_optimal},
                                        {.tag = "!AndersonianStress", .read = read_andersonian, .map = map_andersonian},
                                        {.tag = "!STRESS_STR_DIP_SLIP_AM", .read = read_aochi, .map = map_aochi},
                                        {0}};
