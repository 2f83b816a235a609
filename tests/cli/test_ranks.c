/* Whole runs under mpirun, against the same runs on one rank. */
#include "../support/program.h"
#include "../support/sample.h"

#include <dirent.h>
#include <stdlib.h>
#include <sys/stat.h>

static void start(void) {
  scratch_enter();
  write_sample("c.yaml", "order: 4", "order: 2");
}

TestSuite(ranks, .init = start, .fini = scratch_leave);

typedef struct launch {
  int ranks, threads;
  const char *mode;
} launch;

static outcome run_on(int ranks, int threads, const char *arguments) {
  return run_after(formatted("OMP_NUM_THREADS=%d timeout -k 5 120 " MPIRUN " %d", threads, ranks), arguments);
}

/* Column 1 is sxx and 4 is sxy. */
static double last_value(const char *folder, const char *name, int column) {
  const char *text = read_text(formatted("%s/receivers/%s.csv", folder, name)), *at = text + strlen(text) - 1;
  while (at[-1] != '\n') at--;
  for (; column > 0; at++) column -= *at == ',';
  return strtod(at, NULL);
}

static void expect_same_receivers(const char *folder) {
  DIR *names = opendir("alone/receivers");
  cr_assert_not_null(names);
  int count = 0;
  for (const struct dirent *e; (e = readdir(names)) != NULL;) {
    if (e->d_name[0] == '.') continue;
    const char *name = formatted("%.*s", (int)strlen(e->d_name) - 4, e->d_name);
    cr_expect_neq(last_value("alone", name, 1), 0, "the waves must reach %s", name);
    cr_expect(strcmp(read_text(formatted("alone/receivers/%s", e->d_name)),
                     read_text(formatted("%s/receivers/%s", folder, e->d_name))) == 0,
              "%s differs in %s", name, folder);
    count++;
  }
  closedir(names);
  cr_expect_gt(count, 1);
}

static void expect_summary(const char *summary, launch l) {
  const char *alone = read_text("alone/summary.json");
  static const char *const same[] = {"cells", "dt", "lts_speedup", "cell_updates"};
  for (int i = 0; i < COUNT_OF(same); i++)
    cr_expect_eq(json_number(summary, same[i]), json_number(alone, same[i]), "%s", same[i]);
  cr_expect(json_number(summary, "ranks") == l.ranks && json_number(summary, "threads") == l.threads);
  cr_expect(json_number(alone, "halo_bytes") == 0 && json_number(alone, "imbalance") == 1);
  if (l.ranks == 1) return;
  cr_expect(json_number(summary, "halo_bytes") > 0 && json_number(summary, "imbalance") >= 1);
  cr_expect(json_number(summary, "mean") > 0 && json_number(summary, "max") >= json_number(summary, "mean"));
  cr_expect_gt(json_number(summary, "total_rss_bytes"), json_number(summary, "peak_rss_bytes"));
  if (strcmp(l.mode, "auto") != 0) expect_contains(summary, formatted("\"comm_mode\": \"%s\"", l.mode));
}

static void expect_same_bits(const char *arguments, const launch *launches, int count) {
  run_well(formatted("%s --output alone", arguments));
  for (const launch *l = launches; l < launches + count; l++) {
    const char *folder = formatted("%d_%d_%s", l->ranks, l->threads, l->mode);
    const outcome o =
        run_on(l->ranks, l->threads, formatted("%s --set comm.mode=%s --output %s", arguments, l->mode, folder));
    cr_assert_eq(o.status, 0, "%s: %s", folder, o.err);
    cr_expect(count_of(o.err, "mesh       ") == 1 && count_of(o.err, "done       ") == 1, "%s", o.err);
    expect_same_receivers(folder);
    expect_summary(read_text(formatted("%s/summary.json", folder)), *l);
  }
}

static void expect_clusters(void) { cr_expect_geq(count_of(read_text("alone/summary.json"), "\"step\""), 3); }

#define HILL(file)                                                                                                     \
  "'" SOURCE_DIR "/configs/demo.yaml' --set mesh.file=../meshes/" file " --set time_stepping.rate=2 "                  \
  "--set 'sources.0.time_function.gaussian={center: 0.25, sigma: 0.05}' --set end_time=0.5 "

