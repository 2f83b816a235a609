/* Each point of the lattice has a *home*, the rank that it hashes to, where all ranks that know it can meet. All here
 * is collective. */
#pragma once

#include "comm/comm.h"
#include "mesher/point_table.h"

/* Adds the points to the tables `kept` of their homes. */
status homes_keep(const comm *ranks, const point_table *points, point_table *kept, error *err);

/* Sets each note's value to whether its home keeps its point. */
status homes_look_up(const comm *ranks, const point_table *kept, point_note *notes, int64_t count, error *err);

/* Numbers all ranks' points as one table would, had it been given rank 0's first, then rank 1's, and so on. Only a
 * rank's first `leading` notes count for that; the others' points must be among some rank's leading ones. The numbers
 * become the values. Those that first come up on this rank are a run of `count`, from `first` on. */
status homes_number(const comm *ranks, point_note *notes, int64_t note_count, int64_t leading, global_id *first,
                    int64_t *count, error *err);
