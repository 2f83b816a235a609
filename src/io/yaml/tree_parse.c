/* Builds a tree from libyaml's events. Its own loader would keep duplicate keys, follow cycles and nest for ever. */
#include "yaml/tree.h"

#include "base/alloc.h"
#include "base/numbers.h"
#include "text/text.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <yaml.h>

typedef struct anchor {
  const char *name;
  const node *value;
} anchor;

typedef struct reader {
  yaml_parser_t parser;
  yaml_event_t event; /* The one being looked at. */
  tree *tree;
  const char *yaml, *origin;
  const char *verbatim; /* NULL, or the text with its look-alikes, from the character `passed` of `yaml` on. */
  size_t passed;
  bool numbered, tagged;
  int64_t values;
  int anchor_count;
  anchor *anchors;
  error *err;
} reader;

static int64_t line_of(const reader *r, yaml_mark_t mark) { return r->numbered ? (int64_t)mark.line + 1 : 0; }

#define refuse_here(r, ...) fail_at((r)->err, BAD_INPUT, (r)->origin, line_of(r, (r)->event.start_mark), __VA_ARGS__)

static const char *line_start(const char *text, size_t line) {
  for (; line > 0 && *text != '\0'; text++) line -= *text == '\n';
  return text;
}

static status syntax_error(const reader *r) {
  const yaml_parser_t *p = &r->parser;
  if (p->error == YAML_MEMORY_ERROR) return fail_memory(r->err);
  yaml_mark_t mark = p->problem_mark;
  if (p->error == YAML_READER_ERROR) { /* Comes with an offset and no line. */
    for (size_t i = 0; i < p->problem_offset && r->yaml[i] != '\0'; i++) mark.line += r->yaml[i] == '\n';
  }
  const char *line = line_start(r->yaml, mark.line);
  const char *remedy = memchr(line, '\t', strspn(line, " \t")) != NULL ? "indent with spaces, not tabs"
                                                                       : "check the indentation, brackets and quotes";
  if (p->context != NULL && r->numbered && p->context_mark.line != mark.line) {
    return fail_at(r->err, BAD_INPUT, r->origin, line_of(r, mark), "not valid YAML: %s, %s from line %" PRId64 "; %s",
                   p->problem, p->context, line_of(r, p->context_mark), remedy);
  }
  return fail_at(r->err, BAD_INPUT, r->origin, line_of(r, mark), "not valid YAML: %s; %s", p->problem, remedy);
}

static status advance(reader *r) {
  yaml_event_delete(&r->event);
  return yaml_parser_parse(&r->parser, &r->event) ? OK : syntax_error(r);
}

static status new_node(reader *r, node_kind kind, int depth, node **out) {
  const int deepest = r->tagged ? TAGGED_MAX_DEPTH : TREE_MAX_DEPTH;
  if (depth > deepest) return refuse_here(r, "nested deeper than the limit of %d levels", deepest);
  if (++r->values > TREE_MAX_VALUES) return refuse_here(r, "over the limit of %d values", TREE_MAX_VALUES);
  *out = tree_node(r->tree, kind, r->origin, line_of(r, r->event.start_mark));
  return *out == NULL ? fail_memory(r->err) : OK;
}

static status keep_text(reader *r, const yaml_char_t *text, size_t length, const char **out) {
  const size_t longest = r->tagged ? TAGGED_MAX_TEXT : TREE_MAX_TEXT;
  if (length > longest) return refuse_here(r, "text over the limit of %zu bytes", longest);
  if (memchr(text, '\0', length) != NULL) return refuse_here(r, "text with a zero byte; remove it");
  *out = tree_text(r->tree, (const char *)text, length);
  return *out == NULL ? fail_memory(r->err) : OK;
}

/* Moves on in the verbatim text to a character of the plain one, which lacks the marks of no width. */
static const char *verbatim_at(reader *r, size_t index) {
  while (*r->verbatim != '\0') {
    char plain = '\0';
    const size_t bytes = text_look_alike(r->verbatim, &plain);
    const bool starts_letter = plain != '\0' && !text_continues_letter(plain);
    if (starts_letter && r->passed >= index) break;
    r->passed += starts_letter;
    r->verbatim += bytes;
  }
  return r->verbatim;
}

