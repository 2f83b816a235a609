#include "effort.h"

#include "solver/solver.h"

#include <criterion/criterion.h>

const bool THOROUGH = true;

bool effort_covers(int order) {
  error err;
  if (solver_supports(order, PRECISION_DOUBLE, NULL, &err) == OK) return true;
  cr_log_info("order %d is skipped: %s", order, err.message);
  return false;
}

int effort_order(void) {
  if (!effort_covers(6)) cr_skip_test("this build lacks order 6");
  return 6;
}
