/* Graded boxes. Every check is on the finished mesh, and knows nothing of the lattice. */
#include "../mesh/support.h"

#include "mesh/locate.h"
#include "mesh/quality.h"
#include "mesh/resolution.h"
#include "mesher/mesher.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { ROCK = 1, AIR, WATER };
static const bounds EVERYWHERE = {{-INFINITY, -INFINITY, -INFINITY}, {INFINITY, INFINITY, INFINITY}};

/* Its top is mean + amplitude cos(k x) cos(k y). */
typedef struct hills {
  double mean, amplitude, wavelength;
} hills;

static double height(const void *surface, double x, double y) {
  const hills *h = surface;
  return h->mean + h->amplitude * cos(2 * M_PI * x / h->wavelength) * cos(2 * M_PI * y / h->wavelength);
}

static void evaluate_hills(const void *context, local_index cell, const double position[3], double *values) {
  (void)cell;
  *values = height(context, position[0], position[1]);
}

#define TERRAIN(of) (&(field){1, evaluate_hills, (of)})

static box_material material_of(const void *medium, int32_t group, const double position[3], double depth) {
  (void)medium;
  (void)position;
  return group == AIR ? (box_material){340, 340, 1.2, true}
                      : (box_material){500 + depth, 1000 + 2 * depth, 2500, false};
}

static layered_box box_of(const box_layer *layers, int count) {
  layered_box b = {.x = {-2000, 2000},
                   .y = {-2000, 2000},
                   .bottom = -3000,
                   .layers = layers,
                   .layer_count = count,
                   .material = material_of,
                   .order = 6};
  for (int side = 0; side < BOX_SIDES; side++) b.sides[side] = BOUNDARY_ABSORBING;
  b.sides[BOX_TOP] = BOUNDARY_FREE_SURFACE;
  return b;
}

/* Cells that filled the box with gaps or hanging nodes would have bare faces inside, and cells that turned over would
 * add to the volume. */
static mesh fill(const layered_box *b) {
  mesh m;
  assert_ok(mesh_layered_box(b, &m, &(padding){0}, &err));
  cr_assert(mesh_is_valid(&m));
  const bounds all = {{b->x[0], b->y[0], b->bottom}, {b->x[1], b->y[1], b->layers[0].top}};
  for (local_index side = 0; side < CELL_FACES * m.cell_count; side++) {
    const boundary kind = mesh_boundary(&m, side);
    if (kind == BOUNDARY_NONE && mesh_neighbour_side(&m, side) != NO_SIDE) continue;
    const bounds face = mesh_side_bounds(&m, side);
    int wall = 0;
    while (wall < BOX_SIDES &&
           (wall % 2 ? face.low[wall / 2] != all.high[wall / 2] : face.high[wall / 2] != all.low[wall / 2]))
      wall++;
    cr_assert(wall < BOX_SIDES && kind == b->sides[wall], "a face at " POINT_FORMAT, POINT_VALUES(face.low));
  }
  const double volume = (b->x[1] - b->x[0]) * (b->y[1] - b->y[0]) * (all.high[2] - b->bottom);
  cr_assert_float_eq(total_volume(&m) / volume, 1, 1e-10);
  return m;
}

static local_index cell_at(const mesh *m, const double position[3]) {
  locator *cells = NULL;
  mesh_point point;
  assert_ok(locator_create(m, NULL, &cells, &err));
  cr_assert(locator_find(cells, position, &point));
  locator_destroy(cells);
  return point.cell;
}

static double size_of(const mesh *m, local_index cell) { return mesh_longest_edge(m, cell) / M_SQRT2; }

static double size_at(const mesh *m, double x, double y, double z) {
  return size_of(m, cell_at(m, (double[]){x, y, z}));
}

static int32_t group_at(const mesh *m, double x, double y, double z) {
  return m->group[cell_at(m, (double[]){x, y, z})];
}

/* The 5% are for a layer's stretch. */
static void assert_sizes(const layered_box *b, const mesh *m) {
  for (local_index cell = 0; cell < m->cell_count; cell++) {
    const box_layer *layer = &b->layers[m->group[cell]];
    const bounds box = mesh_cell_bounds(m, cell);
    double center[3], squared = 0;
    mesh_cell_center(m, cell, center);
    for (int axis = 0; axis < 3; axis++) squared += pow(center[axis] - b->regions->core.low[axis], 2);
    const double size = sqrt(squared) < b->regions->radius ? b->regions->cells.size : layer->cells.size;
    const double floor = m->group[cell] + 1 < b->layer_count ? layer[1].top : b->bottom;
    if (size_of(m, cell) > 1.05 * size || box.high[2] > layer->top || box.low[2] < floor)
      cr_assert_fail("the cell at " POINT_FORMAT, POINT_VALUES(center));
  }
}

