#include "text/path.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *slash_after(const char *directory) {
  const size_t length = strlen(directory);
  return length > 0 && directory[length - 1] == '/' ? "" : "/";
}

char *path_join(const char *directory, const char *name) {
  char *path = NULL;
  return asprintf(&path, "%s%s%s", directory, slash_after(directory), name) < 0 ? NULL : path;
}

char *path_beside(const char *file, const char *path) {
  const int folder = path[0] == '/' ? 0 : (int)(path_name(file) - file);
  char *joined = NULL;
  return asprintf(&joined, "%.*s%s", folder, file, path) < 0 ? NULL : joined;
}

file_path path_in(const char *directory, const char *name) {
  file_path path;
  snprintf(path.text, sizeof path.text, "%s%s%s", directory, slash_after(directory), name);
  return path;
}

const char *path_name(const char *path) {
  const char *slash = strrchr(path, '/');
  return slash != NULL ? slash + 1 : path;
}

char *path_draft_of(const char *path) {
  const char *name = path_name(path);
  const size_t size = strlen(path) + sizeof "..part";
  char *draft = malloc(size);
  if (draft != NULL) snprintf(draft, size, "%.*s.%s.part", (int)(name - path), path, name);
  return draft;
}

file_path path_drafted(const char *path) {
  const char *name = path_name(path);
  const char *ending = strrchr(name, '.');
  file_path drafted = {""};
  if (name[0] == '.' && ending > name && strcmp(ending, ".part") == 0) {
    snprintf(drafted.text, sizeof drafted.text, "%.*s%.*s", (int)(name - path), path, (int)(ending - name - 1),
             name + 1);
  }
  return drafted;
}
