#include "inverse/data_folder.h"

#include "base/alloc.h"
#include "folder/folder.h"
#include "text/path.h"

#include <dirent.h>
#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

typedef struct entry {
  char file[NAME_MAX + 1], station[NAME_MAX + 1];
  station_id id; /* From the header, unless it goes by its file's name. */
  bool is_csv;
  int column; /* That which a SAC file's name gives, or -1. */
} entry;

struct data_folder {
  const comm *ranks;
  char *folder;
  int64_t count, capacity;
  entry *entries;   /* By station, in any case. */
  int64_t *claimed; /* For each entry, whether a station of this rank has it. */
};

static bool has_type(const char *path, mode_t type) {
  struct stat about;
  return stat(path, &about) == 0 && (about.st_mode & S_IFMT) == type;
}

/* NAME.csv and NAME.COLUMN.sac go by their names. Any other SAC file goes by its header, or else by the start of its
 * name. Returns false for a file that is neither CSV nor SAC. */
static bool identify(const char *path, entry *e) {
  memcpy(e->station, e->file, sizeof e->station);
  char *ending = strrchr(e->station, '.');
  e->is_csv = ending != NULL && strcasecmp(ending, ".csv") == 0;
  const bool named_sac = ending != NULL && strcasecmp(ending, ".sac") == 0;
  if (e->is_csv || named_sac) *ending = '\0';
  char *label = named_sac ? strrchr(e->station, '.') : NULL;
  e->column = label != NULL ? observed_column(label + 1, strlen(label + 1)) : -1;
  if (e->column >= 0) *label = '\0';
  if (e->is_csv || e->column >= 0) return true;
  const bool is_sac = observed_peek_sac(path, &e->id);
  if (e->id.station[0] != '\0') {
    memcpy(e->station, e->id.station, sizeof e->id.station);
  } else {
    e->station[strcspn(e->station, ".")] = '\0';
  }
  return is_sac || named_sac;
}

static int by_station(const void *a, const void *b) {
  const entry *x = a;
  const entry *y = b;
  const int order = strcasecmp(x->station, y->station);
  return order != 0 ? order : strcmp(x->file, y->file);
}

static status add_file(data_folder *c, const char *file, error *err) {
  const file_path path = path_in(c->folder, file);
  entry e = {0};
  snprintf(e.file, sizeof e.file, "%s", file);
  if (file[0] == '.' || !has_type(path.text, S_IFREG) || !identify(path.text, &e)) return OK;
  entry *grown = alloc_grow(c->entries, &c->capacity, c->count + 1, sizeof *grown);
  if (grown == NULL) return fail_memory(err);
  c->entries = grown;
  grown[c->count++] = e;
  return OK;
}

static status list_files(data_folder *c, error *err) {
  DIR *folder = opendir(c->folder);
  if (folder == NULL)
    return fail_at(err, BAD_INPUT, c->folder, 0, "cannot open: %s; give a folder of CSV or SAC files", strerror(errno));
  status st = OK;
  for (const struct dirent *e; st == OK && (e = readdir(folder)) != NULL;) st = add_file(c, e->d_name, err);
  closedir(folder);
  if (st != OK) return st;
  if (c->count == 0)
    return fail_at(err, BAD_INPUT, c->folder, 0, "has no CSV or SAC files; give a folder like a run's receivers");
  qsort(c->entries, (size_t)c->count, sizeof *c->entries, by_station);
  return OK;
}

static char *choose_folder(const char *directory) {
  char *inside = path_join(directory, OUTPUT_RECEIVERS);
  if (inside == NULL || has_type(inside, S_IFDIR)) return inside;
  free(inside);
  return strdup(directory);
}

/* Only rank 0 looks into every file. */
status data_folder_open(const comm *ranks, const char *directory, data_folder **out, error *err) {
  data_folder *c = *out = calloc(1, sizeof *c);
  if (c != NULL) *c = (data_folder){.ranks = ranks, .folder = choose_folder(directory)};
  status st = c != NULL && c->folder != NULL ? OK : fail_memory(err);
  st = comm_agree(ranks, st == OK && comm_rank(ranks) == 0 ? list_files(c, err) : st, err);
  if (st != OK) return st;
  comm_broadcast(ranks, 0, &c->count, sizeof c->count);
  if (comm_rank(ranks) != 0) c->entries = alloc_array(c->count, sizeof *c->entries);
  c->claimed = alloc_array(c->count, sizeof *c->claimed);
  st = comm_agree(ranks, c->entries != NULL && c->claimed != NULL ? OK : fail_memory(err), err);
  if (st == OK) comm_broadcast(ranks, 0, c->entries, (size_t)c->count * sizeof *c->entries);
  return st;
}

const char *data_folder_path(const data_folder *c) { return c->folder; }

static int64_t first_of(const data_folder *c, const char *name) {
  int64_t low = 0, high = c->count;
  while (low < high) {
    const int64_t middle = (low + high) / 2;
    if (strcasecmp(c->entries[middle].station, name) < 0) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low;
}

/* `name` is the station's name or one of its codes. A file that goes by its own name has no network or location. */
static bool belongs(const entry *e, const station *s, const char *name) {
  const char *network = e->id.network;
  const bool has_networks = network[0] != '\0' && s->network[0] != '\0';
  if (has_networks && strcasecmp(network, s->network) != 0 && strcasecmp(network, s->id.network) != 0) return false;
  if (e->id.station[0] == '\0') return name == s->name || (name == s->code && !s->shares_code);
  return !s->shares_code || strcasecmp(e->id.location, s->id.location) == 0;
}

static status read_files(data_folder *c, const station *s, const char *name, bool csv, const model_event *event,
                         observed_list *list, error *err) {
  status st = OK;
  for (int64_t i = first_of(c, name); i < c->count && strcasecmp(c->entries[i].station, name) == 0 && st == OK; i++) {
    const entry *e = &c->entries[i];
    if (e->is_csv != csv || !belongs(e, s, name)) continue;
    c->claimed[i] = true;
    if (list == NULL) continue;
    const file_path path = path_in(c->folder, e->file);
    st = csv ? observed_read_csv(path.text, e->file, list, err)
             : observed_read_sac(path.text, e->file, e->column, event, list, err);
  }
  return st;
}

status data_folder_read(data_folder *c, const station *s, const model_event *event, observed_list *list, error *err) {
  status st = read_files(c, s, s->name, true, event, list, err);
  if (list != NULL && list->count > 0) list = NULL; /* With a CSV file, its SAC files are only claimed. */
  if (st == OK) st = read_files(c, s, s->name, false, event, list, err);
  if (st == OK && strcasecmp(s->name, s->code) != 0) st = read_files(c, s, s->code, false, event, list, err);
  const bool is_recoded = strcasecmp(s->id.station, s->code) != 0 && strcasecmp(s->id.station, s->name) != 0;
  return st == OK && is_recoded ? read_files(c, s, s->id.station, false, event, list, err) : st;
}

int64_t data_folder_unclaimed(data_folder *c, const char **example) {
  comm_reduce_integers(c->ranks, COMM_MAX, c->claimed, c->count);
  int64_t count = 0;
  for (int64_t i = 0; i < c->count; i++) {
    if (!c->claimed[i] && count++ == 0) *example = c->entries[i].file;
  }
  return count;
}

void data_folder_close(data_folder *c) {
  if (c == NULL) return;
  free(c->folder);
  free(c->entries);
  free(c->claimed);
  free(c);
}
