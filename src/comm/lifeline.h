/* Finds a host that is cut off, for which MPI would wait for ever.
 *
 * The ranks form a ring of idle TCP connections, host after host, on which the kernel sends keep-alive probes. The
 * other end's kernel answers them, whatever its rank is doing. So a rank that is slow or suspended is never taken for
 * lost, and a lost one is found during any call of MPI, HDF5 or NCCL. A process has one lifeline. */
#pragma once

#include "comm/comm.h"

/* Called from a thread of the lifeline, on every rank, and must end the process. On each side of a cut, the rank that
 * found it gets a message. The others get NULL, a few seconds later, in case the launcher has not ended them. */
typedef void lifeline_loss(const char *message);

/* Collective. Does nothing on one host, or if `seconds` is 0. It fails if a host cannot be reached by its name, and
 * the run can then go on without it. */
status lifeline_start(const comm *ranks, int seconds, lifeline_loss *on_loss, error *err);

/* Ends the job as a loss does, also on one host. Returns only if lifeline_start was never called. */
void lifeline_give_up(const char *message);

/* Not collective. For when this rank needs the others no longer. A rank that ends without it counts as lost. */
void lifeline_stop(void);
