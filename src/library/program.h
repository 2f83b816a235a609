/* What only the program needs of a job, since it starts its own ranks. */
#pragma once

#include "comm/comm.h"
#include "seissolc.h"

#define DATA_GO_WITH_ADJOINT "--data and --adjoint-sources go with `seissolc adjoint CONFIG`"
#define EITHER_DATA_OR_SOURCES "give either --data, with the folder of observed traces, or --adjoint-sources"

/* In place of seissolc_use_ranks, for ranks that have shared out their cores. */
void job_borrow_ranks(seissolc_job *job, const comm *ranks);

/* Before MPI starts: takes this rank's GPU, if a run will use one. Bad input is left for the run to report. */
void job_take_card(const seissolc_job *job);

/* After seissolc_read: the seconds for which a host may be silent. */
int job_timeout(const seissolc_job *job);
