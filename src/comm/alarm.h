/* Tells neighbours of a failure while they wait for something that MPI does not carry, and that will now never come.
 * Time goes in rounds, at the end of which each rank sends each neighbour one word: failed or not. A rank that hears of
 * a failure ends its round at once, and so passes it on. */
#pragma once

#include "comm/comm.h"

typedef struct alarm_line alarm_line;

/* Collective. Neighbours are mutual. Destroy it after a failure too. */
status alarm_create(const comm *ranks, const int *neighbours, int count, alarm_line **out, error *err);

/* Whether a neighbour has ended this round with a failure. Does not wait. */
bool alarm_is_raised(alarm_line *a);

/* Ends the round, and waits until all neighbours have. */
void alarm_settle(alarm_line *a, bool failed);

void alarm_destroy(alarm_line *a); /* Between rounds. Not collective. Accepts NULL. */
