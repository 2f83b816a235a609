#include "seissol/namelist.h"

#include "base/numbers.h"
#include "text/text.h"

#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define NAME_LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_%"

typedef struct reader {
  tree *tree;
  const char *at, *path;
  int64_t line;
  int names;
  error *err;
} reader;

typedef struct value {
  size_t length;
  char text[TREE_MAX_TEXT + 1];
} value;

#define refuse_here(r, ...) fail_at((r)->err, BAD_INPUT, (r)->path, (r)->line, __VA_ARGS__)

node *namelist_find(const node *map, const char *name) {
  node *child = map == NULL ? NULL : map->first;
  while (child != NULL && strcasecmp(child->key, name) != 0) child = child->next;
  return child;
}

bool namelist_logical(const char *text, bool *out) {
  static const char *const words[] = {"0", "1", "f", "t", ".f.", ".t.", "false", "true", ".false.", ".true."};
  for (int i = 0; i < COUNT_OF(words); i++) {
    if (strcasecmp(text, words[i]) != 0) continue;
    *out = i % 2 == 1;
    return true;
  }
  return false;
}

bool namelist_next_item(const char **at, namelist_item *out) {
  *at += strspn(*at, " ");
  const size_t length = strcspn(*at, " ");
  snprintf(out->text, sizeof out->text, "%.*s", (int)length, *at);
  *at += length;
  return length > 0;
}

static void skip_line(reader *r) { r->at += strcspn(r->at, "\n"); }

static void skip_separators(reader *r) {
  while (*r->at != '\0' && strchr(" \t\n,!", *r->at) != NULL) {
    if (*r->at == '!') {
      skip_line(r);
    } else {
      r->line += *r->at++ == '\n';
    }
  }
}

/* The length of a name with any subscript, if a = follows it. Otherwise 0. */
static size_t assigned_name(const char *at) {
  if (!isalpha((unsigned char)*at)) return 0;
  size_t length = strspn(at, NAME_LETTERS);
  const size_t subscript = at[length] == '(' ? strspn(at + length, "(0123456789:, ") : 0;
  if (at[length + subscript] == ')') length += subscript + 1;
  return at[length + strspn(at + length, " \t")] == '=' ? length : 0;
}

/* A path may start with a slash, even without quotes. */
static bool ends_group(const char *at) {
  return (at[0] == '/' && strchr(" \t\n!", at[1]) != NULL) || at[0] == '&' || at[0] == '$';
}

static status add_text(reader *r, value *v, const char *text, size_t length) {
  if (length > TREE_MAX_TEXT - v->length) return refuse_here(r, "a value over the limit of %d bytes", TREE_MAX_TEXT);
  memcpy(v->text + v->length, text, length);
  v->length += length;
  return OK;
}

static status read_quoted(reader *r, value *v) {
  const char quote = *r->at++;
  status st = OK;
  while (st == OK && !(r->at[0] == quote && r->at[1] != quote)) {
    if (*r->at == '\0' || *r->at == '\n') return refuse_here(r, "the quote is not closed on its line");
    st = add_text(r, v, r->at, 1);
    r->at += *r->at == quote ? 2 : 1;
  }
  r->at++;
  return st;
}

static bool is_literal(const char *word, size_t length) {
  char text[64] = "";
  text_append(text, sizeof text, "%.*s", (int)length, word);
  return text_number(text, &(double){0}) || namelist_logical(text, &(bool){false});
}

/* word: [count *] text. A slash that ends a number or a logical ends the group. */
static status read_word(reader *r, value *v) {
  const char *word = r->at;
  size_t length = strcspn(word, " \t\n,!");
  if (word[length - 1] == '/' && is_literal(word, length - 1)) length--;
  r->at += length;
  const size_t digits = strspn(word, "0123456789");
  if (digits == 0 || digits + 1 >= length || word[digits] != '*') return add_text(r, v, word, length);
  for (long left = strtol(word, NULL, 10); left > 0; left--) {
    TRY(add_text(r, v, word + digits + 1, length - digits - 1));
    if (left > 1) TRY(add_text(r, v, " ", 1));
  }
  return OK;
}

