/* Runs the kernels that read the solution, behind the steps that have been submitted. A *reading* is some
 * launches of them, whose results come back together through pinned memory. Two may be under way at once. */
#pragma once

#include "solver/domain/domain.h"

typedef struct reader {
  const domain *domain;
  void *scratch; /* For unfused kernels. */
  staging in, out;
  reading next;
} reader;

/* Before the store is placed: makes room for a reading with this many bytes of results. */
void reader_reserve(domain *d, size_t bytes);

/* After that: what the reader takes on the device, which owns its buffers. */
size_t reader_device_bytes(const domain *d);
status reader_create(const domain *d, reader *out, error *err);

/* An argument that the kernel does not find in the store under its own name: a number, or else resident data. */
typedef struct given_argument {
  const char *name;
  double number;
  void *resident;
} given_argument;

typedef struct reader_launch {
  const element_set *set;
  kernel_role role;
  int phase; /* Of its lists. */
  int64_t first, blocks;
  given_argument given[3];
  const char *result; /* NULL, or the argument that comes back, with `bytes`. */
  size_t bytes;
} reader_launch;

bool reader_has_room(const reader *r, size_t bytes); /* For one more launch. */

/* Adds a launch to the next reading. Returns where its result will be on the host, until the second reading after. */
const void *reader_add(reader *r, const reader_launch *wanted);

/* Begins that reading in the slot that r->next.slot names, and does not wait. */
status reader_submit(reader *r, error *err);
status reader_wait(const reader *r, int slot, error *err);

status reader_run(reader *r, error *err); /* Both. */