Test(graded, a_sample_has_the_volume_of_the_mesh_and_most_of_its_cells) {
  const box_layer layers[] = {{.group = AIR, .top = 500, .cells.size = 500}, {.group = ROCK, .cells.frequency = 10}};
  const box_region ball = {{{0, 0, -900}, {0, 0, -900}}, 50, {.size = 8}, 0.5, .datum = BOX_ANY_LAYER};
  layered_box b = box_of(layers, 2);
  b.regions = &ball;
  b.region_count = 1;
  mesh m = fill(&b);
  mesh_sample s = {0};
  assert_ok(mesher_sample(&b, 0, &s, &(padding){0}, &err));
  double volume = 0, smallest = INFINITY;
  for (sampled_cell *c = s.cells; c < s.cells + s.count; c++) {
    const mesh alone = {.vertices = c->corner, .cells = (local_index[][4]){{0, 1, 2, 3}}};
    volume += c->weight * fabs(mesh_cell_signed_volume(&alone, 0));
    smallest = fmin(smallest, size_of(&alone, 0));
  }
  cr_expect_lt(s.count, m.cell_count / 4);
  cr_expect_float_eq(volume / total_volume(&m), 1, 0.03);
  cr_expect(s.total > 0.95 * m.cell_count && s.total < 1.03 * m.cell_count, "%g of %d", s.total, m.cell_count);
  cr_expect_leq(smallest, 1.05 * ball.cells.size);
  free(s.cells);
  mesh_free(&m);
}

Test(graded, random_boxes_conform_and_keep_their_sizes_and_tops) {
  uint64_t seed = 5;
  for (int trial = 0; trial < 16; trial++) {
    box_layer layers[3];
    for (int i = 0; i < 3; i++)
      layers[i] =
          (box_layer){.group = i, .top = between(&seed, 100, 850) - 1000 * i, .cells.size = between(&seed, 700, 3000)};
    box_region ball = {
        .radius = between(&seed, 0, 300), .cells.size = between(&seed, 130, 400), .grading = 1, .datum = BOX_ANY_LAYER};
    for (int axis = 0; axis < 3; axis++) ball.core.low[axis] = ball.core.high[axis] = between(&seed, -2000, -1000);
    layered_box b = box_of(layers, 3);
    b.y[1] = between(&seed, -900, 2000);
    b.regions = &ball;
    b.region_count = 1;
    for (int side = 0; side < BOX_SIDES; side++)
      if (trial >> side / 2 & 1) b.sides[side] = BOUNDARY_PERIODIC;
    b.most_in_turn = floor(trial / 8.0); /* The last eight are refined at once, as large boxes are. */
    mesh m = fill(&b);
    assert_sizes(&b, &m);
    cr_assert_gt(mesh_measure_quality(NULL, &m, NULL).worst, 0.12);
    if (trial == 7) assert_neighbours_agree(&m);
    mesh_free(&m);
  }
}

/* A BCC cell has two edges of 1 and four of root 3 over 2, and twelve fill a cube. */
Test(graded, cells_are_bcc_away_from_the_planes_and_sides) {
  const box_layer rock = {.group = ROCK, .top = 1000, .cells.size = 500 / M_SQRT2};
  layered_box b = box_of(&rock, 1);
  b.max_aspect = BOX_DEFAULT_ASPECT;
  mesh m = fill(&b);
  cr_assert_eq(m.cell_count, 12 * 8 * 8 * 8 + 2 * 6 * 8 * 8, "each square on a side is cut");
  int inner = 0;
  for (local_index cell = 0; cell < m.cell_count; cell++) {
    int long_edges = 0, short_edges = 0;
    for (int i = 0; i < 4 * 4; i++) {
      long_edges += mesh_squared_edge(&m, cell, i / 4, i % 4) == 500 * 500;
      short_edges += 4 * mesh_squared_edge(&m, cell, i / 4, i % 4) == 3 * 500 * 500;
    }
    inner += long_edges == 2 * 2 && short_edges == 2 * 4;
    cr_assert_eq(mesh_longest_edge(&m, cell), 500);
  }
  cr_assert_eq(inner, 4 * 3 * 8 * 8 * 7);
  mesh_free(&m);
}

