/* How the program starts and ends, alone and under a launcher. */
#include "../support/program.h"

#include "base/cgroup.h"
#include "comm/launch.h"
#include "comm/world.h"

#include <sched.h>
#include <stdlib.h>

ScratchSuite(start);

#define SMALL_PROXY "proxy --order 2 --elements 48 --steps 1 --json"
#define NO_THREADS "env -u OMP_NUM_THREADS "

/* This program links the form without MPI. */
Test(start, a_build_without_mpi_refuses_several_ranks) {
  static const char *const launchers[][2] = {{"SLURM_STEP_NUM_TASKS", "SLURM_PROCID"},
                                             {"PMI_SIZE", "PMI_RANK"},
                                             {"OMPI_COMM_WORLD_SIZE", "OMPI_COMM_WORLD_RANK"}};
  comm ranks;
  error err;
  for (int i = 0; i < COUNT_OF(launchers); i++) {
    setenv(launchers[i][0], "4", 1);
    setenv(launchers[i][1], formatted("%d", i), 1);
    cr_expect(comm_start(&ranks, &err) == BAD_INPUT && ranks.rank == i);
    expect_contains(err.message, formatted("(%s), but this build has no MPI", launchers[i][0]));
  }
  setenv("OMPI_COMM_WORLD_SIZE", "1", 1);
  cr_expect(comm_start(&ranks, &err) == OK && ranks.rank == 0, "the innermost launcher counts");
}

Test(start, the_local_rank_is_the_innermost_launchers) {
  setenv("SLURM_LOCALID", "5", 1);
  cr_expect_eq(launch_local_rank(), -1, "a batch script is no launch");
  setenv("SLURM_STEP_NUM_TASKS", "8", 1);
  cr_expect_eq(launch_local_rank(), 5);
  setenv("PMI_SIZE", "32", 1);
  cr_expect_eq(launch_local_rank(), -1, "that step started only the daemons");
  cr_expect_eq(comm_local_rank(&(comm){.node_rank = 2}), 2);
  setenv("MPI_LOCALRANKID", "0", 1);
  cr_expect_eq(comm_local_rank(&(comm){.node_rank = 2}), 0);
  setenv("OMPI_COMM_WORLD_SIZE", "32", 1);
  setenv("OMPI_COMM_WORLD_LOCAL_RANK", "3", 1);
  cr_expect_eq(launch_local_rank(), 3);
}

/* MPI_Init would die of this setting. */
Test(start, one_process_never_starts_mpi) {
  cr_expect_eq(run_after("OMPI_MCA_pml=absent", SMALL_PROXY).status, 0);
  cr_expect_eq(run_after("OMPI_MCA_pml=absent SLURM_NTASKS=8 SLURM_PROCID=0", SMALL_PROXY).status, 0, "a batch script");
}

static int threads_after(const char *before) { return (int)json_number(run_after(before, SMALL_PROXY).out, "threads"); }

/* Confines the test, and all that it starts, to two CPUs. Returns the first. */
static int take_two_cpus(void) {
  cpu_set_t all, two;
  cr_assert_eq(sched_getaffinity(0, sizeof all, &all), 0);
  CPU_ZERO(&two);
  int first = -1;
  for (size_t cpu = 0; cpu < CPU_SETSIZE && CPU_COUNT(&two) < 2; cpu++) {
    if (!CPU_ISSET(cpu, &all)) continue;
    CPU_SET(cpu, &two);
    if (first < 0) first = (int)cpu;
  }
  cr_assert_eq(sched_setaffinity(0, sizeof two, &two), 0);
  const char *siblings = formatted("/sys/devices/system/cpu/cpu%d/topology/thread_siblings_list", first);
  const bool one_core = system(formatted("grep -qs -e - %s", siblings)) == 0;
  if (CPU_COUNT(&two) < 2 || one_core || cgroup_cpus() <= 1) cr_skip_test("needs two cores");
  return first;
}

