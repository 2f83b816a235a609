/* world.h and transport.h by MPI. Its errors are fatal, so no result is checked. */
#include "comm/world.h"

#include "comm/launch.h"
#include "comm/lifeline.h"
#include "comm/transport.h"

#include <mpi.h>
#include <stdlib.h>
#if defined(OPEN_MPI) && OPEN_MPI
#include <mpi-ext.h>
#endif

/* MPI counts in int, so more than this many bytes go in several pieces. */
#ifndef PIECE_BYTES
#define PIECE_BYTES (1 << 30)
#endif

static MPI_Comm ranks_of(const transport *t) { return MPI_Comm_f2c(t->handle); }

static int piece(size_t left) { return left < PIECE_BYTES ? (int)left : PIECE_BYTES; }

static void reduce(const transport *t, comm_reduction how, bool real, void *values, int64_t count) {
  const MPI_Op operations[] = {[COMM_SUM] = MPI_SUM, [COMM_MIN] = MPI_MIN, [COMM_MAX] = MPI_MAX};
  const size_t bytes = (size_t)count * sizeof(int64_t);
  for (size_t done = 0; done < bytes; done += PIECE_BYTES) {
    MPI_Allreduce(MPI_IN_PLACE, (char *)values + done, piece(bytes - done) / (int)sizeof(int64_t),
                  real ? MPI_DOUBLE : MPI_INT64_T, operations[how], ranks_of(t));
  }
}

static void broadcast(const transport *t, int root, void *data, size_t bytes) {
  for (size_t done = 0; done < bytes; done += PIECE_BYTES) {
    MPI_Bcast((char *)data + done, piece(bytes - done), MPI_BYTE, root, ranks_of(t));
  }
}

static void gather_all(const transport *t, const void *mine, size_t bytes, void *all) {
  MPI_Allgather(mine, (int)bytes, MPI_BYTE, all, (int)bytes, MPI_BYTE, ranks_of(t));
}

static void swap_counts(const transport *t, const int64_t *to_each, int64_t *from_each) {
  MPI_Alltoall(to_each, 1, MPI_INT64_T, from_each, 1, MPI_INT64_T, ranks_of(t));
}

struct batch {
  int count;
  MPI_Request requests[];
};

static void add_requests(const transport *t, batch *b, const message *m, int channel) {
  for (size_t done = 0; done < m->bytes; done += PIECE_BYTES) {
    char *data = (char *)m->data + done;
    const int bytes = piece(m->bytes - done);
    MPI_Request *request = &b->requests[b->count++];
    if (m->incoming)
      MPI_Recv_init(data, bytes, MPI_BYTE, m->rank, channel, ranks_of(t), request);
    else
      MPI_Send_init(data, bytes, MPI_BYTE, m->rank, channel, ranks_of(t), request);
  }
}

static batch *batch_create(const transport *t, const message *messages, int count, int channel) {
  size_t pieces = 0;
  for (int i = 0; i < count; i++) pieces += (messages[i].bytes + PIECE_BYTES - 1) / PIECE_BYTES;
  batch *b = calloc(1, sizeof *b + pieces * sizeof(MPI_Request));
  if (b == NULL) return NULL;
  /* Receives start first, so that little arrives unexpected. */
  for (int i = 0; i < count; i++) {
    if (messages[i].incoming) add_requests(t, b, &messages[i], channel);
  }
  for (int i = 0; i < count; i++) {
    if (!messages[i].incoming) add_requests(t, b, &messages[i], channel);
  }
  return b;
}

/* MPI_Startall may take any order, and the pieces of a message match by theirs. */
static void batch_start(batch *b) {
  for (int i = 0; i < b->count; i++) MPI_Start(&b->requests[i]);
}

/* MPICH's MPI_STATUSES_IGNORE is the address 1, which GCC takes for an array with no room if it can see the value. */
static MPI_Status *no_statuses(void) {
  MPI_Status *volatile ignore = MPI_STATUSES_IGNORE;
  return ignore;
}

static bool batch_test(batch *b) {
  int done = 0;
  MPI_Testall(b->count, b->requests, &done, no_statuses());
  return done != 0;
}

static void batch_wait(batch *b) { MPI_Waitall(b->count, b->requests, no_statuses()); }

static void batch_destroy(batch *b) {
  for (int i = 0; b != NULL && i < b->count; i++) MPI_Request_free(&b->requests[i]);
  free(b);
}

static void abort_job(status st) { MPI_Abort(MPI_COMM_WORLD, (int)st); }

static int split(const transport *t, int group, comm *out) {
  MPI_Comm own, node;
  MPI_Comm_split(ranks_of(t), group, out->rank, &own);
  MPI_Comm_rank(own, &out->rank);
  MPI_Comm_size(own, &out->size);
  MPI_Comm_split(own, out->node, out->rank, &node);
  MPI_Allreduce(&out->rank, &out->node, 1, MPI_INT, MPI_MIN, node);
  MPI_Comm_free(&node);
  return MPI_Comm_c2f(own);
}

static void leave(const transport *t) { MPI_Comm_free(&(MPI_Comm){ranks_of(t)}); }

/* Its handle is known once MPI has started. */
static transport by_mpi = {0,          reduce,     broadcast,     gather_all, swap_counts, batch_create, batch_start,
                           batch_test, batch_wait, batch_destroy, abort_job,  split,       leave};