Test(graded, rough_terrain_is_followed_and_turns_no_cell_over) {
  const hills ground = {0, 250, 900};
  const box_layer layers[] = {{.group = AIR, .top = 700, .cells.size = 420},
                              {.group = ROCK, .surface = TERRAIN(&ground), .cells.size = 1500}};
  const layered_box b = box_of(layers, 2);
  mesh m = fill(&b);
  int faces = 0;
  for (local_index side = 0; side < CELL_FACES * m.cell_count; side++) {
    const local_index neighbour_side = mesh_neighbour_side(&m, side);
    if (neighbour_side == NO_SIDE || m.group[neighbour_side / CELL_FACES] == m.group[side / CELL_FACES]) continue;
    local_index v[3];
    mesh_side_vertices(&m, side, v);
    for (int k = 0; k < 3; k++)
      cr_assert_eq(m.vertices[v[k]][2], height(&ground, m.vertices[v[k]][0], m.vertices[v[k]][1]));
    faces++;
  }
  cr_assert_gt(faces, 300);
  cr_assert_eq(mesh_measure_quality(NULL, &m, NULL).slivers, 0);
  mesh_free(&m);
}

Test(graded, a_region_may_follow_the_ground_in_one_group) {
  const hills ground = {0, 300, 8000};
  const box_layer layers[] = {{.group = AIR, .top = 2000, .cells.size = 2000},
                              {.group = ROCK, .surface = TERRAIN(&ground), .cells.size = 2000}};
  box_region band = {.core = EVERYWHERE, .cells.size = 125, .grading = 1, .datum = 1, .has_group = true, .group = AIR};
  band.core.low[0] = band.core.low[1] = -200;
  band.core.high[0] = band.core.high[1] = 200;
  band.core.low[2] = -1000;
  band.core.high[2] = 100;
  layered_box b = box_of(layers, 2);
  b.regions = &band;
  b.region_count = 1;
  mesh m = fill(&b);
  cr_assert_leq(size_at(&m, 10, 20, 380), 128);
  cr_assert_gt(size_at(&m, 10, 20, 1000), 250);
  cr_assert_gt(size_at(&m, 10, 20, -600), 250, "the rock is in the box, but not of the group");
  cr_assert_gt(size_at(&m, 1500, 20, 150), 250);
  mesh_free(&m);
}

static double cell_bytes(const void *medium, int32_t group, const double position[3], double depth) {
  (void)medium, (void)position, (void)depth;
  return group == AIR ? 1 : 3;
}

/* A refusal that names fewer cells than there are comes from the estimate, and not from the count. */
static void expect_fair_census(layered_box b) {
  mesh m;
  padding around;
  cr_assert_eq(mesh_layered_box(&b, &m, &around, &err), OK, "%s", err.message);
  const local_index cells = m.cell_count;
  b.cell_bytes = cell_bytes;
  for (local_index cell = 0; cell < cells; cell++) b.memory += cell_bytes(NULL, m.group[cell], NULL, 0);
  mesh_free(&m);
  cr_expect(mesh_layered_box(&b, &m, &around, &err) == OK && m.cell_count == cells, "%s", err.message);
  mesh_free(&m);
  b.memory /= 10;
  cr_assert_eq(mesh_layered_box(&b, &m, &around, &err), BAD_INPUT);
  cr_expect_lt(strtod(strstr(err.message, " for ") + strlen(" for "), NULL), 0.99 * cells, "%s", err.message);
}

Test(graded, a_box_is_refused_early_for_its_memory_but_never_if_it_fits) {
  const box_layer fitting = {.group = ROCK, .top = 1000, .cells.size = 500 / M_SQRT2};
  layered_box b = box_of(&fitting, 1);
  b.max_aspect = BOX_DEFAULT_ASPECT;
  expect_fair_census(b);

  const box_layer coarse = {.group = ROCK, .top = 1000, .cells.size = 4000};
  const box_region twice[] = {{.cells.size = 60, .grading = 0.1, .datum = BOX_ANY_LAYER},
                              {.cells.size = 60, .grading = 0.1, .datum = BOX_ANY_LAYER}};
  b = box_of(&coarse, 1);
  b.regions = twice;
  b.region_count = 2;
  expect_fair_census(b);

  const hills ground = {0, 100, 8000};
  const box_layer layers[] = {
      {.group = AIR, .is_fluid = true, .top = 700, .cells.frequency = 0.8},
      {.group = ROCK, .surface = TERRAIN(&ground), .cells.frequency = 1.5, .levels.is_table = true}};
  expect_fair_census(box_of(layers, 2));
}