/* Look-alikes count as plain characters between values and in numbers. A path or a name keeps its own. */
static status keep_scalar(reader *r, const char **out) {
  const yaml_event_t *e = &r->event;
  TRY(keep_text(r, e->data.scalar.value, e->data.scalar.length, out));
  if (r->verbatim == NULL || text_number(*out, &(double){0})) return OK;
  size_t letters = 0;
  for (const char *c = *out; *c != '\0'; c++) letters += !text_continues_letter(*c);
  const size_t end = e->end_mark.index - (e->data.scalar.style != YAML_PLAIN_SCALAR_STYLE);
  if (letters == 0 || letters > end) return OK;
  const char *first = verbatim_at(r, end - letters);
  const char *last = verbatim_at(r, end - 1);
  size_t length = (size_t)(last - first) + (*last != '\0');
  while (text_continues_letter(first[length])) length++;
  char plain[TREE_MAX_TEXT + 1] = "";
  text_append(plain, sizeof plain, "%.*s", (int)length, first);
  text_make_plain(plain);
  const bool has_no_escapes = strcmp(plain, *out) == 0;
  return has_no_escapes ? keep_text(r, (const yaml_char_t *)first, length, out) : OK;
}

static status copy_node(reader *r, const node *from, int depth, node **out) {
  TRY(new_node(r, from->kind, depth, out));
  (*out)->text = from->text;
  (*out)->tag = from->tag;
  (*out)->line = from->line;
  for (const node *child = from->first; child != NULL; child = child->next) {
    node *copy = NULL;
    TRY(copy_node(r, child, depth + 1, &copy));
    node_append(*out, child->key, copy);
  }
  return OK;
}

/* An anchor is known only once its value is complete, so no value can contain itself. */
static status read_alias(reader *r, int depth, node **out) {
  const char *name = (const char *)r->event.data.alias.anchor;
  for (int i = r->anchor_count - 1; i >= 0; i--) {
    if (strcmp(r->anchors[i].name, name) == 0) return copy_node(r, r->anchors[i].value, depth, out);
  }
  return refuse_here(r, "*%.60s does not follow a complete value marked &%.60s", name, name);
}

static status add_anchor(reader *r, const char *name, const node *value) {
  if (r->anchor_count == TREE_MAX_ANCHORS) return refuse_here(r, "over the limit of %d anchors", TREE_MAX_ANCHORS);
  if (r->anchors == NULL) r->anchors = alloc_array(TREE_MAX_ANCHORS, sizeof *r->anchors);
  if (r->anchors == NULL) return fail_memory(r->err);
  r->anchors[r->anchor_count++] = (anchor){name, value};
  return OK;
}

static status read_scalar(reader *r, node *n) {
  TRY(keep_scalar(r, &n->text));
  const bool blank = n->text[0] == '\0' || strcmp(n->text, "~") == 0 || strcasecmp(n->text, "null") == 0;
  if (blank && r->event.data.scalar.plain_implicit) n->kind = NODE_EMPTY;
  return OK;
}

static int by_key_then_line(const void *a, const void *b) {
  const node *x = a, *y = b;
  const int order = strcmp(x->key, y->key);
  return order != 0 ? order : compare_int64(x->line, y->line);
}

static status refuse_duplicates(const node *map, error *err) {
  node *sorted = alloc_array(map->count, sizeof *sorted);
  if (sorted == NULL) return fail_memory(err);
  int64_t count = 0;
  for (const node *child = map->first; child != NULL; child = child->next) sorted[count++] = *child;
  qsort(sorted, (size_t)count, sizeof *sorted, by_key_then_line);
  status st = OK;
  for (int64_t i = 1; i < count && st == OK; i++) {
    if (strcmp(sorted[i - 1].key, sorted[i].key) != 0) continue;
    st = fail_at(err, BAD_INPUT, map->origin, sorted[i].line, "'%.60s' is given twice; keep one", sorted[i].key);
  }
  free(sorted);
  return st;
}

static status read_value(reader *r, int depth, node **out);

/* key: scalar | start scalar* end. */
static status read_key(reader *r, const char **out) {
  const yaml_event_t *e = &r->event;
  if (e->type == YAML_SCALAR_EVENT) return keep_scalar(r, out);
  char words[TREE_MAX_TEXT + 2] = "[";
  if (r->tagged && e->type == YAML_SEQUENCE_START_EVENT) {
    TRY(advance(r));
    while (e->type == YAML_SCALAR_EVENT) {
      text_append(words, sizeof words, "%s%s", words[1] == '\0' ? "" : ", ", (const char *)e->data.scalar.value);
      TRY(advance(r));
    }
    text_append(words, sizeof words, "]");
    if (e->type == YAML_SEQUENCE_END_EVENT) return keep_text(r, (yaml_char_t *)words, strlen(words), out);
  }
  return refuse_here(r, "a key must be a word or a number");
}

