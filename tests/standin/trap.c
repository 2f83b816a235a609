#include "trap.h"

#include "block.h"
#include "memory.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

static struct sigaction previous;

/* On return, the access is tried again under the handler that is set here. */
static void on_bad_access(int number, siginfo_t *info, void *context) {
  (void)context;
  block_abandon();
  if (memory_kind_of(info->si_addr) == MEMORY_PAGEABLE) {
    sigaction(number, &previous, NULL);
    return;
  }
  static const char message[] = "stand-in: the host touched device memory, freed memory or a guard page\n";
  if (write(STDERR_FILENO, message, sizeof message - 1) < 0) abort();
  signal(number, SIG_DFL);
}

size_t trap_page_size(void) { return (size_t)sysconf(_SC_PAGESIZE); }

void trap_pages(void *pages, size_t bytes, bool set) {
  static bool handling;
  if (!handling) {
    const struct sigaction action = {.sa_sigaction = on_bad_access, .sa_flags = SA_SIGINFO | SA_NODEFER};
    handling = sigaction(SIGSEGV, &action, &previous) == 0;
  }
  if (mprotect(pages, bytes, set ? PROT_NONE : PROT_READ | PROT_WRITE) == 0) return;
  perror("stand-in: mprotect");
  abort();
}
