#include "setup/mechanism.h"

#include "base/eigen.h"
#include "base/numbers.h"
#include "base/vector.h"
#include "text/text.h"

#include <math.h>

typedef struct nodal_plane {
  double strike, dip, rake;
} nodal_plane;

/* A tensor's parts after Vavrycuk (2015). The sizes of the shares add up to 1. */
typedef struct mechanism {
  double isotropic, clvd, double_couple;
  nodal_plane planes[2]; /* Of the best double couple. The first dips less. */
} mechanism;

/* The inverse of fault_tensor. A vertical plane gets a strike under 180, and a level one strikes north. */
static nodal_plane plane_of(const double normal[3], const double slip[3]) {
  static const double rounding = 1e-7;
  const bool is_vertical = fabs(normal[2]) < rounding;
  const bool is_level = hypot(normal[0], normal[1]) < rounding;
  const bool strikes_back = fabs(normal[1]) < rounding ? normal[0] < 0 : normal[1] > 0;
  const bool is_turned = is_vertical ? strikes_back : normal[2] < 0;
  const double sign = is_turned ? -1 : 1;
  const double s = is_level ? 0 : atan2(-sign * normal[1], sign * normal[0]);
  const double d = acos(fmin(1, fabs(normal[2])));
  const double along[3] = {sin(s), cos(s), 0};
  const double up_dip[3] = {-cos(d) * cos(s), cos(d) * sin(s), sin(d)};
  const double rake = atan2(sign * vector_dot(slip, up_dip), sign * vector_dot(slip, along));
  return (nodal_plane){fmod(s / DEGREE + 360, 360), d / DEGREE, rake / DEGREE};
}

static mechanism mechanism_of(const double tensor[STRESSES]) {
  static const double lift = 2; /* Makes all the eigenvalues positive. */
  const double size = scalar_moment(tensor);
  double a[3][3], axes[3][3];
  for (int i = 0; i < 3; i++)
    for (int j = 0; j < 3; j++) a[i][j] = tensor[stress_of_axes[i][j]] / size + lift * (i == j);
  diagonalize(a, axes);
  int t = 0, p = 2; /* The axes of tension and of pressure. */
  for (int i = 0; i < 3; i++) {
    if (a[i][i] > a[t][t]) t = i;
    if (a[i][i] < a[p][p]) p = i;
  }
  const double mean = (a[0][0] + a[1][1] + a[2][2]) / 3;
  const double imbalance = 3 * (a[t][t] + a[p][p] - 2 * mean);
  const double isotropic = mean - lift;
  const double clvd = 2 * imbalance / 3;
  const double couple = (a[t][t] - a[p][p] - fabs(imbalance)) / 2;
  const double total = fabs(isotropic) + fabs(clvd) + couple;
  double sum[3], difference[3];
  for (int i = 0; i < 3; i++) {
    sum[i] = (axes[t][i] + axes[p][i]) / M_SQRT2;
    difference[i] = (axes[t][i] - axes[p][i]) / M_SQRT2;
  }
  const nodal_plane one = plane_of(sum, difference);
  const nodal_plane other = plane_of(difference, sum);
  const bool dip_alike = fabs(one.dip - other.dip) < 1e-5;
  const bool in_order = dip_alike ? fmod(one.strike + 0.5, 360) < fmod(other.strike + 0.5, 360) : one.dip < other.dip;
  return (mechanism){isotropic / total, clvd / total, couple / total, {in_order ? one : other, in_order ? other : one}};
}

static void describe_plane(nodal_plane plane, char *text, size_t size) {
  const long rake = lround(plane.rake);
  text_append(text, size, "%ld/%ld/%ld", lround(plane.strike) % 360, lround(plane.dip), rake == -180 ? 180 : rake);
}

void mechanism_describe(const double tensor[STRESSES], char *text, size_t size) {
  const mechanism m = mechanism_of(tensor);
  const long couple = lround(100 * m.double_couple);
  const long clvd = lround(100 * fabs(m.clvd));
  const long isotropic = lround(100 * fabs(m.isotropic));
  if (couple > 0) {
    text_append(text, size, "strike/dip/rake ");
    describe_plane(m.planes[0], text, size);
    text_append(text, size, " or ");
    describe_plane(m.planes[1], text, size);
    text_append(text, size, "; ");
  }
  text_append(text, size, "%ld%% double couple", couple);
  if (clvd > 0) text_append(text, size, ", %ld%% CLVD", clvd);
  if (isotropic > 0) text_append(text, size, ", %ld%% %s", isotropic, m.isotropic > 0 ? "explosion" : "implosion");
}

static void turn(double degrees, double *x, double *y) {
  const double c = cos(degrees * M_PI / 180);
  const double s = sin(degrees * M_PI / 180);
  const double east = *x;
  const double north = *y;
  *x = c * east - s * north;
  *y = s * east + c * north;
}

void vector_turn(double convergence, double vector[3]) { turn(convergence, &vector[0], &vector[1]); }

void tensor_turn(double convergence, double tensor[STRESSES]) {
  if (convergence == 0) return;
  const double mean = (tensor[SXX] + tensor[SYY]) / 2;
  double half_difference = (tensor[SXX] - tensor[SYY]) / 2;
  turn(2 * convergence, &half_difference, &tensor[SXY]);
  turn(convergence, &tensor[SXZ], &tensor[SYZ]);
  tensor[SXX] = mean + half_difference;
  tensor[SYY] = mean - half_difference;
}
