/* Reads the keys of easi's components. */
#include "seissol/easi_parts.h"

#include "base/alloc.h"
#include "text/text.h"

#include <inttypes.h>
#include <math.h>
#include <strings.h>

status easi_key(const builder *b, const component *c, const char *key, node_kind kind, const node **out) {
  static const char *const kinds[] = {
      [NODE_EMPTY] = "a value", [NODE_SCALAR] = "a word or a number", [NODE_LIST] = "a list", [NODE_MAP] = "keys"};
  *out = node_find(c->keys, key);
  if (*out != NULL && (kind == NODE_EMPTY || (*out)->kind == kind)) return OK;
  return refuse(b->err, c->keys, "%s needs '%s' with %s", c->kind->tag, key, kinds[kind]);
}

status easi_number(const builder *b, const node *place, const char *text, double *out) {
  if (text_number(text, out)) return OK;
  *out = text[0] == '-' ? -INFINITY : INFINITY;
  if (strcasecmp(text + (text[0] == '-' || text[0] == '+'), ".inf") == 0) return OK;
  return refuse(b->err, place, "found '%.60s' in place of a number", text);
}

status easi_numbers(const builder *b, const node *list, int64_t count, double *out) {
  if (list->kind != NODE_LIST || list->count != count)
    return refuse(b->err, list, "give a list of %" PRId64 " numbers", count);
  for (const node *n = list->first; n != NULL; n = n->next) TRY(easi_number(b, n, n->text, out++));
  return OK;
}

status easi_reserve(const builder *b, component *c, int64_t count) {
  c->numbers = alloc_array(count, sizeof *c->numbers);
  return c->numbers != NULL ? OK : fail_memory(b->err);
}

status easi_names(const builder *b, const node *from, name_list *out) {
  if (from->count > EASI_MAX_VALUES) return refuse(b->err, from, "over the limit of %d values", EASI_MAX_VALUES);
  *out = (name_list){.count = from->kind == NODE_SCALAR, .names = {from->text}};
  for (const node *n = from->first; n != NULL && from->kind != NODE_SCALAR; n = n->next)
    out->names[out->count++] = from->kind == NODE_MAP ? n->key : n->text;
  return out->count > 0 ? OK : refuse(b->err, from, "name one or more parameters");
}

status easi_input(const builder *b, const node *place, const char *name, const name_list *in, int *out) {
  *out = name_list_find(in, name);
  if (*out >= 0) return OK;
  char known[300] = "";
  for (int i = 0; i < in->count; i++) text_append(known, sizeof known, "%s%s", i > 0 ? ", " : "", in->names[i]);
  return refuse(b->err, place, "'%.60s' is not among its inputs, which are %s", name, known);
}

status easi_interpolation(const builder *b, component *c, const char *const *words) {
  const node *given = node_find(c->keys, "interpolation");
  char known[100] = "";
  for (c->choice = 0; words[c->choice] != NULL; c->choice++) {
    if (given == NULL || strcasecmp(given->text, words[c->choice]) == 0) return OK;
    text_append(known, sizeof known, "%s%s", c->choice > 0 ? ", " : "", words[c->choice]);
  }
  return refuse(b->err, given, "found '%.60s'; give one of %s", given->text, known);
}
