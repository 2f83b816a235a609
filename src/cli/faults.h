/* Failures that no call can return, since MPI crashes on them or waits for ever. Each gets its message here. */
#pragma once

/* After comm_start, whose MPI may have a handler of its own: that one still runs, after the message. */
void faults_explain_crashes(void);
