/* seissolc CONFIG.yaml: reads and checks all input, then reports on it or runs it. */
#include "commands.h"
#include "describe.h"
#include "options.h"
#include "simulate.h"

#include "base/alloc.h"
#include "base/clock.h"
#include "io/config.h"
#include "io/output.h"
#include "io/seismograms.h"

#include <stdlib.h>
#include <string.h>

typedef struct arguments {
  const char *config, *output;
  const char **assignments;
  int assignment_count;
  bool check;
} arguments;

static status read_arguments(int argc, char **argv, arguments *out, error *err) {
  static const struct option options[] = {{"output", required_argument, NULL, 'o'},
                                          {"set", required_argument, NULL, 's'},
                                          {"check", no_argument, NULL, 'c'},
                                          {0}};
  out->assignments = alloc_array(argc, sizeof *out->assignments);
  if (out->assignments == NULL) return fail_memory(err);
  int option = 0;
  status st = OK;
  while ((st = options_next(argc, argv, options, &option, err)) == OK && option != OPTIONS_END) {
    if (option == 'o') out->output = optarg;
    if (option == 's') out->assignments[out->assignment_count++] = optarg;
    if (option == 'c') out->check = true;
    if (option != OPTION_OPERAND) continue;
    if (out->config != NULL) {
      return fail(err, BAD_INPUT,
                  "found both '%.200s' and '%.200s'; give one config, and quote a --set that has spaces", out->config,
                  optarg);
    }
    out->config = optarg;
  }
  if (st == OK && out->config == NULL) st = fail(err, BAD_INPUT, "give a config to run; see seissolc --help");
  return st;
}

static status check_kernels(const node *config, const problem *p, error *err) {
  if (solver_supports(p->order, p->precision, NULL, err) != OK) {
    return refuse(err, node_find(config, "order"), "%s", err->message);
  }
  if (solver_supports(p->order, p->precision, p->backend, err) == OK) return OK;
  return refuse(err, node_find(config, "backend"), "%s", err->message);
}

static status check_output(const char *directory, const char *config, const model *m, error *err) {
  const char *const inputs[] = {config, m->mesh_path, m->stations_path};
  status st = output_check(directory, seismograms_bytes(&m->problem), err);
  for (size_t i = 0; i < sizeof inputs / sizeof *inputs && st == OK; i++) {
    st = output_check_spares(directory, inputs[i], err);
  }
  return st;
}

/* A refusal is about dt if the config fixes it, and otherwise about the number of steps. */
static status find_clusters(const node *config, const problem *p, lts_clusters *out, error *err) {
  const status st = problem_clusters(p, out, err);
  if (st != BAD_INPUT) return st;
  const node *dt = node_find(node_find(config, "time_stepping"), "dt");
  return refuse(err, p->stepping.dt > 0 ? dt : node_find(config, "end_time"), "%s", err->message);
}

static status report(const node *config, const model *m, error *err) {
  lts_clusters clusters = {0};
  const status st = find_clusters(config, &m->problem, &clusters, err);
  if (st == OK) {
    describe_warnings(&m->warnings);
    describe_model(stdout, m, &clusters);
    puts("The input is in order. Nothing was written.");
  }
  lts_clusters_free(&clusters);
  return st;
}

/* The solver knows no lines. If it refused the time steps, asking for them again finds the line. */
static status run(const node *config, const run_plan *plan, error *err) {
  const status st = simulate(plan, err);
  lts_clusters clusters = {0};
  error placed;
  if (st == BAD_INPUT && find_clusters(config, &plan->model->problem, &clusters, &placed) == BAD_INPUT) *err = placed;
  lts_clusters_free(&clusters);
  return st;
}

status command_run(int argc, char **argv, const comm *ranks, error *err) {
  const double started = clock_seconds();
  arguments given = {0};
  tree config = {0};
  model m = {0};
  char *directory = NULL;
  status st = read_arguments(argc, argv, &given, err);
  if (st == OK) st = config_read(given.config, given.assignments, given.assignment_count, &config, err);
  if (st == OK) st = model_load(config.root, &m, err);
  if (st == OK) st = check_kernels(config.root, &m.problem, err);
  if (st != OK) goto done;
  directory = given.output != NULL ? strdup(given.output)
                                   : config_path(node_find(node_find(config.root, "output"), "directory"));
  if (directory == NULL) st = fail_memory(err);
  if (st == OK) st = check_output(directory, given.config, &m, err);
  if (st != OK) goto done;
  st = given.check ? report(config.root, &m, err) : run(config.root, &(run_plan){&m, directory, ranks, started}, err);
done:
  free(directory);
  model_free(&m);
  tree_free(&config);
  free(given.assignments);
  return st;
}
