/* Started on several ranks. Each also loads the case alone, and must find the same bits. */
#include "../comm/check.h"
#include "case.h"

#include "earth/ground.h"
#include "setup/model.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char *const SETTINGS[] = {SLOPE_SETTING, "sources.1={file: fault.srf, time_function: {low_pass: 1}}",
                                       "receivers={interval: 0.1, snap: true, grids: {g: {from: [-2000, -2000], to: "
                                       "[2000, 2000], count: [17, 13], z: 0}}}"};

static void write_inputs(void) {
  FILE *config = fopen("c.yaml", "w"), *grid = fopen("slope.xyz", "w"), *fault = fopen("fault.srf", "w");
  CHECK(config && grid && fault);
  fputs(FLAT_CASE, config);
  fputs(SLOPE_GRID, grid);
  write_fault(fault, 12);
  CHECK(fclose(config) == 0 && fclose(grid) == 0 && fclose(fault) == 0);
}

static void compare_sources(const model *part, const model *whole) {
  const int64_t count = part->points.source_count;
  CHECK(count < whole->points.source_count && part->points.table_count < whole->points.table_count);
  CHECK(comm_reduce_integer(part->problem.ranks, COMM_SUM, count) == whole->points.source_count);
  for (int64_t i = 0; i < count; i++) {
    const point_source *a = &part->points.sources[i], *b = &whole->points.sources[part->points.indices[i]];
    CHECK(mesh_cell_id(&part->mesh, a->place.cell) == b->place.cell && a->moment[SXY] == b->moment[SXY]);
    CHECK(time_function_released(&a->time_function, 4) == time_function_released(&b->time_function, 4));
  }
  CHECK(comm_reduce_integer(part->problem.ranks, COMM_SUM, part->sources.count) == whole->sources.count);
  const model_event *a = &part->points.event, *b = &whole->points.event;
  CHECK(a->origin_at > 0 && a->origin_at == b->origin_at && a->moment == b->moment &&
        a->hypocenter[2] == b->hypocenter[2]);
  CHECK(model_moment_released(part, 4) == model_moment_released(whole, 4));
  CHECK(model_moment_spectrum(part, 0.7) == model_moment_spectrum(whole, 0.7));
  CHECK(model_moment_top_frequency(part, 0.1) == model_moment_top_frequency(whole, 0.1));
  CHECK(part->warnings.count == whole->warnings.count);
}

static void compare_receivers(const model *part, const model *whole) {
  const stations *own = &part->points.stations;
  CHECK(comm_reduce_integer(part->problem.ranks, COMM_SUM, own->count) == whole->receivers.count);
  for (const station *a = own->items; a < own->items + own->count; a++) {
    const station *b = &whole->points.stations.items[a->index];
    CHECK(strcmp(a->name, b->name) == 0 && a->position[2] == b->position[2] && !a->in_fluid);
    CHECK(fabs(a->shift - slope_at(a->position[0], a->position[1])) < 1e-9);
  }
  CHECK(strcmp(part->points.snaps.name, "g_17_01") == 0);
}

/* The ground of the slices, over every vertex, is that of the whole mesh. */
static void compare_ground(const comm *ranks) {
  static model m, whole[1];
  mesh_slice slice = {0};
  tree hill;
  error err;
  const char *file = "mesh.file=../meshes/hill.puml.h5";
  CHECK(config_read(SOURCE_DIR "/configs/demo.yaml", &file, 1, &hill, &err) == OK);
  const node *config = hill.root;
  CHECK(model_load(config, NULL, whole, &err) == OK);
  CHECK(model_begin(config, ranks, NULL, &m, &err) == OK && model_load_mesh(config, &m, &slice, &err) == OK);
  CHECK(slice.mesh.cell_count < whole->mesh.cell_count);
  bool *fluid = calloc((size_t)whole->mesh.cell_count, sizeof *fluid);
  ground *sliced = NULL, *all = NULL;
  CHECK(fluid != NULL);
  for (local_index c = 0; c < whole->mesh.cell_count; c++) fluid[c] = whole->mesh.group[c] == 2;
  const mesh_slice single = {.mesh = whole->mesh, .starts = (global_id[]){0, whole->mesh.cell_count}};
  CHECK(ground_of_slice(NULL, &single, fluid, &all, &err) == OK);
  CHECK(ground_of_slice(ranks, &slice, fluid + slice.starts[ranks->rank], &sliced, &err) == OK);
  for (local_index corner = 0; corner < 4 * slice.mesh.cell_count; corner++) {
    const double *at = slice.mesh.vertices[slice.mesh.cells[corner / 4][corner % 4]];
    CHECK(ground_height(sliced, at[0], at[1]) == ground_height(all, at[0], at[1]));
  }
  ground_destroy(sliced);
  ground_destroy(all);
  free(fluid);
  slice_free(&slice);
  model_free(&m);
  model_free(whole);
  tree_free(&hill);
}

void check_all(comm *ranks) {
  char folder[] = "/tmp/seissolc-points-XXXXXX";
  CHECK(mkdtemp(folder) != NULL && chdir(folder) == 0);
  write_inputs();
  static model part, whole;
  tree config;
  error err;
  CHECK(config_read("c.yaml", SETTINGS, sizeof SETTINGS / sizeof *SETTINGS, &config, &err) == OK);
  CHECK(model_load(config.root, NULL, &whole, &err) == OK && model_load(config.root, ranks, &part, &err) == OK);
  CHECK(remove("c.yaml") == 0 && remove("slope.xyz") == 0 && remove("fault.srf") == 0 && rmdir(folder) == 0);
  compare_ground(ranks);
  compare_sources(&part, &whole);
  compare_receivers(&part, &whole);
  model_free(&part);
  model_free(&whole);
  tree_free(&config);
}
