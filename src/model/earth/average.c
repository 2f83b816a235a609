#include "earth/average.h"

#include "base/alloc.h"
#include "base/hash.h"
#include "base/numbers.h"
#include "mesh/geometry.h"
#include "physics/material.h"

#include <math.h>
#include <string.h>

/* Of a cell: the share of the other phase that is put down to the rounding of a mesh's coordinates. */
static const double MOST_IMPURITY = 1e-3;
/* Of a cell's height: a slice that only rounding can have made. */
static const double THINNEST = 1e-9;
/* A slice over which the softest modulus changes by more than this factor is halved, so many times at most. */
static const double GENTLE_CHANGE = 1.25;
enum { MOST_HALVINGS = 8, FEW_POINTS = 32, MANY_POINTS = 128 };

/* Over the samples of one phase, each times its weight. */
typedef struct sums {
  double weight, rho, p_compliance, s_compliance, p_loss, s_loss;
  material first;
  bool varies;
} sums;

enum { SOLID, FLUID, PHASES };

/* A cell may span thousands of a well log's rows. Its section is quadratic between its corners' levels, so the sums
 * over a run of rows follow from that run's sums with the three quadratic Bernstein polynomials as weights. These are
 * kept for blocks of SHORTEST_BLOCK rows, of twice as many and so on, and a cell visits only a few of each length. */
enum { SHORTEST_BLOCK = 8 };

struct table_block {
  sums moments[3][PHASES];
};

static bool sample_within(const medium *m, const double ends[2], const double place[3], material *out) {
  return medium_sample(m, (const double[]){place[0], place[1], clamp_real(place[2], ends[0], ends[1])}, out);
}

static void note_material(sums *s, const material *m) {
  if (s->first.rho == 0) s->first = *m;
  s->varies |= m->rho != s->first.rho || m->lambda != s->first.lambda || m->mu != s->first.mu || m->qp != s->first.qp ||
               m->qs != s->first.qs;
}

static void add(sums phases[PHASES], const material *m, double weight) {
  sums *s = &phases[material_is_fluid(m) ? FLUID : SOLID];
  if (!(weight > 0)) return;
  note_material(s, m);
  const double p = weight / (m->lambda + 2 * m->mu);
  const double shear = material_is_fluid(m) ? 0 : weight / m->mu;
  s->weight += weight;
  s->rho += weight * m->rho;
  s->p_compliance += p;
  s->s_compliance += shear;
  if (m->qp > 0) s->p_loss += p / m->qp;
  if (m->qs > 0) s->s_loss += shear / m->qs;
}

static void add_sums(sums *s, const sums *part, double factor) {
  if (!(part->weight > 0)) return;
  note_material(s, &part->first);
  s->varies |= part->varies;
  s->weight += factor * part->weight;
  s->rho += factor * part->rho;
  s->p_compliance += factor * part->p_compliance;
  s->s_compliance += factor * part->s_compliance;
  s->p_loss += factor * part->p_loss;
  s->s_loss += factor * part->s_loss;
}

static material mean_of(const sums *s) {
  if (!s->varies) return s->first;
  const double mu = s->s_compliance > 0 ? s->weight / s->s_compliance : 0;
  return (material){.rho = s->rho / s->weight,
                    .lambda = s->weight / s->p_compliance - 2 * mu,
                    .mu = mu,
                    .qp = s->p_loss > 0 ? s->p_compliance / s->p_loss : 0,
                    .qs = s->s_loss > 0 ? s->s_compliance / s->s_loss : 0};
}

/* The area of a tetrahedron's section at `x`, up to a factor, is the quadratic B-spline whose knots are its corners'
 * levels. `x` is between knots `span` and `span + 1`, which differ. */
static double section(const double k[4], int span, double x) {
  if (span == 0) return (x - k[0]) * (x - k[0]) / ((k[2] - k[0]) * (k[1] - k[0]));
  if (span == 2) return (k[3] - x) * (k[3] - x) / ((k[3] - k[1]) * (k[3] - k[2]));
  return ((x - k[0]) * (k[2] - x) / (k[2] - k[0]) + (k[3] - x) * (x - k[1]) / (k[3] - k[1])) / (k[2] - k[1]);
}

