/* The generated tests would notice a missing barrier: this removes each one of the elastic update in turn. */
#include "coupled.h"
#include "standin.h"

#include <criterion/criterion.h>
#include <string.h>
#include <sys/wait.h>
#include <tensorgen/compare.h>
#include <unistd.h>

extern const tg_program waves_o4_double_standin, waves_o4_double_reference;

enum { MAX_BARRIERS = 256 };

static bool passes_in_both_orders(void) {
  const tg_kernel *tested = tg_find_kernel(&waves_o4_double_standin, "elastic_update");
  const tg_kernel *reference = tg_find_kernel(&waves_o4_double_reference, "elastic_update");
  for (int reverse = 0; reverse < 2; reverse++) {
    standin.reverse = reverse;
    double difference = 1;
    if (!tg_compare(tested, reference, 1, &difference, &(tg_error){{0}}) || difference > 1e-12) return false;
  }
  return true;
}

/* In a process of its own, since a kernel that faults ends all work on the card. */
static bool is_needed(int line) {
  const pid_t child = fork();
  if (child == 0) {
    close(STDERR_FILENO);
    standin.skipped_barrier = line;
    _exit(passes_in_both_orders() ? 0 : 1);
  }
  int outcome = 0;
  cr_assert(child > 0 && waitpid(child, &outcome, 0) == child && WIFEXITED(outcome));
  return WEXITSTATUS(outcome) != 0;
}

/* Not every one can be shown: at the end of a list's loop, two barriers may follow each other. And a thread
 * reads just what it has gathered from an interleaved pool, which is most of what attenuation, compensation and the
 * maps do. */
Test(barriers, removing_one_fails_the_kernel_test) {
  int lines[MAX_BARRIERS], needed = 0;
  cr_assert(passes_in_both_orders());
  const int count = standin_take_barriers(lines, MAX_BARRIERS);
  cr_assert(!is_needed(-1), "with no barrier removed, the test must pass");
  for (int i = 0; i < count; i++) {
    const bool fails = is_needed(lines[i]);
    if (!fails) cr_log_info("the barrier on line %d is not shown to be needed", lines[i]);
    needed += fails;
  }
  cr_log_info("%d of %d barriers are shown to be needed", needed, count);
  cr_assert(count > 0 && 5 * needed >= 2 * count, "only %d of %d barriers are shown to be needed", needed, count);
}

Test(barriers, a_run_finds_a_faulty_kernel_before_it_starts) {
  coupled c;
  error err;
  cr_assert(passes_in_both_orders());
  int lines[MAX_BARRIERS];
  const int count = standin_take_barriers(lines, MAX_BARRIERS);
  cr_assert_eq(coupled_create(&c, (coupled_size){.order = 4, .bricks = 2, .ticks = 8}, "cuda", &err), OK);
  cr_assert_eq(coupled_start(&c, &err), OK, "%s", err.message);
  cr_assert_eq(solver_verify(c.solver, &err), OK, "%s", err.message);
  int faulty = count - 1;
  while (faulty > 0 && !is_needed(lines[faulty])) faulty--;
  standin.skipped_barrier = lines[faulty];
  int found = 0;
  for (int reverse = 0; reverse < 2; reverse++) {
    standin.reverse = reverse;
    found += solver_verify(c.solver, &err) == FAILED && strstr(err.message, "elastic_update is wrong") != NULL;
  }
  cr_expect_gt(found, 0);
  coupled_free(&c);
}
