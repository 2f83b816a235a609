#include "medium.h"

#include <math.h>

#define BY_SPEEDS(density, vp, vs)                                                                                     \
  { .rho = (density), .lambda = (density) * ((vp) * (vp)-2 * (vs) * (vs)), .mu = (density) * (vs) * (vs) }

const material ROCK = BY_SPEEDS(2600, 4000.0, 2200.0);
const material SEDIMENT = BY_SPEEDS(2000, 2400.0, 1000.0);
const material WATER = BY_SPEEDS(1000, 1500.0, 0.0);
const material AIR = BY_SPEEDS(1.225, 340.0, 0.0);

const int STRESS_AXES[VX][2] = {{0, 0}, {1, 1}, {2, 2}, {0, 1}, {1, 2}, {0, 2}};
const int STRESS_OF[3][3] = {{SXX, SXY, SXZ}, {SXY, SYY, SYZ}, {SXZ, SYZ, SZZ}};

double p_speed(material m) { return sqrt((m.lambda + 2 * m.mu) / m.rho); }
double s_speed(material m) { return sqrt(m.mu / m.rho); }
double slowest_speed(material m) { return m.mu > 0 ? s_speed(m) : p_speed(m); }

void hooke(material m, double gradient[3][3], double stress[VX]) {
  const double dilatation = gradient[0][0] + gradient[1][1] + gradient[2][2];
  for (int k = 0; k < VX; k++) {
    const int i = STRESS_AXES[k][0], j = STRESS_AXES[k][1];
    stress[k] = m.mu * (gradient[i][j] + gradient[j][i]) + (i == j ? m.lambda * dilatation : 0);
  }
}