static double softest(const material *m) { return material_is_fluid(m) ? m->lambda : m->mu; }

/* Gauss's rule of three points, on a slice with no row of the table and no corner inside it. */
static void add_slice(const medium *m, const double ends[2], const double knots[4], int span, double from, double to,
                      int halvings, sums phases[PHASES]) {
  static const double offsets[3] = {-0.38729833462074170, 0, 0.38729833462074170}, weights[3] = {5, 8, 5};
  const double middle = (from + to) / 2;
  material at[3];
  for (int i = 0; i < 3; i++) sample_within(m, ends, (const double[]){0, 0, middle + offsets[i] * (to - from)}, &at[i]);
  const double ratio = softest(&at[0]) / softest(&at[2]);
  if (halvings < MOST_HALVINGS && fmax(ratio, 1 / ratio) > GENTLE_CHANGE) {
    add_slice(m, ends, knots, span, from, middle, halvings + 1, phases);
    add_slice(m, ends, knots, span, middle, to, halvings + 1, phases);
    return;
  }
  for (int i = 0; i < 3; i++)
    add(phases, &at[i], weights[i] * (to - from) * section(knots, span, middle + offsets[i] * (to - from)));
}

static void sort(double *values, int count) {
  for (int i = 1; i < count; i++) {
    const double value = values[i];
    int j = i;
    for (; j > 0 && values[j - 1] > value; j--) values[j] = values[j - 1];
    values[j] = value;
  }
}

static void add_block(const struct table_block *b, const double knots[4], int span, double from, double to,
                      sums phases[PHASES]) {
  const double first = section(knots, span, from);
  const double last = section(knots, span, to);
  const double factors[3] = {first, 2 * section(knots, span, (from + to) / 2) - (first + last) / 2, last};
  for (int k = 0; k < 3; k++) {
    for (int phase = 0; phase < PHASES; phase++) add_sums(&phases[phase], &b->moments[k][phase], factors[k]);
  }
}

/* The block of so many steps between rows that starts at a row. They lie in the order of their middles. */
static struct table_block *block_at(const medium *m, int64_t row, int64_t steps) {
  return &m->blocks[(2 * row + steps) / SHORTEST_BLOCK];
}

/* The steps of the longest block that starts at a row and ends by a level, up to `most`; 1 if there is none. */
static int64_t longest_block(const grid_axis *down, int64_t row, double level, int64_t most) {
  int64_t longest = 1;
  for (int64_t steps = SHORTEST_BLOCK; steps <= most && row % steps == 0; steps *= 2) {
    if (row + steps >= down->count || down->at[row + steps] > level) break;
    longest = steps;
  }
  return longest;
}

/* Between two knots. Finds every layer, however thin. Uses blocks of up to `most` steps. */
static void add_span(const medium *m, const double ends[2], const double knots[4], int span, int64_t most,
                     sums phases[PHASES]) {
  const grid_axis *down = &m->data.nodes.axes[2];
  const double end = knots[span + 1];
  double from = knots[span];
  int64_t row = axis_node_before(down, fmax(from, ends[0])); /* The slice or block ends at a later row. */
  while (row > 0 && down->at[row - 1] == from) row--;
  if (down->at[row] > from) row--;
  while (from < end) {
    const bool at_row = row >= 0 && down->at[row] == from && from >= ends[0];
    const int64_t steps = at_row ? longest_block(down, row, fmin(end, ends[1]), most) : 1;
    const double to = row + steps < down->count && from < ends[1] ? fmin(down->at[row + steps], end) : end;
    if (steps > 1) add_block(block_at(m, row, steps), knots, span, from, to, phases);
    if (steps == 1 && to - from > THINNEST * (knots[3] - knots[0]))
      add_slice(m, ends, knots, span, from, to, 0, phases);
    from = to;
    row += steps;
  }
}

