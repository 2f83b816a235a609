/* Gives the program a machine with four cards, and prints the one that each rank has when MPI starts and when it stops.
 */
#include "node.h"

#include "comm/world.h"

#include <stdio.h>

__attribute__((constructor)) static void add_cards(void) { node.visible_cards = 4; }

static int card_at_start;

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker's names. */
__typeof__(comm_start) __real_comm_start;
__typeof__(comm_stop) __real_comm_stop;

status __wrap_comm_start(comm *out, error *err) {
  card_at_start = node.current_card;
  return __real_comm_start(out, err);
}

void __wrap_comm_stop(comm *ranks) {
  printf("rank %d: card %d, then %d\n", ranks->rank, card_at_start, node.current_card);
  __real_comm_stop(ranks);
}
/* NOLINTEND(bugprone-reserved-identifier) */