Test(graded, size_grows_no_faster_than_the_grading) {
  const box_layer rock = {.group = ROCK, .top = 1000, .cells.size = 4000};
  const box_region point = {.cells.size = 50, .grading = 0.3, .datum = BOX_ANY_LAYER};
  layered_box b = box_of(&rock, 1);
  b.regions = &point;
  b.region_count = 1;
  mesh m = fill(&b);
  for (int x = 1; x < 2000; x += 333) {
    const double ratio = size_at(&m, x, 2, 3) / (50 + 0.3 * x);
    cr_assert(0.4 < ratio && ratio < 1.2, "%g at %d m", ratio, x);
  }
  mesh_free(&m);
}

Test(graded, a_frequency_is_resolved_at_the_local_speed) {
  const box_layer layers[] = {{.group = AIR, .top = 500, .cells.frequency = 0.4, .is_fluid = true},
                              {.group = ROCK, .cells.frequency = 0.8}};
  const layered_box b = box_of(layers, 2);
  mesh m = fill(&b);
  for (local_index cell = 0; cell < m.cell_count; cell++) {
    double center[3];
    mesh_cell_center(&m, cell, center);
    const double speed = material_of(NULL, m.group[cell], center, -center[2]).slowest;
    const double resolved = resolution_frequency(mesh_longest_edge(&m, cell), speed, 6);
    cr_assert_geq(resolved, 0.95 * layers[m.group[cell] == ROCK].cells.frequency);
  }
  cr_assert_gt(size_at(&m, 1, 2, -2900), 2 * size_at(&m, 1, 2, -10));
  mesh_free(&m);
}

Test(graded, a_thin_layer_has_cells_as_flat_as_max_aspect_allows) {
  const box_layer layers[] = {{.group = WATER, .top = 50, .cells.size = 1000}, {.group = ROCK, .cells.size = 1000}};
  layered_box b = box_of(layers, 2);
  for (int aspect = 5; aspect <= 20; aspect *= 4) {
    b.max_aspect = aspect;
    mesh m = fill(&b);
    double widest = 0;
    for (local_index cell = 0; cell < m.cell_count; cell++) {
      const bounds box = mesh_cell_bounds(&m, cell);
      if (m.group[cell] == WATER) widest = fmax(widest, bounds_longest_side(&box));
    }
    cr_assert(40 * aspect <= widest && widest <= 2 * 50 * aspect, "%g", widest); /* Half a cube is twice as wide. */
    mesh_free(&m);
  }
}

Test(graded, a_coast_is_refused_with_its_place_or_stepped) {
  const hills island = {-500, 800, 8000};
  box_layer layers[] = {{.group = AIR, .top = 1200, .cells.size = 1000},
                        {.group = WATER, .cells.size = 250},
                        {.group = ROCK, .surface = TERRAIN(&island), .cells.size = 1000}};
  const layered_box b = box_of(layers, 3);
  mesh m;
  assert_refused(mesh_layered_box(&b, &m, &(padding){0}, &err), "layer 2 (group 3) has no room at x = ");
  layers[1].min_thickness = 125;
  m = fill(&b);
  cr_assert(group_at(&m, 1, 2, 310) == AIR && group_at(&m, 1, 2, 290) == ROCK && group_at(&m, 1, 2, -50) == ROCK);
  cr_assert(group_at(&m, 1990, 2, 10) == AIR && group_at(&m, 1990, 2, -480) == WATER &&
            group_at(&m, 1990, 2, -510) == ROCK);
  double water = 0, exact = 0;
  for (local_index cell = 0; cell < m.cell_count; cell++)
    water += m.group[cell] == WATER ? mesh_cell_geometry(&m, cell).volume : 0;
  for (int x = -1990; x < 2000; x += 20)
    for (int y = -1990; y < 2000; y += 20) exact += 400 * fmax(0, -height(&island, x, y));
  cr_assert_float_eq(water / exact, 1, 0.02);
  cr_assert_eq(mesh_measure_quality(NULL, &m, NULL).slivers, 0);
  mesh_free(&m);
}