status medium_prepare_averages(medium *m, error *err) {
  if (m->data.kind != FIELD_TABLE) return OK;
  const grid_axis *down = &m->data.nodes.axes[2];
  m->blocks = alloc_array(2 * down->count / SHORTEST_BLOCK, sizeof *m->blocks);
  if (m->blocks == NULL) return fail_memory(err);
  const double ends[2] = {-INFINITY, INFINITY};
  for (int64_t steps = SHORTEST_BLOCK; steps < down->count; steps *= 2) {
    for (int64_t row = 0; row + steps < down->count; row += steps) {
      /* The sections of these three cells are the Bernstein polynomials. */
      const double a = down->at[row];
      const double b = down->at[row + steps];
      const double knots[3][4] = {{a, a, a, b}, {a, a, b, b}, {a, b, b, b}};
      for (int k = 0; k < 3; k++) add_span(m, ends, knots[k], 2 - k, steps / 2, block_at(m, row, steps)->moments[k]);
    }
  }
  return OK;
}

static void add_table(const medium *m, const double corners[4][3], const double ends[2], sums phases[PHASES]) {
  double knots[4] = {corners[0][2], corners[1][2], corners[2][2], corners[3][2]};
  sort(knots, 4);
  for (int span = 0; span < 3; span++) add_span(m, ends, knots, span, m->data.nodes.axes[2].count, phases);
  if (phases[SOLID].weight + phases[FLUID].weight > 0) return;
  material flat; /* All four corners can be at one depth, on a ridge. */
  sample_within(m, ends, corners[0], &flat);
  add(phases, &flat, 1);
}

/* One point is the rule of degree 2. More come from a sequence that fills the cube evenly, folded into the cell. Each
 * is used in its four rotations, which makes the mean of a linear function exact. */
static void choose_point(int index, int count, double barycentric[4]) {
  static const double steps[3] = {0.81917251339616443, 0.67104360670378920, 0.54970047790197026};
  double cuts[3];
  for (int d = 0; d < 3; d++) {
    const double x = 0.5 + (index + 1) * steps[d];
    cuts[d] = count == 1 ? 0.13819660112501052 * (d + 1) : x - (int)x;
  }
  sort(cuts, 3);
  for (int v = 0; v < 4; v++) barycentric[v] = (v < 3 ? cuts[v] : 1) - (v > 0 ? cuts[v - 1] : 0);
}

static int points_needed(const medium *m, const double corners[4][3]) {
  double steps = 0;
  for (int d = 0; d < 3; d++) {
    double along[4] = {corners[0][d], corners[1][d], corners[2][d], corners[3][d]};
    sort(along, 4);
    steps = fmax(steps, axis_index(&m->data.nodes.axes[d], along[3]) - axis_index(&m->data.nodes.axes[d], along[0]));
  }
  if (steps <= 0.5) return 4;
  return steps <= 2 ? FEW_POINTS : MANY_POINTS;
}

static void find_place(const double corners[4][3], const double barycentric[4], int turn, double place[3]) {
  for (int d = 0; d < 3; d++) {
    place[d] = 0;
    for (int v = 0; v < 4; v++) place[d] += barycentric[(v + turn) % 4] * corners[v][d];
  }
}

/* Returns whether the grid has data at all the points. */
static bool add_grid(const medium *m, const double corners[4][3], const double ends[2], sums phases[PHASES]) {
  const int count = points_needed(m, corners) / 4;
  bool own = true;
  for (int i = 0; i < count; i++) {
    double barycentric[4], place[3];
    choose_point(i, count, barycentric);
    for (int turn = 0; turn < 4; turn++) {
      find_place(corners, barycentric, turn, place);
      material at;
      own &= sample_within(m, ends, place, &at);
      add(phases, &at, 1);
    }
  }
  return own;
}

typedef struct computed_cell {
  const medium *medium;
  int32_t group;
  const double (*corners)[3], *ends;
  double least[2], most[2]; /* Of the density and the softest modulus, so far. */
  bool has_phase[PHASES];
} computed_cell;

static status add_computed(computed_cell *c, const double barycentric[4], double weight, sums phases[PHASES],
                           error *err) {
  for (int turn = 0; turn < 4; turn++) {
    double at[3];
    find_place(c->corners, barycentric, turn, at);
    at[2] = 0 - clamp_real(at[2], c->ends[0], c->ends[1]);
    material stuff;
    TRY(medium_compute(c->medium, c->group, at, &stuff, err));
    add(phases, &stuff, weight);
    for (int k = 0; k < 2; k++) {
      c->least[k] = fmin(c->least[k], k == 0 ? stuff.rho : softest(&stuff));
      c->most[k] = fmax(c->most[k], k == 0 ? stuff.rho : softest(&stuff));
    }
    c->has_phase[material_is_fluid(&stuff) ? FLUID : SOLID] = true;
    if (!c->has_phase[FLUID] || !c->has_phase[SOLID]) continue;
    return refuse(err, c->medium->keys,
                  "the cell at " POINT_FORMAT
                  " is part fluid and part solid; let the mesh have a face where the fluid ends",
                  POINT_VALUES(at));
  }
  return OK;
}

