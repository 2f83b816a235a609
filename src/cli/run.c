/* seissolc [adjoint] CONFIG.yaml: reads and checks all input, then reports on it or runs it. */
#include "adjoint_run.h"
#include "check.h"
#include "commands.h"
#include "faults.h"
#include "options.h"
#include "resume.h"
#include "signals.h"
#include "simulate.h"

#include "base/alloc.h"
#include "base/clock.h"
#include "base/hash.h"
#include "config/config.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

typedef struct arguments {
  const char *config, *output;
  const char **assignments;
  int assignment_count;
  bool check, restart, adjoint;
  const char *data, *adjoint_sources;
  int64_t ranks, gpus; /* To plan for, or 0. */
} arguments;

static status take_config(const char *operand, arguments *out, error *err) {
  if (out->config != NULL) {
    return fail(err, BAD_INPUT, "found both '%.200s' and '%.200s'; give one config, and quote a --set that has spaces",
                out->config, operand);
  }
  out->config = operand;
  return OK;
}

static status read_arguments(int argc, char **argv, arguments *out, error *err) {
  static const struct option options[] = {{"output", required_argument, NULL, 'o'},
                                          {"set", required_argument, NULL, 's'},
                                          {"check", no_argument, NULL, 'c'},
                                          {"ranks", required_argument, NULL, 'n'},
                                          {"gpus", required_argument, NULL, 'g'},
                                          {"restart", no_argument, NULL, 'r'},
                                          {"data", required_argument, NULL, 'd'},
                                          {"adjoint-sources", required_argument, NULL, 'a'},
                                          {0}};
  out->assignments = alloc_array(argc, sizeof *out->assignments);
  if (out->assignments == NULL) return fail_memory(err);
  int option = 0;
  status st = OK;
  while (st == OK && (st = options_next(argc, argv, options, &option, err)) == OK && option != OPTIONS_END) {
    switch (option) {
    case 'o': out->output = optarg; break;
    case 's': out->assignments[out->assignment_count++] = optarg; break;
    case 'c': out->check = true; break;
    case 'r': out->restart = true; break;
    case 'd': out->data = optarg; break;
    case 'a': out->adjoint_sources = optarg; break;
    case 'n': st = options_count("--ranks", 1, CHECK_MAX_PARTS, &out->ranks, err); break;
    case 'g': st = options_count("--gpus", 1, CHECK_MAX_PARTS, &out->gpus, err); break;
    default: st = take_config(optarg, out, err);
    }
  }
  if (st == OK && out->config == NULL) st = fail(err, BAD_INPUT, "give a config to run; see seissolc --help");
  return st;
}

static status check_adjoint_options(const arguments *given, error *err) {
  const int folders = (given->data != NULL) + (given->adjoint_sources != NULL);
  if (!given->adjoint)
    return folders == 0 ? OK : fail(err, BAD_INPUT, "--data and --adjoint-sources go with `seissolc adjoint CONFIG`");
  if (given->restart) return fail(err, BAD_INPUT, "an adjoint run writes no checkpoints; leave out --restart");
  if (folders == 1) return OK;
  return fail(err, BAD_INPUT, "give either --data, with the folder of observed traces, or --adjoint-sources");
}

static status check_planned_parts(const arguments *given, const comm *ranks, error *err) {
  const int64_t parts = given->ranks + given->gpus;
  if (parts == 0) return OK;
  if (!given->check) return fail(err, BAD_INPUT, "--ranks and --gpus go with --check; start a run's ranks with mpirun");
  if (given->ranks > 0 && given->gpus > 0) return fail(err, BAD_INPUT, "give --ranks or --gpus; a GPU has one rank");
  if (comm_size(ranks) == 1 || parts == comm_size(ranks)) return OK;
  return fail(err, BAD_INPUT, "to plan for another number of ranks or GPUs, run the check without mpirun");
}