static layered_box padded_box(const box_layer *layers, int count, double duration) {
  layered_box b = box_of(layers, count);
  for (int side = 0; side < BOX_SIDES; side++) b.padded[side] = b.sides[side] == BOUNDARY_ABSORBING;
  b.duration = duration;
  b.sources = bounds_empty();
  return b;
}

/* Sound goes 3400 m in the short run. In the long one 8 wavelengths are 5440 m. */
Test(graded, padding_is_as_thick_as_the_run_needs_and_its_cells_grow) {
  const box_layer air = {.group = AIR, .top = 0, .cells.frequency = 0.5};
  for (int is_long = 0; is_long < 2; is_long++) {
    const layered_box b = padded_box(&air, 1, is_long ? 1000 : 10);
    mesh m;
    padding around;
    assert_ok(mesh_layered_box(&b, &m, &around, &err));
    cr_assert(mesh_is_valid(&m));
    cr_assert_float_eq(around.thickness, is_long ? 5440 : 3400, 1e-6);
    const bounds all = mesh_bounds(&m);
    double volume = 1;
    for (int axis = 0; axis < 3; axis++) {
      volume *= all.high[axis] - all.low[axis];
      cr_assert_leq(all.low[axis], (axis < 2 ? -2000 : -3000) - around.thickness);
      cr_assert(axis < 2 ? all.high[axis] >= 2000 + around.thickness : all.high[axis] == 0);
    }
    cr_assert_float_eq(total_volume(&m) / volume, 1, 1e-10);
    for (local_index cell = 0; cell < m.cell_count; cell++)
      if (!padding_holds(&around, &m, cell) && mesh_longest_edge(&m, cell) > 1.05 * 1.03 * 680)
        cr_assert_fail("cell %d", cell);
    cr_assert_gt(size_at(&m, 5000, 5000, -6000), 2 * size_at(&m, 10, 20, -1000));
    mesh_free(&m);
  }
}

static box_material slow_top(const void *contrast, int32_t group, const double position[3], double depth) {
  (void)group, (void)position;
  const double vs = depth < 1000 ? 3000 * *(const double *)contrast : 3000;
  return (box_material){vs, 6000, 2700, false};
}

/* 8 P wavelengths are 24 km. The short box is 5 wavelengths of the slow layer across, and the long one 21. */
Test(graded, padding_is_stretched_where_slow_rock_traps_waves_on_a_long_path) {
  const box_layer layers[] = {{.group = 1, .top = 0, .cells.frequency = 2},
                              {.group = 2, .top = -1000, .cells.frequency = 2}};
  const struct {
    double contrast, east, stretch;
  } cases[] = {{0.8, 23000, 2}, {0.8, 2000, 1}, {0.95, 23000, 1}, {1.2, 23000, 1}};
  for (int i = 0; i < 4; i++) {
    layered_box b = padded_box(layers, 2, 1000);
    b.order = 7;
    b.x[1] = cases[i].east;
    b.material = slow_top;
    b.medium = &cases[i].contrast;
    mesh m;
    padding around;
    assert_ok(mesh_layered_box(&b, &m, &around, &err));
    cr_expect_eq(around.stretch, cases[i].stretch);
    cr_expect_float_eq(around.thickness, 24000 * cases[i].stretch, 1e-6);
    mesh_free(&m);
  }
}

/* A jump, and under it beds of 1 m that take turns. */
static box_material bedded(const void *medium, int32_t group, const double position[3], double depth) {
  (void)medium, (void)group, (void)position;
  const double vs = depth < 437 ? 1500 : 3000 + 100 * ((int)depth % 2);
  return (box_material){vs, 2 * vs, 2500, false};
}

Test(graded, a_tables_jump_is_a_plane_and_its_thin_beds_are_not) {
  double depths[3000];
  for (int i = 0; i < 3000; i++) depths[i] = i;
  const box_layer rock = {.group = ROCK, .cells.frequency = 2, .levels = {3000, depths, true, 0, true}};
  layered_box b = box_of(&rock, 1);
  b.material = bedded;
  mesh m = fill(&b);
  for (local_index cell = 0; cell < m.cell_count; cell++) {
    const bounds box = mesh_cell_bounds(&m, cell);
    if (box.low[2] < -437 - 1e-6 && box.high[2] > -437 + 1e-6) cr_assert_fail("cell %d crosses the jump", cell);
    if (box.high[2] - box.low[2] < 100) cr_assert_fail("cell %d is thin", cell);
  }
  mesh_free(&m);
}

