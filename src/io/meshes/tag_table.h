/* What each tag of a mesh file means, where it was met, and what to tell the user if the two do not fit. */
#pragma once

#include "meshes/mesh_file.h"
#include "meshes/mesh_source.h"

typedef struct side_tally {
  int64_t count;
  local_index first;
} side_tally;

typedef struct tag_entry {
  int32_t tag;
  boundary kind;             /* From the rule or by default. An inner kind sets no condition on outer faces. */
  const boundary_rule *rule; /* Or NULL. */
  side_tally inner, outer;
  side_tally bare;         /* The outer faces to which no tag gives a condition. */
  bool bare_is_not_ground; /* One of the bare faces does not face up. */
} tag_entry;

typedef struct tag_table {
  const char *path;
  const mesh_source *source;
  const boundary_rule *rules;
  int rule_count;
  tag_entry *entries; /* By rising tag. Tag 0 stands for outer faces that have none. */
  int64_t count;
} tag_table;

/* Borrows the path, the source and the rules. Free `out` after a failure too. */
status tag_table_create(const char *path, const mesh_source *source, const boundary_rule *rules, int rule_count,
                        tag_table *out, error *err);

tag_entry *tag_table_find(const tag_table *table, int32_t tag);

/* Once the faces are tallied: refuses rules that match nothing, and tags that need a rule, with a `boundaries` line
 * that would run the mesh. */
status tag_table_check(const tag_table *table, error *err);

/* Whether tag_table_check would pass. It reads only the tallies' counts, and no mesh. */
bool tag_table_accepts(const tag_table *table);

void tag_table_free(tag_table *table); /* Accepts a zeroed table. */
