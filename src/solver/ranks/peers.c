#include "solver/ranks/peers.h"

#include "base/alloc.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct peer {
  char backend[48];
  card_id card;
} peer;

status peers_compare(const domain *d, int *ranks_per_card, error *err) {
  const comm *ranks = d->problem->ranks;
  const device_ops *ops = d->backend.device;
  peer own = {.card = ops->card(d->store.device)};
  peer *all = alloc_array(comm_size(ranks), sizeof *all);
  snprintf(own.backend, sizeof own.backend, "%s-%s", d->backend.waves->backend, d->backend.waves->arch);
  status st = comm_agree(ranks, all != NULL ? OK : fail_memory(err), err);
  if (st == OK) comm_gather_all(ranks, &own, sizeof own, all);
  int sharing = 0;
  for (int rank = 0; rank < comm_size(ranks) && st == OK; rank++) {
    sharing += !ops->is_host && memcmp(all[rank].card.bytes, own.card.bytes, sizeof own.card.bytes) == 0;
    if (strcmp(all[rank].backend, all[0].backend) == 0) continue;
    st = fail(err, BAD_INPUT,
              "rank 0 would use the back end %s, and rank %d %s; give every rank the same hardware, or set backend to "
              "one that they all have",
              all[0].backend, rank, all[rank].backend);
  }
  free(all);
  if (st == OK) *ranks_per_card = (int)comm_reduce_integer(ranks, COMM_MAX, sharing);
  return st;
}