/* Each rank reads the config for itself, and a node may have a stale copy. */
static status check_same_input(const arguments *given, const node *config, const comm *ranks, error *err) {
  char flags[64];
  snprintf(flags, sizeof flags, "%d %d %d %d %d", given->check, given->restart, given->data != NULL, (int)given->ranks,
           (int)given->gpus);
  uint64_t hash = hash_text(HASH_START, flags);
  hash = hash_text(hash_text(hash_text(hash, given->output), given->data), given->adjoint_sources);
  if (comm_same(ranks, node_hash(hash, config))) return OK;
  return fail_at(
      err, BAD_INPUT, given->config, 0,
      "the ranks read different configs or options; give all the same, and do not edit the file while a job starts");
}

static status check_kernels(const node *config, const problem *p, error *err) {
  if (solver_supports(p->order, p->precision, "reference", err) != OK) {
    return refuse(err, node_find(config, "order"), "%s", err->message);
  }
  if (solver_supports(p->order, p->precision, p->backend, err) == OK) return OK;
  return refuse(err, node_find(config, "backend"), "%s", err->message);
}

static status choose_directory(const arguments *given, const node *config, char **out, error *err) {
  *out =
      given->output != NULL ? strdup(given->output) : config_path(node_find(node_find(config, "output"), "directory"));
  return *out != NULL ? OK : fail_memory(err);
}

/* A job for GPUs is often planned on a machine that has none, or none that works. */
static void plan_without_gpu(const arguments *given, problem *p) {
  error unused;
  const bool takes_gpu = strcmp(p->backend, "auto") == 0 || strncmp(p->backend, "cuda", strlen("cuda")) == 0 ||
                         strncmp(p->backend, "hip", strlen("hip")) == 0;
  if (given->gpus == 0 || !takes_gpu) return;
  if (solver_supports(p->order, p->precision, p->backend, &unused) != OK) p->backend = "simd";
}

/* A run warns of a coarse mesh too, and not only a check. */
static coverage find_coverage(const run_setup *setup) {
  if (setup->model->meshing.sample.count > 0) return (coverage){0}; /* Its mesh is only a stand-in. */
  const coverage resolved = coverage_find(setup->model);
  coverage_warn(&resolved, setup->config->root, &setup->model->warnings);
  return resolved;
}

static check_request request_of(const arguments *given, const run_setup *setup, double disk_bytes) {
  recording what;
  recording_read(setup->config->root, &what, &(error){""}); /* The run has accepted it. */
  return (check_request){.model = setup->model,
                         .coverage = find_coverage(setup),
                         .ranks = (int)given->ranks,
                         .gpus = (int)given->gpus,
                         .disk_bytes = disk_bytes,
                         .spill_bytes = recorder_spill_bytes(setup->model, &what)};
}

static status run_forward(const arguments *given, const run_setup *setup, error *err) {
  simulation *run = NULL;
  status st = simulation_prepare(setup, &run, err);
  if (st == OK) {
    const check_request request = request_of(given, setup, simulation_bytes(run));
    st = given->check ? check_report(&request, err) : simulation_run(run, err);
  }
  simulation_destroy(run);
  return st;
}

/* The plan for the memory budget needs a solver, so a check with --ranks or --gpus has none. */
static status run_adjoint(const arguments *given, const run_setup *setup, error *err) {
  const misfit_data data = {given->data != NULL ? given->data : given->adjoint_sources, given->data == NULL};
  adjoint_run *run = NULL;
  status st = adjoint_run_prepare(setup, data, &run, err);
  if (st == OK && given->ranks + given->gpus == 0) st = adjoint_run_plan(run, err);
  if (st == OK) {
    const adjoint_lines lines = adjoint_run_describe(run);
    check_request request = request_of(given, setup, adjoint_run_bytes(run));
    request.adjoint = lines.text;
    st = given->check ? check_report(&request, err) : adjoint_run_execute(run, err);
  }
  adjoint_run_destroy(run);
  if (st != FAILED || strcmp(err->message, OUT_OF_MEMORY) != 0) return st;
  return fail(err, FAILED, "out of memory; lower adjoint.memory_gb, or use fewer cells, a lower order or more ranks");
}

