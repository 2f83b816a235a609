#include "meshes/tag_table.h"

#include "base/alloc.h"
#include "base/numbers.h"
#include "mesh/geometry.h"
#include "text/text.h"

#include <stdlib.h>
#include <string.h>

/* How many tags a message has room to explain, and to list. */
enum { MOST_EXPLAINED = 3, MOST_LISTED = 20 };

static int64_t code_of(const tag_table *table, const tag_entry *e) {
  return (int64_t)e->tag - table->source->code_offset;
}

static boundary default_kind(const tag_table *table, const tag_entry *e) {
  if (e->tag == 0) return table->source->untagged_is_periodic ? BOUNDARY_PERIODIC : BOUNDARY_NONE;
  const int64_t code = code_of(table, e);
  switch (code) {
  case CODE_FREE: return BOUNDARY_FREE_SURFACE;
  case CODE_GRAVITY: return BOUNDARY_SEA_SURFACE;
  case CODE_ABSORBING: return BOUNDARY_ABSORBING;
  case CODE_PERIODIC: return BOUNDARY_PERIODIC;
  default: return is_fault_tag(code) ? boundary_of_fault((int)code) : BOUNDARY_NONE;
  }
}

/* What the word `fault` in a rule means for a tag. */
static boundary own_fault(const tag_table *table, const tag_entry *e) {
  const int32_t code = mesh_source_code(table->source, e->tag);
  return is_fault_tag(code) ? boundary_of_fault(code) : BOUNDARY_FAULT;
}

/* What SeisSol takes the tag for, if that cannot be simulated here; or NULL. */
static const char *foreign_meaning(const tag_table *table, const tag_entry *e) {
  const int64_t code = code_of(table, e);
  switch (code) {
  case CODE_DIRICHLET: return "a Dirichlet boundary";
  case CODE_ANALYTICAL: return "an analytical boundary";
  default: return code > BOUNDARY_LAST_TAG ? "a fault with a tag above 255" : NULL;
  }
}

static const char *name_of(const tag_table *table, const tag_entry *e) {
  for (int64_t i = 0; i < table->source->name_count; i++)
    if (table->source->names[i].tag == e->tag) return table->source->names[i].name;
  return NULL;
}

static bool rule_names(const tag_table *table, const boundary_rule *rule, const tag_entry *e) {
  char *rest;
  if (strtoll(rule->key, &rest, 10) == e->tag && rest > rule->key && *rest == 0) return true;
  const char *name = e->tag == 0 ? "untagged" : name_of(table, e);
  return name && strcmp(rule->key, name) == 0;
}

static status assign_kind(const tag_table *table, tag_entry *e, error *err) {
  const boundary_rule *rules = table->rules;
  e->kind = default_kind(table, e);
  for (int i = 0; i < table->rule_count; i++) {
    if (!rule_names(table, &rules[i], e)) continue;
    const boundary kind = rules[i].kind == RULE_ANY_FAULT ? own_fault(table, e) : rules[i].kind;
    if (e->rule && e->kind != kind)
      return fail_at(err, BAD_INPUT, rules[i].origin, rules[i].line,
                     "the boundaries `%s` and `%s` are the same faces of %s, but differ; keep one", e->rule->key,
                     rules[i].key, table->path);
    e->rule = &rules[i];
    e->kind = kind;
  }
  return OK;
}

/* Serves for entries too, which start with their tag. */
static int compare_tags(const void *left, const void *right) {
  return compare_int64(*(const int32_t *)left, *(const int32_t *)right);
}

status tag_table_create(const char *path, const mesh_source *source, const boundary_rule *rules, int rule_count,
                        tag_table *out, error *err) {
  *out = (tag_table){.path = path, .source = source, .rules = rules, .rule_count = rule_count};
  int32_t *tags = alloc_array(source->face_count + 1, sizeof *tags);
  if (!tags) return fail_memory(err);
  for (int64_t i = 0; i < source->face_count; i++) tags[i + 1] = source->faces[i].tag;
  qsort(tags, (size_t)source->face_count + 1, sizeof *tags, compare_tags);
  for (int64_t i = 0; i <= source->face_count; i++)
    if (i == 0 || tags[i] != tags[out->count - 1]) tags[out->count++] = tags[i];
  out->entries = alloc_array(out->count, sizeof *out->entries);
  status st = out->entries ? OK : fail_memory(err);
  for (int64_t i = 0; i < out->count && st == OK; i++) {
    out->entries[i].tag = tags[i];
    st = assign_kind(out, &out->entries[i], err);
  }
  free(tags);
  return st;
}

tag_entry *tag_table_find(const tag_table *table, int32_t tag) {
  return bsearch(&tag, table->entries, (size_t)table->count, sizeof *table->entries, compare_tags);
}

#define append(err, ...) text_append((err)->message, sizeof(err)->message, __VA_ARGS__)

static void append_key(const tag_table *table, const tag_entry *e, bool with_name, error *err) {
  if (e->tag == 0)
    append(err, "untagged");
  else
    append(err, "%d", e->tag);
  const char *name = with_name ? name_of(table, e) : NULL;
  if (name) append(err, " (%.40s)", name);
}

