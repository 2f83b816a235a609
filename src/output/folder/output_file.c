#include "folder/output_file.h"

#include <errno.h>
#include <math.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* The block is that of ext4, XFS, Lustre and tmpfs. statvfs is not asked: NFS and GPFS answer with megabytes, which a
 * small file does not take. */
double output_file_bytes(double length) {
  enum { BLOCK_BYTES = 4096, ENTRY_BYTES = 40 };
  return ceil(length / BLOCK_BYTES) * BLOCK_BYTES + ENTRY_BYTES;
}

status output_file_open(const char *path, const char *mode, FILE **out, error *err) {
  const bool appends = mode[0] == 'a';
  *out = fopen(path, appends ? "r+" : mode);
  if (*out != NULL && appends) fseek(*out, 0, SEEK_END);
  return *out != NULL ? OK : output_fail(path, err);
}

status output_file_close(FILE *file, const char *path, error *err) {
  const bool failed = ferror(file) != 0;
  if (fclose(file) == 0 && !failed) return OK;
  return fail_at(err, FAILED, path, 0, "cannot write: %s; the file is incomplete", strerror(errno));
}

/* A run and `seissolc report` may write one file at once, so each makes its draft anew. */
static status replace(const char *path, void (*print)(FILE *file, const void *context), const void *context,
                      error *err) {
  char *draft = path_draft_of(path);
  FILE *file = NULL;
  if (draft != NULL) remove(draft);
  status st = draft != NULL ? output_file_open(draft, "wx", &file, err) : fail_memory(err);
  if (st == OK) {
    print(file, context);
    st = output_file_close(file, path, err);
    if (st == OK && rename(draft, path) != 0) st = output_fail(path, err);
    if (st != OK) remove(draft);
  }
  free(draft);
  return st;
}

status output_replace(const comm *ranks, const char *directory, const char *name,
                      void (*print)(FILE *file, const void *context), const void *context, error *err) {
  const status st = comm_rank(ranks) == 0 ? replace(path_in(directory, name).text, print, context, err) : OK;
  return comm_agree(ranks, st, err);
}

static void print_line(FILE *file, const void *text) { fprintf(file, "%s\n", (const char *)text); }

status output_replace_text(const comm *ranks, const char *directory, const char *name, const char *text, error *err) {
  return output_replace(ranks, directory, name, print_line, text, err);
}

int64_t output_read_line(FILE *file, char **line, size_t *room) {
  const ssize_t length = getline(line, room, file);
  return length > 0 && (*line)[length - 1] == '\n' ? length : 0;
}

status output_measure_lines(const char *path, int64_t lines, int64_t *bytes, error *err) {
  FILE *file = fopen(path, "r");
  char *line = NULL;
  size_t room = 0;
  *bytes = 0;
  for (; file != NULL && lines > 0; lines--) {
    const int64_t length = output_read_line(file, &line, &room);
    if (length == 0) break;
    *bytes += length;
  }
  free(line);
  if (file != NULL) fclose(file);
  return lines == 0 ? OK : output_refuse_short(path, err);
}

status output_refuse_short(const char *path, error *err) {
  return fail_at(err, BAD_INPUT, path, 0,
                 "this file is missing, or lacks results from before the checkpoint; put it back as the run left it, "
                 "or run without --restart");
}

status output_cut(const char *path, int64_t bytes, error *err) {
  return truncate(path, bytes) == 0 ? OK : output_fail(path, err);
}

status output_make_folder(const char *path, error *err) {
  return mkdir(path, ACCESSPERMS) == 0 || errno == EEXIST ? OK : output_fail(path, err);
}

status output_fail(const char *path, error *err) {
  return fail_at(err, FAILED, path, 0, "cannot write: %s", strerror(errno));
}
