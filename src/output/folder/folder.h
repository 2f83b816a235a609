/* The folder that a run writes to. Keeps the results of earlier runs, and keeps two runs apart.
 *
 * A run holds its folder open, and reaches all files through that descriptor. So it follows a folder that is renamed,
 * fails in one that is removed, and never writes into another that has taken the name. */
#pragma once

#include "folder/earlier.h"
#include "text/path.h"

#include <stdbool.h>

/* Rises when a field of summary.json, a column or a dataset changes its meaning or goes. */
enum { OUTPUT_FORMAT_VERSION = 1 };

/* The names that several modules need. An output names its own files. */
#define OUTPUT_RECEIVERS "receivers"
#define OUTPUT_FAULT_RECEIVERS "fault_receivers"
#define OUTPUT_CHECKPOINT "checkpoint.h5"
#define OUTPUT_SUMMARY "summary.json"
#define OUTPUT_INTENSITIES "intensities.csv"
#define OUTPUT_REPORT "report.html"
#define OUTPUT_AS_RUN "as_run"
#define OUTPUT_CONFIG OUTPUT_AS_RUN "/config.yaml"
#define OUTPUT_RUN OUTPUT_AS_RUN "/run.json"
#define OUTPUT_STATIONS OUTPUT_AS_RUN "/stations.csv"
#define OUTPUT_FAULT_STATIONS OUTPUT_AS_RUN "/fault_receivers.csv"
#define OUTPUT_SKIPPED OUTPUT_AS_RUN "/skipped.csv"
#define OUTPUT_SOURCES OUTPUT_AS_RUN "/sources.csv"
#define OUTPUT_OVERVIEW OUTPUT_AS_RUN "/overview.json"
#define OUTPUT_DISPLACEMENTS OUTPUT_AS_RUN "/displacements.csv"
#define OUTPUT_FILES OUTPUT_AS_RUN "/files.csv"

enum { OUTPUT_SNAPSHOT_DIGITS = 6 };

typedef struct results_folder results_folder;

/* Without writing anything, refuses a folder that cannot be written or made, or lacks room for so many bytes and files.
 */
status folder_check_room(const char *directory, double bytes, int64_t files, error *err);

/* Collective, and touches no file. Borrows `name`. Call folder_close after a failure too. */
status folder_create(const comm *ranks, const char *name, results_folder **out, error *err);

/* Collective. Makes the folder and holds it against other runs. A restart waits for a run that is stopping to let go of
 * it. A second call only checks that the name is still that of the folder. */
status folder_hold(results_folder *o, bool restart, error *err);

/* Opens a folder that is there, without holding it. Returns whether it could, with errno as the cause if not. */
bool folder_enter(results_folder *o);

/* The path under which to open its files. The pointer lasts as long as `o`; its text is set when the folder is held. */
const char *folder_path(const results_folder *o);

/* The name to show: the given one, or that to which the folder has moved. */
file_path folder_name(const results_folder *o);

/* Puts that name into a message that has any rank's folder_path. Returns the status to go with it. */
status folder_explain(const results_folder *o, status st, error *err);

/* For the caller to fill in before the next three. */
run_files *folder_files(results_folder *o);

/* Collective, and writes nothing. Refuses a folder with under `bytes` of room, or where one of the model's inputs or a
 * file of the user's is in the way of the run's files. */
status folder_check(results_folder *o, const model *m, double bytes, bool resumes, error *err);

/* Collective. Moves earlier results to previous/N, with the next free N, and records the inventory. */
status folder_set_aside(results_folder *o, error *err);

/* Collective. For a run that goes on: removes what marks it as finished, and adds to its inventory. */
status folder_reopen(results_folder *o, error *err);

/* Collective. Returns when the disk has all that any rank has written, so that it outlasts the failure of a machine. */
status folder_sync(const results_folder *o, error *err);

/* Where earlier results went, on rank 0, or NULL if there were none. */
const char *folder_previous(const results_folder *o);

/* Removes the folders that it made, if nothing was written. Accepts NULL. */
void folder_close(results_folder *o);
