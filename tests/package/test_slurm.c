/* The job scripts, with small shell scripts in place of Slurm, Apptainer and the GPUs. */
#include "../support/program.h"
#include "../support/sample.h"

#include <sys/stat.h>

#define MOCKED "\"PATH=$PWD/bin:$PATH\" SLURM_JOB_ID=42 "
#define REAL "SEISSOLC='" BUILD_DIR "/bin/seissolc' "

static void mock(const char *name, const char *script) {
  const char *path = formatted("bin/%s", name);
  write_text(path, formatted("#!/usr/bin/env -S --default-signal=USR1 sh\n%s\n", script));
  cr_assert_eq(chmod(path, 0755), 0);
}

static void set_up(void) {
  scratch_enter();
  run_well("mkdir bin");
  run_well("cp -r '" SOURCE_DIR "/containers/slurm' .");
  mock("srun", "while [ \"$1\" != slurm/rank ]; do shift; done; exec \"$@\"");
  mock("scontrol", "echo \"$@\"");
  mock("nvidia-smi", "exit 9");
}

TestSuite(slurm, .init = set_up, .fini = scratch_leave, .timeout = 120);

Test(slurm, a_job_runs_a_config_to_its_end) {
  write_sample("a b.yaml", "order: 4", "order: 2");
  const outcome o = run_well(MOCKED REAL "BACKEND=simd slurm/dgx.sbatch 'a b.yaml' 'o u t' --set end_time=0.05");
  cr_expect_str_empty(o.out, "it must not be requeued");
  cr_expect_eq(json_number(read_text("o u t/summary.json"), "order"), 2);
}

/* The program tells the job, which is its parent, that time is up. It does `reply` when the signal comes back. */
static outcome interrupted(const char *settings, const char *reply) {
  mock("seissolc", formatted("trap '%s' USR1; sleep 0.1; kill -USR1 $PPID\n"
                             "for i in $(seq 600); do sleep 0.05; done; exit 9",
                             reply));
  return run(formatted(MOCKED "%s slurm/dgx.sbatch config.yaml .", settings));
}

Test(slurm, a_job_is_requeued_only_if_it_stopped_with_a_new_checkpoint) {
  const char *stop = "sleep 0.1; date >checkpoint.h5; exit 1";
  cr_expect_str_eq(interrupted("", stop).out, "requeue 42\n");
  const outcome failed = interrupted("", "exit 1"), finished = interrupted("", "date >checkpoint.h5; exit 0");
  cr_expect(failed.status == 1 && failed.out[0] == '\0', "%d %s", failed.status, failed.out);
  cr_expect(finished.status == 0 && finished.out[0] == '\0', "%d %s", finished.status, finished.out);
  const outcome last = interrupted("SLURM_RESTART_COUNT=20", stop);
  cr_expect(last.status == 1 && last.out[0] == '\0');
  expect_contains(last.err, "Submit the same command again");
  mock("seissolc", stop);
  cr_expect_str_empty(run(MOCKED "slurm/dgx.sbatch config.yaml .").out, "a failure before the limit ends the job");
}

Test(slurm, a_rank_survives_a_signal_while_it_starts) {
  mock("nvidia-smi", "kill -USR1 $(cat rank.pid)");
  mock("seissolc", "echo started");
  cr_expect_str_eq(run(MOCKED "sh -c 'echo $$ >rank.pid; exec slurm/rank'").out, "started\n");
}

Test(slurm, a_rank_is_bound_to_the_cores_of_its_card) {
  const char *allowed = run_well("sed -nE 's/^Cpus_allowed_list:.*[^0-9]([0-9]+)$/\\1/p' /proc/self/status").out;
  mock("nvidia-smi", "echo 00000000:07:00.0; echo 00000000:B7:00.0");
  mock("seissolc", "sed -nE 's/^Cpus_allowed_list:\\s*//p' /proc/self/status");
  run_well("mkdir 0000:b7:00.0");
  write_text("0000:b7:00.0/local_cpulist", allowed);
  const char *const second_card[] = {"SLURM_LOCALID=1", "SLURM_LOCALID=3", "SLURM_LOCALID=0 CUDA_VISIBLE_DEVICES=1"};
  for (int i = 0; i < COUNT_OF(second_card); i++) {
    const outcome o = run_well(formatted(MOCKED "PCI_DEVICES=. CUDA_VISIBLE_DEVICES= %s slurm/rank", second_card[i]));
    cr_expect(strcmp(o.out, allowed) == 0 && o.err[0] == '\0', "%s: %s%s", second_card[i], o.out, o.err);
  }
  expect_contains(run_well(MOCKED "PCI_DEVICES=. CUDA_VISIBLE_DEVICES= SLURM_LOCALID=0 slurm/rank").err,
                  "could not be bound");
}

Test(slurm, an_image_gets_the_gpus_and_the_mpi_of_the_host) {
  mock("apptainer", "echo \"$@\"");
  write_text("s.sif", "");
  cr_expect_str_eq(run_well(MOCKED "IMAGE=s.sif slurm/rank c.yaml").out, "exec s.sif seissolc c.yaml\n");
  mock("nvidia-smi", "echo 00000000:07:00.0");
  cr_expect_str_eq(run_well(MOCKED "PCI_DEVICES=. IMAGE=s.sif HOST_MPI=bin slurm/rank c.yaml").out,
                   "exec --nv --bind bin:bin:ro --env LD_LIBRARY_PATH=bin/lib:bin/lib64:/.singularity.d/libs s.sif "
                   "seissolc c.yaml\n");
  mock("nvidia-smi", "exit 9");
  expect_refusal(MOCKED "IMAGE=other.sif slurm/rank", "no image other.sif");
}

Test(slurm, ranks_in_an_image_keep_out_of_each_others_memory_unless_told) {
  mock("apptainer", "echo \"$UCX_TLS\"");
  write_text("s.sif", "");
  cr_expect_str_eq(run_well(MOCKED "IMAGE=s.sif env -u UCX_TLS slurm/rank").out, "^cma\n");
  cr_expect_str_eq(run_well(MOCKED "IMAGE=s.sif UCX_TLS=rc,cma slurm/rank").out, "rc,cma\n");
}

Test(slurm, overhead_compares_the_medians) {
  const char *summary =
      "for last; do :; done; mkdir -p \"$last/receivers\"; echo '\"stepping\": %s' >\"$last/summary.json\"";
  mock("seissolc", formatted("echo >>runs; %s", formatted(summary, "'$(($(wc -l <runs) * 10))'")));
  mock("apptainer", formatted(summary, "20.5"));
  write_text("s.sif", "");
  expect_contains(run_well(MOCKED "RUNS=3 SEISSOLC=seissolc '" SOURCE_DIR "/containers/overhead' s.sif c.yaml").out,
                  "| stepping | 20.00 (10.00 to 30.00) | 20.50 (20.50 to 20.50) | +2.5% |");
  mock("apptainer", formatted("%s; echo >\"$last/receivers/a.csv\"", formatted(summary, "20.5")));
  const outcome other = run(MOCKED "RUNS=1 SEISSOLC=seissolc '" SOURCE_DIR "/containers/overhead' s.sif c.yaml");
  cr_expect_eq(other.status, 1);
  expect_contains(other.err, "do not give the same seismograms");
}
