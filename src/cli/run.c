/* seissolc [adjoint | greens] CONFIG.yaml: gives the arguments to a job of the library, and checks or runs that. */
#include "commands.h"
#include "console.h"
#include "failures.h"
#include "options.h"
#include "signals.h"

#include "library/program.h"

/* All but CHECK are the job's own. */
enum { CHECK = 'c', OUTPUT = 'o', DATA = 'd', ADJOINT_SOURCES = 'a' };
static const struct option options[] = {{"output", required_argument, NULL, OUTPUT},
                                        {"set", required_argument, NULL, 's'},
                                        {"check", no_argument, NULL, CHECK},
                                        {"ranks", required_argument, NULL, 'n'},
                                        {"gpus", required_argument, NULL, 'g'},
                                        {"groups", required_argument, NULL, 'G'},
                                        {"greens", required_argument, NULL, 'f'},
                                        {"restart", no_argument, NULL, 'r'},
                                        {"data", required_argument, NULL, DATA},
                                        {"adjoint-sources", required_argument, NULL, ADJOINT_SOURCES},
                                        {0}};

typedef enum job_kind { FORWARD, ADJOINT, GREENS } job_kind;

typedef struct arguments {
  const char *config;
  bool check, has_data;
  seissolc_job *job;
} arguments;

static status status_of(seissolc_status answer, error *err) {
  if (answer == SEISSOLC_OK) return OK;
  return fail(err, answer == SEISSOLC_BAD_INPUT ? BAD_INPUT : FAILED, "%s", seissolc_message());
}

static status find_config(int argc, char **argv, arguments *out, error *err) {
  int option = 0;
  for (;;) {
    TRY(options_next(argc, argv, options, &option, err));
    if (option == OPTIONS_END) break;
    if (option != OPTION_OPERAND) continue;
    if (out->config != NULL) {
      return fail(err, BAD_INPUT,
                  "found both '%.200s' and '%.200s'; give one config, and quote a --set that has spaces", out->config,
                  optarg);
    }
    out->config = optarg;
  }
  return out->config != NULL ? OK : fail(err, BAD_INPUT, "give a config to run; see seissolc --help");
}

/* Destroy the job after a failure too. */
static status read_arguments(int argc, char **argv, arguments *out, error *err) {
  TRY(find_config(argc, argv, out, err));
  out->job = seissolc_create(out->config);
  if (out->job == NULL) return fail_memory(err);
  options_rewind(argv);
  for (int option = 0; option != OPTIONS_END;) {
    TRY(options_next(argc, argv, options, &option, err));
    out->check |= option == CHECK;
    out->has_data |= option == DATA || option == ADJOINT_SOURCES;
    for (const struct option *o = options; o->name != NULL; o++) {
      if (o->val == option && option != CHECK)
        TRY(status_of(seissolc_option(out->job, o->name, o->has_arg ? optarg : NULL), err));
    }
  }
  return OK;
}

static status read_input(int argc, char **argv, job_kind kind, arguments *given, error *err) {
  TRY(read_arguments(argc, argv, given, err));
  if (kind == GREENS) TRY(status_of(seissolc_option(given->job, "make-greens", NULL), err));
  if ((kind == ADJOINT) == given->has_data) return OK;
  if (kind == ADJOINT) return fail(err, BAD_INPUT, EITHER_DATA_OR_SOURCES);
  return fail(err, BAD_INPUT, DATA_GO_WITH_ADJOINT);
}

static status run_job(const arguments *given, const comm *ranks, error *err) {
  seissolc_job *job = given->job;
  job_borrow_ranks(job, ranks);
  TRY(status_of(seissolc_read(job), err));
  failures_watch_hosts(ranks, job_timeout(job));
  seissolc_listen(job, console_print, NULL);
  return status_of(given->check ? seissolc_check(job) : console_run(job, ranks, given->has_data), err);
}

static status run_config(int argc, char **argv, job_kind kind, const comm *ranks, error *err) {
  arguments given = {0};
  status st = read_input(argc, argv, kind, &given, err);
  signals_send_to(given.job);
  st = comm_agree(ranks, st, err);
  if (st == OK) st = run_job(&given, ranks, err);
  signals_send_to(NULL);
  seissolc_destroy(given.job);
  return st;
}

void command_take_card(int argc, char **argv) {
  arguments given = {0};
  error ignored;
  if (read_arguments(argc, argv, &given, &ignored) == OK && !given.check) job_take_card(given.job);
  seissolc_destroy(given.job);
  options_rewind(argv);
}

status command_run(int argc, char **argv, const comm *ranks, error *err) {
  return run_config(argc, argv, FORWARD, ranks, err);
}

status command_adjoint(int argc, char **argv, const comm *ranks, error *err) {
  return run_config(argc, argv, ADJOINT, ranks, err);
}

status command_greens(int argc, char **argv, const comm *ranks, error *err) {
  return run_config(argc, argv, GREENS, ranks, err);
}
