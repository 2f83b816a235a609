/* Queues of work, which runs as late as it can. */
#pragma once

#include "work.h"

/* Starts a call that names a stream, and replaces NULL by the legacy stream. */
cudaError_t stream_enter(cudaStream_t *stream);
bool stream_is_legacy(cudaStream_t stream);
bool stream_is_urgent(cudaStream_t stream); /* Whether it has a high priority. */

/* The work takes the stream's priority, unless it keeps its own. */
void stream_queue(cudaStream_t stream, const work *sequence, int count, bool keeps_priority);

/* Queues the work, or records it if the stream is being captured. */
cudaError_t stream_submit(cudaStream_t stream, work w);

/* The mark after all that the stream has been given. */
mark stream_end(cudaStream_t stream);

/* The host waits. A zeroed mark is always done. */
cudaError_t stream_finish(mark m);
cudaError_t stream_finish_all(void);

/* The same, but gives cudaErrorNotReady at a task that cannot end yet. */
cudaError_t stream_query(mark m);
