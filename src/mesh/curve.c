#include "mesh/curve.h"

#include "base/numbers.h"
#include "mesh/geometry.h"

#include <math.h>

enum { LEVELS = 21, OCTANTS = 8, FRAMES = 3 * OCTANTS };

/* The curve visits a cube's octants in Gray-code order, as seen in the cube's frame: a mirror (3 bits) and a turn of
 * the axes (0 to 2). Each octant has a frame of its own, so that it ends where the next begins. */
static const unsigned OCTANT_MIRROR[OCTANTS] = {0, 0, 0, 3, 3, 6, 6, 5};
static const unsigned OCTANT_TURN[OCTANTS] = {1, 2, 2, 0, 0, 2, 2, 1};

typedef struct curve_step {
  uint8_t rank, frame;
} curve_step;

static unsigned turned(unsigned bits, unsigned turn) { return (bits << turn | bits >> (3 - turn)) % OCTANTS; }

static void tabulate(curve_step steps[FRAMES][OCTANTS]) {
  for (unsigned frame = 0; frame < FRAMES; frame++)
    for (unsigned rank = 0; rank < OCTANTS; rank++) {
      const unsigned mirror = frame % OCTANTS;
      const unsigned turn = frame / OCTANTS;
      const unsigned next = (turn + OCTANT_TURN[rank]) % 3 * OCTANTS + (mirror ^ turned(OCTANT_MIRROR[rank], turn));
      steps[frame][mirror ^ turned(rank ^ rank >> 1, turn)] = (curve_step){(uint8_t)rank, (uint8_t)next};
    }
}

status mesh_curve_keys(const mesh *m, uint64_t *keys, error *err) {
  const bounds box = mesh_bounds(m);
  const double length = bounds_longest_side(&box);
  const double points = 1 << LEVELS;
  if (m->cell_count > 0 && !isnormal(length)) return fail(err, BAD_INPUT, "the mesh's length is %g", length);
  curve_step steps[FRAMES][OCTANTS];
  tabulate(steps);
  for (local_index cell = 0; cell < m->cell_count; cell++) {
    double center[3];
    mesh_cell_center(m, cell, center);
    uint32_t at[3];
    for (int axis = 0; axis < 3; axis++)
      at[axis] = (uint32_t)clamp_real((center[axis] - box.low[axis]) / length * points, 0, points - 1);
    uint64_t key = 0;
    curve_step step = {0};
    for (int level = LEVELS - 1; level >= 0; level--) {
      step = steps[step.frame][(at[0] >> level & 1) | (at[1] >> level & 1) << 1 | (at[2] >> level & 1) << 2];
      key = key * OCTANTS + step.rank;
    }
    keys[cell] = key;
  }
  return OK;
}
