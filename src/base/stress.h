/* The six components of a symmetric tensor, such as a stress or a moment, in the order xx yy zz xy yz xz. That is not
 * Voigt's order. */
#pragma once

enum { STRESSES = 6, NORMAL_STRESSES = 3 };

static const int stress_of_axes[3][3] = {{0, 3, 5}, {3, 1, 4}, {5, 4, 2}};
static const int axes_of_stress[STRESSES][2] = {{0, 0}, {1, 1}, {2, 2}, {0, 1}, {1, 2}, {0, 2}};
static const char *const stress_names[STRESSES] = {"xx", "yy", "zz", "xy", "yz", "xz"};
