/* Goes through a text line by line. Its lines end in "\n", as text_load leaves them. */
#pragma once

#include "base/error.h"

#include <stdbool.h>
#include <stddef.h>

typedef struct line_reader {
  const char *path;
  int64_t *number; /* Is kept at that of the line at hand, from 1. */
  size_t longest;  /* If above 0, a line of more bytes is refused. */
  bool adds_place; /* The messages of `read` lack the path and the line. */
  status (*read)(void *context, char *line, error *err);
  void *context;
} line_reader;

/* Hands each line to `read`, without its end, until one fails. The lines are cut out of `text`, and live as long. */
status lines_read(const line_reader *r, char *text, error *err);

/* The same for the file at the reader's path, which has at most `max_mib` MiB. */
status lines_read_file(const line_reader *r, int max_mib, error *err);

/* For a look ahead, which leaves the text whole: copies the line at *rest, and moves past it. One that does not fit in
 * `room` bytes comes out blank, and is left for the file's reader to refuse. Returns false at the end of the text. */
bool lines_copy_next(const char **rest, char *line, size_t room);
