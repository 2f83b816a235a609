/* Writes single files among the results, and cuts them back for a restart. Only those that take ranks are collective.
 */
#pragma once

#include "comm/comm.h"
#include "text/path.h"

#include <stdio.h>

/* The disk that a file of this length takes: whole blocks, and its entry in the folder. */
double output_file_bytes(double length);

/* Opens a result with fopen's `mode`. One that is appended to must be there. */
status output_file_open(const char *path, const char *mode, FILE **out, error *err);

/* Closes it, and reports any write to it that failed. */
status output_file_close(FILE *file, const char *path, error *err);

/* Collective. Rank 0 writes directory/name with `print`. The file appears whole or not at all. */
status output_replace(const comm *ranks, const char *directory, const char *name,
                      void (*print)(FILE *file, const void *context), const void *context, error *err);

/* The same for a file of this text, and a last line end. */
status output_replace_text(const comm *ranks, const char *directory, const char *name, const char *text, error *err);

/* As getline, but returns 0 at the end and for a last line that a run has left unfinished. */
int64_t output_read_line(FILE *file, char **line, size_t *room);

/* The bytes in the first lines of a file that a restart goes on with. Fails with BAD_INPUT if it has fewer. */
status output_measure_lines(const char *path, int64_t lines, int64_t *bytes, error *err);

/* For a file that lacks some of what was written before the checkpoint. */
status output_refuse_short(const char *path, error *err);

/* Drops all but the first bytes of a file. */
status output_cut(const char *path, int64_t bytes, error *err);

/* Makes a folder, unless it is there. */
status output_make_folder(const char *path, error *err);

/* A failure to write, with errno as the cause. */
status output_fail(const char *path, error *err);
