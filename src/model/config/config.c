#include "config/config.h"

#include "base/hash.h"
#include "config/phrases.h"
#include "formulas/formula.h"
#include "text/nearest.h"
#include "text/path.h"
#include "text/text.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

static phrase found(const node *n) {
  phrase p = {""};
  if (n->kind == NODE_EMPTY) say(p, "nothing");
  if (n->kind == NODE_SCALAR) say(p, "'%.60s'", n->text);
  if (n->kind == NODE_LIST) say(p, "a list of %" PRId64, n->count);
  if (n->kind == NODE_MAP) say(p, "keys with values");
  return p;
}

static status refuse_value(const node *n, const config_key *key, error *err) {
  return refuse(err, n, "found %s; give %s", found(n).text, key_expected(key).text);
}

static bool is_auto(const node *n, const config_key *key) { return key->automatic && strcasecmp(n->text, "auto") == 0; }

static bool starts_like_a_number(const node *n) { return strspn(n->text, "+-.0123456789") > 0; }

static status check_number(node *n, const config_key *key, error *err) {
  if (is_auto(n, key)) {
    n->choice = CHOICE_AUTO;
    return OK;
  }
  if (!text_number(n->text, &n->number)) {
    if (key->type != KEY_NUMBER || !starts_like_a_number(n)) return refuse_value(n, key, err);
    return refuse(err, n, "found %s; give %s; write it like 1500.5 or 1.5e3, with no unit", found(n).text,
                  key_expected(key).text);
  }
  const key_range *r = key->range;
  const bool inside = (r->above ? n->number > r->least : n->number >= r->least) && n->number <= r->most;
  return inside && (key->type == KEY_NUMBER || n->number == floor(n->number)) ? OK : refuse_value(n, key, err);
}

static status check_formula(const node *n, error *err) {
  script *compiled = NULL;
  const status st = formula_compile(n->text, &compiled, err);
  script_destroy(compiled);
  if (st != BAD_INPUT) return st;
  return refuse(err, n, "%s is neither a number nor a formula: %s%s", found(n).text, err->message,
                starts_like_a_number(n) ? "; write a number like 1500.5 or 1.5e3, with no unit" : "");
}

static const key_choice *find_choice(const node *n, const config_key *key) {
  const key_choice *c = key->choices;
  while (c->name != NULL && strcasecmp(c->name, n->text) != 0) c++;
  return c->name != NULL ? c : NULL;
}

static const char *nearest_choice(const node *n, const config_key *key) {
  nearest_word nearest = {.word = n->text};
  for (const key_choice *c = key->choices; c->name != NULL; c++) nearest_offer(&nearest, c->name);
  return nearest.best;
}

static status check_choice(node *n, const config_key *key, error *err) {
  const key_choice *chosen = find_choice(n, key);
  if (chosen != NULL) {
    n->choice = chosen->value;
    return OK;
  }
  const char *nearest = nearest_choice(n, key);
  if (nearest == NULL) return refuse_value(n, key, err);
  return refuse(err, n, "found %s; did you mean '%s'?", found(n).text, nearest);
}

/* The key under which one of this name belongs, anywhere below `key`: wrong indentation puts keys elsewhere. Items
 * and shapes have no name, so `named` is the nearest key that has one. */
static const config_key *find_owner(const config_key *key, const config_key *named, const char *name) {
  if (key->name[0] != '\0') named = key;
  if (key->item != NULL) return find_owner(key->item, named, name);
  if (key->members != NULL && key_member(key, name) != NULL) return named;
  const config_key *owner = NULL;
  const config_key *k = key->members != NULL ? key->members : key->shapes;
  for (; k != NULL && k->name != NULL && owner == NULL; k++) owner = find_owner(k, named, name);
  return owner;
}

