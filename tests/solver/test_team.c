/* The number of threads, on machines that are only a formula. */
#include "solver/device/team.h"

#include <criterion/criterion.h>
#include <math.h>

enum { MOST = 16 };

/* The seconds that so many threads take for a step with 1 ms of arithmetic. */
typedef double machine(int threads);

static double idle(int threads) { return 1e-3 / threads + 1e-6; }

/* Each thread beyond the free cores may keep the others waiting for a slice of the scheduler's. */
static double with_four_free_cores(int threads) { return idle(threads) + (threads > 4 ? 3e-3 : 0); }
static double with_no_free_core(int threads) { return 2 * idle(threads) + (threads > 1 ? 3e-3 : 0); }

/* Ticks with a few blocks take as long on any team. */
static double with_serial_ticks(int threads) { return idle(threads) + 1.1e-4; }

/* The mean time of a step over the next seconds. */
static double pace(team *t, machine *m, double seconds) {
  double spent = 0;
  int steps = 0;
  for (; spent < seconds; steps++) {
    const double elapsed = m(team_size(t, MOST));
    team_note(t, MOST, elapsed, 1e-3);
    spent += elapsed;
  }
  return spent / steps;
}

Test(team, keeps_all_threads_on_an_idle_machine) {
  team t = {0};
  cr_expect_float_eq(pace(&t, idle, 20) / idle(MOST), 1, 1e-9);
}

Test(team, shrinks_to_the_free_cores_and_grows_when_the_others_are_back) {
  team t = {0};
  cr_expect_lt(pace(&t, with_four_free_cores, 60), 1.03 * idle(4));
  cr_expect_lt(pace(&t, with_no_free_core, 60), 1.03 * with_no_free_core(1));
  pace(&t, idle, 40);
  cr_expect_eq(team_size(&t, MOST), MOST);
}

Test(team, is_not_halved_if_that_is_slower_however_long_its_threads_wait) {
  team t = {0};
  cr_expect_lt(pace(&t, with_serial_ticks, 60), 1.03 * with_serial_ticks(MOST));
}

Test(team, never_has_less_than_one_thread) {
  team t = {0};
  for (int step = 0; step < 100; step++) {
    team_note(&t, 3, 1, 0);
    cr_assert(team_size(&t, 3) == 1 || team_size(&t, 3) == 3);
  }
}
