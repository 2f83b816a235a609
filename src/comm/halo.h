/* Moves messages between neighbouring ranks, tick after tick. Knows byte ranges, not cells. */
#pragma once

#include "comm/comm.h"

#include <stddef.h>

/* The exchange comes in a fixed number of *variants*, which differ in how much goes each way. The two ends of a link
 * agree on those lengths. A length of 0 means no message. */
typedef struct halo_link {
  int rank;
  void *send, *receive;                     /* Host memory, or device memory if comm_is_gpu_aware. */
  const size_t *send_bytes, *receive_bytes; /* For each variant, counted from the start of the buffer. */
} halo_link;

typedef struct halo halo;

/* Collective. Copies the links, and borrows their buffers. Fails on every rank or on none. */
status halo_create(const comm *ranks, comm_mode mode, const halo_link *links, int link_count, int variants, halo **out,
                   error *err);

/* Neighbours begin the same variants in the same order, but a rank may skip one in which it has no message. From
 * `begin` to `end` the send buffers are read-only and the receive buffers undefined. */
status halo_begin(halo *h, int variant, error *err);
status halo_end(halo *h, error *err);

/* Begins the same exchange the other way: the receive buffers are sent, and arrive in the send buffers. */
status halo_begin_back(halo *h, int variant, error *err);

/* For the thread that called `begin`, between pieces of its work. In COMM_OVERLAP it drives the transfer. */
void halo_poll(halo *h);

comm_mode halo_mode(const halo *h); /* The one in use, never COMM_AUTO. */

/* For a signal handler: whether the address is in the buffers of the newest halo, during an exchange. Only device
 * memory can fault there. */
bool halo_is_moving(const void *address);

void halo_destroy(halo *h); /* Not collective. Accepts NULL. */
