/* Shows what a job says: its report on standard output, and its log, warnings and progress on standard error. */
#pragma once

#include "comm/comm.h"
#include "seissolc.h"

/* A listener that prints the texts. It needs no context. */
void console_print(void *context, seissolc_event event, const char *text);

/* Collective. Takes the job to its end. From its start on, SIGTERM stops a forward run with a checkpoint. */
seissolc_status console_run(seissolc_job *job, const comm *ranks, bool is_adjoint);