/* What each MPI calls the memory of this build's GPUs. */
#if defined(GPU_IS_HIP)
#define MPICH_GPU_KIND MPIX_GPU_SUPPORT_HIP
#define MVAPICH_SWITCH "MV2_USE_ROCM"
#else
#define MPICH_GPU_KIND MPIX_GPU_SUPPORT_CUDA
#define MVAPICH_SWITCH "MV2_USE_CUDA"
#endif

/* Open MPI defines its macros as 0 when it lacks the support, and one built with it may still have it off. Cray's MPICH
 * and MVAPICH take device memory only when these variables tell them to. MPICH has a query of its own. */
static bool takes_device_memory(void) {
#if defined(GPU_IS_HIP) && defined(MPIX_ROCM_AWARE_SUPPORT)
  if (MPIX_Query_rocm_support() == 1) return true;
#elif !defined(GPU_IS_HIP) && defined(MPIX_CUDA_AWARE_SUPPORT)
  if (MPIX_Query_cuda_support() == 1) return true;
#endif
#if defined(CRAY_MPICH_VERSION)
  if (launch_count("MPICH_GPU_SUPPORT_ENABLED") == 1) return true;
#elif defined(MVAPICH2_VERSION)
  if (launch_count(MVAPICH_SWITCH) == 1) return true;
#elif defined(MPIX_GPU_SUPPORT_HIP)
  int supported = 0;
  if (MPIX_GPU_query_support(MPICH_GPU_KIND, &supported) == MPI_SUCCESS && supported != 0) return true;
#endif
  return false;
}

/* Fills in all but the rank, the size and the transport. */
static void survey(comm *c, int thread_level) {
  MPI_Comm node;
  MPI_Comm_split_type(ranks_of(c->transport), MPI_COMM_TYPE_SHARED, c->rank, MPI_INFO_NULL, &node);
  MPI_Comm_rank(node, &c->node_rank);
  MPI_Comm_size(node, &c->node_size);
  MPI_Allreduce(&c->rank, &c->node, 1, MPI_INT, MPI_MIN, node);
  MPI_Comm_free(&node);
  c->takes_threads = comm_reduce_integer(c, COMM_MIN, thread_level >= MPI_THREAD_SERIALIZED) != 0;
  c->gpu_aware = comm_reduce_integer(c, COMM_MIN, takes_device_memory()) != 0;
}

status comm_start(comm *out, error *err) {
  static const char remedy[] = "use the mpirun of the MPI that seissolc was built with, or srun --mpi=pmix";
  const launch found = launch_find();
  *out = (comm){.size = 1, .node_size = 1};
  if (found.size == 1) return OK;
  /* The progress thread and the control thread take turns, and never call at once. */
  int provided = MPI_THREAD_SINGLE;
  MPI_Init_thread(NULL, NULL, MPI_THREAD_SERIALIZED, &provided);
  by_mpi.handle = MPI_Comm_c2f(MPI_COMM_WORLD);
  out->transport = &by_mpi;
  MPI_Comm_rank(MPI_COMM_WORLD, &out->rank);
  MPI_Comm_size(MPI_COMM_WORLD, &out->size);
  if (out->size == 1 && found.size > 1) {
    out->rank = found.rank;
    return fail(err, BAD_INPUT, "started on %d ranks (%s), but MPI finds each one alone; %s", found.size,
                found.variable, remedy);
  }
  /* Some launchers give no count, and then rank 0 cannot know; so each of the others speaks for itself. */
  if (out->size == 1 && found.rank > 0) {
    return fail(err, BAD_INPUT, "started as rank %d (%s), but MPI finds it alone; %s", found.rank, found.variable,
                remedy);
  }
  survey(out, provided);
  return OK;
}

void comm_stop(comm *ranks) {
  if (ranks->transport != NULL) {
    MPI_Barrier(MPI_COMM_WORLD);
    MPI_Finalize();
    lifeline_stop();
  }
  *ranks = (comm){.size = 1, .node_size = 1};
}

status comm_adopt(int handle, comm **out, error *err) {
  int has_started = 0, has_ended = 0, thread_level = 0, has_memory = 0;
  *out = NULL;
  MPI_Initialized(&has_started);
  MPI_Finalized(&has_ended);
  if (!has_started || has_ended)
    return fail(err, BAD_INPUT, "MPI is not running; start it first, and use the MPI that seissolc was built with");
  MPI_Comm given = MPI_Comm_f2c(handle), own;
  if (given == MPI_COMM_NULL) return fail(err, BAD_INPUT, "the communicator is null; give one that has this rank");
  group_of_ranks *g = calloc(1, sizeof *g);
  MPI_Allreduce(&(int){g != NULL}, &has_memory, 1, MPI_INT, MPI_MIN, given);
  *out = (comm *)g;
  if (g == NULL || !has_memory) return fail_memory(err);
  MPI_Comm_dup(given, &own);
  MPI_Comm_set_errhandler(own, MPI_ERRORS_ARE_FATAL);
  g->own = by_mpi;
  g->own.handle = MPI_Comm_c2f(own);
  g->ranks.transport = &g->own;
  MPI_Comm_rank(own, &g->ranks.rank);
  MPI_Comm_size(own, &g->ranks.size);
  MPI_Query_thread(&thread_level);
  survey(&g->ranks, thread_level);
  return OK;
}
