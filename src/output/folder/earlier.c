#include "folder/earlier.h"

#include "folder/output_file.h"
#include "text/path.h"
#include "text/text.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#define PREVIOUS "previous"

/* The paths of a folder's entries, from the results' folder. One that cannot be read has none. */
typedef struct listing {
  DIR *folder;
  const char *name;
  file_path path;
} listing;

static listing listing_open(const char *directory, const char *name) {
  return (listing){.folder = opendir(path_in(directory, name).text), .name = name};
}

static bool listing_next(listing *l) {
  for (const struct dirent *e; l->folder != NULL && (e = readdir(l->folder)) != NULL;) {
    if (strcmp(e->d_name, ".") == 0 || strcmp(e->d_name, "..") == 0) continue;
    snprintf(l->path.text, sizeof l->path.text, "%s%s%s", l->name, l->name[0] != '\0' ? "/" : "", e->d_name);
    return true;
  }
  return false;
}

static void listing_close(listing *l) {
  if (l->folder != NULL) closedir(l->folder);
}

/* What kind of file this is, without following a link, or 0 if there is none. */
static mode_t kind_of(const char *directory, const char *name) {
  struct stat about;
  return lstat(path_in(directory, name).text, &about) == 0 ? about.st_mode : 0;
}

typedef struct two_runs {
  const char *directory;
  const inventory *earlier, *own;
  bool resumes;
} two_runs;

static status refuse_in_the_way(const two_runs *r, const char *name, error *err) {
  return fail_at(err, BAD_INPUT, path_in(r->directory, name).text, 0,
                 "this is in the way of a result, and no run is known to have written it; move it, or choose another "
                 "folder with --output");
}

static status check_folder(const two_runs *r, const char *name, error *err) {
  listing l = listing_open(r->directory, name);
  status st = OK;
  while (st == OK && listing_next(&l)) {
    const char *path = l.path.text;
    if (inventory_has_folder(r->own, path)) {
      const bool is_usable = r->resumes || S_ISDIR(kind_of(r->directory, path));
      st = is_usable ? check_folder(r, path, err) : refuse_in_the_way(r, path, err);
    } else if (inventory_has(r->own, path) && !inventory_has(r->earlier, path)) {
      st = refuse_in_the_way(r, path, err);
    }
  }
  listing_close(&l);
  return st;
}

status earlier_check(const char *directory, const run_files *files, bool resumes, error *err) {
  const inventory *own = &files->own;
  inventory read = {0};
  status st = inventory_read(directory, &files->unlisted, &read, err);
  inventory earlier = read;
  if (resumes) { /* Its checkpoint vouches for the stations, and for all else if it has lost its list. */
    earlier = *own;
    earlier.count = 0;
    inventory_merge(&earlier, read.count > 0 ? &read : own);
  }
  if (st == OK) st = check_folder(&(two_runs){directory, &earlier, own, resumes}, "", err);
  inventory_free(&read);
  return st;
}

static bool is_result(const inventory *list, const char *path) {
  return inventory_has(list, path) || inventory_has_folder(list, path);
}

status earlier_check_inputs(const char *directory, const run_files *files, char *const *inputs, int64_t count,
                            error *err) {
  char folder[PATH_MAX], file[PATH_MAX];
  if (realpath(directory, folder) == NULL) return OK;
  const file_path start = path_in(folder, "");
  const size_t length = strlen(start.text);
  inventory earlier = {0};
  status st = inventory_read(directory, &files->unlisted, &earlier, err);
  for (int64_t i = 0; i < count && st == OK; i++) {
    if (realpath(inputs[i], file) == NULL || strncmp(file, start.text, length) != 0) continue;
    if (!is_result(&files->own, file + length) && !is_result(&earlier, file + length)) continue;
    st = fail_at(err, BAD_INPUT, inputs[i], 0, "this input lies where results go, in %s; move it, or use --output",
                 folder);
  }
  inventory_free(&earlier);
  return st;
}

/* The highest number among the folders of earlier results, or 0. */
static long long last_number(const char *directory) {
  long long last = 0;
  listing l = listing_open(directory, PREVIOUS);
  while (listing_next(&l)) {
    const long long number = strtoll(path_name(l.path.text), NULL, 10);
    if (number > last && number < INT_MAX) last = number;
  }
  listing_close(&l);
  return last;
}

typedef struct removal {
  const char *directory;
  inventory earlier;
  file_path target;
  bool has_begun;
} removal;

static status refuse_move(const removal *r, error *err) {
  return fail_at(err, BAD_INPUT, r->target.text, 0,
                 "cannot move earlier results here: %s; choose another folder with --output", strerror(errno));
}

static status begin(removal *r, error *err) {
  if (r->has_begun) return OK;
  r->has_begun = true;
  const bool has_parent = output_make_folder(path_in(r->directory, PREVIOUS).text, err) == OK;
  return has_parent && mkdir(r->target.text, ACCESSPERMS) == 0 ? OK : refuse_move(r, err);
}

static status move(removal *r, const char *name, error *err) {
  TRY(begin(r, err));
  return rename(path_in(r->directory, name).text, path_in(r->target.text, name).text) == 0 ? OK : refuse_move(r, err);
}

/* Removes the drafts that a kill has left in a folder, and counts what else is there. */
static void count_files(const removal *r, const char *name, int64_t *results, int64_t *others) {
  listing l = listing_open(r->directory, name);
  while (listing_next(&l)) {
    if (inventory_has(&r->earlier, l.path.text)) {
      ++*results;
    } else if (inventory_has(&r->earlier, path_drafted(l.path.text).text)) {
      unlink(path_in(r->directory, l.path.text).text);
    } else {
      ++*others;
    }
  }
  listing_close(&l);
}

static status move_folder(removal *r, const char *name, error *err) {
  int64_t results = 0, others = 0;
  count_files(r, name, &results, &others);
  if (others == 0) return move(r, name, err);
  if (results == 0) return OK;
  TRY(begin(r, err));
  if (mkdir(path_in(r->target.text, name).text, ACCESSPERMS) != 0) return refuse_move(r, err);
  status st = OK;
  listing l = listing_open(r->directory, name);
  while (st == OK && listing_next(&l)) {
    if (inventory_has(&r->earlier, l.path.text)) st = move(r, l.path.text, err);
  }
  listing_close(&l);
  return st;
}

/* Patterns inside a folder go with it. */
static status move_pattern(removal *r, const char *pattern, error *err) {
  char name[INVENTORY_PATTERN_SIZE] = "";
  text_append(name, sizeof name, "%.*s", (int)strcspn(pattern, "/"), pattern);
  const char *rest = pattern + strlen(name);
  const mode_t kind = kind_of(r->directory, name);
  if (strcmp(rest, "/") == 0 && S_ISDIR(kind)) return move_folder(r, name, err);
  return rest[0] == '\0' && kind != 0 && !S_ISDIR(kind) ? move(r, name, err) : OK;
}

status earlier_set_aside(const char *directory, const run_files *files, char *kept, size_t size, error *err) {
  snprintf(kept, size, PREVIOUS "/%lld", last_number(directory) + 1);
  removal r = {.directory = directory, .target = path_in(directory, kept)};
  status st = inventory_read(directory, &files->unlisted, &r.earlier, err);
  count_files(&r, "", &(int64_t){0}, &(int64_t){0});
  for (int i = 0; i < r.earlier.count && st == OK; i++) st = move_pattern(&r, r.earlier.patterns[i], err);
  if (!r.has_begun) kept[0] = '\0';
  inventory_free(&r.earlier);
  return st;
}
