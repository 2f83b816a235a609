/* Walks the statements, and does those that only define names or repeat others. */
#include "check/checker.h"
#include "syntax/parse.h"

#include <string.h>

enum { STEPS_PER_STATEMENT = 200 };

static void check_file(checker *k, scope *s, const source *file) {
  const node *tree = parse_file(k->c, file);
  if (k->options->trees != NULL) tree_print(k->options->trees, tree);
  check_block(k, s, tree);
}

static const parameter *find_parameter(const parameter *parameters, int count, const char *name) {
  for (int i = count - 1; i >= 0; i--) {
    if (strcmp(parameters[i].name, name) == 0) return &parameters[i];
  }
  return NULL;
}

static void check_param(checker *k, scope *s, const node *n) {
  if (s->parent != NULL) refuse(k->c, n->where, "a param belongs at the top level of a file");
  const parameter *given = find_parameter(k->options->parameters, k->options->parameter_count, n->text);
  const double value = given != NULL ? given->value : evaluate(k->c, s, child(n, 0));
  scope_define(k->c, s, n->text, n->where, (symbol){.number = value});
  PUSH(k->c, k->program->parameters, (parameter){n->text, value});
}

/* A formula or a proc. */
static void define_callable(checker *k, scope *s, const node *n, symbol_kind kind) {
  for (int i = 0; i < child(n, 0)->children.count; i++) {
    if (node_bare_name(child(child(n, 0), i)) == NULL)
      refuse(k->c, child(child(n, 0), i)->where, "expected a parameter's name");
  }
  scope_define(k->c, s, n->text, n->where, (symbol){.kind = kind, .definition = n, .home = s});
}

static void check_def(checker *k, scope *s, const node *n) {
  if (child(n, 0) != NULL) {
    define_callable(k, s, n, SYMBOL_FORMULA);
  } else {
    scope_define(k->c, s, n->text, n->where, (symbol){.number = evaluate(k->c, s, child(n, 1))});
  }
}

static void take_pattern(checker *k, const scope *s, const node *name, tensor *t) {
  const symbol *like = look_up(k->c, s, name);
  if (t->storage != STORAGE_BATCHED && t->storage != STORAGE_SHARED) {
    refuse(k->c, name->where, "only a batched or shared tensor can be declared sparse");
  }
  if (like->kind != SYMBOL_TENSOR || like->tensor->storage != STORAGE_CONSTANT || like->fixed != 0 ||
      like->tensor->rank != t->rank || memcmp(like->tensor->extent, t->extent, sizeof t->extent) != 0) {
    refuse(k->c, name->where, "expected a constant with the same extents as '%s'", t->name);
  }
  t->nonzero = like->tensor->nonzero;
}

static void check_declare(checker *k, scope *s, const node *n) {
  storage kind = STORAGE_TEMPORARY;
  while (!node_is(n, storage_name(kind))) kind++;
  if ((kind == STORAGE_TEMPORARY) != (k->kernel != NULL)) {
    refuse(k->c, n->where, "'%s' belongs %s a kernel", n->text, k->kernel != NULL ? "outside" : "inside");
  }
  for (int i = 0; i < n->children.count; i++) {
    const node *declarator = child(n, i);
    tensor *t = declare_tensor(k->c, s, child(declarator, 0), kind);
    if (k->kernel != NULL) kernel_adopt(k->c, k->kernel, t)->region = current_region(k);
    t->is_local = k->kernel != NULL;
    if (node_is(declarator, "like")) take_pattern(k, s, child(declarator, 1), t);
    t->padded = node_is(declarator, "padded");
    t->interleaved = node_is(declarator, "interleaved");
    if ((t->padded || t->interleaved) && kind != STORAGE_POOL)
      refuse(k->c, declarator->where, "only a pool can be %s", declarator->text);
  }
}

static void check_module(checker *k, const scope *s, const node *n) {
  const char *outer = k->prefix;
  k->prefix = printed(k->c, "%s%s_", outer, n->text);
  check_block(k, &(scope){.parent = s}, child(n, 0));
  k->prefix = outer;
}

static void check_for(checker *k, scope *s, const node *n, int level) {
  const node *range = child(child(n, 0), level);
  if (range == NULL) {
    check_block(k, s, child(n, 1));
    return;
  }
  descend(k->c, range->where);
  for (int i = evaluate_whole(k->c, s, child(range, 0)), last = evaluate_whole(k->c, s, child(range, 1)); i <= last;
       i++) {
    spend(k->c, range->where, STEPS_PER_STATEMENT);
    symbol variable = {.name = range->text, .number = i};
    scope pass = scope_pass(s);
    scope_link(&pass, &variable);
    check_for(k, &pass, n, level + 1);
  }
  ascend(k->c);
}

static void check_if(checker *k, scope *s, const node *n) {
  const node *chosen = child(n, evaluate(k->c, s, child(n, 0)) != 0 ? 1 : 2);
  scope pass = scope_pass(s);
  if (chosen != NULL) check_block(k, &pass, chosen);
}

/* What an argument of a proc, or the right side of an alias, stands for: a tensor with some leading subscripts
 * fixed, a family, or a number. */
