#include "case.h"

const char FLAT_CASE[] =
    "mesh:\n"
    "  box:\n"
    "    {x: [-2000, 2000],\n"
    "     y: [-2000, 2000],\n"
    "     bottom: -2000, padding: false,\n"
    "     layers: [{group: 2, top: 1100, size: 1000}, {group: 1, top: 100, size: 1000}]}\n"
    "order: 4\n"
    "end_time: 20\n"
    "materials:\n"
    "  - {group: 1, rho: 2500, vp: 4000, vs: 2000}\n"
    "  - {group: 2, rho: 1.25, vp: 340, vs: 0}\n"
    "sources: [{position: [30, 70, -900], force: [0, 0, 1], time_function: {brune: {corner_frequency: 1}}}]\n"
    "receivers: {interval: 0.1, points: {r: [1, 2, 3]}}\n";

const char SLOPE_SETTING[] = "mesh.box.layers.1.top=slope.xyz";
const char SLOPE_GRID[] = "-3000 -3000 -50\n3000 -3000 550\n-3000 3000 -350\n3000 3000 250\n";

double slope_at(double x, double y) { return 100 + x / 10 - y / 20; }

void write_fault(FILE *file, int side) {
  fprintf(file, "1.0\nPOINTS %d\n", side * side);
  for (int n = 0; n < side * side; n++) {
    const int along = n % side, down = n / side;
    fprintf(file, "%.3f 10 %.6f 90 90 1e8 %.4f 0.1\n0 100 4 0 0 0 0\n0 %d %d 0\n", -1500 + 3000.0 * along / side,
            0.15 + 1.5 * down / side, 2 - 1.0 * n / (side * side), 100 + 20 * (n % 7), 900 - 20 * (n % 7));
  }
}
