/* Puts paths together and takes them apart. Looks at no file. */
#pragma once

#include <limits.h>

/* "directory/name", released with free(). NULL if memory runs out. */
char *path_join(const char *directory, const char *name);

/* Where `path` leads when it is written in `file`. Released with free(); NULL if memory runs out. */
char *path_beside(const char *file, const char *path);

/* Has room for any name in any folder that the system can open. */
typedef struct file_path {
  char text[PATH_MAX + NAME_MAX];
} file_path;

/* "directory/name", with nothing to release. */
file_path path_in(const char *directory, const char *name);

/* The part of `path` after its last slash. */
const char *path_name(const char *path);

/* The hidden name under which a file is written until it is whole. Released with free(); NULL if memory runs out. */
char *path_draft_of(const char *path);

/* The file that a path is the draft of, or "". */
file_path path_drafted(const char *path);
