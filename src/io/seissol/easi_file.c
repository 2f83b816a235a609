#include "seissol/easi_file.h"

#include "seissol/easi_parts.h"
#include "text/path.h"
#include "text/text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Older versions of easi look in the working directory, which is usually that of the first file. */
char *easi_path(const node *value) {
  char *path = path_beside(value->origin, value->text);
  if (path == NULL || access(path, F_OK) == 0) return path;
  free(path);
  return path_beside(node_root(value)->origin, value->text);
}

static status add_group(easi_file *f, const node *n, error *err) {
  double number = 0;
  if (!text_number(n->text, &number) || number < 0 || number > INT32_MAX || number != floor(number)) {
    return refuse(err, n, "found '%.60s' in place of a group's number", n->text);
  }
  int at = 0;
  while (at < f->group_count && f->groups[at] < number) at++;
  if (at < f->group_count && f->groups[at] == number) return OK;
  if (f->group_count == EASI_MAX_GROUPS) return refuse(err, n, "over the limit of %d groups", EASI_MAX_GROUPS);
  memmove(f->groups + at + 1, f->groups + at, (size_t)(f->group_count++ - at) * sizeof *f->groups);
  f->groups[at] = (int32_t)number;
  return OK;
}

static status add_groups(easi_file *f, const node *filter, error *err) {
  const node *groups = node_find(filter, "groups");
  if (groups == NULL) return refuse(err, filter, "'groups' is missing");
  if (groups->kind != NODE_LIST) TRY(add_group(f, groups, err));
  for (const node *n = groups->first; n != NULL; n = n->next) TRY(add_group(f, n, err));
  return OK;
}

static status load(easi_file *f, const char *path, node **out, error *err) {
  char *yaml = NULL;
  status st = text_load_verbatim(path, EASI_MAX_MIB, &yaml, err);
  if (st == OK) f->bytes += (int64_t)strlen(yaml);
  if (st == OK && f->bytes > (int64_t)EASI_MAX_MIB << 20) {
    st = fail_at(err, BAD_INPUT, path, 0, "the included files are over the limit of %d MiB", EASI_MAX_MIB);
  }
  if (st == OK) st = tree_parse_tagged(&f->tree, yaml, path, out, err);
  free(yaml);
  return st;
}

/* The included file becomes the node's child. One that is not there matters only if its values do, and an initial
 * stress, say, does not. */
static status include(easi_file *f, node *n, error *err) {
  if (n->kind != NODE_SCALAR) return refuse(err, n, "give !Include a path");
  if (++f->includes > EASI_MAX_INCLUDES) {
    return fail_at(err, BAD_INPUT, n->origin, n->line, "over the limit of %d includes; does a file include itself?",
                   EASI_MAX_INCLUDES);
  }
  char *path = easi_path(n);
  if (path == NULL) return fail_memory(err);
  node *root = NULL;
  const status st = access(path, F_OK) == 0 ? load(f, path, &root, err) : OK;
  if (st == OK && root != NULL) node_append(n, n->text, root);
  free(path);
  return st;
}

static status follow_tags(easi_file *f, node *n, error *err) {
  status st = OK;
  if (n->tag != NULL && strcmp(n->tag, "!Include") == 0) st = include(f, n, err);
  if (n->tag != NULL && strcmp(n->tag, "!GroupFilter") == 0) st = add_groups(f, n, err);
  for (node *child = n->first; child != NULL && st == OK; child = child->next) st = follow_tags(f, child, err);
  return st;
}

status easi_read(const char *path, easi_file *out, error *err) {
  *out = (easi_file){0};
  TRY(load(out, path, &out->tree.root, err));
  return follow_tags(out, out->tree.root, err);
}

void easi_file_free(easi_file *f) {
  easi_grids_free(f->grids);
  tree_free(&f->tree);
  *f = (easi_file){0};
}
