/* Checks whole adjoint runs of the coupled case on a back end, against that back end's forward runs.
 * Exits with 0 if all checks pass, 1 if not, 2 for a wrong command line, and 77 if the back end cannot run them here.
 */
#include "gradients.h"

#include <stdio.h>
#include <stdlib.h>
#include <tensorgen/compare.h>

static gradient_case lossy = {.rate = 2, .rich = true, .mechanisms = 3};

static void run_checks(const comm *ranks) {
  check_dot_products(ranks, lossy);
  check_taylor_remainders(ranks, lossy);
  check_same_bits(ranks, lossy, 1);
  lossy.mixed = true;
  check_dot_products(ranks, lossy);
}

int main(int argc, char **argv) {
  char *end = NULL;
  const long order = argc == 3 ? strtol(argv[2], &end, 10) : 0;
  if (order < MIN_ORDER || order > MAX_ORDER || *end != '\0') {
    fprintf(stderr, "usage: check_adjoint BACKEND ORDER\n");
    return BAD_INPUT;
  }
  lossy.backend = argv[1];
  lossy.order = (int)order;
  error err;
  if (adjoint_supports(&(problem){.physics = &wave_physics, .order = lossy.order, .backend = lossy.backend}, &err) !=
      OK) {
    fprintf(stderr, "%s\n", err.message);
    return TG_EXIT_SKIPPED;
  }
  return trial_main(run_checks);
}
