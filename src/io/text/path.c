#include "text/path.h"

#include <stdio.h>
#include <string.h>

char *path_join(const char *directory, const char *name) {
  const size_t length = strlen(directory);
  const char *slash = length > 0 && directory[length - 1] == '/' ? "" : "/";
  char *path = NULL;
  return asprintf(&path, "%s%s%s", directory, slash, name) < 0 ? NULL : path;
}

char *path_beside(const char *file, const char *path) {
  const int folder = path[0] == '/' ? 0 : (int)(path_name(file) - file);
  char *joined = NULL;
  return asprintf(&joined, "%.*s%s", folder, file, path) < 0 ? NULL : joined;
}

file_path path_in(const char *directory, const char *name) {
  file_path path;
  snprintf(path.text, sizeof path.text, "%s/%s", directory, name);
  return path;
}

const char *path_name(const char *path) {
  const char *slash = strrchr(path, '/');
  return slash != NULL ? slash + 1 : path;
}