/* Soil of 60 m on rock. */
static box_material soil_on_rock(const void *medium, int32_t group, const double position[3], double depth) {
  (void)medium, (void)group, (void)position;
  return depth < 60 ? (box_material){1200, 2400, 2000, false} : (box_material){3000, 6000, 2700, false};
}

static double depth_of(const hills *ground, const double position[3]) {
  return height(ground, position[0], position[1]) - position[2];
}

/* What a cell of a stack of prisms has, and what bisection never gives to all cells of a layer. */
static bool has_upright_edge(const mesh *m, local_index cell) {
  bool found = false;
  for (int i = 0; i < 4 * 4; i++) {
    const double *a = m->vertices[m->cells[cell][i / 4]], *b = m->vertices[m->cells[cell][i % 4]];
    found |= a[0] == b[0] && a[1] == b[1] && a[2] != b[2];
  }
  return found;
}

/* Gives the volume under the top's faces. Only the mesh's sides may be bare. */
static double assert_closed(const mesh *m, const hills *ground) {
  const bounds all = mesh_bounds(m);
  double volume = 0;
  for (local_index side = 0; side < CELL_FACES * m->cell_count; side++) {
    const boundary kind = mesh_boundary(m, side);
    if ((mesh_neighbour_side(m, side) == NO_SIDE) != boundary_is_outer(kind)) cr_assert_fail("side %d", side);
    const bounds face = mesh_side_bounds(m, side);
    bool is_on_wall = face.high[2] == all.low[2];
    for (int axis = 0; axis < 2; axis++)
      is_on_wall |= face.low[axis] == all.high[axis] || face.high[axis] == all.low[axis];
    if (is_on_wall != (kind == BOUNDARY_ABSORBING || kind == BOUNDARY_PERIODIC)) cr_assert_fail("side %d", side);
    if (kind != BOUNDARY_FREE_SURFACE) continue;
    local_index v[3];
    mesh_side_vertices(m, side, v);
    const double *a = m->vertices[v[0]], *b = m->vertices[v[1]], *c = m->vertices[v[2]];
    if (fmax(fabs(a[0]), fabs(a[1])) < 2000 && fabs(depth_of(ground, a)) > 1e-9) cr_assert_fail("side %d", side);
    const double area = fabs((b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])) / 2;
    volume += area * ((a[2] + b[2] + c[2]) / 3 - all.low[2]);
  }
  return volume;
}

/* The soil's cells in the box stay in it, stand upright, and are as small as it and any region ask. */
static void assert_skin(const layered_box *b, const mesh *m, const hills *ground) {
  int soil = 0;
  for (local_index cell = 0; cell < m->cell_count; cell++) {
    const bounds around = mesh_cell_bounds(m, cell);
    if (fmax(fmax(around.high[0], around.high[1]), -fmin(around.low[0], around.low[1])) > 2000) continue;
    double center[3], shallowest = INFINITY, deepest = 0;
    mesh_cell_center(m, cell, center);
    for (int k = 0; k < 4; k++) {
      shallowest = fmin(shallowest, depth_of(ground, m->vertices[m->cells[cell][k]]));
      deepest = fmax(deepest, depth_of(ground, m->vertices[m->cells[cell][k]]));
    }
    const bool is_soil = shallowest < 60 - 1e-6;
    if (m->group[cell] != b->layers[is_soil ? 0 : b->layer_count - 1].group) cr_assert_fail("cell %d's group", cell);
    if (!is_soil) continue;
    soil++;
    if (deepest > 60 + 1e-6 || !has_upright_edge(m, cell))
      cr_assert_fail("cell %d, at " POINT_FORMAT ", is of no prism", cell, POINT_VALUES(center));
    const bool is_refined = b->region_count > 0 && hypot(center[0], center[1]) < b->regions->radius - 100;
    const double allowed = is_refined ? M_SQRT2 * b->regions->cells.size : resolution_edge(6, 0) * 1200 / 3;
    if (mesh_longest_edge(m, cell) > 1.1 * allowed) /* Slopes lengthen the edges a little. */
      cr_assert_fail("cell %d has an edge of %g m for %g m", cell, mesh_longest_edge(m, cell), allowed);
  }
  cr_assert_gt(soil, 100);
}

