#include "check/scope.h"

#include <string.h>

static const symbol *find_here(const scope *s, const char *name) {
  for (const symbol *known = s->linked; known != NULL; known = known->next) {
    if (known->name[0] == name[0] && strcmp(known->name, name) == 0) return known;
  }
  return names_find(&s->defined, name);
}

const symbol *scope_find(const scope *s, const char *name) {
  for (; s != NULL; s = s->parent) {
    const symbol *known = find_here(s, name);
    if (known != NULL) return known;
  }
  return NULL;
}

/* Whether at most `edits` insertions, deletions, changes or swaps turn one word into the other. */
static bool within(const char *a, const char *b, int edits) {
  while (*a != '\0' && *a == *b) {
    a++;
    b++;
  }
  if (*a == '\0' || *b == '\0') return strlen(a) + strlen(b) <= (size_t)edits;
  if (edits == 0) return false;
  if (a[0] == b[1] && a[1] == b[0] && within(a + 2, b + 2, edits - 1)) return true;
  return within(a + 1, b + 1, edits - 1) || within(a + 1, b, edits - 1) || within(a, b + 1, edits - 1);
}

const symbol *scope_require(context *c, const scope *s, const char *name, place where) {
  const symbol *found = scope_find(s, name);
  if (found != NULL) return found;
  for (int edits = 1; edits <= 2 && (size_t)edits * 2 < strlen(name); edits++) {
    for (const scope *outer = s; outer != NULL; outer = outer->parent) {
      for (const symbol *known = outer->first; known != NULL; known = known->next) {
        if (within(name, known->name, edits))
          refuse(c, where, "'%s' is not defined; did you mean '%s'?", name, known->name);
      }
    }
  }
  refuse(c, where, "'%s' is not defined", name);
}

static symbol *copy(context *c, const char *name, symbol meaning) {
  symbol *added = NEW(c, symbol, 1);
  *added = meaning;
  added->name = name;
  return added;
}

symbol *scope_define(context *c, scope *s, const char *name, place where, symbol meaning) {
  if (find_here(s, name) != NULL) refuse(c, where, "'%s' is defined already; choose another name", name);
  meaning.next = s->first;
  s->first = copy(c, name, meaning);
  names_add(c, &s->defined, name, s->first);
  return s->first;
}

symbol *scope_define_member(context *c, scope *s, const char *name, int member, place where, symbol meaning) {
  scope *keeper = s->keeper != NULL ? s->keeper : s;
  const symbol *family = find_here(keeper, name);
  if (family == NULL || family->kind != SYMBOL_FAMILY) {
    family = scope_define(c, keeper, name, where, (symbol){.kind = SYMBOL_FAMILY, .members = NEW(c, symbol *, 1)});
  }
  symbol **last = family->members;
  for (; *last != NULL; last = &(*last)->next) {
    spend(c, where, 1);
    if ((*last)->number == member) refuse(c, where, "'%s{%d}' is defined already", name, member);
  }
  meaning.number = member;
  meaning.next = NULL;
  return *last = copy(c, printed(c, "%s_%d", name, member), meaning);
}

const symbol *family_member(const symbol *family, int member) {
  const symbol *known = *family->members;
  while (known != NULL && known->number != member) known = known->next;
  return known;
}
