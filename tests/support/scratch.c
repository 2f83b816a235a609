#include "scratch.h"

#include "base/alloc.h"

#include <ftw.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static char directory[4096];
static char **texts;
static int64_t text_count, text_capacity;

static const char *keep(char *text) {
  texts = alloc_grow(texts, &text_capacity, text_count + 1, sizeof *texts);
  if (texts == NULL || text == NULL) abort();
  return texts[text_count++] = text;
}

void scratch_enter(void) {
  const char *parent = getenv("TMPDIR");
  snprintf(directory, sizeof directory, "%s/seissolc-test-XXXXXX", parent != NULL ? parent : "/tmp");
  cr_assert(mkdtemp(directory) != NULL && chdir(directory) == 0);
}

static int remove_entry(const char *path, const struct stat *about, int kind, struct FTW *place) {
  (void)about, (void)kind, (void)place;
  return remove(path);
}

void scratch_leave(void) {
  nftw(directory, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
  while (text_count > 0) free(texts[--text_count]);
  free(texts);
}

void write_bytes(const char *path, const char *bytes, size_t size) {
  FILE *file = fopen(path, "wb");
  cr_assert(file != NULL && fwrite(bytes, 1, size, file) == size && fclose(file) == 0, "cannot write %s", path);
}

void write_text(const char *path, const char *text) { write_bytes(path, text, strlen(text)); }

bool exists(const char *path) { return access(path, F_OK) == 0; }

const char *read_text(const char *path) {
  FILE *file = fopen(path, "rb");
  cr_assert_not_null(file, "cannot open %s", path);
  char *text = NULL;
  size_t size = 0;
  const bool empty = getdelim(&text, &size, '\0', file) < 0;
  fclose(file);
  if (empty) free(text);
  return empty ? "" : keep(text);
}

const char *formatted(const char *format, ...) {
  char *text = NULL;
  va_list arguments;
  va_start(arguments, format);
  const int length = vasprintf(&text, format, arguments);
  va_end(arguments);
  return keep(length < 0 ? NULL : text);
}

int count_of(const char *text, const char *part) {
  int count = 0;
  for (const char *at = strstr(text, part); at != NULL; at = strstr(at + 1, part)) count++;
  return count;
}

int count_lines(const char *text) { return count_of(text, "\n"); }
