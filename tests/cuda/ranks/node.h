/* Plays what the stand-in lacks: a machine with several cards, and an MPI library that takes device memory. The
 * linker's --wrap puts it between the solver and both. */
#pragma once

#include <stdbool.h>

typedef struct node_state {
  int first_card, visible_cards; /* The range of the machine's cards that this rank sees. */
  int current_card;              /* Set by cudaSetDevice; counted over the whole machine. */

  /* Messages must then lie in device memory. As with MPI, no stream of the solver's is waited for, and a receive buffer
   * is spoilt as soon as its exchange begins. Otherwise MPI gets the buffers as they are, and dies on device memory. */
  bool takes_device_memory;
} node_state;

extern node_state node;
