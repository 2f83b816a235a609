#include "physics/peak_motion.h"

#include "base/numbers.h"
#include "solver/domain/terms.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* The rows of a side's record in a checkpoint. A peak is kept as its square. */
enum { PRESSURE_ROW = 4, VELOCITY_ROW, DISPLACEMENT_ROW = VELOCITY_ROW + 4, ROWS = DISPLACEMENT_ROW + 4 };
static const int row_of[PEAKS] = {
    [PEAK_VELOCITY] = 0,     [PEAK_HORIZONTAL_VELOCITY] = 1, [PEAK_VERTICAL_VELOCITY] = 2,
    [PEAK_ACCELERATION] = 3, [PEAK_PRESSURE] = PRESSURE_ROW, [PEAK_DISPLACEMENT] = DISPLACEMENT_ROW + 3};

/* Which of them each pool of the kernels has. A cell has only the pools of its medium, and its other rows are 0. */
static const struct {
  const char *name;
  int count, rows[ROWS];
} kept[] = {{"peaks", 8, {0, 1, 2, 3, 5, 6, 7, 8}}, {"displacement", 4, {9, 10, 11, 12}}, {"peak_pressure", 1, {4}}};

/* As `centre` in kernels/peak_motion.tg: row t begins with number t^2, and its triangles point up and down by turns. */
void peaks_triangle(int order, int point, double corners[3][3]) {
  const int cuts = peaks_divisions(order);
  int row = 0;
  while ((row + 1) * (row + 1) <= point) row++;
  const int n = point - row * row;
  const int down = n % 2;
  const int least[3] = {cuts - 1 - row, row - (n + 1) / 2, n / 2};
  for (int corner = 0; corner < 3; corner++) {
    for (int vertex = 0; vertex < 3; vertex++)
      corners[corner][vertex] = (double)(least[vertex] + ((corner == vertex) != down)) / cuts;
  }
}

const peak_sides *problem_peak_sides(const problem *p) {
  static const peak_sides none = {0};
  const peak_sides *chosen = problem_term_data(p, &peak_motion_term);
  return chosen != NULL ? chosen : &none;
}

int peak_sides_earlier(const peak_sides *chosen, int64_t i) {
  int earlier = 0;
  while (earlier < i && chosen->sides[i - earlier - 1] / CELL_FACES == chosen->sides[i] / CELL_FACES) earlier++;
  return earlier;
}

static const peak_sides *sides_of(const active_term *t) { return t->data; }
static local_index cell_of(const active_term *t, int64_t i) { return sides_of(t)->sides[i] / CELL_FACES; }

static int32_t record_of(const active_term *t, int64_t i) {
  return term_record(t, cell_of(t, i), peak_sides_earlier(sides_of(t), i));
}

/* NULL if the side's medium has none. */
static const array *pool_of(const active_term *t, int64_t i, const char *name) {
  const element_set *set = domain_set(t->domain, cell_of(t, i));
  return set_argument(set, name) != NULL ? store_find(&t->domain->store, set, name, 0) : NULL;
}

static int by_side(const void *a, const void *b) {
  return compare_int64(*(const local_index *)a, *(const local_index *)b);
}

static int64_t find_side(const active_term *t, local_index side) {
  const peak_sides *all = sides_of(t);
  return (const local_index *)bsearch(&side, all->sides, (size_t)all->count, sizeof side, by_side) - all->sides;
}

int32_t peak_motion_record(const domain *d, local_index side) {
  const active_term *t = terms_find(d, &peak_motion_term);
  return record_of(t, find_side(t, side));
}

static void count_entries(const void *data, const problem *p, int32_t *entries) {
  const peak_sides *chosen = data;
  (void)p;
  for (int64_t i = 0; i < chosen->count; i++) entries[chosen->sides[i] / CELL_FACES]++;
}

static int points_of(const active_term *t) { return peaks_points(t->domain->problem->order); }

