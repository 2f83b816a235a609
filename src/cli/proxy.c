/* seissolc proxy: times the solver without any input file. */
#include "commands.h"
#include "options.h"

#include "base/wording.h"
#include "proxy/proxy.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum { MAX_STEPS = 1000000000, MAX_SECONDS = 3600 };

static const char *const medium_names[PROXY_MEDIA] = {"elastic", "viscoelastic", "anisotropic", "acoustic"};
static const char *const exchange_names[] = {
    [GPU_TRANSFER_AUTO] = "none", [GPU_TRANSFER_HOST] = "host", [GPU_TRANSFER_NCCL] = "nccl"};

static status read_precision(precision *out, error *err) {
  *out = strcmp(optarg, precision_name(PRECISION_SINGLE)) == 0 ? PRECISION_SINGLE : PRECISION_DOUBLE;
  if (strcmp(optarg, precision_name(*out)) == 0) return OK;
  return fail(err, BAD_INPUT, "--precision: found '%.60s'; give double or single", optarg);
}

static status read_medium(proxy_medium *out, error *err) {
  for (*out = 0; *out < PROXY_MEDIA; ++*out) {
    if (strcmp(optarg, medium_names[*out]) == 0) return OK;
  }
  return fail(err, BAD_INPUT, "--medium: found '%.60s'; give elastic, viscoelastic, anisotropic or acoustic", optarg);
}

static status read_exchange(gpu_transfer *out, error *err) {
  *out = strcmp(optarg, exchange_names[GPU_TRANSFER_NCCL]) == 0 ? GPU_TRANSFER_NCCL : GPU_TRANSFER_HOST;
  if (strcmp(optarg, exchange_names[*out]) == 0) return OK;
  return fail(err, BAD_INPUT, "--self-exchange: found '%.60s'; give nccl or host", optarg);
}

static status read_request(int argc, char **argv, proxy_request *request, bool *json, error *err) {
  static const struct option options[] = {
      {"order", required_argument, NULL, 'o'},   {"precision", required_argument, NULL, 'p'},
      {"backend", required_argument, NULL, 'b'}, {"elements", required_argument, NULL, 'e'},
      {"steps", required_argument, NULL, 's'},   {"seconds", required_argument, NULL, 't'},
      {"ladder", no_argument, NULL, 'l'},        {"no-graphs", no_argument, NULL, 'g'},
      {"medium", required_argument, NULL, 'm'},  {"self-exchange", required_argument, NULL, 'x'},
      {"json", no_argument, NULL, 'j'},          {0}};
  int64_t order = request->order;
  int option = 0;
  status st = OK;
  while (st == OK && (st = options_next(argc, argv, options, &option, err)) == OK && option != OPTIONS_END) {
    switch (option) {
    case 'o': st = options_count("--order", MIN_ORDER, MAX_ORDER, &order, err); break;
    case 'p': st = read_precision(&request->precision, err); break;
    case 'b': request->backend = optarg; break;
    case 'e': st = options_count("--elements", 1, MAX_LOCAL_CELLS, &request->elements, err); break;
    case 's': st = options_count("--steps", 1, MAX_STEPS, &request->steps, err); break;
    case 't': st = options_count("--seconds", 1, MAX_SECONDS, &request->seconds, err); break;
    case 'l': request->ladder = true; break;
    case 'g': request->plain_launches = true; break;
    case 'm': st = read_medium(&request->medium, err); break;
    case 'x': st = read_exchange(&request->self_exchange, err); break;
    case 'j': *json = true; break;
    default: st = fail(err, BAD_INPUT, "proxy takes only options, but found '%.60s'; see seissolc --help", optarg);
    }
  }
  request->order = (int)order;
  return st;
}

static void print_json(const proxy_request *q, const proxy_result *r, int ranks) {
  printf("{\"format_version\": 1, \"version\": \"" SEISSOLC_VERSION "\", \"order\": %d, \"precision\": \"%s\", "
         "\"backend\": \"%s\", \"arch\": \"%s\", \"threads\": %d, \"elements\": %" PRId64 ", \"steps\": %" PRId64 ", ",
         q->order, precision_name(q->precision), r->backend, r->arch, r->threads, r->elements, r->steps);
  printf("\"clusters\": %d, \"updates\": %" PRId64 ", ", r->clusters, r->updates);
  printf("\"self_exchange\": \"%s\", \"halo_bytes\": %" PRId64 ", ", exchange_names[q->self_exchange], r->halo_bytes);
  printf("\"seconds\": %.6g, \"us_per_update\": %.6g, \"gflops\": %.6g, \"flops_per_update\": %.10g, "
         "\"bytes_per_element\": %.10g, \"error\": %.6g, \"ranks\": %d, \"medium\": \"%s\"}\n",
         r->seconds, r->us_per_update, r->gflops, r->flops_per_update, r->bytes_per_element, r->error, ranks,
         medium_names[q->medium]);
}

static void print_text(const proxy_request *q, const proxy_result *r, int ranks) {
  printf("scheme     order %d, %s precision, %s\n", q->order, precision_name(q->precision), medium_names[q->medium]);
  printf("back end   %s (%s), %d thread%s\n", r->backend, r->arch, r->threads, plural(r->threads));
  if (ranks > 1) printf("ranks      %d copies at once; this is the slowest\n", ranks);
  printf("work       %" PRId64 " cells, %" PRId64 " steps, %.3g s\n", r->elements, r->steps, r->seconds);
  if (r->clusters > 1) printf("clusters   %d, with %" PRId64 " updates in all\n", r->clusters, r->updates);
  if (q->self_exchange != GPU_TRANSFER_AUTO)
    printf("exchange   with itself by %s, %.0f bytes a step\n", exchange_names[q->self_exchange],
           (double)r->halo_bytes / (double)r->steps);
  printf("update     %.4g us, %.0f flops, %.4g GFLOP/s\n", r->us_per_update, r->flops_per_update, r->gflops);
  printf("memory     %.0f bytes a cell\n", r->bytes_per_element);
  printf("error      %.2g of the waves' amplitude\n", r->error);
}

static void keep_slowest(const comm *ranks, proxy_result *r) {
  const double slowest = comm_reduce_real(ranks, COMM_MAX, r->us_per_update);
  r->seconds *= slowest / r->us_per_update;
  r->gflops *= r->us_per_update / slowest;
  r->us_per_update = slowest;
  r->error = comm_reduce_real(ranks, COMM_MAX, r->error);
}

status command_proxy(int argc, char **argv, const comm *ranks, error *err) {
  const comm alone = {.size = 1, .node_rank = ranks->node_rank, .node_size = ranks->node_size};
  proxy_request request = {.ranks = &alone, .order = 6, .precision = PRECISION_DOUBLE, .elements = 25000, .steps = 20};
  proxy_result result = {0};
  bool json = false;
  status st = read_request(argc, argv, &request, &json, err);
  if (st == OK) st = proxy_run(&request, &result, err);
  st = comm_agree(ranks, st, err);
  if (st != OK) return st;
  keep_slowest(ranks, &result);
  if (ranks->rank == 0) (json ? print_json : print_text)(&request, &result, ranks->size);
  return OK;
}
