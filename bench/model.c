/* scaling-model: predicts a run on many GPUs from real partitions and assumed hardware.
 * docs/ranks.md has the formula. */
#include "model_tally.h"

#include "base/numbers.h"
#include "cli/messages.h"
#include "cli/options.h"
#include "config/config.h"
#include "setup/model.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char usage[] =
    "usage: scaling-model CONFIG.yaml [--set KEY.PATH=VALUE]... [OPTION NUMBER]...\n"
    "Predicts the run on many GPUs, from real partitions of its mesh and assumed hardware.\n"
    "  --from, --to      GPUs, doubling (default 8 to 1024; at most 4096)\n"
    "  --cells           as if the mesh were refined evenly to this many cells\n"
    "  --cells-per-gpu   the same, growing with the GPUs\n"
    "  --update-ns       a card's time for an elastic update (default 10 at order 6 in double, in proportion\n"
    "                    to a cell's bytes otherwise)\n"
    "  --exchange        nccl (default) or mpi between GPUs; overlap or blocking between CPUs\n"
    "  --tick-us         the cost of a tick's launches and waits (default 12 by nccl, 40 by mpi, 1 on CPUs)\n"
    "  --block-us        the least that a launch on a GPU lasts (default 18)\n"
    "  --latency-us      of the network, one way (default 5)\n"
    "  --message-us      the further cost of each message (default 2)\n"
    "  --eager-kb        above this, MPI shakes hands before it sends a message (default 64)\n"
    "  --gb-per-s        of the network, for each GPU and direction (default 20)\n";

/* A way for halos to travel. */
typedef struct path {
  const char *name;
  double tick_us;
  bool on_gpu, by_mpi, hides_transfer;
} path;

static const path paths[] = {{"nccl", 12, .on_gpu = true, .hides_transfer = true},
                             {"mpi", 40, .on_gpu = true, .by_mpi = true, .hides_transfer = true},
                             {"overlap", 1, .by_mpi = true, .hides_transfer = true},
                             {"blocking", 1, .by_mpi = true}};

enum { MOST_GPUS = 4096, MOST_ASSIGNMENTS = 64, FIRST_NUMBER = 256 };
enum {
  FROM,
  TO,
  CELLS,
  CELLS_PER_GPU,
  UPDATE_NS,
  TICK_US,
  BLOCK_US,
  LATENCY_US,
  MESSAGE_US,
  EAGER_KB,
  GB_PER_S,
  NUMBERS
};

typedef struct request {
  const char *config, *assignments[MOST_ASSIGNMENTS];
  int assignment_count;
  bool help;
  const path *path;
  double number[NUMBERS];
} request;

static status read_number(const char *option, double *out, error *err) {
  char *end = NULL;
  *out = strtod(optarg, &end);
  if (*end == '\0' && *out > 0 && isfinite(*out)) return OK;
  return fail(err, BAD_INPUT, "--%s: found '%.60s'; give a number above 0", option, optarg);
}

static status read_path(const path **out, error *err) {
  for (*out = paths; *out < paths + COUNT_OF(paths); ++*out) {
    if (strcmp(optarg, (*out)->name) == 0) return OK;
  }
  return fail(err, BAD_INPUT, "--exchange: found '%.60s'; give nccl, mpi, overlap or blocking", optarg);
}

static status read_request(int argc, char **argv, request *r, error *err) {
  static const struct option options[] = {{"from", required_argument, NULL, FIRST_NUMBER + FROM},
                                          {"to", required_argument, NULL, FIRST_NUMBER + TO},
                                          {"cells", required_argument, NULL, FIRST_NUMBER + CELLS},
                                          {"cells-per-gpu", required_argument, NULL, FIRST_NUMBER + CELLS_PER_GPU},
                                          {"update-ns", required_argument, NULL, FIRST_NUMBER + UPDATE_NS},
                                          {"tick-us", required_argument, NULL, FIRST_NUMBER + TICK_US},
                                          {"block-us", required_argument, NULL, FIRST_NUMBER + BLOCK_US},
                                          {"latency-us", required_argument, NULL, FIRST_NUMBER + LATENCY_US},
                                          {"message-us", required_argument, NULL, FIRST_NUMBER + MESSAGE_US},
                                          {"eager-kb", required_argument, NULL, FIRST_NUMBER + EAGER_KB},
                                          {"gb-per-s", required_argument, NULL, FIRST_NUMBER + GB_PER_S},
                                          {"exchange", required_argument, NULL, 'x'},
                                          {"set", required_argument, NULL, 's'},
                                          {"help", no_argument, NULL, 'h'},
                                          {0}};
  int option = 0, operands = 0;
  status st = OK;
  while (st == OK && (st = options_next(argc, argv, options, &option, err)) == OK && option != OPTIONS_END) {
    const int which = option - FIRST_NUMBER;
    if (which >= 0)
      st = read_number(options[which].name, &r->number[which], err);
    else if (option == 'x')
      st = read_path(&r->path, err);
    else if (option == 'h')
      r->help = true;
    else if (option == 's' && r->assignment_count < MOST_ASSIGNMENTS)
      r->assignments[r->assignment_count++] = optarg;
    else if (option == OPTION_OPERAND && operands++ == 0)
      r->config = optarg;
    else
      return fail(err, BAD_INPUT, "give one config, and --set at most %d times", MOST_ASSIGNMENTS);
  }
  if (st != OK || r->help) return st;
  if (operands == 0) return fail(err, BAD_INPUT, "give a config; see scaling-model --help");
  if (r->number[FROM] >= 1 && r->number[FROM] <= r->number[TO] && r->number[TO] <= MOST_GPUS) return OK;
  return fail(err, BAD_INPUT, "--from and --to must rise, within 1 to %d", MOST_GPUS);
}

