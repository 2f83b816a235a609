#include "results/output.h"

#include "text/text.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#define PREVIOUS "previous"

static const char *const results[] = {OUTPUT_RECEIVERS, OUTPUT_SUMMARY};
enum { RESULTS = sizeof results / sizeof *results, ANYONE = 0777 };

struct output {
  int folder; /* Open, and locked, for as long as the run lasts. */
  char *previous;
};

static status unusable(const char *directory, const char *cause, error *err) {
  return fail_at(err, BAD_INPUT, directory, 0, "cannot write results here: %s; choose another folder with --output",
                 cause);
}

status output_check(const char *directory, double bytes, error *err) {
  char copy[PATH_MAX] = "";
  if (strlen(directory) >= sizeof copy) return unusable(directory, strerror(ENAMETOOLONG), err);
  text_append(copy, sizeof copy, "%s", directory);
  char *existing = copy;
  struct stat about;
  while (stat(existing, &about) != 0) {
    if (errno != ENOENT || strcmp(existing, ".") == 0) return unusable(directory, strerror(errno), err);
    existing = dirname(existing);
  }
  if (!S_ISDIR(about.st_mode)) return unusable(directory, strerror(ENOTDIR), err);
  if (access(existing, W_OK | X_OK) != 0) return unusable(directory, strerror(errno), err);
  struct statvfs disk;
  if (statvfs(existing, &disk) != 0 || disk.f_blocks == 0) return OK; /* Some file systems do not tell. */
  const double room = (double)disk.f_bavail * (double)disk.f_frsize;
  if (bytes <= room) return OK;
  return fail_at(
      err, BAD_INPUT, directory, 0,
      "the results need about %.3g GB, and %.3g GB is free; record less, or choose another folder with --output",
      1e-9 * bytes, 1e-9 * room);
}

status output_check_spares(const char *directory, const char *input, error *err) {
  char folder[PATH_MAX], file[PATH_MAX];
  if (input == NULL || realpath(directory, folder) == NULL || realpath(input, file) == NULL) return OK;
  for (int i = 0; i < RESULTS; i++) {
    char result[PATH_MAX] = "";
    text_append(result, sizeof result, "%s/%s", folder, results[i]);
    const size_t length = strlen(result);
    if (strncmp(file, result, length) != 0 || strcspn(file + length, "/") > 0) continue;
    return fail_at(err, BAD_INPUT, input, 0, "this input lies where results go, in %s; move it, or use --output",
                   result);
  }
  return OK;
}

static status make_folders(const char *directory, error *err) {
  char *path = path_join(directory, "");
  if (path == NULL) return fail_memory(err);
  status st = OK;
  for (char *slash = strchr(path + 1, '/'); slash != NULL && st == OK; slash = strchr(slash + 1, '/')) {
    *slash = '\0';
    if (mkdir(path, ANYONE) != 0 && errno != EEXIST) st = unusable(directory, strerror(errno), err);
    *slash = '/';
  }
  free(path);
  return st;
}

static bool exists(const output *o, const char *name) {
  struct stat about;
  return fstatat(o->folder, name, &about, AT_SYMLINK_NOFOLLOW) == 0;
}

/* The highest number among the folders of earlier results, or 0. */
static long long last_number(const char *previous) {
  long long last = 0;
  DIR *folder = opendir(previous);
  for (const struct dirent *e; folder != NULL && (e = readdir(folder)) != NULL;) {
    const long long number = strtoll(e->d_name, NULL, 10);
    if (number > last && number < INT_MAX) last = number;
  }
  if (folder != NULL) closedir(folder);
  return last;
}

