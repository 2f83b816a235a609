/* Failures that no call can return, since MPI crashes on them or waits for ever. Each gets its message here. */
#pragma once

#include "comm/comm.h"

/* After comm_start, whose MPI may have a handler of its own: that one still runs, after the message. */
void failures_explain_crashes(void);

/* Collective. From here on, a host that is silent for that long ends this process with status 1. Warns if it cannot. */
void failures_watch_hosts(const comm *ranks, int seconds);