Test(ranks, a_puml_mesh_gives_the_same_bits_in_every_way) {
  static const char *const modes[] = {"blocking", "overlap", "thread"};
  static const int counts[] = {2, 3, 7};
  launch all[2 * COUNT_OF(modes) * COUNT_OF(counts) + 1] = {{1, 2, "thread"}};
  for (int i = 0; i + 1 < COUNT_OF(all); i++) all[i + 1] = (launch){counts[i / 6], 1 + i % 2, modes[i / 2 % 3]};
  expect_same_bits(HILL("hill.puml.h5") "--set order=2", all, COUNT_OF(all));
  expect_clusters();
}

static const launch some[] = {{2, 2, "thread"}, {3, 2, "blocking"}, {3, 1, "auto"}, {7, 1, "overlap"}};

Test(ranks, a_gmsh_mesh_gives_the_same_bits) {
  expect_same_bits(HILL("hill.msh") "--set order=4 --set precision=single", some, COUNT_OF(some));
  expect_clusters();
}

Test(ranks, a_periodic_box_gives_the_same_bits) {
  expect_same_bits("c.yaml --set order=4 --set boundaries.sides=periodic", some, COUNT_OF(some));
  expect_clusters();
}

/* Receivers fill a lattice of half a brick, so they are at the vertices, edges and faces of cells in two planes that
 * cross the whole box. Sources lie along a line of the same lattice. */
static void write_lattice(void) {
  const char *table = "", *sources = "sources:\n";
  for (int j = 0; j <= 12; j++) {
    const int y = -1500 + 250 * j;
    for (int i = 0; i <= 8; i++)
      table = formatted("%sground_%d_%d %d %d 0\nwall_%d_%d 0 %d %d\n", table, i, j, -1000 + 250 * i, y, i, j, y,
                        i < 4 ? -500 * (i + 1) : 250 * (i - 4));
    sources = formatted("%s  - {position: [0, %d, %d], force: [1e9, 2e9, %de8], side: %s,\n"
                        "     time_function: {gaussian: {center: 0.1, sigma: 0.02}}}\n",
                        sources, y, j % 3 == 0 ? -1000 : 0, j, j % 2 == 0 ? "solid" : "fluid");
  }
  write_text("lattice.txt", table);
  write_sample("c.yaml", "sources:\n", sources);
}

#define LATTICE "c.yaml --set order=2 --set receivers.file=lattice.txt --set receivers.interval=0.1"

Test(ranks, points_between_ranks_have_one_owner_and_prefer_the_solid) {
  write_lattice();
  expect_same_bits(LATTICE, (const launch[]){{2, 1, "auto"}, {7, 1, "auto"}}, 2);
  for (int j = 0; j <= 12; j++) cr_expect_neq(last_value("alone", formatted("ground_4_%d", j), 4), 0);
  cr_expect_eq(last_value("alone", "air", 4), 0);
}

Test(ranks, points_between_ranks_may_prefer_the_fluid) {
  write_lattice();
  expect_same_bits(LATTICE " --set receivers.side=fluid", (const launch[]){{3, 1, "auto"}, {7, 1, "auto"}}, 2);
  for (int j = 0; j <= 12; j++) cr_expect_eq(last_value("alone", formatted("ground_4_%d", j), 4), 0);
  cr_expect_neq(last_value("alone", "wall_1_6", 4), 0, "a point inside the solid stays there");
}

Test(ranks, a_rank_may_have_no_cells) {
  const char *one_brick = "c.yaml --set 'mesh.box.layers=[{group: 1, top: 1000, size: 3000}]' --set end_time=2";
  expect_same_bits(one_brick, (const launch[]){{7, 1, "thread"}, {7, 2, "blocking"}, {7, 1, "overlap"}}, 3);
  cr_expect_eq(json_number(read_text("alone/summary.json"), "cells"), 6);
}

