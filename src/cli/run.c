/* seissolc [adjoint] CONFIG.yaml: reads and checks all input, then reports on it or runs it. */
#include "check.h"
#include "commands.h"
#include "console.h"
#include "console_greens.h"
#include "console_study.h"
#include "faults.h"
#include "options.h"
#include "signals.h"

#include "base/alloc.h"
#include "base/clock.h"
#include "base/hash.h"
#include "config/config.h"
#include "run/event_sum.h"
#include "run/reciprocity.h"
#include "setup/event_catalogue.h"

#include <stdlib.h>
#include <sys/stat.h>

typedef struct arguments {
  const char *config, *output;
  const char **assignments;
  int assignment_count;
  bool check, restart, adjoint, makes_greens;
  const char *greens; /* To take the seismograms from. */
  const char *data, *adjoint_sources;
  int64_t ranks, gpus; /* To plan for, or 0. */
  int64_t groups;      /* Of a study, or 0. */
  double began;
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
                                          {"groups", required_argument, NULL, 'G'},
                                          {"greens", required_argument, NULL, 'f'},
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
    case 'f': out->greens = optarg; break;
    case 'r': out->restart = true; break;
    case 'd': out->data = optarg; break;
    case 'a': out->adjoint_sources = optarg; break;
    case 'n': st = options_count("--ranks", 1, CHECK_MAX_PARTS, &out->ranks, err); break;
    case 'g': st = options_count("--gpus", 1, CHECK_MAX_PARTS, &out->gpus, err); break;
    case 'G': st = options_count("--groups", 1, CHECK_MAX_PARTS, &out->groups, err); break;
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
  if (folders == 1) return OK;
  return fail(err, BAD_INPUT, "give either --data, with the folder of observed traces, or --adjoint-sources");
}

static status check_greens_options(const arguments *given, error *err) {
  if (given->greens == NULL) return OK;
  if (given->adjoint || given->makes_greens) return fail(err, BAD_INPUT, "--greens goes with `seissolc CONFIG` alone");
  if (!given->restart && given->groups + given->ranks + given->gpus == 0) return OK;
  return fail(err, BAD_INPUT, "with --greens nothing is stepped; leave out --restart, --groups, --ranks and --gpus");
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
  snprintf(flags, sizeof flags, "%d %d %d %d %d %d", given->check, given->restart, given->data != NULL,
           (int)given->ranks, (int)given->gpus, (int)given->groups);
  uint64_t hash = hash_text(hash_text(HASH_START, flags), given->greens);
  hash = hash_text(hash_text(hash_text(hash, given->output), given->data), given->adjoint_sources);
  if (comm_same(ranks, node_hash(hash, config))) return OK;
  return fail_at(
      err, BAD_INPUT, given->config, 0,
      "the ranks read different configs or options; give all the same, and do not edit the file while a job starts");
}

static status read_input(int argc, char **argv, const comm *ranks, arguments *given, tree *config, error *err) {
  TRY(read_arguments(argc, argv, given, err));
  TRY(check_adjoint_options(given, err));
  TRY(check_greens_options(given, err));
  TRY(check_planned_parts(given, ranks, err));
  return config_read(given->config, given->assignments, given->assignment_count, config, err);
}

static run_options options_of(const arguments *given, tree *config, const comm *ranks) {
  return (run_options){.ranks = ranks,
                       .began = given->began,
                       .config = config,
                       .directory = given->output,
                       .restart = given->restart,
                       .data = given->data != NULL ? given->data : given->adjoint_sources,
                       .data_are_sources = given->adjoint_sources != NULL,
                       .only_checks = given->check,
                       .planned_parts = (int)(given->ranks + given->gpus),
                       .plans_for_gpus = given->gpus > 0};
}

static status check_run(const arguments *given, const run_options *options, error *err) {
  simulation *run = NULL;
  status st = simulation_create(options, &run, err);
  if (st == OK) st = check_report(&(check_request){simulation_plan(run), (int)given->ranks, (int)given->gpus}, err);
  simulation_destroy(run);
  return st;
}

static status run_input(const arguments *given, tree *config, const comm *ranks, error *err) {
  TRY(check_same_input(given, config->root, ranks, err));
  faults_watch_hosts(ranks, (int)config_number(node_find(config->root, "comm"), "timeout"));
  const run_options options = options_of(given, config, ranks);
  const check_request request = {NULL, (int)given->ranks, (int)given->gpus};
  study_options of_study = {.run = options, .groups = given->groups > 0 ? (int)given->groups : 1};
  if (given->greens != NULL) return console_from_greens(options, given->greens, err);
  event_sum sum = {0};
  if (given->adjoint) of_study.kind = event_sum_kind(&sum);
  if (given->makes_greens) of_study.kind = greens_study();
  if (given->makes_greens || config_each_event(config->root) != NULL) return console_study(of_study, request, err);
  if (given->adjoint && given->restart)
    return fail(err, BAD_INPUT, "an adjoint run writes no checkpoints; leave out --restart");
  if (given->groups > 0)
    return fail(err, BAD_INPUT, "--groups is for a file of sources with 'event: each'; leave it out");
  return given->check ? check_run(given, &options, err) : console_run(options, err);
}

static status run_config(int argc, char **argv, arguments given, const comm *ranks, error *err) {
  given.began = clock_seconds();
  tree config = {0};
  signals_catch_usr1();
  status st = comm_agree(ranks, read_input(argc, argv, ranks, &given, &config, err), err);
  if (st == OK) st = run_input(&given, &config, ranks, err);
  tree_free(&config);
  free(given.assignments);
  return st;
}

void command_take_card(int argc, char **argv) {
  arguments given = {0};
  tree config = {0};
  error ignored;
  struct stat file;
  const bool runs = read_arguments(argc, argv, &given, &ignored) == OK && !given.check && given.greens == NULL;
  const bool can_read_twice = runs && stat(given.config, &file) == 0 && S_ISREG(file.st_mode);
  if (can_read_twice && config_read(given.config, given.assignments, given.assignment_count, &config, &ignored) == OK)
    solver_take_card((int)config_number(config.root, "order"), (precision)node_find(config.root, "precision")->choice,
                     node_find(config.root, "backend")->text);
  tree_free(&config);
  free(given.assignments);
  options_rewind(argv);
}

status command_run(int argc, char **argv, const comm *ranks, error *err) {
  return run_config(argc, argv, (arguments){0}, ranks, err);
}

status command_adjoint(int argc, char **argv, const comm *ranks, error *err) {
  return run_config(argc, argv, (arguments){.adjoint = true}, ranks, err);
}

status command_greens(int argc, char **argv, const comm *ranks, error *err) {
  return run_config(argc, argv, (arguments){.makes_greens = true}, ranks, err);
}
