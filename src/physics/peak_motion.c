#include "physics/peak_motion.h"

#include "base/numbers.h"
#include "solver/domain/terms.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* The rows of a side's record: those of `peaks`, and then those of `displacement`. A peak is kept as its square. */
enum { VELOCITY_ROW = 5, PEAK_ROWS = 9, ROWS = PEAK_ROWS + 4 };
static const int row_of[PEAKS] = {
    [PEAK_VELOCITY] = 0, [PEAK_HORIZONTAL_VELOCITY] = 1,     [PEAK_VERTICAL_VELOCITY] = 2, [PEAK_ACCELERATION] = 3,
    [PEAK_PRESSURE] = 4, [PEAK_DISPLACEMENT] = PEAK_ROWS + 3};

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

static int by_side(const void *a, const void *b) {
  return compare_int64(*(const local_index *)a, *(const local_index *)b);
}

int32_t peak_motion_record(const problem *p, local_index side) {
  const peak_sides *all = problem_term_data(p, &peak_motion_term);
  return (int32_t)((const local_index *)bsearch(&side, all->sides, (size_t)all->count, sizeof side, by_side) -
                   all->sides);
}

void peak_motion_last_velocity(const domain *d, local_index side, int point, double velocity[3]) {
  double rows[PEAK_ROWS * MAX_PEAK_POINTS];
  array_get(store_pool(&d->store, "peaks"), peak_motion_record(d->problem, side), rows);
  for (int i = 0; i < 3; i++) velocity[i] = rows[(VELOCITY_ROW + i) * MAX_PEAK_POINTS + point];
}

static void count_entries(const void *data, const problem *p, int32_t *entries) {
  const peak_sides *chosen = data;
  (void)p;
  for (int64_t i = 0; i < chosen->count; i++) entries[chosen->sides[i] / CELL_FACES]++;
}

static int points_of(const active_term *t) {
  const int cuts = peaks_divisions(t->domain->problem->order);
  return cuts * cuts;
}

static status plan(active_term *t, error *err) {
  const peak_sides *chosen = t->data;
  store *s = &t->domain->store;
  array *picks = NULL;
  TRY(store_add_records(s, "peaks", chosen->count, NULL, err));
  TRY(store_add_records(s, "displacement", chosen->count, NULL, err));
  TRY(store_add_records(s, "picks", CELL_FACES, &picks, err));
  for (int face = 0; face < CELL_FACES; face++)
    array_put(picks, face, (double[]){face == 0, face == 1, face == 2, face == 3, points_of(t) == MAX_PEAK_POINTS});
  for (int64_t i = 0; i < chosen->count; i++) {
    const local_index side = chosen->sides[i];
    TRY(term_add_entry(t, side / CELL_FACES, (int32_t[]){(int32_t)i, side % CELL_FACES}, err));
  }
  return OK;
}

static global_id key(const active_term *t, int64_t record) {
  return border_side_id(t->domain->problem->mesh, ((const peak_sides *)t->data)->sides[record]);
}

static state_part pools_of(const active_term *t) {
  return term_pools_part(t, "peaks", ((const peak_sides *)t->data)->count, key);
}

/* The kernels have room for the most points, and a record of the state only for the run's. */
static void get(const active_term *t, int64_t record, double *numbers) {
  double all[ROWS][MAX_PEAK_POINTS];
  pools_of(t).get(t, record, all[0]);
  for (int row = 0; row < ROWS; row++)
    memcpy(numbers + row * points_of(t), all[row], (size_t)points_of(t) * sizeof *numbers);
}

static void put(active_term *t, int64_t record, const double *numbers) {
  double all[ROWS][MAX_PEAK_POINTS] = {{0}};
  for (int row = 0; row < ROWS; row++)
    memcpy(all[row], numbers + row * points_of(t), (size_t)points_of(t) * sizeof *numbers);
  pools_of(t).put(t, record, all[0]);
}

static int state_parts(const active_term *t, state_part out[MAX_TERM_PARTS]) {
  out[0] = pools_of(t);
  out[0].size = ROWS * points_of(t);
  out[0].get = get;
  out[0].put = put;
  return 1;
}

status peak_motion_read(solver *s, double *peaks, error *err) {
  const domain *d = solver_domain(s);
  const active_term *t = terms_find(d, &peak_motion_term);
  if (t == NULL) return OK;
  TRY(term_fetch_state(t, err));

  state_part parts[MAX_TERM_PARTS];
  state_parts(t, parts);
  const int points = parts->size / ROWS;
  for (int64_t i = 0; i < parts->count; i++) {
    double record[ROWS * MAX_PEAK_POINTS];
    parts->get(t, i, record);
    const double per_second = 1 / domain_step(d, ((const peak_sides *)t->data)->sides[i] / CELL_FACES);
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
