#include "import/importer.h"

#include "seissol/namelist.h"
#include "text/path.h"
#include "text/text.h"

#include <limits.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

const node *import_take(importer *im, const char *group, const char *name) {
  node *n = namelist_find(namelist_find(im->parameters, group), name);
  if (n != NULL) n->choice = true;
  return n == NULL || n->text[0] == '\0' ? NULL : n;
}

bool import_is_taken(const node *parameter) { return parameter->choice; }

status import_number(importer *im, const char *group, const char *name, double *out) {
  const node *n = import_take(im, group, name);
  return n == NULL || text_number(n->text, out) ? OK : refuse(im->err, n, "found '%.60s'; give a number", n->text);
}

status import_logical(importer *im, const char *group, const char *name, bool *out) {
  const node *n = import_take(im, group, name);
  return n == NULL || namelist_logical(n->text, out) ? OK : refuse(im->err, n, "found '%.60s'; give 1 or 0", n->text);
}

char *import_path(const node *value, const char *suffix) {
  char name[TREE_MAX_TEXT + 32] = "";
  text_append(name, sizeof name, "%s%s", value->text, suffix);
  return path_beside(value->origin, name);
}

/* The real folder of a file that need not be there, with a slash at its end. Empty if there is no such folder. */
static status find_folder(const char *path, char folder[PATH_MAX + 1], error *err) {
  char *beside = path_beside(path, ".");
  if (beside == NULL) return fail_memory(err);
  if (realpath(beside, folder) == NULL) folder[0] = '\0';
  if (strlen(folder) > 1) text_append(folder, PATH_MAX + 1, "/");
  free(beside);
  return OK;
}

status import_write_path(importer *im, const char *path) {
  char from[PATH_MAX + 1], to[PATH_MAX + 1];
  TRY(find_folder(im->destination, from, im->err));
  TRY(find_folder(path, to, im->err));
  const bool is_below = from[0] != '\0' && strncmp(from, to, strlen(from)) == 0;
  fputc('"', im->config);
  tree_write_escaped(im->config, is_below ? to + strlen(from) : to);
  tree_write_escaped(im->config, to[0] != '\0' ? path_name(path) : path);
  fputc('"', im->config);
  return OK;
}

/* A note is one line, whatever the input brought along. */
static void write_line(FILE *list, const char *text) {
  for (; *text != '\0'; text++) fputc(*text == '\n' ? ' ' : *text, list);
  fputc('\n', list);
}

void import_note(FILE *list, const node *place, const char *format, ...) {
  error note;
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(note.message, sizeof note.message, format, arguments);
  va_end(arguments);
  node_error(&note, place, "%s", note.message);
  write_line(list, note.message);
}

status import_tolerate(importer *im, status st, const char *consequence) {
  if (st != BAD_INPUT) return st;
  error_set(im->err, NULL, 0, "%s. %s", im->err->message, consequence);
  write_line(im->omissions, im->err->message);
  return OK;
}

status import_insist(importer *im, status st, const char *what) {
  if (st != BAD_INPUT) return st;
  return fail(im->err, BAD_INPUT, "%s. The set-up would lose its %s, so it is not imported", im->err->message, what);
}

status import_read_easi(importer *im, const node *name, named_easi *out) {
  out->path = import_path(name, "");
  return out->path != NULL ? easi_read(out->path, &out->file, im->err) : fail_memory(im->err);
}

void import_free_easi(named_easi *e) {
  free(e->path);
  easi_file_free(&e->file);
}

bool import_supplies(named_easi *e, const char *parameter) {
  bool found = false;
  error ignored;
  return e->file.tree.root != NULL && easi_supplies(&e->file, parameter, &found, &ignored) == OK && found;
}

status import_write_easi(importer *im, const named_easi *e) {
  fputs("easi: ", im->config);
  TRY(import_write_path(im, e->path));
  if (im->turns) fputs(", axes: north_east_down", im->config);
  return OK;
}
