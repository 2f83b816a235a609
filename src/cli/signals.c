#include "signals.h"

#include <signal.h>
#include <stdatomic.h>
#include <stddef.h>

static _Atomic(seissolc_job *) current; /* Any thread may get a signal. */

static void pass_on(int number) {
  seissolc_job *job = atomic_load(&current);
  if (job != NULL && number == SIGTERM) seissolc_request(job, SEISSOLC_STOP, "SIGTERM");
  if (job != NULL && number == SIGUSR1) seissolc_request(job, SEISSOLC_CHECKPOINT, "SIGUSR1");
}

static void catch_signal(int number) {
  struct sigaction action = {.sa_handler = pass_on, .sa_flags = SA_RESTART};
  sigemptyset(&action.sa_mask);
  sigaction(number, &action, NULL);
}

void signals_send_to(seissolc_job *job) {
  atomic_store(&current, job);
  catch_signal(SIGUSR1);
}

void signals_catch_term(void) { catch_signal(SIGTERM); }
