/* scaling-model: predicts a run on many GPUs from real partitions and assumed hardware.
 * docs/ranks.md has the formula. */
#include "model_tally.h"

#include "cli/messages.h"
#include "cli/options.h"
#include "config/config.h"
#include "model/model.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static const char usage[] =
    "usage: scaling-model CONFIG.yaml [--set KEY.PATH=VALUE]... [OPTION NUMBER]...\n"
    "Predicts the run on many GPUs, from real partitions of its mesh and assumed hardware.\n"
    "  --from, --to      GPUs, doubling (default 8 to 1024; at most 4096)\n"
    "  --cells           as if the mesh were refined evenly to this many cells\n"
    "  --cells-per-gpu   the same, growing with the GPUs\n"
    "  --update-ns       a card's time for an elastic update (default 10 at order 6 in double, in proportion\n"
    "                    to a cell's bytes otherwise)\n"
    "  --tick-us         the cost of a tick's launches and waits (default 40)\n"
    "  --latency-us      of the network (default 5)\n"
    "  --message-us      the further cost of each message (default 2)\n"
    "  --gb-per-s        of the network, for each GPU and direction (default 20)\n";

enum { MOST_GPUS = 4096, MOST_ASSIGNMENTS = 64, FIRST_NUMBER = 256 };
enum { FROM, TO, CELLS, CELLS_PER_GPU, UPDATE_NS, TICK_US, LATENCY_US, MESSAGE_US, GB_PER_S, NUMBERS };

typedef struct request {
  const char *config, *assignments[MOST_ASSIGNMENTS];
  int assignment_count;
  bool help;
  double number[NUMBERS];
} request;

static status read_number(const char *option, double *out, error *err) {
  char *end = NULL;
  *out = strtod(optarg, &end);
  if (*end == '\0' && *out > 0 && isfinite(*out)) return OK;
  return fail(err, BAD_INPUT, "--%s: found '%.60s'; give a number above 0", option, optarg);
}

static status read_request(int argc, char **argv, request *r, error *err) {
  static const struct option options[] = {{"from", required_argument, NULL, FIRST_NUMBER + FROM},
                                          {"to", required_argument, NULL, FIRST_NUMBER + TO},
                                          {"cells", required_argument, NULL, FIRST_NUMBER + CELLS},
                                          {"cells-per-gpu", required_argument, NULL, FIRST_NUMBER + CELLS_PER_GPU},
                                          {"update-ns", required_argument, NULL, FIRST_NUMBER + UPDATE_NS},
                                          {"tick-us", required_argument, NULL, FIRST_NUMBER + TICK_US},
                                          {"latency-us", required_argument, NULL, FIRST_NUMBER + LATENCY_US},
                                          {"message-us", required_argument, NULL, FIRST_NUMBER + MESSAGE_US},
                                          {"gb-per-s", required_argument, NULL, FIRST_NUMBER + GB_PER_S},
                                          {"set", required_argument, NULL, 's'},
                                          {"help", no_argument, NULL, 'h'},
                                          {0}};
  int option = 0, operands = 0;
  status st = OK;
  while (st == OK && (st = options_next(argc, argv, options, &option, err)) == OK && option != OPTIONS_END) {
    const int which = option - FIRST_NUMBER;
    if (which >= 0)
      st = read_number(options[which].name, &r->number[which], err);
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

/* A mesh with `growth` times the cells has growth^(2/3) times the faces between parts. */
static double tick_seconds(const load *l, double growth, const double *number) {
  const double surface = pow(growth, 2.0 / 3), update = 1e-9 * number[UPDATE_NS];
  const double border = fmin(l->border_work * surface, l->work * growth), interior = l->work * growth - border;
  const double bytes = surface * fmax(l->bytes_in, l->bytes_out);
  const double transfer =
      1e-6 * (number[LATENCY_US] + l->messages * number[MESSAGE_US]) + 1e-9 * bytes / number[GB_PER_S];
  return 1e-6 * number[TICK_US] + border * update + fmax(interior * update, bytes > 0 ? transfer : 0);
}

static forecast predict(const tally *t, const lts_clusters *c, double growth, const double *number) {
  forecast f = {0};
  for (int k = 0; k < c->count; k++) {
    const double share = 1 / (double)c->period[k] - (k + 1 < c->count ? 1 / (double)c->period[k + 1] : 0);
    double slowest = 0, busiest = 0;
    for (int part = 0; part < t->parts; part++) {
      const load *l = &t->loads[part][k];
      slowest = fmax(slowest, tick_seconds(l, growth, number));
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

static status print_row(const problem *p, int gpus, const double *number, error *err) {
  const double own = p->mesh->cell_count;
  const double cells = number[CELLS_PER_GPU] > 0 ? number[CELLS_PER_GPU] * gpus
                       : number[CELLS] > 0       ? number[CELLS]
                                                 : own;
  tally t = {0};
  const status st = tally_parts(p, gpus, &t, err);
  if (st == OK) {
    const forecast f = predict(&t, p->clusters, cells / own, number);
    printf("| %d | %.0f | %.3f | %.0f | %.0f | %.0f | %.0f%% |\n", gpus, cells / gpus, f.busiest_work / f.work,
           f.most_messages, f.bytes, 1e6 * f.seconds, 100 * 1e-9 * number[UPDATE_NS] * f.work / f.seconds);
    fflush(stdout);
  }
  free(t.loads);
  return st;
}

static status print_table(const problem *p, double *number, error *err) {
  const double cell_bytes = p->order * (p->order + 1.0) * (p->order + 2) * (p->precision == PRECISION_SINGLE ? 0.5 : 1);
  if (number[UPDATE_NS] == 0) number[UPDATE_NS] = 10 * cell_bytes / (6 * 7 * 8);
  printf("A PREDICTION, not a measurement.\n"
         "Counted: partitions of %d cells at order %d, in %d clusters of rate %d.\n"
         "Assumed: %.3g ns an update, %g us a tick, a latency of %g us, %g us a message, %g GB/s for each GPU.\n\n",
         p->mesh->cell_count, p->order, p->clusters->count, p->clusters->rate, number[UPDATE_NS], number[TICK_US],
         number[LATENCY_US], number[MESSAGE_US], number[GB_PER_S]);
  puts("| GPUs | cells a GPU | imbalance | most neighbours | bytes a GPU and tick | predicted us a tick | predicted "
       "efficiency |\n|---|---|---|---|---|---|---|");
  status st = OK;
  for (int gpus = (int)number[FROM]; gpus <= number[TO] && st == OK; gpus *= 2) st = print_row(p, gpus, number, err);
  return st;
}

int main(int argc, char **argv) {
  request r = {
      .number = {[FROM] = 8, [TO] = 1024, [TICK_US] = 40, [LATENCY_US] = 5, [MESSAGE_US] = 2, [GB_PER_S] = 20}};
  tree config = {0};
  model m = {0};
  error err;
  status st = read_request(argc, argv, &r, &err);
  if (st == OK && r.help) return fputs(usage, stdout) < 0;
  if (st == OK) st = config_read(r.config, r.assignments, r.assignment_count, &config, &err);
  if (st == OK) st = model_load(config.root, NULL, &m, &err);
  if (st == OK) st = print_table(&m.problem, r.number, &err);
  if (st != OK) message_print("error", err.message);
  model_free(&m);
  tree_free(&config);
  return (int)st;
}
