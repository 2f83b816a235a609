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

/* Ends the round, with a failure unless that is NULL, and waits until all neighbours have. One that does not answer a
 * failure within `timeout` seconds is taken to be held in a call of its GPU, and lifeline_give_up then ends the job. A
 * timeout of 0 is never. */
void alarm_settle(alarm_line *a, const error *failure, double timeout);

void alarm_destroy(alarm_line *a); /* Between rounds. Not collective. Accepts NULL. */