static symbol refer(checker *k, const scope *s, const node *n) {
  const bool named = n->kind == NODE_ACCESS && child(n, ACCESS_ARGUMENTS) == NULL &&
                     scope_find(s, child(n, ACCESS_NAME)->text) != NULL;
  symbol meaning = named ? *look_up(k->c, s, child(n, ACCESS_NAME)) : (symbol){0};
  if (meaning.kind == SYMBOL_NUMBER) return (symbol){.number = evaluate(k->c, s, n)};
  const node *subscripts = child(n, ACCESS_SUBSCRIPTS);
  if (subscripts == NULL) return meaning;
  if (meaning.tensor == NULL || meaning.fixed + subscripts->children.count > meaning.tensor->rank) {
    refuse(k->c, n->where, "'%s' does not have this many dimensions", meaning.name);
  }
  int *position = NEW(k->c, int, MAX_RANK);
  for (int d = 0; d < meaning.fixed; d++) position[d] = meaning.position[d];
  for (int i = 0; i < subscripts->children.count; i++, meaning.fixed++) {
    position[meaning.fixed] = evaluate_position(k->c, s, child(subscripts, i), meaning.tensor, meaning.fixed);
  }
  meaning.position = position;
  return meaning;
}

static void check_alias(checker *k, scope *s, const node *n) {
  const symbol meaning = refer(k, s, child(n, 1));
  if (meaning.kind != SYMBOL_TENSOR) refuse(k->c, child(n, 1)->where, "an alias names a tensor; use def for a number");
  define(k->c, s, child(n, 0), meaning);
}

static void check_call(checker *k, const scope *s, const node *access) {
  const symbol *proc = look_up(k->c, s, child(access, ACCESS_NAME));
  if (proc->kind != SYMBOL_PROC) refuse(k->c, access->where, "'%s' is not a proc", proc->name);
  const node *parameters = child(proc->definition, 0);
  const node *arguments = child(access, ACCESS_ARGUMENTS);
  require_arguments(k->c, access, parameters->children.count);
  scope inner = {.parent = proc->home};
  for (int i = 0; i < parameters->children.count; i++) {
    const node *name = child(parameters, i);
    scope_define(k->c, &inner, node_bare_name(name), name->where, refer(k, s, child(arguments, i)));
  }
  check_block(k, &inner, child(proc->definition, 1));
}

static void check_placement(const checker *k, const node *n) {
  const bool computes = n->kind == NODE_WHEN || n->kind == NODE_EACH || n->kind == NODE_LET || n->kind == NODE_ASSIGN;
  const bool outermost =
      n->kind == NODE_KERNEL || n->kind == NODE_ADJOINT || n->kind == NODE_GROUP || n->kind == NODE_MODULE;
  const bool declares = n->kind == NODE_CONST || n->kind == NODE_DECLARE;
  if (k->constant != NULL && (computes || outermost || declares)) {
    refuse(k->c, n->where, "a constant's block takes entries, such as [0, 1] = 2;");
  }
  if (k->constant == NULL && n->kind == NODE_ENTRY) refuse(k->c, n->where, "an entry belongs in a constant's block");
  if (k->kernel == NULL && computes) refuse(k->c, n->where, "this belongs inside a kernel");
  if (k->kernel != NULL && outermost) refuse(k->c, n->where, "this cannot be inside a kernel");
}

static void check_statement(checker *k, scope *s, const node *n) {
  spend(k->c, n->where, STEPS_PER_STATEMENT);
  check_placement(k, n);
  switch (n->kind) {
  case NODE_INCLUDE: check_file(k, s, source_load(k->c, n->where, n->text)); break;
  case NODE_PARAM: check_param(k, s, n); break;
  case NODE_DEF: check_def(k, s, n); break;
  case NODE_REQUIRE:
    if (evaluate(k->c, s, child(n, 0)) == 0) refuse(k->c, n->where, "%s", n->text);
    break;
  case NODE_CONST: check_constant(k, s, n); break;
  case NODE_ENTRY: check_entry(k, s, n); break;
  case NODE_DECLARE: check_declare(k, s, n); break;
  case NODE_MODULE: check_module(k, s, n); break;
  case NODE_PROC: define_callable(k, s, n, SYMBOL_PROC); break;
  case NODE_GROUP:
    scope_define(k->c, s, n->text, n->where, (symbol){.kind = SYMBOL_GROUP, .definition = n, .home = s});
    break;
  case NODE_KERNEL: check_kernel(k, s, n); break;
  case NODE_ADJOINT: check_adjoint(k, s, n); break;
  case NODE_FOR: check_for(k, s, n, 0); break;
  case NODE_IF: check_if(k, s, n); break;
  case NODE_WHEN:
  case NODE_EACH: check_region(k, s, n); break;
  case NODE_ALIAS: check_alias(k, s, n); break;
  case NODE_CALL: check_call(k, s, child(n, 0)); break;
  default: check_assignment(k, s, n);
  }
}

void check_block(checker *k, scope *s, const node *block) {
  descend(k->c, block->where);
  for (int i = 0; i < block->children.count; i++) check_statement(k, s, child(block, i));
  ascend(k->c);
}

program *check_program(context *c, const source *file, const check_options *options) {
  checker k = {.c = c, .program = NEW(c, program, 1), .options = options, .prefix = ""};
  check_file(&k, &(scope){0}, file);
  for (int i = 0; i < options->parameter_count; i++) {
    const char *name = options->parameters[i].name;
    if (find_parameter(k.program->parameters.at, k.program->parameters.count, name) == NULL) {
      refuse(c, (place){0}, "%s has no param named '%s'", file->path, name);
    }
  }
  if (k.program->kernels.count + k.program->adjoints.count == 0)
    refuse(c, (place){file, 0}, "this program has no kernel");
  return k.program;
}