static status set_aside(output *o, const char *directory, error *err) {
  bool any = false;
  for (int i = 0; i < RESULTS; i++) any |= exists(o, results[i]);
  if (!any) return OK;
  char *previous = path_join(directory, PREVIOUS), kept[64] = "";
  if (previous == NULL) return fail_memory(err);
  text_append(kept, sizeof kept, PREVIOUS "/%lld", last_number(previous) + 1);
  free(previous);
  o->previous = path_join(directory, kept);
  if (o->previous == NULL) return fail_memory(err);
  bool moved = (mkdirat(o->folder, PREVIOUS, ANYONE) == 0 || errno == EEXIST) && mkdirat(o->folder, kept, ANYONE) == 0;
  for (int i = 0; i < RESULTS && moved; i++) {
    char target[128] = "";
    text_append(target, sizeof target, "%s/%s", kept, results[i]);
    moved = !exists(o, results[i]) || renameat(o->folder, results[i], o->folder, target) == 0;
  }
  if (moved) return OK;
  return fail_at(err, BAD_INPUT, o->previous, 0,
                 "cannot move earlier results here: %s; choose another folder with --output", strerror(errno));
}

status output_open(const char *directory, output **out, error *err) {
  *out = NULL;
  status st = make_folders(directory, err);
  if (st != OK) return st;
  output *o = calloc(1, sizeof *o);
  if (o == NULL) return fail_memory(err);
  o->folder = open(directory, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (o->folder < 0) {
    st = unusable(directory, strerror(errno), err);
  } else if (flock(o->folder, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) { /* Some file systems have no locks. */
    st = unusable(directory, "another run is using it", err);
  } else {
    st = set_aside(o, directory, err);
  }
  if (st == OK) {
    *out = o;
  } else {
    output_close(o);
  }
  return st;
}

const char *output_previous(const output *o) { return o->previous; }

void output_close(output *o) {
  if (o == NULL) return;
  if (o->folder >= 0) close(o->folder);
  free(o->previous);
  free(o);
}

status output_file_open(const char *path, const char *mode, FILE **out, error *err) {
  *out = fopen(path, mode);
  return *out != NULL ? OK : fail_at(err, FAILED, path, 0, "cannot write: %s", strerror(errno));
}

status output_file_close(FILE *file, const char *path, error *err) {
  const bool failed = ferror(file) != 0;
  if (fclose(file) == 0 && !failed) return OK;
  return fail_at(err, FAILED, path, 0, "cannot write: %s; the file is incomplete", strerror(errno));
}

char *output_draft_of(const char *path) {
  const char *slash = strrchr(path, '/'), *name = slash != NULL ? slash + 1 : path;
  const size_t size = strlen(path) + sizeof "..part";
  char *draft = malloc(size);
  if (draft != NULL) snprintf(draft, size, "%.*s.%s.part", (int)(name - path), path, name);
  return draft;
}

bool output_sync(const char *path) {
  const int file = open(path, O_RDONLY | O_CLOEXEC);
  if (file < 0) return false;
  const bool synced = fsync(file) == 0 || errno == EINVAL; /* Not all can be synced. */
  close(file);
  return synced;
}

status output_rename(const char *draft, const char *path, error *err) {
  char folder[PATH_MAX] = "";
  text_append(folder, sizeof folder, "%s", path);
  if (rename(draft, path) == 0 && output_sync(dirname(folder))) return OK;
  return fail_at(err, FAILED, path, 0, "cannot write: %s", strerror(errno));
}

status output_replace(const char *directory, const char *name, void (*print)(FILE *file, const void *context),
                      const void *context, error *err) {
  char *path = path_join(directory, name), *draft = path != NULL ? output_draft_of(path) : NULL;
  FILE *file = NULL;
  status st = draft != NULL ? output_file_open(draft, "w", &file, err) : fail_memory(err);
  if (st == OK) {
    print(file, context);
    st = output_file_close(file, path, err);
    if (st == OK && !(output_sync(draft) && rename(draft, path) == 0))
      st = fail_at(err, FAILED, path, 0, "cannot write: %s", strerror(errno));
    if (st != OK) remove(draft);
  }
  free(path);
  free(draft);
  return st;
}
