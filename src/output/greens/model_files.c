#include "greens/model_files.h"

#include "base/alloc.h"
#include "base/hash.h"
#include "base/numbers.h"
#include "checkpoint/signature.h"
#include "meshes/mesh_source.h"
#include "seissol/easi_file.h"
#include "text/path.h"

#include <stdlib.h>
#include <sys/stat.h>

static const char *const model_keys[] = {"projection",  "mesh",   "boundaries", "materials",
                                         "attenuation", "sponge", "gravity"};

uint64_t greens_model_digest(const node *config) {
  uint64_t hash = HASH_START;
  for (int i = 0; i < COUNT_OF(model_keys); i++) {
    const uint64_t own = config_digest(node_find(config, model_keys[i]), (const char *[]){NULL});
    hash = hash_bytes(hash, &own, sizeof own);
  }
  return hash;
}

typedef struct file_visitor {
  status (*take)(void *context, const char *path, uint64_t hash, error *err);
  void *context;
  error *err;
} file_visitor;

static bool is_file(const char *path) {
  struct stat about;
  return stat(path, &about) == 0 && S_ISREG(about.st_mode);
}

/* The name is as it was written, so the hash holds wherever the files are moved together. */
static status visit(const file_visitor *v, const char *name, const char *path) {
  enum { BLOCK_WORDS = 4096 };
  if (!is_file(path)) return OK;
  FILE *file = fopen(path, "rb");
  uint64_t hash = hash_text(HASH_START, name), words[BLOCK_WORDS];
  for (size_t bytes = sizeof words; file != NULL && bytes == sizeof words;) {
    bytes = fread(words, 1, sizeof words, file);
    const size_t whole = bytes / sizeof *words;
    for (size_t i = 0; i < whole; i++) hash = hash_word(hash, words[i]);
    hash = hash_bytes(hash, words + whole, bytes % sizeof *words);
    if (ferror(file)) break;
  }
  const bool is_read = file != NULL && !ferror(file);
  if (file != NULL) fclose(file);
  if (!is_read) return fail_at(v->err, BAD_INPUT, path, 0, "cannot read this file of the model; check its permissions");
  return v->take(v->context, path, hash, v->err);
}

static bool has_key(const node *n, const char *key) { return n->key != NULL && strcmp(n->key, key) == 0; }

static status visit_in_easi(const file_visitor *v, const node *n) {
  status st = OK;
  if (n->kind == NODE_SCALAR && (has_key(n, "file") || (n->tag != NULL && strcmp(n->tag, "!Include") == 0))) {
    char *path = easi_path(n);
    st = path != NULL ? visit(v, n->text, path) : fail_memory(v->err);
    free(path);
  }
  for (const node *child = n->first; child != NULL && st == OK; child = child->next) st = visit_in_easi(v, child);
  return st;
}

static status follow_easi(const file_visitor *v, const char *path) {
  easi_file file;
  status st = easi_read(path, &file, v->err);
  if (st == OK) st = visit_in_easi(v, file.tree.root);
  easi_file_free(&file);
  return st;
}

static status follow_xdmf(const file_visitor *v, const char *path) {
  char *target = NULL;
  const bool leads_on = puml_find(path, &target, &(error){""}) == OK && strcmp(target, path) != 0;
  const status st = leads_on ? visit(v, path_name(target), target) : OK;
  free(target);
  return st;
}

static status visit_named(const file_visitor *v, const node *name) {
  char *path = config_path(name);
  if (path == NULL) return fail_memory(v->err);
  status st = visit(v, name->text, path);
  if (st == OK && has_key(name, "easi") && is_file(path)) st = follow_easi(v, path);
  if (st == OK && has_key(name->parent, "mesh") && is_file(path)) st = follow_xdmf(v, path);
  free(path);
  return st;
}

static status visit_under(const file_visitor *v, const node *n) {
  const bool takes_path = has_key(n, "file") || has_key(n, "easi") || has_key(n, "top") || has_key(n, "materials");
  if (takes_path && n->kind == NODE_SCALAR && n->type == KEY_TEXT) return visit_named(v, n);
  for (const node *child = n->first; child != NULL; child = child->next) TRY(visit_under(v, child));
  return OK;
}

static status visit_all(const file_visitor *v, const node *config) {
  for (int i = 0; i < COUNT_OF(model_keys); i++) {
    const node *keys = node_find(config, model_keys[i]);
    if (keys != NULL) TRY(visit_under(v, keys));
  }
  return OK;
}

static status keep(void *context, const char *path, uint64_t hash, error *err) {
  (void)path;
  file_hashes *list = context;
  uint64_t *items = alloc_grow(list->items, &list->capacity, list->count + 1, sizeof *items);
  if (items == NULL) return fail_memory(err);
  list->items = items;
  items[list->count++] = hash;
  return OK;
}

status greens_hash_files(const comm *ranks, const node *config, file_hashes *out, error *err) {
  const bool leads = comm_rank(ranks) == 0;
  TRY(comm_agree(ranks, leads ? visit_all(&(file_visitor){keep, out, err}, config) : OK, err));
  comm_broadcast(ranks, 0, &out->count, sizeof out->count);
  if (out->count == 0) return OK;
  if (!leads) out->items = alloc_array(out->count, sizeof *out->items);
  TRY(comm_agree(ranks, out->items != NULL ? OK : fail_memory(err), err));
  comm_broadcast(ranks, 0, out->items, (size_t)out->count * sizeof *out->items);
  return OK;
}

typedef struct comparison {
  const file_hashes *known;
  const char *store;
} comparison;

static status compare(void *context, const char *path, uint64_t hash, error *err) {
  const comparison *c = context;
  for (int64_t i = 0; i < c->known->count; i++)
    if (c->known->items[i] == hash) return OK;
  return fail_at(err, BAD_INPUT, path, 0,
                 "has changed since %.300s was made; put it back as it was, or make that again with `seissolc greens`",
                 c->store);
}

status greens_check_files(const node *config, const file_hashes *known, const char *store, error *err) {
  return visit_all(&(file_visitor){compare, &(comparison){known, store}, err}, config);
}
