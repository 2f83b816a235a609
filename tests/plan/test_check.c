/* --check, as a user runs it. */
#include "../support/program.h"
#include "../support/sample.h"

#include <stdlib.h>
#include <sys/resource.h>

static void start(void) {
  scratch_enter();
  write_sample("c.yaml", "order: 4", "order: 2");
}

TestSuite(check, .init = start, .fini = scratch_leave);

/* From a label up to the next one. */
static const char *part_of(const char *report, const char *label, const char *next) {
  const char *from = strstr(report, label), *to = from == NULL ? NULL : strstr(from, next);
  cr_assert_not_null(to, "no \"%s\" and then \"%s\" in %s", label, next, report);
  return formatted("%.*s", (int)(to - from), from);
}

Test(check, a_plan_for_three_ranks_is_what_three_ranks_find) {
  const char *planned = run_well("c.yaml --check --ranks 3").out;
  const char *on_gpus = run_well("c.yaml --check --gpus 3").out;
  const outcome found = run_after("timeout -k 5 120 " MPIRUN " 3", "c.yaml --check --gpus 3");
  cr_assert_eq(found.status, 0, "%s", found.err);
  expect_contains(found.out, part_of(planned, "time step  is set by cell", "ranks   "));
  expect_contains(found.out, part_of(planned, "ranks      3, with an imbalance", " and up to"));
  expect_contains(found.out, part_of(on_gpus, "memory   ", "a host"));
  expect_contains(planned, "if each of the 3 is as fast as the proxy");
}

Test(check, a_time_on_the_cpu_is_never_passed_off_as_a_gpu_s) {
  const char *report = run_well("c.yaml --check --gpus 2 --set backend=simd").out;
  expect_contains(report, "GPUs       2, with an imbalance");
  expect_contains(report, "run time   unknown on GPUs");
  expect_contains(report, "on this machine's CPU: simd");
  expect_contains(run_well("c.yaml --check --gpus 2 --set backend=cuda").out, "on the GPUs in all");
}

Test(check, the_solution_is_never_allocated) {
  const char *report =
      run_well("c.yaml --check --set order=4 --set 'mesh.box.layers=[{group: 1, top: 100, size: 50}]'").out;
  char *unit = NULL;
  const double size = strtod(part_of(report, "memory   ", ";") + strlen("memory"), &unit);
  struct rusage usage;
  cr_assert_eq(getrusage(RUSAGE_CHILDREN, &usage), 0);
  cr_assert(strcmp(unit, " GB") == 0 && size > 2, "%s", report);
  cr_expect_lt(1024e-9 * (double)usage.ru_maxrss, size / 8);
}

Test(check, a_run_warns_of_a_pulse_that_the_mesh_cannot_carry) {
  expect_contains(run_well("c.yaml --set end_time=0.01").err, "sources: the pulse has frequencies up to");
  expect_contains(run_well("c.yaml --check").out, "too coarse");
}

Test(check, counts_that_make_no_sense_are_refused) {
  expect_refusal("c.yaml --ranks 4", "go with --check");
  expect_refusal("c.yaml --check --ranks 0", "--ranks: found '0'");
  expect_refusal("c.yaml --check --gpus 1e9", "from 1 to 65536");
  expect_refusal("c.yaml --check --gpus 2 --ranks 2", "give --ranks or --gpus");
  cr_expect_not(exists("out"));
}
