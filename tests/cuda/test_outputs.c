/* What the program brings from the card to the host. */
#include "../../src/cli/commands.h"
#include "../support/scratch.h"
#include "hdf5/h5_file.h"
#include "standin.h"

#include <math.h>
#include <stdlib.h>
#include <unistd.h>

ScratchSuite(outputs);

/* Rock under air. */
static const char config[] = "mesh:\n"
                             "  box:\n"
                             "    {x: [0, 1500], y: [0, 1500], bottom: -2500, padding: false,\n"
                             "     layers: [{group: 2, top: 1000, size: 500}, {group: 1, top: 0, size: 500}]}\n"
                             "order: 4\n"
                             "backend: cuda\n"
                             "end_time: 1\n"
                             "materials:\n"
                             "  - {group: 1, rho: 2700, vp: 6000, vs: 3464}\n"
                             "  - {group: 2, rho: 1.2, vp: 340, vs: 0}\n"
                             "sources:\n"
                             "  - position: [700, 800, -1200]\n"
                             "    moment_tensor: {xy: 1.0e15}\n"
                             "    time_function: {gaussian: {center: 1.5, sigma: 0.3}}\n";

typedef struct traffic {
  double bytes, updates_each, state_bytes;
} traffic;

static double number_in(const char *json, const char *key) {
  const char *found = strstr(json, formatted("\"%s\":", key));
  cr_assert_not_null(found, "no %s", key);
  return strtod(strchr(found, ':') + 1, NULL);
}

static traffic run_until(double end_time) {
  char *arguments[] = {"seissolc", "a.yaml", "--set", (char *)formatted("end_time=%g", end_time), NULL};
  error err = {{0}};
  standin_count = (standin_counts){0};
  optind = 0;
  cr_assert_eq(command_run(COUNT_OF(arguments) - 1, arguments, &(comm){.size = 1, .node_size = 1}, &err), OK, "%s",
               err.message);
  const char *summary = read_text("out/summary.json");
  const double cells = number_in(summary, "cells"), fluid = number_in(summary, "fluid_cells"), rows = 20;
  return (traffic){(double)standin_count.bytes_to_host, number_in(summary, "cell_updates") / cells,
                   (9 * (cells - fluid) + 4 * fluid) * rows * sizeof(double)};
}

/* The state is taken to be the unknowns alone, as in a checkpoint. Both runs have the same start and end: the test of
 * the kernels, a last row of energy, and the maps. */
Test(outputs, by_default_move_under_a_hundredth_of_the_state_in_1000_updates) {
  write_text("a.yaml", config);
  const traffic brief = run_until(0.05), whole = run_until(4.5);
  const double updates = whole.updates_each - brief.updates_each;
  const double share = (whole.bytes - brief.bytes) / whole.state_bytes * 1000 / updates;
  cr_log_info("%.3g%% of %g bytes in 1,000 updates, counted over %.0f", 100 * share, whole.state_bytes, updates);
  cr_expect(updates >= 1000 && exists("out/maps.h5") && count_lines(read_text("out/energy.csv")) >= 5);
  cr_expect(0 < share && share < 0.01);
}

static void run_on(const char *backend) {
  char *arguments[] = {
      "seissolc", "a.yaml",
      "--output", (char *)backend,
      "--set",    (char *)formatted("backend=%s", backend),
      "--set",    "order=2",
      "--set",    "sources.0.time_function.gaussian={center: 0.5, sigma: 0.1}",
      "--set",    "output={intensities: {periods: [0.5]}, surface: {interval: 0.9, variables: [displacement]}}",
      NULL};
  error err = {{0}};
  optind = 0;
  cr_assert_eq(command_run(COUNT_OF(arguments) - 1, arguments, &(comm){.size = 1, .node_size = 1}, &err), OK, "%s",
               err.message);
}

enum { FIRST_ROWS = 64 };

static void read_first_rows(const char *path, const char *name, float values[3 * FIRST_ROWS]) {
  error err = {{0}};
  h5_file *file = NULL;
  cr_assert_eq(h5_open(NULL, path, false, &file, &err), OK, "%s", err.message);
  h5_read(file, name, 1, &(int64_t){0}, &(int64_t){FIRST_ROWS}, values);
  cr_assert_eq(h5_check(file, &err), OK, "%s", err.message);
  h5_close(file);
}

Test(outputs, intensities_and_displacement_are_those_of_a_cpu) {
  static const char *const datasets[][2] = {{"maps.h5", "pga"},        {"maps.h5", "pgd"},
                                            {"maps.h5", "arias"},      {"maps.h5", "duration_5_95"},
                                            {"maps.h5", "rotd50_0.5"}, {"surface/000001.h5", "displacement"}};
  write_text("a.yaml", config);
  run_on("cuda");
  run_on("simd");
  for (int n = 0; n < COUNT_OF(datasets); n++) {
    float found[3 * FIRST_ROWS] = {0}, expected[3 * FIRST_ROWS] = {0};
    read_first_rows(formatted("cuda/%s", datasets[n][0]), datasets[n][1], found);
    read_first_rows(formatted("simd/%s", datasets[n][0]), datasets[n][1], expected);
    for (int i = 0; i < FIRST_ROWS; i++)
      cr_assert_lt(fabsf(found[i] / expected[i] - 1), 1e-4F, "%s: %g, not %g", datasets[n][1], found[i], expected[i]);
  }
}
