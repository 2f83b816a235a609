/* Plays what the stand-in lacks: a machine with several cards, an MPI library that takes device memory, and a clock.
 * The linker's --wrap puts it between them and the solver. */
#pragma once

#include <stdbool.h>

typedef struct node_state {
  int first_card, visible_cards; /* The range of the machine's cards that this rank sees. */
  int current_card;              /* Set by cudaSetDevice; counted over the whole machine. */

  /* Messages must then lie in device memory. As with MPI, no stream of the solver's is waited for, and a receive buffer
   * is spoilt as soon as its exchange begins. Otherwise MPI gets the buffers as they are, and dies on device memory. */
  bool takes_device_memory;

  bool clock_runs; /* By a second at each reading. Otherwise it stands still. */
} node_state;

extern node_state node;
