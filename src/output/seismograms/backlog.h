/* The samples of a rank's receivers that wait to be written. Private to this module. Nothing is collective.
 *
 * Samples come in order of time, but files hold them by receiver, so each round of writing costs a call for each
 * receiver. To keep the calls in proportion to the data, a round waits until each receiver has a few kilobytes. What
 * does not fit in memory until then is *spilled* to a file without a name. */
#pragma once

#include "seismograms/records.h"

typedef struct backlog backlog;

/* The most disk that two backlogs take, of which one fills while the other is written, for so many values in all. */
double backlog_disk_bytes(double receivers, double values);

/* A row has `width` values. Borrows `directory`, in which it spills. Returns NULL if memory runs out. */
backlog *backlog_create(int64_t receivers, int width, const char *directory);

/* Both empty it. The next sample is then `first`, or for each receiver the one that follows those in `before`. */
void backlog_start_at(backlog *b, int64_t first);
void backlog_start_after(backlog *b, const backlog *before);

int64_t backlog_next_sample(const backlog *b, int64_t receiver);

/* Returns the row of that sample, to be filled in, or NULL if memory runs out. */
double *backlog_add(backlog *b, int64_t receiver);

bool backlog_is_empty(const backlog *b);
bool backlog_is_full(const backlog *b); /* It is worth a round of writing. */

/* Spills what is in memory, if that is too much. A failure loses nothing. */
status backlog_limit_memory(backlog *b, error *err);

/* Gets all the rows of `count` successive receivers. A failure ends the visit. */
typedef status backlog_visitor(void *context, int64_t first, int64_t count, const record_rows *rows, error *err);

/* Hands over each receiver once, in order. Several threads may visit at once. */
status backlog_visit(const backlog *b, backlog_visitor *visit, void *context, error *err);

void backlog_destroy(backlog *b); /* Accepts NULL. */
