#include "nccl_wire.h"

#include "device.h"

#include <mpi.h>
#include <stdlib.h>

enum { FIRST_TAG = 100 }; /* Above the solver's own. */

struct wire_message {
  wire_message *next;
  MPI_Request request;
  bool incoming;
  void *data;
};

/* MPI may still touch the data of a message that was broken off, so they are kept to the end. */
static wire_message *volatile broken_off;

void wire_gather_all(int mine, int *all) { MPI_Allgather(&mine, 1, MPI_INT, all, 1, MPI_INT, MPI_COMM_WORLD); }

wire_message *wire_start(int channel, int peer, bool incoming, void *data, size_t bytes) {
  wire_message *m = device_record(sizeof *m);
  *m = (wire_message){.incoming = incoming, .data = data};
  if (incoming)
    MPI_Recv_init(data, (int)bytes, MPI_BYTE, peer, FIRST_TAG + channel, MPI_COMM_WORLD, &m->request);
  else
    MPI_Send_init(data, (int)bytes, MPI_BYTE, peer, FIRST_TAG + channel, MPI_COMM_WORLD, &m->request);
  MPI_Start(&m->request);
  return m;
}

bool wire_has_ended(wire_message *m) {
  int ended = 0;
  MPI_Request_get_status(m->request, &ended, MPI_STATUS_IGNORE);
  return ended != 0;
}

void wire_release(wire_message *m) {
  const bool ended = wire_has_ended(m);
  if (!ended && m->incoming) MPI_Cancel(&m->request);
  MPI_Request_free(&m->request);
  if (ended) {
    free(m->data);
    free(m);
  } else {
    m->next = broken_off;
    broken_off = m;
  }
}
