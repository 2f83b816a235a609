/* Meshes that are too large for one rank, as a user meets them. */
#include "../support/program.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

ScratchSuite(scale);

/* It has 144 cells for each 100 m by 100 m of ground. */
static const char *layers(int width) {
  return formatted(SOURCE_DIR "/bench/scaling.yaml --set order=2 --set 'mesh.box.x=[0, %d]' --set 'mesh.box.y=[0, %d]'",
                   width, width);
}

/* The peak of the largest process of a run. A child of our own keeps it apart from those of other runs. */
static double peak_bytes(int ranks, const char *arguments) {
  const pid_t child = fork();
  if (child == 0) {
    const outcome o = run_after(ranks > 1 ? formatted("timeout -k 5 300 " MPIRUN " %d", ranks) : "", arguments);
    write_text("report", o.status == 0 ? o.out : o.err);
    _exit(o.status);
  }
  int ending = 0;
  struct rusage usage;
  cr_assert_eq(wait4(child, &ending, 0, &usage), child);
  cr_assert_eq(ending, 0, "%s", read_text("report"));
  return 1024.0 * (double)usage.ru_maxrss;
}

static double number_after(const char *text, const char *words) {
  const char *found = strstr(text, words);
  cr_assert_not_null(found, "no \"%s\" in %s", words, text);
  return strtod(found + strlen(words), NULL);
}

/* A rank that kept 100 bytes for each cell of the whole mesh would leave three quarters. */
Test(scale, four_times_the_ranks_leave_the_largest_under_half_of_its_memory) {
  run_well(formatted("mesh %s -o m.h5", layers(5600)));
  const double idle = peak_bytes(8, formatted("%s --check", layers(300)));
  static const char *const meshes[] = {"", "--set mesh.box=null --set boundaries=null --set mesh.file=$PWD/m.h5"};
  for (int i = 0; i < 2; i++) {
    const char *arguments = formatted("%s --check %s", layers(5600), meshes[i]);
    const double on_two = peak_bytes(2, arguments) - idle, on_eight = peak_bytes(8, arguments) - idle;
    cr_log_info("%.0f MB on two ranks, and %.0f on eight", on_two / 1e6, on_eight / 1e6);
    cr_expect_lt(on_eight, 0.5 * on_two);
    cr_expect_lt(number_after(read_text("report"), "with an imbalance of"), 1.011);
  }
}

Test(scale, a_billion_bricks_are_planned_as_a_thousand_times_fewer_are) {
  cr_expect_lt(peak_bytes(1, formatted("%s --check --gpus 1024", layers(264000))), 200e6);
  const char *large = read_text("report"), *small = run_well(formatted("%s --check --gpus 2", layers(2600))).out;
  const double cells = 144.0 * 2640 * 2640, growth = cells / (144 * 26 * 26);
  expect_near(number_after(large, "mesh       about") / cells, 1, 0.005);
  expect_near(number_after(large, "GPUs       1024, with about") / (cells / 1024), 1.01, 1e-4);
  expect_near(number_after(large, "dt =") / number_after(small, "dt ="), 1, 1e-5);
  expect_near(number_after(large, "at rate 2, with") / number_after(small, "at rate 2, with") / growth, 1, 1e-6);
  expect_contains(large, " TB on the GPUs");
  expect_contains(small, " MB on the GPUs");
  expect_near(1e6 * number_after(large, "memory") / number_after(small, "memory") / growth, 1, 0.05);
}

Test(scale, helsinki_is_planned_with_a_billion_cells) {
  static const char config[] = SOURCE_DIR "/configs/helsinki-node.yaml --check --gpus 1024 --set order=4";
  cr_expect_lt(peak_bytes(1, formatted("%s --set 'mesh.box.x=[-13000, 13000]' --set 'mesh.box.y=[-13000, 13000]' --set "
                                       "'mesh.box.layers=[{group: 2, top: 2000, size: 1000}, {group: 1, top: 0, "
                                       "frequency: 14}]'",
                                       config)),
               200e6);
  const double cells = number_after(read_text("report"), "mesh       about");
  cr_expect(cells > 1e9 && cells < 2e9, "%g", cells);
}

/* The first line that the program says, after which it is killed. */
static const char *first_line(const char *arguments) {
  FILE *said = popen(formatted("echo $$; exec '" PROGRAM "' %s 2>&1", arguments), "r");
  char process[32], line[1000] = "";
  cr_assert(said != NULL && fgets(process, sizeof process, said) != NULL);
  if (fgets(line, sizeof line, said) != NULL) kill((pid_t)strtol(process, NULL, 10), SIGKILL);
  pclose(said);
  return formatted("%s", line);
}

Test(scale, a_large_box_is_announced_before_it_is_meshed) {
  const char *const commands[] = {formatted("%s --check", layers(9000)), layers(9000),
                                  formatted("mesh %s -o m.h5", layers(9000))};
  for (int i = 0; i < COUNT_OF(commands); i++)
    expect_contains(first_line(commands[i]), formatted("meshing    about %.1f million cells; ", 144e-6 * 90 * 90));
  cr_expect_not(exists("m.h5") || exists("out"));
  expect_contains(first_line(formatted("mesh %s -o m.h5", layers(500))), "mesh       3600 cells");
}

Test(scale, an_unfiltered_pulse_under_air_is_named_as_the_cause_of_many_cells) {
  write_text("c.yaml",
             "mesh: {box: {x: [-150, 150], y: [-150, 150], bottom: -400,\n"
             "             layers: [{group: 7, top: 60}, {group: 2, top: 0}]}}\n"
             "materials: [{group: 7, rho: 1.2, vp: 343, vs: 0}, {group: 2, rho: 2600, vp: 4500, vs: 2600}]\n"
             "sources: [{position: [0, 0, -300], pressure: 1, time_function: {brune: {corner_frequency: 12}}}]\n"
             "order: 4\nend_time: 0.8\n");
  const char *line = first_line("c.yaml --check");
  expect_contains(line, "% are in group 7, for ");
  expect_contains(line, " Hz, the top of the sources' band");
  expect_contains(first_line("c.yaml --check --set mesh.box.frequency=60"), "% are in group 7, for 60 Hz\n");
}

Test(scale, a_large_plan_still_finds_bad_input) {
  expect_refusal(formatted("%s --check --gpus 1024 --set 'receivers.points.air=[-5, 0, 0]'", layers(264000)),
                 "is outside the mesh");
  expect_refusal(formatted("%s --check --gpus 65536", layers(900000)), "more than the limit of 8000000000");
}

Test(scale, what_one_rank_must_hold_is_refused_with_the_remedy) {
  expect_refusal(formatted("%s --check", layers(264000)), "plan for them with --check --ranks or --gpus");
  expect_refusal(formatted("%s --check --gpus 1024 --set boundaries.sides=periodic", layers(264000)),
                 "one rank must hold all of a periodic box");
  write_text("m.msh", "$MeshFormat\n4.1 0 8\n$EndMeshFormat\n");
  if (truncate("m.msh", INT64_C(1) << 43) != 0) cr_skip_test("this file system has no holes");
  expect_refusal("mesh m.msh -o m.h5", "convert it to PUML");
}