static status load_model(const arguments *given, const node *config, const comm *ranks, const char *directory,
                         resumption *resumed, model *out, error *err) {
  const int parts = (int)(given->ranks + given->gpus);
  if (resume_checkpoint(resumed) != NULL) return resume_load_model(config, ranks, directory, resumed, out, err);
  if (!given->check) return model_load_to_run(config, ranks, out, err);
  return model_load_to_plan(config, ranks, comm_size(ranks) == 1 ? parts : 0, out, err);
}

static status run_config(int argc, char **argv, bool is_adjoint, const comm *ranks, error *err) {
  const double started = clock_seconds();
  arguments given = {.adjoint = is_adjoint};
  tree config = {0};
  model m = {0};
  char *directory = NULL;
  results_folder *folder = NULL;
  resumption resumed = {0};
  signals_catch_usr1();
  status st = read_arguments(argc, argv, &given, err);
  if (st == OK) st = check_adjoint_options(&given, err);
  if (st == OK) st = check_planned_parts(&given, ranks, err);
  if (st == OK) st = config_read(given.config, given.assignments, given.assignment_count, &config, err);
  if (st == OK && is_adjoint) st = adjoint_run_check_config(config.root, err);
  st = comm_agree(ranks, st, err);
  if (st == OK) st = check_same_input(&given, config.root, ranks, err);
  if (st == OK) faults_watch_hosts(ranks, (int)config_number(node_find(config.root, "comm"), "timeout"));
  if (st == OK) st = comm_agree(ranks, choose_directory(&given, config.root, &directory, err), err);
  if (st == OK) st = folder_create(ranks, directory, &folder, err);
  /* The run before may still be writing the checkpoint that this one is to go on from. */
  if (st == OK && given.restart && !given.check) st = folder_hold(folder, true, err);
  if (st == OK && given.restart) st = resume_find(ranks, directory, &resumed, err);
  if (st == OK) st = load_model(&given, config.root, ranks, directory, &resumed, &m, err);
  if (st == OK) plan_without_gpu(&given, &m.problem);
  if (st == OK) st = comm_agree(ranks, check_kernels(config.root, &m.problem, err), err);
  if (st == OK) {
    const run_setup setup = {
        &config, &m, folder, folder_path(folder), given.restart, started, resume_checkpoint(&resumed)};
    st = is_adjoint ? run_adjoint(&given, &setup, err) : run_forward(&given, &setup, err);
  }
  if (st == BAD_INPUT && m.meshing.sample.count > 0)
    st = fail(err, st, "%s (found on a coarse mesh of the box; --check on the job's ranks is exact)", err->message);
  st = folder_explain(folder, st, err);
  folder_close(folder);
  free(directory);
  model_free(&m);
  resume_free(&resumed);
  tree_free(&config);
  free(given.assignments);
  return st;
}

void command_take_card(int argc, char **argv) {
  arguments given = {0};
  tree config = {0};
  error ignored;
  struct stat file;
  const bool runs = read_arguments(argc, argv, &given, &ignored) == OK && !given.check;
  const bool can_read_twice = runs && stat(given.config, &file) == 0 && S_ISREG(file.st_mode);
  if (can_read_twice && config_read(given.config, given.assignments, given.assignment_count, &config, &ignored) == OK)
    solver_take_card((int)config_number(config.root, "order"), (precision)node_find(config.root, "precision")->choice,
                     node_find(config.root, "backend")->text);
  tree_free(&config);
  free(given.assignments);
  options_rewind(argv);
}

status command_run(int argc, char **argv, const comm *ranks, error *err) {
  return run_config(argc, argv, false, ranks, err);
}

status command_adjoint(int argc, char **argv, const comm *ranks, error *err) {
  return run_config(argc, argv, true, ranks, err);
}
