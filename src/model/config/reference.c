#include "config/manuals.h"

#include "config/phrases.h"

#include <ctype.h>

enum { MOST_SECTIONS = 128, PATH_SIZE = 200 };

static const char introduction[] =
    "# Config reference\n\n"
    "Every key of a config. [Configuration](configuration.md) is the guide, and leads to the pages with examples.\n"
    "Units are SI unless a key says otherwise. In a heading, `N` is a list's item, from 0, as `--set` takes it,\n"
    "and `NAME` is a name that you choose.\n\n"
    "`seissolc reference > docs/reference.md` writes this page from the table that a config is checked against.\n";

/* A map that several keys take has one section, under the first of them. */
typedef struct section {
  const config_key *members;
  char path[PATH_SIZE];
} section;

typedef struct sections {
  int count;
  section list[MOST_SECTIONS];
} sections;

static const section *find_section(const sections *all, const config_key *members) {
  for (int i = 0; i < all->count; i++) {
    if (all->list[i].members == members) return &all->list[i];
  }
  return NULL;
}

/* Returns false if there is no room. */
static bool collect(const config_key *key, const char *parent, sections *all) {
  section own = {.members = key->members};
  text_append(own.path, PATH_SIZE, "%s%s%s", parent, parent[0] != '\0' && key->name[0] != '\0' ? "." : "", key->name);
  if (key->item != NULL) {
    text_append(own.path, PATH_SIZE, key->type == KEY_LIST ? ".N" : ".NAME");
    return collect(key->item, own.path, all);
  }
  if (key->members != NULL) {
    if (find_section(all, key->members) != NULL) return true;
    if (all->count == MOST_SECTIONS) return false;
    all->list[all->count++] = own;
  }
  for (const config_key *k = key->members != NULL ? key->members : key->shapes; k != NULL && k->name != NULL; k++) {
    if (!collect(k, own.path, all)) return false;
  }
  return true;
}

/* Keeps text in its cell, and from being read as markup. */
static void write_text(FILE *stream, const char *text) {
  for (; *text != '\0'; text++) {
    if (strchr("|*<", *text) != NULL) fputc('\\', stream);
    fputc(*text, stream);
  }
}

static void write_link(FILE *stream, const section *to) {
  fputs("[keys](#", stream);
  for (const char *c = to->path; *c != '\0'; c++) {
    if (*c != '.') fputc(tolower((unsigned char)*c), stream);
  }
  fputc(')', stream);
}

static void write_value(FILE *stream, const config_key *key, const sections *all) {
  if (key_is_value(key)) {
    write_value(stream, key->shapes, all);
    fputs("; or a [formula](values.md); or ", stream);
    write_value(stream, key->shapes + 2, all);
    return;
  }
  write_text(stream, key_values(key).text);
  if (key->type == KEY_TEXT) fputs("text", stream);
  const section *own = find_section(all, key->members);
  if (own != NULL) write_link(stream, own);
  if (key->type == KEY_NAMED) fputs("names, each with ", stream);
  if (key->type == KEY_LIST && key->item != NULL) {
    fprintf(stream, "a list%s%.0d, each %s", key->length > 0 ? " of " : "", key->length,
            key->item->type == KEY_MAP ? "with " : "");
  }
  if (key->item != NULL) write_value(stream, key->item, all);
  for (const config_key *s = key->shapes; s != NULL && s->name != NULL; s++) {
    if (s != key->shapes) fputs("; or ", stream);
    write_value(stream, s, all);
  }
}

static void write_row(FILE *stream, const config_key *key, const sections *all) {
  fprintf(stream, "| `%s` | ", key->name);
  write_text(stream, key->about);
  const config_key *shapes = key->item != NULL ? key->item->shapes : key->shapes;
  if (key_is_value(key)) shapes = NULL;
  for (const config_key *s = shapes; s != NULL && s->name != NULL; s++) {
    fputs(s == shapes ? ": " : "; or ", stream);
    write_text(stream, s->about);
  }
  fputs(" | ", stream);
  write_value(stream, key, all);
  if (key->fallback != NULL) {
    fprintf(stream, " | `%s` |\n", key->fallback);
  } else {
    fputs(key->required ? " | required |\n" : " | |\n", stream);
  }
}

status config_write_reference(FILE *stream, error *err) {
  sections all = {0};
  if (!collect(config_keys(), "", &all)) return fail(err, FAILED, "the keys need over %d sections", MOST_SECTIONS);
  fputs(introduction, stream);
  for (const section *s = all.list; s < all.list + all.count; s++) {
    if (s == all.list) {
      fputs("\n## Top level\n", stream);
    } else {
      fprintf(stream, "\n## `%s`\n", s->path);
    }
    fputs("\n| Key | Meaning | Value | Default |\n|---|---|---|---|\n", stream);
    for (const config_key *k = s->members; k->name != NULL; k++) write_row(stream, k, &all);
  }
  return OK;
}
