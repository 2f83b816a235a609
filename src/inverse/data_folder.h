/* The files in a folder of data, and the station that each belongs to. */
#pragma once

#include "comm/comm.h"
#include "inverse/observed.h"

typedef struct data_folder data_folder;

/* Collective. The folder may be that of a run's results. Call data_folder_close after a failure too. */
status data_folder_open(const comm *ranks, const char *directory, data_folder **out, error *err);

/* The folder that has the files. */
const char *data_folder_path(const data_folder *c);

/* Adds a station's traces, of which there may be none: those of its CSV file, or else of all its SAC files. Their
 * names live as long as `c`. With no list, it only counts the files as claimed. */
status data_folder_read(data_folder *c, const station *s, const model_event *event, observed_list *list, error *err);

/* Collective. How many files no station has claimed, and the name of one. */
int64_t data_folder_unclaimed(data_folder *c, const char **example);

void data_folder_close(data_folder *c); /* Accepts NULL. */