Test(graded, thin_soil_is_a_skin_of_prisms_on_flat_ground_on_hills_and_from_a_table) {
  enum { HILLY = 1, TABLE = 2, REFINED = 4, PERIODIC = 8 };
  static const int variants[] = {0, HILLY, TABLE, HILLY | TABLE, REFINED, HILLY | REFINED, PERIODIC};
  for (size_t n = 0; n < sizeof variants / sizeof *variants; n++) {
    const int variant = variants[n];
    const hills ground = {0, variant & HILLY ? 100 : 0, 5000}, rock = {-60, ground.amplitude, 5000};
    box_layer layers[] = {{.group = WATER, .surface = variant & HILLY ? TERRAIN(&ground) : NULL, .cells.frequency = 3},
                          {.group = ROCK, .top = -60, .surface = variant & HILLY ? TERRAIN(&rock) : NULL}};
    layers[1].cells = layers[0].cells;
    const double depths[] = {0, 60};
    if (variant & TABLE) layers[0].levels = (box_levels){2, depths, true, 0, true};
    layered_box b = padded_box(layers, variant & TABLE ? 1 : 2, 1);
    b.material = soil_on_rock;
    b.regions = &(box_region){.radius = 300, .cells.size = 55, .grading = 1, .datum = BOX_ANY_LAYER};
    b.region_count = (variant & REFINED) != 0;
    for (int side = BOX_WEST; side <= BOX_EAST && (variant & PERIODIC); side++) {
      b.sides[side] = BOUNDARY_PERIODIC;
      b.padded[side] = false;
    }
    cr_log_info("variant %d", variant);
    mesh m;
    padding around;
    assert_ok(mesh_layered_box(&b, &m, &around, &err));
    cr_assert(mesh_is_valid(&m));
    cr_expect_float_eq(assert_closed(&m, &ground) / total_volume(&m), 1, 1e-10);
    assert_skin(&b, &m, &ground);
    if (variant & PERIODIC) assert_neighbours_agree(&m);
    mesh_sample s = {0};
    assert_ok(mesher_sample(&b, 0, &s, &around, &err));
    double soil = 0;
    for (const sampled_cell *c = s.cells; c < s.cells + s.count; c++) soil += c->group == WATER ? c->weight : 0;
    cr_expect(s.total > 0.5 * m.cell_count && s.total < 1.1 * m.cell_count, "%g of %d", s.total, m.cell_count);
    if (!(variant & TABLE)) cr_expect_float_eq(soil / count_group(&m, WATER), 1, 0.2, "%g cells of soil", soil);
    free(s.cells);
    mesh_free(&m);
  }
}

Test(graded, refuses_what_cannot_be_meshed) {
  static const char *const causes[] = {
      "lower the bottom", "opposite, periodic side", "outside the box", "outside the layers of its group",
      "across the box",   "estimate from below",     "limit of 1000",   "estimate from below"};
  for (int i = 0; i < 8; i++) {
    hills ground = {0, 100, 3000};
    box_layer layers[] = {{.group = AIR, .top = 500, .cells.size = 500},
                          {.group = ROCK, .surface = TERRAIN(&ground), .cells.size = 1000}};
    box_region ball = {.core = {{0, 0, -900}, {0, 0, -900}},
                       .radius = 500,
                       .cells.size = 200,
                       .grading = 1,
                       .datum = BOX_ANY_LAYER,
                       .group = AIR};
    layered_box b = box_of(layers, 2);
    b.regions = &ball;
    b.region_count = 1;
    switch (i) {
    case 0: b.bottom = -50; break;
    case 1: b.x[1] = 1500, b.sides[BOX_WEST] = b.sides[BOX_EAST] = BOUNDARY_PERIODIC; break;
    case 2: ball.core.low[2] = ball.core.high[2] = 2000; break;
    case 3: ball.has_group = true; break;
    case 4: ball.cells.size = 1e-300; break;
    case 5: ball.cells.size = 0.5; break;
    case 6: b.region_count = BOX_MAX_REGIONS + 1; break;
    default: ground = (hills){499.99, 0, 1};
    }
    mesh m;
    assert_refused(mesh_layered_box(&b, &m, &(padding){0}, &err), causes[i]);
  }
}
