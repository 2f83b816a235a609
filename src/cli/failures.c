#include "failures.h"

#include "messages.h"

#include "comm/halo.h"
#include "comm/lifeline.h"

#include <signal.h>
#include <unistd.h>

static struct sigaction earlier;
static comm watched;

/* Open MPI says that it is CUDA-aware even over a UCX that is not, and then copies device memory with the CPU. */
static void explain_crash(int number, siginfo_t *about, void *context) {
  static const char text[] = "seissolc: error: MPI crashed on a message in GPU memory, so it, or the UCX beneath it, "
                             "cannot take such memory; set comm.gpu_transfer to host\n";
  (void)context;
  const bool is_fault = about->si_code > 0; /* Then it comes again on return. */
  if (is_fault && halo_is_moving(about->si_addr)) (void)!write(STDERR_FILENO, text, sizeof text - 1);
  sigaction(number, &earlier, NULL);
  if (!is_fault) raise(number);
}

void failures_explain_crashes(void) {
  struct sigaction action = {.sa_sigaction = explain_crash, .sa_flags = SA_SIGINFO | SA_ONSTACK};
  sigemptyset(&action.sa_mask);
  sigaction(SIGSEGV, &action, &earlier);
}

/* A mere exit leaves MPICH's launcher waiting for the lost host. So would the handlers of exit, such as HDF5's. */
static void end_process(const char *message) {
  enum { FORWARDING_SECONDS = 1, ABORT_SECONDS = 10 };
  if (message != NULL) {
    message_print("error", "%s", message);
    sleep(FORWARDING_SECONDS);
    alarm(ABORT_SECONDS);
    comm_abort(&watched, FAILED);
  }
  _exit(FAILED);
}

void failures_watch_hosts(const comm *ranks, int seconds) {
  error err;
  watched = *ranks;
  if (lifeline_start(ranks, seconds, end_process, &err) == OK || comm_rank(ranks) != 0) return;
  message_print("warning", "%s, so a host that is cut off may hang the job; to accept that, set comm.timeout to 0",
                err.message);
}