Test(ranks, check_speaks_once_and_writes_nothing) {
  const outcome o = run_on(3, 1, "c.yaml --check --set sources.0.time_function.gaussian.center=25");
  cr_expect(o.status == 0 && count_of(o.out, "576 cells (288 solid, 288 fluid)") == 1, "%s", o.out);
  cr_expect(count_of(o.out, "ranks      3") == 1 && count_of(o.out, "1 source, 2 receivers with 51 samples") == 1);
  cr_expect_eq(count_of(o.err, "comes after end_time"), 1, "%s", o.err);
  cr_expect_not(exists("out"));
}

Test(ranks, bad_input_gets_the_one_message_that_one_rank_gives) {
  static const char *const cases[] = {
      "c.yaml --set ordre=4",
      "c.yaml --set mesh.box.bottom=5000",
      "c.yaml --set time_stepping.dt=1",
      "c.yaml --set 'receivers.points.lost=[0, 0, 5000]'",
      "c.yaml --set 'sources.0.position=[900, 1400, 0]' --set sources.0.side=fluid",
      "c.yaml --output c.yaml/out",
      HILL("hill.puml.h5") "--set order=2 --output out --set materials.1=null",
      HILL("hill.puml.h5") "--set order=2 --output out --set boundaries.5=locked",
  };
  for (int i = 0; i < COUNT_OF(cases); i++) {
    const outcome alone = run(cases[i]), o = run_on(3, 1, cases[i]);
    cr_expect(alone.status == 2 && o.status == 2, "%s gave status %d: %s", cases[i], o.status, o.err);
    cr_expect_eq(count_of(o.err, "seissolc: error: "), 1, "%s", o.err);
    expect_contains(o.err, alone.err);
    cr_expect_not(exists("out"));
  }
}

Test(ranks, ranks_that_read_different_configs_are_refused) {
  const outcome o = run_on(1, 1, "c.yaml : -n 1 '" PROGRAM "' c.yaml --set materials.0.vp=5000");
  cr_expect(o.status == 2 && count_of(o.err, "different configs") == 1, "status %d: %s", o.status, o.err);
}

Test(ranks, ranks_that_plan_for_different_machines_are_refused) {
  const outcome o = run_on(1, 1, "c.yaml --check : -n 1 '" PROGRAM "' c.yaml --check --gpus 2");
  cr_expect(o.status == 2 && count_of(o.err, "or options") == 1, "status %d: %s", o.status, o.err);
}

Test(ranks, ranks_that_read_different_receivers_are_refused) {
  write_sample("c.yaml", "  points:", "  file: table.txt\n  points:");
  write_text("table.txt", "a 10 20 -30\n");
  cr_assert_eq(mkdir("stale", 0700), 0);
  write_text("stale/c.yaml", read_text("c.yaml"));
  write_text("stale/table.txt", "a 10 20 -40\n");
  const outcome o = run_on(1, 1, "c.yaml : -n 1 '" PROGRAM "' stale/c.yaml");
  cr_expect(o.status == 2 && count_of(o.err, "different sources or receivers") == 1, "status %d: %s", o.status, o.err);
}

static void expect_one_failure(outcome o, const char *message) {
  cr_expect(o.status == 1 && count_of(o.err, "seissolc: error: ") == 1, "status %d: %s", o.status, o.err);
  expect_contains(o.err, message);
  cr_expect_not(exists("out/summary.json"));
}

/* Each rank has a limit on a file's size that leaves room for MPI's own files, and only one rank writes a receiver. */
Test(ranks, a_write_that_fails_on_one_rank_ends_all) {
  const char *limited = "timeout -k 5 120 " MPIRUN " 3 sh -c 'ulimit -f 10000; exec \"$0\" \"$@\"'";
  expect_one_failure(run_after(limited, "c.yaml --set receivers.points.air=null --set receivers.interval=1e-5"),
                     "ground.csv: cannot write: File too large");
}

Test(ranks, a_blow_up_ends_all) {
  expect_one_failure(
      run_on(3, 1, "c.yaml --set order=4 --set time_stepping.cfl=1 --set end_time=60 --set precision=single"), "cfl");
  cr_expect_gt(count_lines(read_text("out/receivers/ground.csv")), 2);
}