static status plan(active_term *t, error *err) {
  static const char *const pools[] = {"picks", "peaks", "displacement", "fluid_picks", "peak_pressure", NULL};
  TRY(term_add_block_records(t, pools, err));
  for (int64_t i = 0; i < sides_of(t)->count; i++) {
    const int32_t record = record_of(t, i);
    double pick[] = {[CELL_FACES] = points_of(t) == MAX_PEAK_POINTS};
    pick[sides_of(t)->sides[i] % CELL_FACES] = 1;
    const array *of_solid = pool_of(t, i, "picks");
    array_put(of_solid != NULL ? of_solid : pool_of(t, i, "fluid_picks"), record, pick);
    TRY(term_add_entry(t, cell_of(t, i), &record, err));
  }
  return OK;
}

static global_id key(const active_term *t, int64_t i) {
  return border_side_id(t->domain->problem->mesh, sides_of(t)->sides[i]);
}

/* The kernels have room for the most points, and a record of the state only for the run's. */
static void get(const active_term *t, int64_t i, double *numbers) {
  const int points = points_of(t);
  memset(numbers, 0, (size_t)(ROWS * points) * sizeof *numbers);
  for (int n = 0; n < COUNT_OF(kept); n++) {
    const array *pool = pool_of(t, i, kept[n].name);
    if (pool == NULL) continue;
    double own[ROWS * MAX_PEAK_POINTS];
    array_get(pool, record_of(t, i), own);
    for (int k = 0; k < kept[n].count; k++)
      memcpy(numbers + kept[n].rows[k] * points, own + k * MAX_PEAK_POINTS, (size_t)points * sizeof *numbers);
  }
}

static void put(active_term *t, int64_t i, const double *numbers) {
  const int points = points_of(t);
  for (int n = 0; n < COUNT_OF(kept); n++) {
    const array *pool = pool_of(t, i, kept[n].name);
    if (pool == NULL) continue;
    double own[ROWS * MAX_PEAK_POINTS] = {0};
    for (int k = 0; k < kept[n].count; k++)
      memcpy(own + k * MAX_PEAK_POINTS, numbers + kept[n].rows[k] * points, (size_t)points * sizeof *numbers);
    array_put(pool, record_of(t, i), own);
  }
}

static int state_parts(const active_term *t, state_part out[MAX_TERM_PARTS]) {
  out[0] = (state_part){"peaks", sides_of(t)->count, ROWS * points_of(t), .key = key, .get = get, .put = put};
  return 1;
}

void peak_motion_last_velocity(const domain *d, local_index side, int point, double velocity[3]) {
  const active_term *t = terms_find(d, &peak_motion_term);
  double record[ROWS * MAX_PEAK_POINTS];
  get(t, find_side(t, side), record);
  for (int axis = 0; axis < 3; axis++) velocity[axis] = record[(VELOCITY_ROW + axis) * points_of(t) + point];
}

status peak_motion_read(solver *s, double *peaks, error *err) {
  const domain *d = solver_domain(s);
  const active_term *t = terms_find(d, &peak_motion_term);
  if (t == NULL) return OK;
  TRY(term_fetch_state(t, err));
  const int points = points_of(t);
  for (int64_t i = 0; i < sides_of(t)->count; i++) {
    double record[ROWS * MAX_PEAK_POINTS];
    get(t, i, record);
    const double per_second = 1 / domain_step(d, cell_of(t, i));
    for (int point = 0; point < points; point++) {
      for (int peak = 0; peak < PEAKS; peak++)
        *peaks++ = sqrt(record[row_of[peak] * points + point]) * (peak == PEAK_ACCELERATION ? per_second : 1);
    }
  }
  return OK;
}

const term peak_motion_term = {
    .name = "peak_motion",
    .list = "peak_motion",
    .count_entries = count_entries,
    .plan = plan,
    .state_parts = state_parts,
    .is_forward_only = true,
};