/* child: value, in a list; key value, in a map. */
static status read_child(reader *r, node *parent, int depth) {
  const int64_t line = line_of(r, r->event.start_mark);
  const char *key = NULL;
  if (parent->kind == NODE_MAP) {
    TRY(read_key(r, &key));
    TRY(advance(r));
  }
  node *child = NULL;
  TRY(read_value(r, depth + 1, &child));
  child->line = line;
  node_append(parent, key, child);
  return OK;
}

static status read_children(reader *r, node *parent, int depth) {
  TRY(advance(r));
  while (r->event.type != YAML_SEQUENCE_END_EVENT && r->event.type != YAML_MAPPING_END_EVENT) {
    TRY(read_child(r, parent, depth));
    TRY(advance(r));
  }
  return parent->kind == NODE_MAP ? refuse_duplicates(parent, r->err) : OK;
}

/* value: alias | scalar | start child* end. Leaves the reader at the value's last event. */
static status read_value(reader *r, int depth, node **out) {
  const yaml_event_t *e = &r->event;
  if (e->type == YAML_ALIAS_EVENT) return read_alias(r, depth, out);
  node_kind kind = NODE_SCALAR;
  const yaml_char_t *mark = e->data.scalar.anchor, *tag = e->data.scalar.tag;
  if (e->type == YAML_SEQUENCE_START_EVENT) {
    kind = NODE_LIST;
    mark = e->data.sequence_start.anchor;
    tag = e->data.sequence_start.tag;
  } else if (e->type == YAML_MAPPING_START_EVENT) {
    kind = NODE_MAP;
    mark = e->data.mapping_start.anchor;
    tag = e->data.mapping_start.tag;
  }
  const bool has_tag = tag != NULL && tag[0] == '!';
  if (has_tag && !r->tagged) return refuse_here(r, "the tag %.60s has no meaning here; remove it", tag);
  const char *name = NULL;
  if (mark != NULL) TRY(keep_text(r, mark, strlen((const char *)mark), &name));
  TRY(new_node(r, kind, depth, out));
  if (has_tag) TRY(keep_text(r, tag, strlen((const char *)tag), &(*out)->tag));
  TRY(kind == NODE_SCALAR ? read_scalar(r, *out) : read_children(r, *out, depth));
  return name != NULL ? add_anchor(r, name, *out) : OK;
}

/* stream: start (start value end)* end, where only the first document may hold anything. */
static status read_stream(reader *r, node **out) {
  *out = NULL;
  TRY(advance(r)); /* The stream starts. */
  for (;;) {
    TRY(advance(r));
    if (r->event.type == YAML_STREAM_END_EVENT) break;
    const int64_t line = line_of(r, r->event.start_mark);
    node *document = NULL;
    TRY(advance(r));
    TRY(read_value(r, 1, &document));
    TRY(advance(r));
    if (*out == NULL || (*out)->kind == NODE_EMPTY) {
      *out = document;
    } else if (document->kind != NODE_EMPTY) {
      return fail_at(r->err, BAD_INPUT, r->origin, line, "a second YAML document starts here; remove the '---'");
    }
  }
  return *out == NULL ? new_node(r, NODE_EMPTY, 1, out) : OK;
}

static status parse(reader r, node **out) {
  r.origin = tree_text(r.tree, r.origin, strlen(r.origin));
  char *plain = strdup(r.yaml);
  if (r.origin == NULL || plain == NULL || !yaml_parser_initialize(&r.parser)) {
    free(plain);
    return fail_memory(r.err);
  }
  text_make_plain(plain);
  if (strcmp(plain, r.yaml) != 0) r.verbatim = r.yaml;
  r.yaml = plain;
  yaml_parser_set_input_string(&r.parser, (const unsigned char *)r.yaml, strlen(r.yaml));
  const status st = read_stream(&r, out);
  yaml_event_delete(&r.event);
  yaml_parser_delete(&r.parser);
  free(r.anchors);
  free(plain);
  return st;
}

status tree_parse(tree *t, const char *yaml, const char *origin, bool numbered, node **out, error *err) {
  return parse((reader){.tree = t, .yaml = yaml, .origin = origin, .numbered = numbered, .err = err}, out);
}

status tree_parse_tagged(tree *t, const char *yaml, const char *origin, node **out, error *err) {
  return parse((reader){.tree = t, .yaml = yaml, .origin = origin, .numbered = true, .tagged = true, .err = err}, out);
}