/* A name that comes again is the same node, so that its last value holds. */
static status find_or_add(reader *r, node *map, node_kind kind, size_t length, node **out) {
  const char *name = tree_text(r->tree, r->at, length);
  if (name == NULL) return fail_memory(r->err);
  if (++r->names > NAMELIST_MAX_NAMES) return refuse_here(r, "over the limit of %d names", NAMELIST_MAX_NAMES);
  r->at += length;
  *out = namelist_find(map, name);
  if (*out == NULL) {
    *out = tree_node(r->tree, kind, r->path, r->line);
    if (*out == NULL) return fail_memory(r->err);
    node_append(map, name, *out);
  }
  (*out)->line = r->line;
  return OK;
}

/* assignment: name = (quoted | word)* */
static status read_assignment(reader *r, node *group) {
  const size_t length = assigned_name(r->at);
  if (length == 0) {
    return refuse_here(r, "found '%.*s'; give NAME = VALUE, or end the group with /",
                       (int)fmin(60, (double)strcspn(r->at, " \t\n")), r->at);
  }
  node *parameter = NULL;
  TRY(find_or_add(r, group, NODE_SCALAR, length, &parameter));
  r->at += strcspn(r->at, "=") + 1;
  value v = {0};
  for (skip_separators(r); *r->at != '\0' && !ends_group(r->at) && assigned_name(r->at) == 0;) {
    if (v.length > 0) TRY(add_text(r, &v, " ", 1));
    TRY(*r->at == '\'' || *r->at == '"' ? read_quoted(r, &v) : read_word(r, &v));
    skip_separators(r);
  }
  parameter->text = tree_text(r->tree, v.text, v.length);
  return parameter->text == NULL ? fail_memory(r->err) : OK;
}

/* group: & name assignment* (/ | &end) */
static status read_group(reader *r) {
  node *group = NULL;
  r->at++;
  TRY(find_or_add(r, r->tree->root, NODE_MAP, strspn(r->at, NAME_LETTERS), &group));
  for (skip_separators(r); *r->at != '\0' && !ends_group(r->at);) TRY(read_assignment(r, group));
  if (*r->at == '\0' || (*r->at != '/' && strncasecmp(r->at + 1, "end", 3) != 0)) {
    return refuse_here(r, "&%.60s from line %" PRId64 " is still open; end it with /", group->key, group->line);
  }
  r->at += *r->at == '/' ? 1 : 4;
  return OK;
}

/* file: (group | any other line)* */
static status read_groups(reader *r) {
  for (skip_separators(r); *r->at != '\0'; skip_separators(r)) {
    if (assigned_name(r->at) > 0)
      return refuse_here(r, "this parameter is outside any group; move it, or put a ! before it");
    if ((*r->at == '&' || *r->at == '$') && isalpha((unsigned char)r->at[1])) {
      TRY(read_group(r));
    } else {
      skip_line(r);
    }
  }
  if (r->tree->root->count > 0) return OK;
  return fail_at(r->err, BAD_INPUT, r->path, 0, "has no group such as &Equations; give SeisSol's parameter file");
}

/* What is in quotes may be a path, and keeps its look-alikes. */
static void make_plain_outside_quotes(char *text) {
  char quote = '\0';
  for (const char *from = text; *from != '\0';) {
    char c = *from;
    from += quote == '\0' ? text_look_alike(from, &c) : 1;
    if (c == quote || c == '\n') {
      quote = '\0';
    } else if (quote == '\0' && (c == '"' || c == '\'')) {
      quote = c;
    }
    if (c != '\0') *text++ = c;
  }
  *text = '\0';
}

status namelist_read(const char *path, tree *out, error *err) {
  char *text = NULL;
  *out = (tree){0};
  status st = text_load_verbatim(path, NAMELIST_MAX_MIB, &text, err);
  if (st == OK) make_plain_outside_quotes(text);
  reader r = {.tree = out, .at = text, .path = tree_text(out, path, strlen(path)), .line = 1, .err = err};
  out->root = tree_node(out, NODE_MAP, r.path, 0);
  if (st == OK) st = r.path != NULL && out->root != NULL ? read_groups(&r) : fail_memory(err);
  free(text);
  return st;
}
