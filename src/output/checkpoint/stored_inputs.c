#include "checkpoint/stored_inputs.h"

#include "folder/csv.h"
#include "folder/folder.h"

#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static bool says_the_same(const node *a, const node *b) {
  if (a == NULL || b == NULL) return a == b;
  if (a->kind != b->kind || a->count != b->count) return false;
  if (a->kind == NODE_SCALAR && a->type == KEY_NUMBER) return a->number == b->number && a->choice == b->choice;
  if (a->kind == NODE_SCALAR) return strcmp(a->text, b->text) == 0;
  for (const node *x = a->first, *y = b->first; x != NULL; x = x->next, y = y->next) {
    const bool is_in_place = a->kind == NODE_LIST || strcmp(x->key, y->key) == 0;
    if (!says_the_same(x, is_in_place ? y : node_find(b, x->key))) return false;
  }
  return true;
}

static bool is_older(const char *path, struct timespec than) {
  struct stat about;
  if (path == NULL || stat(path, &about) != 0) return false;
  return about.st_mtim.tv_sec != than.tv_sec ? about.st_mtim.tv_sec < than.tv_sec
                                             : about.st_mtim.tv_nsec < than.tv_nsec;
}

/* Of the files that the keys under `n` name. */
static bool has_older_files(const node *n, struct timespec than, file_path *newer) {
  if (n->kind == NODE_SCALAR && n->key != NULL && strcmp(n->key, "file") == 0) {
    char *path = config_path(n);
    const bool older = is_older(path, than);
    if (!older && path != NULL && access(path, F_OK) == 0) snprintf(newer->text, sizeof newer->text, "%s", path);
    free(path);
    return older;
  }
  for (const node *child = n->first; child != NULL; child = child->next) {
    if (!has_older_files(child, than, newer)) return false;
  }
  return true;
}

static bool keeps_key(const node *config, const node *then, const char *key) {
  return says_the_same(node_find(config, key), node_find(then, key));
}

/* Stored stations would hide a change of the projection too. */
static void find_stations(const node *config, const char *directory, stored_inputs *out) {
  const file_path path = path_in(directory, OUTPUT_CONFIG);
  const file_path stored = path_in(directory, OUTPUT_STATIONS);
  const node *keys = node_find(config, "receivers");
  if (keys == NULL || keys->kind == NODE_SCALAR || access(stored.text, R_OK) != 0) return;
  tree then = {0};
  struct stat about;
  const bool is_same = stat(path.text, &about) == 0 && config_read(path.text, NULL, 0, &then, &(error){""}) == OK &&
                       keeps_key(config, then.root, "projection") && keeps_key(config, then.root, "receivers");
  if (is_same && has_older_files(keys, about.st_mtim, &out->newer)) out->stations_path = stored;
  tree_free(&then);
}

static status read_stations(const char *path, stations *out, error *err) {
  csv_reader table;
  status st = csv_open(path, &table, err);
  while (st == OK && csv_next(&table)) {
    double position[3];
    st = csv_position(&table, position, err);
    if (st == OK) st = stations_add(out, csv_name(&table, "name"), position, path, table.row + 2, err);
    if (st != OK) break;
    station *s = &out->items[out->count - 1];
    s->in_fluid = strcmp(csv_text(&table, "medium"), "fluid") == 0;
    s->longitude = csv_number(&table, "longitude");
    s->latitude = csv_number(&table, "latitude");
  }
  csv_close(&table);
  return st;
}

status stored_inputs_find(const comm *ranks, const node *config, const char *directory, stored_inputs *out,
                          error *err) {
  if (comm_rank(ranks) == 0) find_stations(config, directory, out);
  comm_broadcast(ranks, 0, out, offsetof(stored_inputs, stations));
  if (out->stations_path.text[0] == '\0') return OK;
  const status st = comm_agree(ranks, read_stations(out->stations_path.text, &out->stations, err), err);
  if (st == BAD_INPUT) out->stations_path.text[0] = '\0';
  return st == FAILED ? st : OK;
}

void stored_inputs_free(stored_inputs *inputs) { stations_free(&inputs->stations); }
