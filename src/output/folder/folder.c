#include "folder/folder.h"

#include "comm/groups.h"
#include "folder/output_file.h"
#include "text/text.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

/* HDF5 opens files only by path, and this one leads to the folder of a descriptor, wherever that has gone. Its dot
 * tells it from an input that a shell hands over as a descriptor. */
#define HELD_START "/proc/self/fd/"
#define HELD_END "/."

/* A restart waits 10 s for a run that is stopping, and up to 10 minutes while that writes its checkpoint. */
enum { RESTART_TRIES = 100, MOST_TRIES = 6000, TRY_MICROSECONDS = 100000 };

struct results_folder {
  const comm *ranks;
  const char *name;
  int folder; /* Open, and locked, for as long as the run lasts. */
  char path[32];
  size_t first_made; /* The length of the name of the outermost folder that was made, or 0. */
  run_files files;
  char *previous;
};

static status unusable(const char *directory, const char *cause, error *err) {
  return fail_at(err, BAD_INPUT, directory, 0, "cannot write results here: %s; choose another folder with --output",
                 cause);
}

status folder_check_room(const char *directory, double bytes, int64_t files, error *err) {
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
  if (disk.f_files > 0 && (uint64_t)files > disk.f_favail)
    return fail_at(err, BAD_INPUT, directory, 0,
                   "the results are up to %lld files, and there is room for %lld; set output.seismograms.formats to "
                   "[hdf5], or choose another folder with --output",
                   (long long)files, (long long)disk.f_favail);
  const double room = (double)disk.f_bavail * (double)disk.f_frsize;
  if (bytes <= room) return OK;
  return fail_at(
      err, BAD_INPUT, directory, 0,
      "the results need about %.3g GB, and %.3g GB is free; record less, or choose another folder with --output",
      1e-9 * bytes, 1e-9 * room);
}

status folder_create(const comm *ranks, const char *name, results_folder **out, error *err) {
  results_folder *o = *out = calloc(1, sizeof *o);
  if (o != NULL) *o = (results_folder){.ranks = ranks, .name = name, .folder = -1};
  return comm_agree(ranks, o != NULL ? OK : fail_memory(err), err);
}

static status make_folders(results_folder *o, error *err) {
  char *path = path_join(o->name, "");
  if (path == NULL) return fail_memory(err);
  status st = OK;
  for (char *slash = strchr(path + 1, '/'); slash != NULL && st == OK; slash = strchr(slash + 1, '/')) {
    *slash = '\0';
    const bool is_made = mkdir(path, ACCESSPERMS) == 0;
    if (!is_made && errno != EEXIST) st = unusable(o->name, strerror(errno), err);
    if (is_made && o->first_made == 0) o->first_made = strlen(path);
    *slash = '/';
  }
  free(path);
  return st;
}

static void unmake_folders(const results_folder *o) {
  file_path path = path_in(o->name, "");
  char *folder = path.text;
  while (o->first_made > 0 && strlen(folder) >= o->first_made && rmdir(folder) == 0) folder = dirname(folder);
}

