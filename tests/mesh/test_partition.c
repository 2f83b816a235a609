#include "support.h"

#include "base/alloc.h"
#include "lts/starts.h"
#include "mesh/box.h"
#include "mesh/partition.h"

#include <criterion/redirect.h>
#include <math.h>
#include <stdlib.h>

static mesh cube;
static float *cost;
static int32_t *part_of;
static lts_cells cells;
static lts_clusters clusters;

/* Steps grow away from one corner, so the first clusters are tiny. The upper third is cheap, as air is. */
static void make_graded_cube(int bricks) {
  assert_ok(mesh_cube(bricks, 1, BOUNDARY_ABSORBING, &cube, &err));
  double *limit = alloc_array(cube.cell_count, sizeof *limit);
  cost = alloc_array(cube.cell_count, sizeof *cost);
  part_of = alloc_array(cube.cell_count, sizeof *part_of);
  for (local_index cell = 0; cell < cube.cell_count; cell++) {
    double at[3];
    mesh_cell_center(&cube, cell, at);
    limit[cell] = hypot(at[0], hypot(at[1], at[2]));
    cost[cell] = at[2] > 0.67 ? 0.35F : 1;
  }
  cells = (lts_cells){cube.cell_count, limit, cube.neighbour_side[0], cost, 30, 1e4, {0}, NULL};
  assert_ok(lts_cluster(&cells, &(lts_request){.rate = 2}, &clusters, &err));
  cells.limit = NULL;
  free(limit);
}

static void release(void) {
  mesh_free(&cube);
  lts_clusters_free(&clusters);
  free(cost);
  free(part_of);
}

TestSuite(partition, .fini = release, .timeout = 60);

static double imbalance(int parts) {
  double value = 0;
  assert_ok(partition_imbalance(&cells, &clusters, parts, part_of, &value, &err));
  return value;
}

static double cut_share(void) {
  int cut = 0;
  for (local_index side = 0; side < CELL_FACES * cells.count; side++)
    cut += cells.neighbour_side[side] != NO_SIDE &&
           part_of[cells.neighbour_side[side] / CELL_FACES] != part_of[side / CELL_FACES];
  return cut / ((double)CELL_FACES * cells.count);
}

Test(partition, shares_out_each_large_cluster_by_cost_and_cuts_few_faces) {
  enum { PARTS = 7 };
  make_graded_cube(24);
  cr_assert(clusters.count >= 5 && clusters.cells[0] < 10 * PARTS, "the case must have a tiny cluster");
  assert_ok(partition_cells(&cells, &clusters, PARTS, part_of, &err));
  for (int k = 0; k < clusters.count; k++) {
    if (clusters.cells[k] < 2000) continue;
    double of_part[PARTS] = {0}, total = 0;
    for (local_index cell = 0; cell < cells.count; cell++) {
      if (clusters.of_cell[cell] != k) continue;
      of_part[part_of[cell]] += cost[cell];
      total += cost[cell];
    }
    for (int part = 0; part < PARTS; part++) cr_expect_lt(of_part[part], 1.05 * total / PARTS, "cluster %d", k);
  }
  cr_expect_lt(imbalance(PARTS), 1.05);
  cr_expect_lt(cut_share(), 0.08);
  for (local_index cell = 0; cell < cells.count; cell++) part_of[cell] = cell * PARTS / cells.count;
  cr_expect_gt(imbalance(PARTS), 1.5, "equal numbers of cells must not be good enough");
}

/* Of the busiest part over the mean one, among the cells that have started by then. */
static double excess_at(double tick, int parts) {
  double of_part[8] = {0}, most = 0, total = 0;
  for (local_index cell = 0; cell < cells.count; cell++) {
    const double work = clusters.start[cell] <= tick ? cost[cell] / (double)clusters.period[clusters.of_cell[cell]] : 0;
    most = fmax(most, of_part[part_of[cell]] += work);
    total += work;
  }
  return most * parts / total;
}

/* A wave from another corner is at the opposite one when the run ends. */
Test(partition, shares_out_the_cells_that_have_started_at_any_time) {
  enum { PARTS = 4, TICKS = 100000 };
  make_graded_cube(20);
  cells.duration = TICKS * clusters.dt;
  assert_ok(partition_cells(&cells, &clusters, PARTS, part_of, &err));
  double *latest = alloc_array(cells.count, sizeof *latest);
  for (local_index cell = 0; cell < cells.count; cell++) {
    double at[3];
    mesh_cell_center(&cube, cell, at);
    latest[cell] = TICKS * hypot(1 - at[0], hypot(at[1], at[2])) / sqrt(3);
  }
  assert_ok(lts_set_starts(&cells, latest, &clusters, &err));
  free(latest);
  const double blind = imbalance(PARTS);
  assert_ok(partition_cells(&cells, &clusters, PARTS, part_of, &err));
  cr_log_info("the imbalance is %.3f, and %.3f with parts that ignore the starts", imbalance(PARTS), blind);
  cr_expect(imbalance(PARTS) < 1.1 && blind > 1.25);
  for (int tenth = 4; tenth <= 10; tenth++) cr_expect_lt(excess_at(TICKS * tenth / 10.0, PARTS), 1.15, "%d", tenth);
  cr_expect_lt(cut_share(), 0.1);
}

Test(partition, takes_any_number_of_parts_without_a_word) {
  cr_redirect_stdout();
  make_graded_cube(4);
  for (int parts = 1; parts < 2 * cells.count; parts += 1 + parts / 8) {
    assert_ok(partition_cells(&cells, &clusters, parts, part_of, &err));
    int *held = alloc_array(parts, sizeof *held);
    for (local_index cell = 0; cell < cells.count; cell++) {
      cr_assert(part_of[cell] >= 0 && part_of[cell] < parts);
      cr_assert_leq(++held[part_of[cell]], 4 * cells.count / parts + 1, "%d parts", parts);
    }
    free(held);
  }
  fflush(stdout);
  cr_assert_stdout_eq_str("");
}

Test(partition, imbalance_counts_each_tick_by_its_busiest_part) {
  const lts_cells three = {.count = 3, .cost = (const float[]){1, 1, 2}};
  const lts_clusters two = {.rate = 2, .count = 2, .of_cell = (uint8_t[]){0, 1, 1}, .period = {1, 2}};
  double value = 0;
  assert_ok(partition_imbalance(&three, &two, 2, (const int32_t[]){0, 0, 1}, &value, &err));
  cr_expect_float_eq(value, (2 + 1) / (2 + 0.5), 1e-12); /* Both parts have 2 at an even tick; one has 1 at an odd. */
}

/* The peak here includes the mesh itself, the graph and the clusters. */
Test(partition, needs_under_200_bytes_a_cell) {
#ifdef __SANITIZE_ADDRESS__
  cr_skip_test("AddressSanitizer holds on to freed memory");
#endif
  const int64_t before = alloc_peak_bytes();
  make_graded_cube(40);
  assert_ok(partition_cells(&cells, &clusters, 64, part_of, &err));
  const double each = (double)(alloc_peak_bytes() - before) / cells.count;
  cr_log_info("%.0f bytes a cell", each);
  cr_expect(each > 50 && each < 200, "%.0f bytes a cell", each);
}