/* Means over the ticks of a cycle. */
typedef struct forecast {
  double seconds, work, busiest_work, bytes, most_messages;
} forecast;

/* A handshake is a request and its answer, and so crosses the network twice more. */
static double transfer_seconds(double bytes, double messages, const request *r) {
  if (bytes == 0) return 0;
  const bool shakes_hands = r->path->by_mpi && bytes > 1024 * r->number[EAGER_KB] * fmax(messages, 1);
  const double crossings = shakes_hands ? 3 : 1;
  return 1e-6 * (crossings * r->number[LATENCY_US] + messages * r->number[MESSAGE_US]) +
         1e-9 * bytes / r->number[GB_PER_S];
}

static double update_seconds(double work, const request *r) {
  const double least = r->path->on_gpu && work > 0 ? 1e-6 * r->number[BLOCK_US] : 0;
  return fmax(1e-9 * r->number[UPDATE_NS] * work, least);
}

/* A mesh with `growth` times the cells has growth^(2/3) times the faces between parts. A GPU starts its border and its
 * interior together, and gives the border priority. */
static double tick_seconds(const load *l, double growth, const request *r) {
  const double surface = pow(growth, 2.0 / 3);
  const double work = l->work * growth;
  const double all = update_seconds(work, r);
  const double border = update_seconds(fmin(l->border_work * surface, work), r);
  const double transfer = transfer_seconds(surface * fmax(l->bytes_in, l->bytes_out), l->messages, r);
  return 1e-6 * r->number[TICK_US] + (r->path->hides_transfer ? fmax(all, border + transfer) : all + transfer);
}

static forecast predict(const tally *t, const lts_clusters *c, double growth, const request *r) {
  forecast f = {0};
  for (int k = 0; k < c->count; k++) {
    const double share = 1 / (double)c->period[k] - (k + 1 < c->count ? 1 / (double)c->period[k + 1] : 0);
    double slowest = 0, busiest = 0;
    for (int part = 0; part < t->parts; part++) {
      const load *l = &t->loads[part][k];
      slowest = fmax(slowest, tick_seconds(l, growth, r));
      busiest = fmax(busiest, l->work * growth);
      f.work += share * l->work * growth / t->parts;
      f.bytes += share * l->bytes_out * pow(growth, 2.0 / 3) / t->parts;
      f.most_messages = fmax(f.most_messages, l->messages);
    }
    f.seconds += share * slowest;
    f.busiest_work += share * busiest;
  }
  return f;
}

static status print_row(const problem *p, int gpus, const request *r, error *err) {
  const double *number = r->number;
  const double own = p->mesh->cell_count;
  double cells = number[CELLS] > 0 ? number[CELLS] : own;
  if (number[CELLS_PER_GPU] > 0) cells = number[CELLS_PER_GPU] * gpus;
  tally t = {0};
  const status st = tally_parts(p, gpus, &t, err);
  if (st == OK) {
    const forecast f = predict(&t, p->clusters, cells / own, r);
    printf("| %d | %.0f | %.3f | %.0f | %.0f | %.0f | %.0f%% |\n", gpus, cells / gpus, f.busiest_work / f.work,
           f.most_messages, f.bytes, 1e6 * f.seconds, 100 * 1e-9 * number[UPDATE_NS] * f.work / f.seconds);
    fflush(stdout);
  }
  free(t.loads);
  return st;
}

static status print_table(const problem *p, request *r, error *err) {
  double *number = r->number;
  const double cell_bytes = p->order * (p->order + 1.0) * (p->order + 2) * (p->precision == PRECISION_SINGLE ? 0.5 : 1);
  if (number[UPDATE_NS] == 0) number[UPDATE_NS] = 10 * cell_bytes / (6 * 7 * 8);
  if (number[TICK_US] == 0) number[TICK_US] = r->path->tick_us;
  printf("A PREDICTION, not a measurement.\n"
         "Counted: partitions of %d cells at order %d, in %d clusters of rate %d.\n"
         "Assumed: %s, %.3g ns an update, %g us a tick, a latency of %g us, %g us a message, %g GB/s for each GPU.\n\n",
         p->mesh->cell_count, p->order, p->clusters->count, p->clusters->rate, r->path->name, number[UPDATE_NS],
         number[TICK_US], number[LATENCY_US], number[MESSAGE_US], number[GB_PER_S]);
  puts("| GPUs | cells a GPU | imbalance | most neighbours | bytes a GPU and tick | predicted us a tick | predicted "
       "efficiency |\n|---|---|---|---|---|---|---|");
  status st = OK;
  for (int gpus = (int)number[FROM]; gpus <= number[TO] && st == OK; gpus *= 2) st = print_row(p, gpus, r, err);
  return st;
}

int main(int argc, char **argv) {
  request r = {.path = paths,
               .number = {[FROM] = 8,
                          [TO] = 1024,
                          [BLOCK_US] = 18,
                          [LATENCY_US] = 5,
                          [MESSAGE_US] = 2,
                          [EAGER_KB] = 64,
                          [GB_PER_S] = 20}};
  tree config = {0};
  model m = {0};
  error err;
  status st = read_request(argc, argv, &r, &err);
  if (st == OK && r.help) return fputs(usage, stdout) < 0;
  if (st == OK) st = config_read(r.config, r.assignments, r.assignment_count, &config, &err);
  if (st == OK) st = model_load(config.root, NULL, &m, &err);
  if (st == OK) st = print_table(&m.problem, &r, &err);
  if (st != OK) message_print("error", err.message);
  model_free(&m);
  tree_free(&config);
  return (int)st;
}
