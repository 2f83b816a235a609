/* libseissolc: what the command seissolc does with a config, as calls. docs/library.md is its manual.
 *
 * The library prints nothing and never exits. It leaves the caller's signals, locale, OpenMP settings and HDF5 error
 * handler as they are. Call it from one thread at a time.
 *
 * A *collective* call is made by all of a job's ranks together, with the same arguments. It fails on all or on none,
 * with the same message. Texts that are given are copied, unless a call says otherwise. */
#ifndef SEISSOLC_H
#define SEISSOLC_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The first three are the command's exit statuses. */
typedef enum seissolc_status {
  SEISSOLC_OK = 0,
  SEISSOLC_FAILED = 1,
  SEISSOLC_BAD_INPUT = 2, /* Nothing was run or overwritten. */
  SEISSOLC_STOPPED = 3    /* By seissolc_request. */
} seissolc_status;

const char *seissolc_version(void);

/* The place, the cause and the remedy of this thread's last failure. It lasts until the next. */
const char *seissolc_message(void);

/* Whether a launcher such as mpirun or srun has started this process as one of several. */
int seissolc_is_launched(void);

/* A job is a config and the options to run it with. It can be checked and run any number of times. */
typedef struct seissolc_job seissolc_job;

/* `config` is the path of a YAML file, or NULL if all keys come from the option "set". It is not read yet. Returns NULL
 * if memory runs out. */
seissolc_job *seissolc_create(const char *config);

/* Collective. A run that is under way ends as if it were killed. Accepts NULL. */
void seissolc_destroy(seissolc_job *job);

/* One of the command's options but --check, without its dashes, as ("set", "order=4"), ("output", "out") or ("restart",
 * NULL). "data" or "adjoint-sources" makes it an adjoint run, and ("make-greens", NULL) is `seissolc greens`. */
seissolc_status seissolc_option(seissolc_job *job, const char *name, const char *value);

/* Collective. Runs the job on a copy of the caller's communicator, given as MPI_Comm_c2f(comm). Without this call a job
 * has one rank, and never calls MPI. Destroy the job before MPI_Finalize. */
seissolc_status seissolc_use_ranks(seissolc_job *job, int communicator);

typedef enum seissolc_event {
  SEISSOLC_LOG,     /* Whole lines of a run's log. */
  SEISSOLC_REPORT,  /* Whole lines of the report of seissolc_check. */
  SEISSOLC_WARNING, /* One warning, with no newline. It may quote any bytes of the input. */
  SEISSOLC_STARTED, /* On all ranks of a run, when it has taken its folder. The text is empty. */
  SEISSOLC_PROGRESS /* On all ranks of a run, after about each tenth of a second. The text is empty. */
} seissolc_event;

/* It is called on the caller's thread, and may call seissolc_number and seissolc_request. Each text goes to one rank,
 * and lasts for the call. */
typedef void seissolc_listener(void *context, seissolc_event event, const char *text);
void seissolc_listen(seissolc_job *job, seissolc_listener *listener, void *context);

typedef enum seissolc_wish {
  SEISSOLC_CHECKPOINT, /* And then a stop, if the key checkpoint.on_usr1 says so. */
  SEISSOLC_STOP        /* After a checkpoint, if it is a forward run. */
} seissolc_wish;

/* From any thread or signal handler, and on any rank. `by` names the cause for the message, as "SIGTERM". It is not
 * copied, and must outlive the job. */
void seissolc_request(seissolc_job *job, seissolc_wish wish, const char *by);

/* Collective. Reads the config and checks its keys, unless that is done. The calls that need it do so themselves. */
seissolc_status seissolc_read(seissolc_job *job);

/* After that: the value of a key such as "mesh.box.x.0", or NULL if it has no single value. It lasts until the next
 * option is given. */
const char *seissolc_key(const seissolc_job *job, const char *path);

/* After that: the results' folder. It lasts until the next call with the job. */
const char *seissolc_folder(const seissolc_job *job);

/* A figure of the last check or run, such as "cells" or "share_done". NaN if it is not known. */
double seissolc_number(const seissolc_job *job, const char *name);

/* Collective. As --check: reads all input, writes nothing, and reports what a run will take. */
seissolc_status seissolc_check(seissolc_job *job);

/* Collective. Runs the job to its end, from where any seissolc_advance has left it. */
seissolc_status seissolc_run(seissolc_job *job);

/* Collective. Starts a single forward run if none is under way, and takes it to the first t at or after `time` at which
 * all cells meet, or to its last step. Pauses do not change its results. */
seissolc_status seissolc_advance(seissolc_job *job, double time);

/* The next two are collective, and need a run that seissolc_advance has paused. Every rank gets all the values. */

/* A row for each of `count` cells, which are numbered in the whole mesh from 0. A row has seissolc_width(name) values,
 * which is 0 for a name that is not known. */
seissolc_status seissolc_cells(seissolc_job *job, const char *name, int64_t count, const int64_t *cells,
                               double *values);
int seissolc_width(const char *name);

/* The same at points, each of which is x, y and z. A point outside the mesh gets NaN. */
seissolc_status seissolc_points(seissolc_job *job, const char *name, int64_t count, const double *points,
                                double *values);

/* The seismograms in a results folder, in whichever format it has them. None of these calls is collective. */
typedef struct seissolc_records seissolc_records;

seissolc_status seissolc_records_open(const char *folder, seissolc_records **out);
void seissolc_records_close(seissolc_records *records); /* Accepts NULL. */

enum { SEISSOLC_MAX_COMPONENTS = 6 };

typedef struct seissolc_record {
  int64_t components, samples;
  double interval; /* In s. */
  const char *unit;
  const char *columns[SEISSOLC_MAX_COMPONENTS]; /* As "vz". */
  char channels[SEISSOLC_MAX_COMPONENTS][4];    /* SEED's codes, as "BHZ". */
  const double *values;                         /* One component after another. They last until the next call. */
} seissolc_record;

/* The quantity that is `wanted`, such as "velocity", of the station that has this row, from 0, and this name in
 * as_run/stations.csv. */
seissolc_status seissolc_records_read(seissolc_records *records, int64_t row, const char *name, const char *wanted,
                                      seissolc_record *out);

#ifdef __cplusplus
}
#endif
#endif