bool folder_enter(results_folder *o) {
  if (o->folder >= 0) close(o->folder);
  o->folder = open(o->name, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (o->folder < 0) return false;
  snprintf(o->path, sizeof o->path, HELD_START "%d" HELD_END, o->folder);
  return true;
}

static bool keeps_its_name(const results_folder *o) {
  struct stat named, held;
  return stat(o->name, &named) == 0 && fstat(o->folder, &held) == 0 && named.st_dev == held.st_dev &&
         named.st_ino == held.st_ino;
}

/* Some file systems have no locks. */
static bool is_taken(const results_folder *o) {
  return flock(o->folder, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK;
}

static status lock_folder(results_folder *o, bool restart, error *err) {
  for (int tries = 0, idle = 0; tries < MOST_TRIES && idle <= RESTART_TRIES; tries++) {
    TRY(make_folders(o, err));
    if (!folder_enter(o)) return unusable(o->name, strerror(errno), err);
    if (!is_taken(o)) return OK;
    if (!restart) break;
    const bool is_saving = faccessat(o->folder, "." OUTPUT_CHECKPOINT ".part", F_OK, 0) == 0;
    idle += !is_saving;
    usleep(TRY_MICROSECONDS);
  }
  o->first_made = 0;
  return unusable(o->name, "another run is using it", err);
}

static status join_folder(results_folder *o, error *err) {
  if (folder_enter(o)) return OK;
  return fail_at(err, BAD_INPUT, o->name, 0, "rank %d cannot see this folder; use --output on a shared file system",
                 comm_rank(o->ranks));
}

/* Every rank holds a shared lock, so the folder stays taken for as long as any rank of a run lives. */
static status take_folder(results_folder *o, bool restart, error *err) {
  TRY(comm_rank(o->ranks) == 0 ? lock_folder(o, restart, err) : join_folder(o, err));
  flock(o->folder, LOCK_SH | LOCK_NB);
  return OK;
}

static status check_name(const results_folder *o, error *err) {
  if (keeps_its_name(o)) return OK;
  return fail_at(err, FAILED, o->name, 0, "the folder was moved or removed while the run was set up; start it again");
}

status folder_hold(results_folder *o, bool restart, error *err) {
  const bool is_held = o->folder >= 0;
  const bool first = comm_rank(o->ranks) == 0;
  TRY(comm_agree(o->ranks, !is_held && first ? take_folder(o, restart, err) : OK, err));
  TRY(comm_agree(o->ranks, !is_held && !first ? take_folder(o, restart, err) : OK, err));
  return comm_agree(o->ranks, check_name(o, err), err);
}

const char *folder_path(const results_folder *o) { return o->path; }

file_path folder_name(const results_folder *o) {
  file_path name;
  const bool has_moved = o->folder >= 0 && !keeps_its_name(o) && realpath(o->path, name.text) != NULL;
  if (!has_moved) snprintf(name.text, sizeof name.text, "%s", o->name);
  return name;
}

status folder_explain(const results_folder *o, status st, error *err) {
  const char *start = st != OK && o != NULL ? strstr(err->message, HELD_START) : NULL;
  if (start == NULL) return st;
  const char *rest = start + strlen(HELD_START);
  rest += strspn(rest, "0123456789");
  if (strncmp(rest, HELD_END, strlen(HELD_END)) != 0) return st;
  rest += strlen(HELD_END);
  struct stat held;
  if (fstat(o->folder, &held) != 0 || held.st_nlink == 0)
    return fail_at(err, FAILED, o->name, 0, "the folder was removed while it was in use, and its results with it");
  const file_path name = folder_name(o);
  const file_path place = rest[0] == '/' ? path_in(name.text, "") : name;
  return fail(err, st, "%.*s%s%s", (int)(start - err->message), err->message, place.text, rest + (rest[0] == '/'));
}

run_files *folder_files(results_folder *o) { return &o->files; }

static status check_files(const results_folder *o, const model_inputs *inputs, double bytes, bool resumes, error *err) {
  const file_path name = folder_name(o);
  const int64_t new_files = resumes ? 0 : inventory_file_count(&o->files.own);
  TRY(folder_check_room(name.text, bytes, new_files, err));
  TRY(earlier_check_inputs(name.text, &o->files, inputs->paths, inputs->count, err));
  return earlier_check(name.text, &o->files, resumes, err);
}

status folder_check(results_folder *o, const model *m, double bytes, bool resumes, error *err) {
  TRY(inventory_add_stations(&o->files.own, m, err));
  return comm_agree(o->ranks, comm_rank(o->ranks) == 0 ? check_files(o, &m->inputs, bytes, resumes, err) : OK, err);
}

/* What the run checked before it held the folder may have changed since. */
static status set_aside(results_folder *o, error *err) {
  char kept[64] = "";
  TRY(earlier_check(o->path, &o->files, false, err));
  TRY(earlier_set_aside(o->path, &o->files, kept, sizeof kept, err));
  TRY(inventory_write(&o->files.own, o->path, err));
  if (kept[0] == '\0') return OK;
  o->previous = path_join(o->name, kept);
  return o->previous != NULL ? OK : fail_memory(err);
}

status folder_set_aside(results_folder *o, error *err) {
  return comm_agree(o->ranks, comm_rank(o->ranks) == 0 ? set_aside(o, err) : OK, err);
}

static bool discard(const results_folder *o, const char *name) {
  return unlinkat(o->folder, name, 0) == 0 || errno == ENOENT;
}

static status reopen(results_folder *o, error *err) {
  if (!discard(o, OUTPUT_REPORT) || !discard(o, OUTPUT_SUMMARY)) return output_fail(o->path, err);
  inventory files = {0};
  status st = inventory_read(o->path, &o->files.unlisted, &files, err);
  inventory_merge(&files, &o->files.own);
  if (st == OK) st = inventory_write(&files, o->path, err);
  inventory_free(&files);
  return st;
}

status folder_reopen(results_folder *o, error *err) {
  return comm_agree(o->ranks, comm_rank(o->ranks) == 0 ? reopen(o, err) : OK, err);
}

/* One sync of the file system is much faster than one for each of thousands of files. */
status folder_sync(const results_folder *o, error *err) {
  const bool done = !comm_leads_node(o->ranks) || syncfs(o->folder) == 0 || errno == ENOSYS;
  return comm_agree(o->ranks, done ? OK : output_fail(o->path, err), err);
}

const char *folder_previous(const results_folder *o) { return o->previous; }

void folder_close(results_folder *o) {
  if (o == NULL) return;
  if (o->folder < 0 || keeps_its_name(o)) unmake_folders(o);
  if (o->folder >= 0) close(o->folder);
  inventory_free(&o->files.own);
  free(o->previous);
  free(o);
}