static bool is_used(const tag_entry *e) { return e->inner.count + e->outer.count > 0; }

static status check_rule(const tag_table *table, const boundary_rule *rule, error *err) {
  for (int64_t i = 0; i < table->count; i++)
    if (is_used(&table->entries[i]) && rule_names(table, rule, &table->entries[i])) return OK;
  error_set(err, rule->origin, rule->line, "the boundary `%s` matches no face of %s; remove it, or use one of",
            rule->key, table->path);
  for (int64_t i = 0, listed = 0; i < table->count; i++) {
    if (!is_used(&table->entries[i])) continue;
    append(err, "%s", listed++ == 0 ? ": " : ", ");
    append_key(table, &table->entries[i], true, err);
  }
  return BAD_INPUT;
}

/* The faces that keep the mesh from running, or NULL. A rule is the user's word that inner faces may stay joined. */
static const side_tally *trouble(const tag_table *table, const tag_entry *e) {
  if (e->bare.count > 0) return &e->bare;
  if (boundary_is_fault(e->kind)) return e->outer.count > 0 ? &e->outer : NULL;
  if (e->rule) return boundary_is_outer(e->kind) && e->outer.count == 0 ? &e->inner : NULL;
  if (e->inner.count > 0 && e->kind != BOUNDARY_PERIODIC) return &e->inner;
  return e->outer.count > 0 && foreign_meaning(table, e) ? &e->outer : NULL;
}

static boundary remedy(const tag_table *table, const tag_entry *e) {
  if (!trouble(table, e)) return e->kind;
  if (e->bare.count == 0) return e->outer.count > 0 && !boundary_is_fault(e->kind) ? e->kind : BOUNDARY_NONE;
  if (code_of(table, e) == CODE_GRAVITY) return BOUNDARY_SEA_SURFACE;
  return e->bare_is_not_ground ? BOUNDARY_ABSORBING : BOUNDARY_FREE_SURFACE;
}

static void append_remedy(const tag_table *table, const tag_entry *e, error *err) {
  const boundary kind = remedy(table, e);
  if (boundary_is_fault(kind) && kind != own_fault(table, e))
    append(err, ": {fault: %d}", boundary_fault_tag(kind));
  else
    append(err, ": %s", mesh_boundary_name(kind));
}

static void explain(const tag_table *table, const tag_entry *e, const side_tally *faces, error *err) {
  double center[3];
  mesh_side_center(&table->source->mesh, faces->first, center);
  append(err, "%lld %s face(s), as at " POINT_FORMAT ", ", (long long)faces->count,
         faces == &e->inner ? "inner" : "outer", POINT_VALUES(center));
  if (e->tag == 0) {
    append(err, "are untagged (if that is inside the model, a volume is missing there); ");
    return;
  }
  append(err, "have %s ", table->source->tag_word);
  append_key(table, e, true, err);
  if (boundary_is_outer(e->kind))
    append(err, ", but only an outer face can be %s, and inner ones stay joined; ", mesh_boundary_name(e->kind));
  else if (boundary_is_fault(e->kind))
    append(err, ", but a fault needs a cell on each side; ");
  else if (e->rule)
    append(err, ", but only an inner face can be locked; ");
  else if (foreign_meaning(table, e))
    append(err, ", %s, which is not simulated; ", foreign_meaning(table, e));
  else
    append(err, ", which has no meaning by default; ");
}

bool tag_table_accepts(const tag_table *table) {
  error unused;
  for (int i = 0; i < table->rule_count; i++)
    if (check_rule(table, &table->rules[i], &unused) != OK) return false;
  for (const tag_entry *e = table->entries; e < table->entries + table->count; e++)
    if (trouble(table, e)) return false;
  return true;
}

status tag_table_check(const tag_table *table, error *err) {
  for (int i = 0; i < table->rule_count; i++)
    if (check_rule(table, &table->rules[i], err) != OK) return BAD_INPUT;
  int64_t troubled = 0, listed = 0;
  for (const tag_entry *e = table->entries; e < table->entries + table->count; e++) {
    if (!trouble(table, e)) continue;
    if (troubled == 0) error_set(err, table->path, 0, "%s", "");
    if (troubled++ < MOST_EXPLAINED) explain(table, e, trouble(table, e), err);
  }
  if (troubled == 0) return OK;
  if (troubled > MOST_EXPLAINED) append(err, "and %lld more like these; ", (long long)troubled - MOST_EXPLAINED);
  append(err, "to run the mesh anyway, check and write `boundaries: {");
  for (const tag_entry *e = table->entries; e < table->entries + table->count; e++) {
    if ((!e->rule && !trouble(table, e)) || listed++ >= MOST_LISTED) continue;
    append(err, "%s", listed > 1 ? ", " : "");
    append_key(table, e, false, err);
    append_remedy(table, e, err);
  }
  append(err, "%s}`", listed > MOST_LISTED ? ", ..." : "");
  return BAD_INPUT;
}

void tag_table_free(tag_table *table) {
  free(table->entries);
  *table = (tag_table){0};
}
