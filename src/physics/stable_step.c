#include "physics/stable_step.h"

#include "base/hash.h"
#include "base/numbers.h"
#include "base/vector.h"

#include <math.h>
#include <string.h>

/* For 2, 3 and 4 faces, by order: with m the largest eigenvalue of their sum of lift times trace, and m1 = order *
 * (order + 2) / 3 that of one face, this is (m / m1 - 1) / (faces - 1). */
static const double OVERLAPS[][3] = {[2] = {0.612372, 0.556186, 0.500000}, {0.506314, 0.444707, 0.417423},
                                     {0.461010, 0.397854, 0.321725},       {0.437353, 0.373977, 0.311018},
                                     {0.423400, 0.360049, 0.269503},       {0.414466, 0.351191, 0.269722}};

/* The estimate is up to 3.7% above the exact bound, and 5.4% at order 2. Fluids blow up from 1.05 times the step. */
static const double SAFETY = 0.95, SAFETY_AT_ORDER_2 = 0.93;

/* The eigenvalue is rounded up to 1 + level / LEVELS times that of the largest face alone. It is below 3 times that. */
enum { LEVELS = 1024, TOP_LEVEL = 2 * LEVELS };

enum { STRESS_BLOCK, VELOCITY_BLOCK, BLOCKS, MOST_ROWS = 6, MOST_ENTRIES = 21, P_WAVE = 0, S_WAVE, WAVES };

/* The projectors on to what each face's P and S waves carry. They are symmetric: row i has its first i + 1 entries. */
typedef struct block {
  int rows;
  double projector[CELL_FACES][WAVES][MOST_ENTRIES + 1];
} block;

typedef struct damping {
  double rate[CELL_FACES][WAVES]; /* Speed times area over volume, as a share of the largest. */
  bool is_fluid;
  block blocks[BLOCKS];
} damping;

static void project_velocities(const double n[3], double projector[WAVES][MOST_ENTRIES + 1]) {
  for (int i = 0, entry = 0; i < 3; i++) {
    for (int j = 0; j <= i; j++, entry++) {
      projector[P_WAVE][entry] = n[i] * n[j];
      projector[S_WAVE][entry] = (i == j) - n[i] * n[j];
    }
  }
}

/* In Mandel's notation. `ratio` is vs / vp. */
static void project_stresses(const double n[3], double ratio, double projector[WAVES][MOST_ENTRIES + 1]) {
  const double h = M_SQRT1_2;
  const double root_bulk = sqrt(fmax(0, 3 - 4 * ratio * ratio));
  const double root_shear = M_SQRT2 * ratio;
  const double strain_of[MOST_ROWS][3] = {
      {n[0], 0, 0},           {0, n[1], 0}, {0, 0, n[2]}, {h * n[1], h * n[0], 0}, {0, h * n[2], h * n[1]},
      {h * n[2], 0, h * n[0]}};
  double strain[MOST_ROWS], stress[MOST_ROWS];
  for (int i = 0, entry = 0; i < MOST_ROWS; i++) {
    strain[i] = vector_dot(strain_of[i], n);
    stress[i] = root_shear * strain[i] + (i < 3) * (root_bulk - root_shear) / 3;
    for (int j = 0; j <= i; j++, entry++) {
      projector[P_WAVE][entry] = stress[i] * stress[j];
      projector[S_WAVE][entry] = 2 * (vector_dot(strain_of[i], strain_of[j]) - strain[i] * strain[j]);
    }
  }
}

/* By elimination, which spoils the matrix. */
static inline bool is_positive_definite(double *a, int rows) {
#pragma GCC unroll 6
  for (int k = rows - 1; k >= 0; k--) {
    const double *last = a + k * (k + 1) / 2;
    if (!(last[k] > 0)) return false;
    const double inverse = 1 / last[k];
#pragma GCC unroll 6
    for (int i = 0; i < k; i++) {
#pragma GCC unroll 6
      for (int j = 0; j <= i; j++) a[i * (i + 1) / 2 + j] -= last[i] * inverse * last[j];
    }
  }
  return true;
}

/* Whether the identity, less the faces' projectors with these weights, is positive definite. */
static inline bool leaves_positive(const block *b, unsigned faces, const double weight[CELL_FACES][WAVES], int rows) {
  double a[MOST_ENTRIES + 1] = {[0] = 1, [2] = 1, [5] = 1, [9] = 1, [14] = 1, [20] = 1};
  const int entries = (rows * (rows + 1) / 2 + 1) / 2 * 2; /* In pairs, for vectors. */
  for (int face = 0; face < CELL_FACES; face++) {
    if ((faces >> face & 1) == 0) continue;
    const double(*projector)[MOST_ENTRIES + 1] = b->projector[face];
    const double p = weight[face][P_WAVE], s = weight[face][S_WAVE];
#pragma GCC unroll 22
    for (int i = 0; i < entries; i++) a[i] -= p * projector[P_WAVE][i] + s * projector[S_WAVE][i];
  }
  return is_positive_definite(a, rows);
}

