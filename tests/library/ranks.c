/* Two of three ranks run a job on a communicator of their own, while the third runs it alone. */
#include "../comm/check.h"

#include <mpi.h>
#include <seissolc.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { CELLS = 40 };

static void run(MPI_Comm own, const char *folder, double *velocities, double *owners) {
  int64_t cells[CELLS];
  seissolc_job *job = seissolc_create(SOURCE_DIR "/tests/library/tiny.yaml");
  CHECK(seissolc_use_ranks(job, MPI_Comm_c2f(own)) == SEISSOLC_OK);
  CHECK(seissolc_option(job, "output", folder) == SEISSOLC_OK);
  CHECK(seissolc_advance(job, 2) == SEISSOLC_OK);
  for (int i = 0; i < CELLS; i++) cells[i] = (int64_t)seissolc_number(job, "cells") * i / CELLS;
  CHECK(seissolc_cells(job, "velocity", CELLS, cells, velocities) == SEISSOLC_OK);
  CHECK(seissolc_cells(job, "rank", CELLS, cells, owners) == SEISSOLC_OK);
  CHECK(seissolc_run(job) == SEISSOLC_OK);
  seissolc_destroy(job);
}

void check_all(comm *ranks) {
  char scratch[] = "library-XXXXXX", text[256];
  CHECK(ranks->rank != 0 || mkdtemp(scratch) != NULL);
  comm_broadcast(ranks, 0, scratch, sizeof scratch);
  const bool is_alone = ranks->rank == 0;
  MPI_Comm own;
  MPI_Comm_split(MPI_COMM_WORLD, is_alone, ranks->rank, &own);

  /* It would catch a message of the library's, if that used this very communicator. */
  MPI_Request waiting;
  MPI_Irecv(NULL, 0, MPI_BYTE, MPI_ANY_SOURCE, MPI_ANY_TAG, own, &waiting);
  double velocities[3 * CELLS], owners[CELLS], others = 0;
  snprintf(text, sizeof text, "%s/%s", scratch, is_alone ? "one" : "two");
  run(own, text, velocities, owners);
  MPI_Cancel(&waiting);
  MPI_Wait(&waiting, MPI_STATUS_IGNORE);
  MPI_Comm_free(&own);

  for (int i = 0; i < CELLS; i++) others += owners[i];
  CHECK(is_alone ? others == 0 : others > 0 && others < CELLS);
  for (int i = 0; i < 3 * CELLS; i++) {
    uint64_t bits;
    memcpy(&bits, &velocities[i], sizeof bits);
    CHECK(comm_same(ranks, bits) && velocities[i] != 0);
  }
  snprintf(text, sizeof text,
           "cd %s && diff -r one/receivers two/receivers && cmp one/maps.h5 two/maps.h5 && rm -r ../%s", scratch,
           scratch);
  CHECK(!is_alone || system(text) == 0);
}
