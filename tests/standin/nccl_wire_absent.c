/* Without MPI there is no second rank. */
#include "nccl_wire.h"

#include <stdlib.h>

void wire_gather_all(int mine, int *all) {
  (void)mine, (void)all;
  abort();
}

wire_message *wire_start(int channel, int peer, bool incoming, void *data, size_t bytes) {
  (void)channel, (void)peer, (void)incoming, (void)data, (void)bytes;
  abort();
}

bool wire_has_ended(wire_message *m) { return m == NULL; }
void wire_release(wire_message *m) { (void)m; }