Test(start, threads_follow_the_binding_unless_they_are_given) {
  const char *bound = formatted("taskset -c %d", take_two_cpus());
  cr_expect_eq(threads_after(NO_THREADS), 2);
  cr_expect_eq(threads_after(NO_THREADS "OMP_PROC_BIND=true"), 2);
  cr_expect_eq(threads_after(formatted(NO_THREADS "%s", bound)), 1);
  cr_expect_eq(threads_after(formatted("OMP_NUM_THREADS=3 %s", bound)), 3);
}

static bool warns(const char *before, const char *bound) {
  const outcome o = run_after(formatted(NO_THREADS "%s %s", before, bound), SMALL_PROXY);
  cr_expect_eq(o.status, 0, "%s", o.err);
  return strstr(o.err, "warning: the binding leaves 1 CPU idle") != NULL;
}

Test(start, a_launcher_that_leaves_a_core_idle_gets_a_warning) {
  const char *bound = formatted("taskset -c %d", take_two_cpus());
  cr_expect(warns("OMPI_COMM_WORLD_SIZE=1", bound));
  cr_expect(warns("OMPI_COMM_WORLD_SIZE=1 OMP_NUM_THREADS=2", bound));
  cr_expect(!warns("OMPI_COMM_WORLD_SIZE=1", ""));
  cr_expect(!warns("OMPI_COMM_WORLD_SIZE=1 OMP_NUM_THREADS=1", bound), "the user asked for one thread");
  cr_expect(!warns("SLURM_STEP_NUM_TASKS=1 SLURM_CPUS_ON_NODE=1", bound), "the other core is another job's");
  cr_expect(!warns("", bound), "the user chose the binding");
}

#ifdef MPIRUN
Test(start, several_ranks_speak_once, .timeout = 60) {
  cr_expect_eq(count_of(run_after(MPIRUN " 3", "--help").out, "usage:"), 1);
  const outcome o = run_after(MPIRUN " 3", SMALL_PROXY);
  cr_expect(o.status == 0 && count_lines(o.out) == 1 && json_number(o.out, "ranks") == 3, "%s%s", o.out, o.err);
}

Test(start, ranks_share_the_cores, .timeout = 60) {
  take_two_cpus();
  const outcome o = run_after(NO_THREADS MPIRUN " 2", SMALL_PROXY);
  cr_expect(json_number(o.out, "threads") == 1 && strstr(o.err, "seissolc:") == NULL, "%s", o.err);
}

Test(start, an_error_on_one_rank_ends_all_with_one_message, .timeout = 60) {
  const outcome o = run_after(MPIRUN " 2", SMALL_PROXY " : -n 1 '" PROGRAM "' proxy --steps 0");
  cr_expect(o.status == 2 && o.out[0] == '\0' && count_of(o.err, "seissolc:") == 1, "%d: %s", o.status, o.err);
  expect_contains(o.err, "--steps: found '0'");
}

static const char *crash_in(const char *place) {
  cr_expect_neq(system(formatted("CRASH_IN=%s " MPIRUN " 2 '" CRASH "' >said.txt 2>&1", place)), 0);
  return read_text("said.txt");
}

Test(start, only_a_crash_of_mpi_on_a_message_names_the_transfer, .timeout = 60) {
  expect_contains(crash_in("message"), "set comm.gpu_transfer to host");
  const char *other = crash_in("other");
  cr_expect_null(strstr(other, "seissolc:"), "%s", other);
}

Test(start, ranks_of_a_foreign_launcher_are_refused, .timeout = 60) {
  const outcome o = run_after(MPI_ENVIRONMENT " MV2_COMM_WORLD_SIZE=2 MV2_COMM_WORLD_RANK=0", SMALL_PROXY);
  cr_expect(o.status == 2 && o.out[0] == '\0', "%d: %s", o.status, o.err);
  expect_contains(o.err, "MPI finds each one alone");
}
#endif
