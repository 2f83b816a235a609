/* How many threads take the steps of a run.
 *
 * Threads meet after every step, so one that has lost its core to other work holds up all the others for a whole slice
 * of the scheduler's. A team that mostly waits is therefore halved, and stays so unless that is slower. From time to
 * time it tries its old size again. Results do not depend on the size. */
#pragma once

typedef struct team {
  int halvings;
  double elapsed, worked; /* Since the last judgement: the seconds of the steps, and those that its threads computed. */
  double patience, waited; /* It tries twice the threads when it has waited so long. */

  /* A team's speed is what it computes over the time that it takes. The first is 0, or that of the team that has just
   * been halved. The second is 0, or that of the half that has proved slower than this one. */
  double speed_of_whole, speed_of_half;
} team;

/* Of at most so many. */
int team_size(const team *t, int most);

/* Notes a step of team_size threads that took so long, and for how many seconds in all they computed. */
void team_note(team *t, int most, double elapsed, double worked);