static status refuse_unknown(const node *n, const config_key *map, error *err) {
  double number = 0;
  if (n->kind == NODE_EMPTY && strchr(n->key, ':') != NULL) return refuse(err, n, "put a space after the colon");
  if (n->kind == NODE_EMPTY && text_number(n->key, &number)) {
    return refuse(err, n, "a comma splits a number here; write it like 1500.5");
  }
  if (strcmp(n->key, "<<") == 0) return refuse(err, n, "merging is not supported; write the keys out");
  nearest_word nearest = {.word = n->key};
  for (const config_key *k = map->members; k->name != NULL; k++) {
    if (k->mistaken != NULL && strcasecmp(k->mistaken, n->key) == 0) {
      return refuse(err, n, "unknown key; did you mean '%s'?", k->name);
    }
    nearest_offer(&nearest, k->name);
  }
  const config_key *owner = find_owner(config_keys(), config_keys(), n->key);
  if (owner == config_keys()) return refuse(err, n, "unknown key here; it belongs at the top level, unindented");
  if (owner != NULL) return refuse(err, n, "unknown key here; it belongs under '%s'", owner->name);
  if (nearest.best != NULL) return refuse(err, n, "unknown key; did you mean '%s'?", nearest.best);
  return refuse(err, n, "unknown key; the keys here are: %s", key_member_names(map).text);
}

static status check(tree *t, node *n, const config_key *key, error *err);

static status add_default(tree *t, node *map, const config_key *key, error *err) {
  node *value = NULL;
  TRY(tree_parse(t, key->fallback, map->origin, false, &value, err));
  node_append(map, key->name, value);
  value->is_default = true;
  return check(t, value, key, err);
}

static status check_members(tree *t, node *map, const config_key *key, error *err) {
  for (node *n = map->first; n != NULL; n = n->next) {
    const config_key *member = key_member(key, n->key);
    TRY(member == NULL ? refuse_unknown(n, key, err) : check(t, n, member, err));
  }
  for (const config_key *k = key->members; k->name != NULL; k++) {
    if (node_find(map, k->name) != NULL) continue;
    if (k->required) return refuse(err, map, "'%s' is missing; give %s", k->name, k->about);
    if (k->fallback != NULL) TRY(add_default(t, map, k, err));
  }
  return OK;
}

static status check_collection(tree *t, node *n, const config_key *key, error *err) {
  const node_kind kind = key->type == KEY_LIST ? NODE_LIST : NODE_MAP;
  if (n->kind == NODE_EMPTY && key->fallback != NULL) n->kind = kind; /* All its items may be commented out. */
  if (n->kind != kind || (key->length > 0 && n->count != key->length)) return refuse_value(n, key, err);
  if (key->type == KEY_MAP) return check_members(t, n, key, err);
  if (key->required && n->count == 0) return refuse_value(n, key, err);
  for (node *item = n->first; item != NULL; item = item->next) TRY(check(t, item, key->item, err));
  return OK;
}

/* How well a value fits a shape, from worst to best. A poor fit is taken for the sake of its message. */
enum { FIT_NONE, FIT_POOR, FIT_KIND, FIT_NUMBER, FIT_CHOICE };

static int fit(const node *n, const config_key *shape) {
  double number = 0;
  if (shape->type == KEY_LIST) return n->kind == NODE_LIST ? FIT_KIND : FIT_NONE;
  if (shape->type == KEY_MAP || shape->type == KEY_NAMED) return n->kind == NODE_MAP ? FIT_KIND : FIT_NONE;
  if (n->kind != NODE_SCALAR) return FIT_NONE;
  if (shape->type == KEY_TEXT) return FIT_KIND;
  if (shape->type == KEY_CHOICE && find_choice(n, shape) != NULL) return FIT_CHOICE;
  if (shape->type == KEY_CHOICE)
    return !starts_like_a_number(n) && nearest_choice(n, shape) != NULL ? FIT_POOR : FIT_NONE;
  if (text_number(n->text, &number) || is_auto(n, shape)) return FIT_NUMBER;
  return starts_like_a_number(n) ? FIT_POOR : FIT_NONE;
}

/* Whether a map starts like an item of the list that a key also takes, and not like the map that it takes. */
static bool lacks_dash(const node *n, const config_key *key, const config_key *best) {
  if (best->type != KEY_MAP || n->first == NULL || key_member(best, n->first->key) != NULL) return false;
  const config_key *item = key->shapes->item;
  return item != NULL && item->members != NULL && key_member(item, n->first->key) != NULL;
}

static status check_either(tree *t, node *n, const config_key *key, error *err) {
  const config_key *best = key->shapes;
  for (const config_key *s = key->shapes; s->name != NULL; s++) {
    if (fit(n, s) > fit(n, best)) best = s;
  }
  if (fit(n, best) == FIT_NONE || lacks_dash(n, key, best) ||
      (key->required && n->kind == NODE_LIST && n->count == 0)) {
    return refuse_value(n, key, err);
  }
  return check(t, n, best, err);
}

