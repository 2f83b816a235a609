/* How the stand-in for NCCL reaches other ranks: by MPI, which the program has started. One rank never calls this. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef struct wire_message wire_message;

void wire_gather_all(int mine, int *all);

/* Messages with one peer and channel match in order. Each takes over `data`, which is from malloc. */
wire_message *wire_start(int channel, int peer, bool incoming, void *data, size_t bytes);
bool wire_has_ended(wire_message *m);
void wire_release(wire_message *m); /* Whether it has ended or not. */
