#include "results/output.h"

#include "base/numbers.h"
#include "results/output_file.h"
#include "text/path.h"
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

/* The checkpoint moves first, so that a kill on the way leaves none without the results that go with it. */
static const char *const results[] = {OUTPUT_CHECKPOINT,
                                      OUTPUT_SUMMARY,
                                      OUTPUT_REPORT,
                                      OUTPUT_RECEIVERS,
                                      OUTPUT_RECEIVERS_H5,
                                      OUTPUT_ENERGY,
                                      OUTPUT_AS_RUN,
                                      OUTPUT_VOLUME,
                                      (OUTPUT_VOLUME ".xdmf"),
                                      OUTPUT_SURFACE,
                                      (OUTPUT_SURFACE ".xdmf"),
                                      OUTPUT_MAPS,
                                      OUTPUT_MAPS_XDMF,
                                      OUTPUT_GRADIENT,
                                      OUTPUT_GRADIENT_XDMF,
                                      OUTPUT_MISFITS};

/* A restart waits this long for the ranks of a killed run. */
enum { RESTART_TRIES = 100, TRY_MICROSECONDS = 100000 };

struct output {
  const comm *ranks;
  const char *directory;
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

status output_check_input(const char *directory, const char *input, error *err) {
  char folder[PATH_MAX], file[PATH_MAX];
  if (input == NULL || realpath(directory, folder) == NULL || realpath(input, file) == NULL) return OK;
  for (int i = 0; i < COUNT_OF(results); i++) {
    const file_path result = path_in(folder, results[i]);
    const size_t length = strlen(result.text);
    const bool is_within = strncmp(file, result.text, length) == 0 && (file[length] == '\0' || file[length] == '/');
    if (!is_within) continue;
    return fail_at(err, BAD_INPUT, input, 0, "this input lies where results go, in %s; move it, or use --output",
                   result.text);
  }
  return OK;
}

static status make_folders(const char *directory, error *err) {
  char *path = path_join(directory, "");
  if (path == NULL) return fail_memory(err);
  status st = OK;
  for (char *slash = strchr(path + 1, '/'); slash != NULL && st == OK; slash = strchr(slash + 1, '/')) {
    *slash = '\0';
    if (mkdir(path, ACCESSPERMS) != 0 && errno != EEXIST) st = unusable(directory, strerror(errno), err);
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

static status set_aside(output *o, error *err) {
  bool any = false;
  for (int i = 0; i < COUNT_OF(results); i++) any |= exists(o, results[i]);
  if (!any) return OK;
  char kept[64] = "";
  text_append(kept, sizeof kept, PREVIOUS "/%lld", last_number(path_in(o->directory, PREVIOUS).text) + 1);
  o->previous = path_join(o->directory, kept);
  if (o->previous == NULL) return fail_memory(err);
  bool moved =
      (mkdirat(o->folder, PREVIOUS, ACCESSPERMS) == 0 || errno == EEXIST) && mkdirat(o->folder, kept, ACCESSPERMS) == 0;
  for (int i = 0; i < COUNT_OF(results) && moved; i++)
    moved = !exists(o, results[i]) || renameat(o->folder, results[i], o->folder, path_in(kept, results[i]).text) == 0;
  if (moved) return OK;
  return fail_at(err, BAD_INPUT, o->previous, 0,
                 "cannot move earlier results here: %s; choose another folder with --output", strerror(errno));
}

/* Every rank holds a shared lock, so the folder stays taken for as long as any rank of a run lives. Some file systems
 * have no locks. */
static status take_folder(output *o, bool restart, error *err) {
  const bool first = comm_rank(o->ranks) == 0;
  const status st = first ? make_folders(o->directory, err) : OK;
  if (st != OK) return st;
  o->folder = open(o->directory, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (o->folder < 0 && first) return unusable(o->directory, strerror(errno), err);
  if (o->folder < 0) {
    return fail_at(err, BAD_INPUT, o->directory, 0,
                   "rank %d cannot see this folder; use --output on a shared file system", comm_rank(o->ranks));
  }
  for (int tries = 0; first && flock(o->folder, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK; tries++) {
    if (!restart || tries == RESTART_TRIES) return unusable(o->directory, "another run is using it", err);
    usleep(TRY_MICROSECONDS);
  }
  flock(o->folder, LOCK_SH | LOCK_NB);
  return OK;
}

status output_open(const comm *ranks, const char *directory, bool restart, output **out, error *err) {
  output *o = *out = calloc(1, sizeof *o);
  if (o != NULL) *o = (output){.ranks = ranks, .directory = directory, .folder = -1};
  status st = comm_agree(ranks, o != NULL ? OK : fail_memory(err), err);
  if (st == OK) st = comm_agree(ranks, comm_rank(ranks) == 0 ? take_folder(o, restart, err) : OK, err);
  return st == OK ? comm_agree(ranks, comm_rank(ranks) != 0 ? take_folder(o, restart, err) : OK, err) : st;
}

status output_set_aside(output *o, error *err) {
  if (comm_rank(o->ranks) == 0) unlinkat(o->folder, "." OUTPUT_CHECKPOINT ".part", 0); /* A kill may have left it. */
  return comm_agree(o->ranks, comm_rank(o->ranks) == 0 ? set_aside(o, err) : OK, err);
}

static bool discard(const output *o, const char *name) { return unlinkat(o->folder, name, 0) == 0 || errno == ENOENT; }

status output_reopen(output *o, error *err) {
  const bool done = comm_rank(o->ranks) != 0 || (discard(o, OUTPUT_REPORT) && discard(o, OUTPUT_SUMMARY));
  return comm_agree(o->ranks, done ? OK : output_fail(o->directory, err), err);
}

/* One sync of the file system is much faster than one for each of thousands of files. */
status output_sync(const output *o, error *err) {
  const bool done = comm_node_rank(o->ranks) != 0 || syncfs(o->folder) == 0 || errno == ENOSYS;
  return comm_agree(o->ranks, done ? OK : output_fail(o->directory, err), err);
}

const char *output_previous(const output *o) { return o->previous; }

void output_close(output *o) {
  if (o == NULL) return;
  if (o->folder >= 0) close(o->folder);
  free(o->previous);
  free(o);
}
