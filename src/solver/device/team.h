/* How many threads take the steps of a run.
 *
 * Threads meet after every step, so one that has lost its core to other work holds up all the others for a whole slice
 * of the scheduler's. A team that is slower than half of it would be is therefore halved, and from time to time tries
 * its old size again. Results do not depend on the size. */
#pragma once

typedef struct team {
  int halvings;
  double elapsed, worked; /* Since the last judgement: the seconds of the steps, and those that its threads computed. */
  double patience, waited; /* It tries twice the threads when it has waited so long. */
} team;

/* Of at most so many. */
int team_size(const team *t, int most);

/* Notes a step of team_size threads that took so long, and for how many seconds in all they computed. */
void team_note(team *t, int most, double elapsed, double worked);
