/* The files in a folder of data, and the station that each belongs to. */
#pragma once

#include "comm/comm.h"
#include "inverse/observed.h"

typedef struct catalogue catalogue;

/* Collective. The folder may be that of a run's results. Call catalogue_close after a failure too. */
status catalogue_open(const comm *ranks, const char *directory, catalogue **out, error *err);

/* The folder that has the files. */
const char *catalogue_folder(const catalogue *c);

/* Adds a station's traces, of which there may be none: those of its CSV file, or else of all its SAC files. Their
 * names live as long as the catalogue. With no list, it only counts the files as claimed. */
status catalogue_read(catalogue *c, const station *s, const model_event *event, observed_list *list, error *err);

/* Collective. How many files no station has claimed, and the name of one. */
int64_t catalogue_unclaimed(catalogue *c, const char **example);

void catalogue_close(catalogue *c); /* Accepts NULL. */
