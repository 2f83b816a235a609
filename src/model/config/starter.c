#include "config/manuals.h"

#include "config/phrases.h"
#include "yaml/tree.h"

enum { COMMENT_COLUMN = 40, INDENT = 2 };

static const char introduction[] =
    "# A small earthquake under a soft layer. Try it with `seissolc FILE --check`, and run it with `seissolc FILE`.\n"
    "# Units are SI. x is east, y north and z up, so z is negative underground. Paths are relative to this file.\n"
    "# A key behind a # is optional, and shows its default if it has one. `seissolc reference` lists them all.\n";

static const char values[] = "mesh:\n"
                             "  box:\n"
                             "    x: [-4000, 4000]\n"
                             "    y: [-4000, 4000]\n"
                             "    bottom: -5000\n"
                             "    layers: [{group: 1, top: 0}, {group: 2, top: -1000}]\n"
                             "order: 6\n"
                             "end_time: 10\n"
                             "materials:\n"
                             "  - {group: 1, rho: 2400, vp: 3500, vs: 2000}\n"
                             "  - {group: 2, rho: 2700, vp: 6000, vs: 3464}\n"
                             "sources:\n"
                             "  - position: [130, 270, -2050]\n"
                             "    strike: 30\n"
                             "    dip: 60\n"
                             "    rake: 90\n"
                             "    magnitude: 4\n"
                             "    time_function: {gaussian: {center: 2, sigma: 0.4}}\n"
                             "receivers:\n"
                             "  points: {near: [600, 800, 0], far: [1800, 2400, 0]}\n";

static void write_line(FILE *stream, const char *text, const config_key *key) {
  const phrase takes = key_values(key);
  const bool is_short = key->type == KEY_CHOICE || (key->type == KEY_INTEGER && key->range->most < 100);
  fprintf(stream, "%-*s # %s%s%s\n", COMMENT_COLUMN - 1, text, key->about, is_short ? ": " : "",
          is_short ? takes.text : "");
}

static void say_inline(phrase *line, const node *n) {
  if (n->kind != NODE_LIST && n->kind != NODE_MAP) {
    say(*line, "%s", n->text);
    return;
  }
  say(*line, "%s", n->kind == NODE_LIST ? "[" : "{");
  for (const node *child = n->first; child != NULL; child = child->next) {
    if (child->key != NULL) say(*line, "%s: ", child->key);
    say_inline(line, child);
    if (child->next != NULL) say(*line, ", ");
  }
  say(*line, "%s", n->kind == NODE_LIST ? "]" : "}");
}

/* The shape that a map or a list has. */
static const config_key *shape_of(const config_key *key, const node *n) {
  for (const config_key *s = key->shapes; s != NULL && s->name != NULL; s++) {
    if (n->kind == NODE_MAP ? s->type == KEY_MAP || s->type == KEY_NAMED : s->type == KEY_LIST) return s;
  }
  return key;
}

static void write_map(FILE *stream, const node *map, const config_key *key, int indent, bool is_item);

/* A list's first item has a line for each key, and the others one line each. */
static void write_items(FILE *stream, const node *list, const config_key *item, int indent) {
  write_map(stream, list->first, shape_of(item, list->first), indent + INDENT, true);
  for (const node *n = list->first->next; n != NULL; n = n->next) {
    phrase line = {""};
    say_inline(&line, n);
    fprintf(stream, "%*s- %s\n", indent, "", line.text);
  }
}

static void write_member(FILE *stream, const node *n, const config_key *key, int indent, bool has_dash) {
  const config_key *shape = shape_of(key, n);
  const bool has_keys = n->kind == NODE_MAP && shape->type == KEY_MAP && strcmp(n->key, "time_function") != 0;
  const bool has_items = n->kind == NODE_LIST && n->first->kind == NODE_MAP;
  phrase line = {""};
  say(line, "%*s%s: ", indent, has_dash ? "- " : "", key->name);
  if (!has_keys && !has_items) say_inline(&line, n);
  write_line(stream, line.text, key);
  if (has_keys) write_map(stream, n, shape, indent + INDENT, false);
  if (has_items) write_items(stream, n, shape->item, indent + INDENT);
}

static void write_map(FILE *stream, const node *map, const config_key *key, int indent, bool is_item) {
  for (const node *n = map->first; n != NULL; n = n->next) {
    if (indent == 0) fputc('\n', stream);
    write_member(stream, n, key_member(key, n->key), indent, is_item && n == map->first);
  }
  if (indent == 0) fputc('\n', stream);
  for (const config_key *k = key->members; k->name != NULL && !is_item; k++) {
    if (node_find(map, k->name) != NULL) continue;
    phrase line = {""};
    say(line, "%*s# %s: %s", indent, "", k->name, k->fallback != NULL ? k->fallback : "");
    write_line(stream, line.text, k);
  }
}

status config_write_starter(FILE *stream, error *err) {
  tree t = {0};
  const status st = tree_parse(&t, values, "the starter config", true, &t.root, err);
  if (st == OK) fputs(introduction, stream);
  if (st == OK) write_map(stream, t.root, config_keys(), 0, false);
  tree_free(&t);
  return st;
}