/* Points near the corners tell whether the rule of degree 2 is enough. */
status medium_average_computed(const medium *m, int32_t group, const double corners[4][3], const double ends[2],
                               material *out, error *err) {
  static const double near_corner[4] = {0.94, 0.02, 0.02, 0.02}, slight_change = 1.02;
  computed_cell c = {.medium = m, .group = group, .corners = corners, .ends = ends, .least = {INFINITY, INFINITY}};
  sums few[PHASES] = {0}, many[PHASES] = {0};
  double barycentric[4];
  choose_point(0, 1, barycentric);
  TRY(add_computed(&c, barycentric, 1, few, err));
  TRY(add_computed(&c, near_corner, 0, few, err));
  const double change = fmax(c.most[0] / c.least[0], c.most[1] / c.least[1]);
  const int count = change <= GENTLE_CHANGE ? FEW_POINTS / 4 : MANY_POINTS / 4;
  for (int i = 0; i < count && change > slight_change; i++) {
    choose_point(i, count, barycentric);
    TRY(add_computed(&c, barycentric, 1, many, err));
  }
  *out = mean_of(&(change > slight_change ? many : few)[c.has_phase[FLUID] ? FLUID : SOLID]);
  return OK;
}

static bool is_covered(const medium *m, const double corners[4][3], const double ends[2]) {
  for (int v = 0; v < 4; v++) {
    for (int d = 0; d < 3; d++) {
      const bool bounded = m->data.kind == FIELD_GRID && !m->beyond_edges;
      const double at = d == 2 ? clamp_real(corners[v][d], ends[0], ends[1]) : corners[v][d];
      if (isnan(corners[v][d]) || (bounded && !axis_covers(&m->data.nodes.axes[d], at))) return false;
    }
  }
  return true;
}

average_outcome medium_average(const medium *m, const double corners[4][3], const double ends[2], material *out) {
  sums phases[PHASES] = {0};
  const bool covered = is_covered(m, corners, ends);
  if (m->data.kind == FIELD_TABLE) add_table(m, corners, ends, phases);
  const bool has_gap = m->data.kind == FIELD_GRID && !add_grid(m, corners, ends, phases) && !m->across_gaps;
  const bool fluid = phases[FLUID].weight > phases[SOLID].weight;
  const sums *major = &phases[fluid ? FLUID : SOLID];
  const sums *minor = &phases[fluid ? SOLID : FLUID];
  *out = mean_of(major);
  if (!covered) return AVERAGE_OUTSIDE;
  if (has_gap) return AVERAGE_GAP;
  return minor->weight > MOST_IMPURITY * major->weight ? AVERAGE_MIXED : AVERAGE_DONE;
}

average_outcome medium_average_with(average_memory *memory, const medium *m, const double corners[4][3],
                                    const double ends[2], material *out) {
  if (m->data.kind != FIELD_TABLE || !is_covered(m, corners, ends)) return medium_average(m, corners, ends, out);
  struct remembered_average wanted = {
      .depths = {corners[0][2], corners[1][2], corners[2][2], corners[3][2], ends[0], ends[1]}};
  sort(wanted.depths, 4);
  unsigned char bytes[sizeof wanted.depths];
  memcpy(bytes, wanted.depths, sizeof bytes);
  const uint64_t hash = hash_bytes(HASH_START, bytes, sizeof bytes);
  struct remembered_average *slot = &memory->slots[(hash >> 32) % AVERAGE_MEMORY];
  bool is_known = slot->mean.rho > 0;
  for (int i = 0; i < 6; i++) is_known &= slot->depths[i] == wanted.depths[i];
  if (!is_known) {
    wanted.outcome = medium_average(m, corners, ends, &wanted.mean);
    *slot = wanted;
  }
  *out = slot->mean;
  return slot->outcome;
}
