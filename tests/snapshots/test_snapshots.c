/* Which files a run writes, and what it refuses. read_with_vtk.py checks their values. */
#include "../support/program.h"
#include "../support/sample.h"

#include <stdio.h>
#include <stdlib.h>

ScratchSuite(snapshots);

#define RUN "a.yaml --set order=2 --set end_time=0.2 "
#define BOTH "--set 'output={volume: {interval: 0.05}, surface: {interval: 0.1, side: fluid}}' "

static void write_config(void) { write_sample("a.yaml", "", ""); }

Test(snapshots, maps_are_on_by_default_and_snapshots_are_not) {
  write_config();
  run_well(RUN);
  cr_expect(exists("out/maps.h5") && !exists("out/volume") && !exists("out/surface.xdmf"));
  expect_contains(read_text("out/maps.xdmf"), "maps.h5:/sound_level");
  run_well(RUN "--set output.maps.enabled=false");
  cr_expect(!exists("out/maps.h5") && !exists("out/maps.xdmf") && exists("out/previous/1/maps.h5"));
}

Test(snapshots, a_mesh_without_ground_has_no_maps_and_no_surface) {
  write_sample("a.yaml", "rho: 1.25, vp: 340, vs: 0", "rho: 2000, vp: 3000, vs: 1500");
  run_well(RUN "--set boundaries.top=absorbing");
  cr_expect(!exists("out/maps.h5"));
  expect_refusal(RUN "--set boundaries.top=absorbing --set output.surface.interval=0.1",
                 "the mesh has no free surface");
}

Test(snapshots, writing_them_leaves_the_seismograms_as_they_were) {
  write_config();
  run_well(RUN "--set output.maps.enabled=false -o plain");
  run_well(RUN BOTH);
  cr_expect_str_eq(read_text("out/receivers/air.csv"), read_text("plain/receivers/air.csv"));
  cr_expect(exists("out/volume/000004.h5") && !exists("out/volume/000005.h5"));
  expect_contains(read_text("out/surface.xdmf"), "<Time Value=\"0.2\"/>");
}

Test(snapshots, a_restart_drops_later_snapshots_and_needs_the_earlier_ones) {
  write_config();
  run_well(RUN BOTH "--set checkpoint.interval=0.1");
  const char *list = read_text("out/volume.xdmf");
  write_text("out/volume/000009.h5", "from a run that went further");
  write_text("out/volume/.000010.h5.part", "cut short");
  write_text("out/volume/notes.txt", "the user's");
  cr_assert_eq(remove("out/summary.json"), 0);
  run_well(RUN BOTH "--set checkpoint.interval=0.1 --restart");
  cr_expect(!exists("out/volume/000009.h5") && !exists("out/volume/.000010.h5.part") && exists("out/volume/notes.txt"));
  cr_expect_str_eq(read_text("out/volume.xdmf"), list);

  cr_assert_eq(remove("out/volume/000001.h5"), 0);
  const outcome refused = run(RUN BOTH "--set end_time=0.3 --restart");
  cr_expect_eq(refused.status, 2);
  expect_contains(refused.err, "volume/000001.h5: this snapshot is missing");
  cr_expect(exists("out/volume/000004.h5") && exists("out/summary.json"), "a refusal changes nothing");
}

Test(snapshots, a_failed_write_ends_the_run_and_leaves_no_part_of_a_file) {
  write_config();
  const outcome o = run_after("ulimit -f 200;", RUN "--set 'output.volume={interval: 0.1, subdivisions: 4}'");
  cr_expect_eq(o.status, 1);
  expect_contains(o.err, "out/volume/mesh.h5: cannot write");
  cr_expect(!exists("out/volume/mesh.h5") && !exists("out/volume/.mesh.h5.part") && !exists("out/summary.json"));
}

/* The last of them is still being written when the run finds that it has blown up. */
Test(snapshots, a_run_that_fails_keeps_the_snapshots_before_that) {
  write_config();
  const outcome o = run(RUN "--set end_time=100 --set time_stepping.cfl=1 --set output.surface.interval=0.1");
  cr_assert_eq(o.status, 1, "%s", o.err);
  const char *lead = "unstable within ", *when = strstr(o.err, lead);
  cr_assert_not_null(when, "%s", o.err);
  const double first_time = json_number(read_text("out/as_run/run.json"), "first_time");
  const int count = (int)ceil((first_time + strtod(when + strlen(lead), NULL)) / 0.1);
  cr_expect(exists(formatted("out/surface/%06d.h5", count - 1)) && !exists(formatted("out/surface/%06d.h5", count)));
  cr_expect_eq(count_of(read_text("out/surface.xdmf"), "<Time "), count);
}

/* 165 points with 4 columns of floats in each cell: one snapshot in the solver, and one that is being written. */
Test(snapshots, a_check_counts_the_memory_of_snapshots) {
  write_config();
  const char *lead = "snapshots add up to ";
  cr_expect_null(strstr(run_well(RUN "--check").out, lead));
  const char *report = run_well(RUN "--check --set 'output.volume={interval: 0.1, subdivisions: 8}'").out;
  cr_assert_not_null(strstr(report, lead), "%s", report);
  char *unit = NULL;
  const double bytes = 1e6 * strtod(strstr(report, lead) + strlen(lead), &unit);
  run_well(RUN);
  const char *summary = read_text("out/summary.json");
  const double each = 165 * 4 * sizeof(float) * (json_number(summary, "cells") - json_number(summary, "padding_cells"));
  cr_expect(strncmp(unit, " MB", 3) == 0 && bytes > 2 * each && bytes < 7 * each, "%g for %g", bytes, each);
}

Test(snapshots, bad_keys_are_refused_before_anything_is_written) {
  static const char *const cases[][2] = {
      {"volume: {}", "interval"},
      {"volume: {interval: 1e-7}", "over the limit of 100000"},
      {"volume: {interval: 0.1, variables: []}", "output.volume.variables: is empty"},
      {"volume: {interval: 0.1, variables: [velocty]}", "velocity"},
      {"volume: {interval: 0.1, subdivisions: 9}", "output.volume.subdivisions"},
      {"volume: {interval: 0.1, groups: [1, 7]}", "no cell is in group 7"},
      {"volume: {interval: 0.1, groups: [2], region: {z: [-900, 0]}}", "holds no cell of these groups"},
      {"volume: {interval: 0.1, region: {z: [0, -500]}}", "write the lesser first, as [-500, 0]"},
      {"surface: {interval: 0.1, kinds: [sea_floor]}", "the mesh has no such surface"},
      {"surface: {interval: 0.1, region: {x: [5000, 6000]}}", "holds no surface; the mesh lies between (-1000,"},
      {"maps: {region: {z: [10, 20]}}", "holds no ground"},
  };
  write_config();
  for (int i = 0; i < COUNT_OF(cases); i++)
    expect_refusal(formatted(RUN "--set 'output={%s}'", cases[i][0]), cases[i][1]);
  cr_expect(!exists("out"));
}
