#include "signals.h"

#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>

static atomic_bool had_usr1, had_term; /* Any thread may get a signal. */

static void note(int number) { atomic_store(number == SIGTERM ? &had_term : &had_usr1, true); }

static void catch_signal(int number) {
  struct sigaction action = {.sa_handler = note, .sa_flags = SA_RESTART};
  sigemptyset(&action.sa_mask);
  sigaction(number, &action, NULL);
}

void signals_catch_usr1(void) { catch_signal(SIGUSR1); }
void signals_catch_term(void) { catch_signal(SIGTERM); }

run_request signals_take(void) {
  const bool usr1 = atomic_exchange(&had_usr1, false);
  if (atomic_exchange(&had_term, false)) return REQUEST_STOP;
  return usr1 ? REQUEST_CHECKPOINT : REQUEST_NONE;
}

const char *signals_name(run_request request) { return request == REQUEST_STOP ? "SIGTERM" : "SIGUSR1"; }