static status check(tree *t, node *n, const config_key *key, error *err) {
  n->type = (int)key->type;
  if (key->type == KEY_EITHER) return check_either(t, n, key, err);
  if (key->type == KEY_MAP || key->type == KEY_NAMED || key->type == KEY_LIST) return check_collection(t, n, key, err);
  if (n->kind != NODE_SCALAR || n->text[0] == '\0') return refuse_value(n, key, err);
  if (key->type == KEY_TEXT) return key->is_formula ? check_formula(n, err) : OK;
  return key->type == KEY_CHOICE ? check_choice(n, key, err) : check_number(n, key, err);
}

/* tree_set starts a list at the key 0, but under `boundaries` that is the tag of untagged faces. */
static status assign(tree *t, const char *assignment, error *err) {
  if (strncmp(assignment, "boundaries.", strlen("boundaries.")) != 0) return tree_set(t, assignment, err);
  node *map = node_find(t->root, "boundaries");
  if (map == NULL) {
    map = tree_node(t, NODE_EMPTY, t->root->origin, 0);
    if (map == NULL) return fail_memory(err);
    node_append(t->root, "boundaries", map);
  }
  if (map->kind == NODE_EMPTY) map->kind = NODE_MAP;
  return tree_set(t, assignment, err);
}

status config_read(const char *path, const char *const *assignments, int assignment_count, tree *out, error *err) {
  char *yaml = NULL;
  *out = (tree){0};
  if (path != NULL) TRY(text_load_verbatim(path, CONFIG_MAX_MIB, &yaml, err));
  const status st =
      tree_parse(out, path != NULL ? yaml : "{}", path != NULL ? path : "(no config file)", true, &out->root, err);
  free(yaml);
  if (st != OK) return st;
  out->root->line = 0; /* What the whole file lacks is on no line. */
  if (out->root->kind != NODE_MAP) return refuse_value(out->root, config_keys(), err);
  return config_change(out, assignments, assignment_count, err);
}

status config_change(tree *config, const char *const *assignments, int assignment_count, error *err) {
  for (int i = 0; i < assignment_count; i++) TRY(assign(config, assignments[i], err));
  return check(config, config->root, config_keys(), err);
}

static bool is_among(const char *key, const char *const *names) {
  while (*names != NULL && strcmp(*names, key) != 0) names++;
  return *names != NULL;
}

/* A map that says nothing counts as absent. */
uint64_t config_digest(const node *value, const char *const *skipped) {
  if (value == NULL || value->is_default) return 0;
  const bool is_number = (value->type == KEY_NUMBER || value->type == KEY_INTEGER) && value->choice != CHOICE_AUTO;
  if (is_number) return hash_bytes(HASH_START, &value->number, sizeof value->number);
  if (value->kind == NODE_SCALAR) return hash_text(HASH_START, value->text);
  uint64_t hash = 0;
  for (const node *n = value->first; n != NULL; n = n->next) {
    const uint64_t own = n->key != NULL && is_among(n->key, skipped) ? 0 : config_digest(n, skipped);
    if (n->key == NULL) hash = hash_bytes(hash + HASH_START, &own, sizeof own);
    if (n->key != NULL && own != 0) hash += hash_bytes(hash_text(HASH_START, n->key), &own, sizeof own);
  }
  return hash;
}

double config_number(const node *map, const char *key) { return node_find(map, key)->number; }

double config_number_or(const node *map, const char *key, double absent) {
  const node *value = node_find(map, key);
  return value != NULL ? value->number : absent;
}

void config_numbers(const node *list, double *out) {
  for (const node *item = list->first; item != NULL; item = item->next) *out++ = item->number;
}

char *config_path(const node *value) { return path_beside(node_root(value)->origin, value->text); }

status config_input(const node *value, char **path, error *err) {
  *path = config_path(value);
  if (*path == NULL) return fail_memory(err);
  if (access(*path, R_OK) == 0) return OK;
  return refuse(err, value, "cannot open %.400s: %s; a path is relative to the config", *path, strerror(errno));
}
