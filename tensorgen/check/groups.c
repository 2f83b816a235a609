/* Named groups of descriptors. */
#include "check/checker.h"
#include "check/number.h"

enum { STEPS_PER_DESCRIPTOR = 200 };

static void expand(context *c, const scope *s, const node *list, bool grouped, written_descriptors *out) {
  descend(c, list->where);
  for (int i = 0; i < list->children.count; i++) {
    const node *n = child(list, i);
    spend(c, n->where, STEPS_PER_DESCRIPTOR);
    if (n->kind == NODE_IF) {
      if (evaluate(c, s, child(n, 0)) == 0) continue;
      n = child(n, 1);
    }
    if (child(n, 0) != NULL) {
      PUSH(c, *out, (written_descriptor){n, s, grouped});
      continue;
    }
    if (mode_named(n) != 0 && scope_find(s, n->text) == NULL)
      refuse(c, n->where, "name the tensors after '%s'", n->text);
    const symbol *group = scope_require(c, s, n->text, n->where);
    if (group->kind != SYMBOL_GROUP)
      refuse(c, n->where, "'%s' is not a group; put read, write, readwrite, increment, min or max before it", n->text);
    expand(c, group->home, child(group->definition, 0), true, out);
  }
  ascend(c);
}

written_descriptors expand_groups(context *c, const scope *s, const node *list) {
  written_descriptors all = {0};
  expand(c, s, list, false, &all);
  return all;
}
