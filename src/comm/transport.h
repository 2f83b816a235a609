/* What a library of messages must do for comm.h and halo.h. There is one, in mpi.c. Private to this directory. */
#pragma once

#include "comm/comm.h"

typedef struct message {
  int rank;
  bool incoming;
  void *data;
  size_t bytes;
} message;

/* Messages that are set up once, and then started and completed together any number of times. */
typedef struct batch batch;

/* Each set of ranks has its own. */
struct transport {
  int handle; /* The library's name for them. */

  void (*reduce)(const transport *t, comm_reduction how, bool real, void *values,
                 int64_t count); /* Of int64_t or double. */
  void (*broadcast)(const transport *t, int root, void *data, size_t bytes);
  void (*gather_all)(const transport *t, const void *mine, size_t bytes, void *all);
  void (*swap_counts)(const transport *t, const int64_t *to_each, int64_t *from_each);

  /* Not collective. Messages match by `channel` and then by order. Empty ones are left out. NULL if memory is short. */
  batch *(*batch_create)(const transport *t, const message *messages, int count, int channel);
  void (*batch_start)(batch *b);
  bool (*batch_test)(batch *b); /* Makes progress, and says whether all have completed. */
  void (*batch_wait)(batch *b);
  void (*batch_destroy)(batch *b); /* Accepts NULL, but not a batch under way. */

  void (*abort_job)(status st);

  /* Returns the handle of the ranks that give the same group, and sets their `rank`, `size` and `node`. */
  int (*split)(const transport *t, int group, comm *out);
  void (*leave)(const transport *t);
};

/* What comm_leave releases. */
typedef struct group_of_ranks {
  comm ranks;
  transport own;
} group_of_ranks;

enum { CHANNEL_DELIVERIES, CHANNEL_HALO, CHANNEL_ALARM };