/* Whether a level is above every eigenvalue of (1 - overlap) diag(F' F) + overlap F' F, where F has a column for each
 * wave of the faces in the bit set. That holds if the Schur complement, which has the block's size, is positive.
 *
 * A face takes at most the weight of its P wave from any eigenvalue of that. In a fluid's stress it takes just that
 * much, so the sum of those weights often tells. */
static bool is_above(const damping *d, const block *b, unsigned faces, double overlap, int level) {
  static const double rounding = 1e-4; /* The normals have a length of 1 only to 1 / SHAPE_UNITS. */
  const double eigenvalue = 1 + (double)level / LEVELS;
  double weight[CELL_FACES][WAVES], most = 0;
  for (int face = 0; face < CELL_FACES; face++) {
    for (int wave = 0; wave < WAVES; wave++)
      weight[face][wave] = overlap * d->rate[face][wave] / (eigenvalue - (1 - overlap) * d->rate[face][wave]);
    if (faces >> face & 1) most += weight[face][P_WAVE];
  }
  if (most < 1 - rounding) return true;
  if (b->rows < MOST_ROWS) return leaves_positive(b, faces, weight, 3);
  return !(d->is_fluid && most > 1 + rounding) && leaves_positive(b, faces, weight, MOST_ROWS);
}

/* The lowest level from `level` on that is above. */
static int raise_level(const damping *d, const block *b, unsigned faces, double overlap, int level) {
  if (is_above(d, b, faces, overlap, level)) return level;
  int above = TOP_LEVEL;
  while (above - level > 1) {
    const int middle = (level + above) / 2;
    *(is_above(d, b, faces, overlap, middle) ? &above : &level) = middle;
  }
  return above;
}

/* All that the level depends on, in multiples of 1 / SHAPE_UNITS, so that the like cells of a box have the same. */
typedef struct shape {
  int32_t order, ratio, normal[CELL_FACES][3], share[CELL_FACES];
} shape;

static const double SHAPE_UNITS = 1 << 20;

static int find_level(const shape *s) {
  static const unsigned sets[] = {15, 7, 11, 13, 14, 3, 5, 6, 9, 10, 12};
  const double ratio = s->ratio / SHAPE_UNITS;
  damping d = {.is_fluid = s->ratio == 0, .blocks = {[STRESS_BLOCK].rows = MOST_ROWS, [VELOCITY_BLOCK].rows = 3}};
  for (int face = 0; face < CELL_FACES; face++) {
    double normal[3];
    for (int axis = 0; axis < 3; axis++) normal[axis] = s->normal[face][axis] / SHAPE_UNITS;
    d.rate[face][P_WAVE] = s->share[face] / SHAPE_UNITS;
    d.rate[face][S_WAVE] = d.rate[face][P_WAVE] * ratio;
    project_stresses(normal, ratio, d.blocks[STRESS_BLOCK].projector[face]);
    project_velocities(normal, d.blocks[VELOCITY_BLOCK].projector[face]);
  }
  int level = 0;
  for (int i = 0; i < COUNT_OF(sets); i++) {
    const double overlap = OVERLAPS[s->order][__builtin_popcount(sets[i]) - 2];
    for (const block *b = d.blocks; b < d.blocks + BLOCKS; b++) level = raise_level(&d, b, sets[i], overlap, level);
  }
  return level;
}

static int remembered_level(const shape *s) {
  enum { PLACES = 2039 };
  static _Thread_local struct {
    shape of;
    int level;
  } known[PLACES];
  const uint64_t place = hash_bytes(HASH_START, s, sizeof *s) % PLACES;
  if (memcmp(&known[place].of, s, sizeof *s) != 0) {
    known[place].of = *s;
    known[place].level = find_level(s);
  }
  return known[place].level;
}

static int32_t in_units(double x) { return (int32_t)lrint(clamp_real(x, -1, 1) * SHAPE_UNITS); }

double stable_step(int order, const cell_geometry *g, double vp, double vs) {
  double largest = 0;
  for (int face = 0; face < CELL_FACES; face++) largest = fmax(largest, g->area_over_volume[face]);
  shape s = {.order = order, .ratio = in_units(vs / vp)};
  for (int face = 0; face < CELL_FACES; face++) {
    s.share[face] = in_units(g->area_over_volume[face] / largest);
    for (int axis = 0; axis < 3; axis++) s.normal[face][axis] = in_units(g->normal[face][axis]);
  }
  const double one_face = order * (order + 2) / 3.0 * largest * vp;
  const double eigenvalue = one_face * (1 + (double)remembered_level(&s) / LEVELS);
  return (order > 2 ? SAFETY : SAFETY_AT_ORDER_2) * 2 / eigenvalue;
}
