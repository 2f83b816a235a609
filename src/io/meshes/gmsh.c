/* Gmsh's MSH format, versions 2.2 and 4.1, as text or binary. Partitions are read as one mesh. */
#include "meshes/mesh_source.h"

#include "base/alloc.h"
#include "base/numbers.h"
#include "meshes/gmsh_tags.h"
#include "text/text.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SURFACE = 2, VOLUME = 3, TAG_OFFSET = 100, SEVERAL_PARTITIONS = -1 };

#define SAVE_AS_41 "save it with `gmsh -format msh41`"

typedef struct element_kind {
  int type, dimension, nodes;
} element_kind;

/* The point, then lines, triangles and tetrahedra of orders 1 to 4. */
static const element_kind KINDS[] = {{15, 0, 1},  {1, 1, 2},   {8, 1, 3},   {26, 1, 4},  {27, 1, 5},
                                     {2, 2, 3},   {9, 2, 6},   {21, 2, 10}, {23, 2, 15}, {4, 3, 4},
                                     {11, 3, 10}, {29, 3, 20}, {30, 3, 35}};

typedef struct node {
  int64_t id;
  double position[3];
} node;

typedef struct reader {
  gmsh_scanner scanner;
  bool version_4, binary;
  node *nodes; /* Sorted by id. */
  int64_t node_count, node_capacity;
  gmsh_tags groups;     /* In version 4.1: the physical groups of each entity, */
  gmsh_tags partitions; /* and the partition of each volume. */
  gmsh_tags wholes;     /* Of each physical group that is one partition's share of another: that other. */
  int64_t cell_capacity, group_capacity;
  mesh_source *out;
} reader;

/* version is_binary size_of_size_t [the int 1, in binary] */
static void read_format(reader *r) {
  gmsh_scanner *s = &r->scanner;
  const double version = scan_double(s);
  r->version_4 = version == 4.1;
  if (!r->version_4 && !(version >= 2 && version <= 2.2))
    scan_refuse(s, "the file has version %.1f of Gmsh's format, not 2.2 or 4.1; " SAVE_AS_41, version);
  r->binary = scan_int(s) != 0;
  const int32_t size = scan_int(s);
  s->size_bytes = r->version_4 ? size : 4;
  if (!r->binary) return;
  scan_switch(s, true);
  s->swapped = false;
  const int32_t one = scan_int(s);
  s->swapped = one == 1 << 24;
  if ((one != 1 && !s->swapped) || (size != 8 && !(size == 4 && r->version_4)))
    scan_refuse(s, "the header of the binary data is damaged; " SAVE_AS_41);
}

/* With Mesh.PartitionOldStyleMsh2 = 0, partition 3's share of group 105 is a new group, _part{3}_physical{105}_dim{2}.
 * A name with several partitions is that of the faces between them, which are in no group of the user's. */
static bool read_share(reader *r, int32_t dimension, int32_t tag, const char *name) {
  char partitions[256], whole[10];
  if (sscanf(name, "_part{%255[0-9,]}_physical{%9[0-9]}", partitions, whole) != 2) return false;
  const int32_t group = strchr(partitions, ',') ? 0 : (int32_t)strtol(whole, NULL, 10);
  gmsh_tags_add(&r->scanner, &r->wholes, (gmsh_tag){dimension, tag, group});
  return true;
}

/* The sign of a physical tag is an orientation. */
static int32_t read_group(reader *r, int32_t dimension) {
  const int32_t tag = abs(scan_int(&r->scanner));
  return gmsh_tags_first(&r->wholes, dimension, tag, tag);
}

/* count {dimension tag "name"} */
static void read_names(reader *r) {
  gmsh_scanner *s = &r->scanner;
  mesh_source *out = r->out;
  for (int64_t left = scan_count(s); left > 0 && s->st == OK; left--) {
    const int32_t dimension = scan_int(s);
    const int32_t tag = scan_int(s);
    const gmsh_word name = scan_quoted(s);
    out->names = scan_grow(s, out->names, &out->name_capacity, out->name_count + 1, sizeof *out->names);
    if (s->st != OK) continue;
    char *copy = strndup(name.text, (size_t)name.length);
    if (!copy)
      s->st = fail_memory(s->err);
    else if (!read_share(r, dimension, tag, copy) && dimension == SURFACE)
      out->names[out->name_count++] = (tag_name){tag, copy};
    else
      free(copy);
  }
  gmsh_tags_sort(&r->wholes);
}

/* parent_dimension parent count {partition}. Returns whether the entity lies between partitions: it is then inside a
 * parent of a higher dimension, whose groups some versions of Gmsh give it. */
static bool read_parent(reader *r, int dimension, int32_t entity) {
  gmsh_scanner *s = &r->scanner;
  const int32_t parent_dimension = scan_int(s);
  scan_int(s);
  for (int64_t left = scan_count(s); left > 0 && s->st == OK; left--) {
    const int32_t partition = scan_int(s);
    if (dimension == VOLUME) gmsh_tags_add(s, &r->partitions, (gmsh_tag){dimension, entity, partition});
  }
  return parent_dimension > dimension;
}

/* entity [parent] position_or_box count {physical_tag} [count {bounding_entity}] */
static void read_entity(reader *r, int dimension, bool is_partitioned) {
  gmsh_scanner *s = &r->scanner;
  const int32_t entity = scan_int(s);
  const bool is_between = is_partitioned && read_parent(r, dimension, entity);
  for (int i = 0; i < (dimension == 0 ? 3 : 6); i++) scan_double(s);
  for (int64_t left = scan_count(s); left > 0 && s->st == OK; left--) {
    const int32_t group = read_group(r, dimension);
    if (!is_between) gmsh_tags_add(s, &r->groups, (gmsh_tag){dimension, entity, group});
  }
  for (int64_t left = dimension > 0 ? scan_count(s) : 0; left > 0 && s->st == OK; left--) scan_int(s);
}

/* [partitions count {ghost_entity partition}] points curves surfaces volumes {entity} */
static void read_entities(reader *r, bool are_partitioned) {
  gmsh_scanner *s = &r->scanner;
  scan_switch(s, r->binary);
  if (are_partitioned) {
    scan_size(s);
    for (int64_t left = 2 * scan_count(s); left > 0 && s->st == OK; left--) scan_int(s);
  }
  int64_t counts[4];
  for (int dimension = 0; dimension < 4; dimension++) counts[dimension] = scan_count(s);
  for (int dimension = 0; dimension < 4; dimension++)
    for (int64_t i = 0; i < counts[dimension] && s->st == OK; i++) read_entity(r, dimension, are_partitioned);
  gmsh_tags_sort(&r->groups);
  gmsh_tags_sort(&r->partitions);
}

/* blocks items least_id greatest_id: the start of $Nodes and $Elements in version 4.1. */
static int64_t read_block_count(reader *r) {
  gmsh_scanner *s = &r->scanner;
  scan_switch(s, r->binary);
  const int64_t blocks = scan_count(s);
  scan_count(s);
  scan_size(s);
  scan_size(s);
  return blocks;
}

static void read_node_id(reader *r) {
  gmsh_scanner *s = &r->scanner;
  const int64_t id = scan_size(s);
  r->nodes = scan_grow(s, r->nodes, &r->node_capacity, r->node_count + 1, sizeof *r->nodes);
  if (s->st == OK) r->nodes[r->node_count++].id = id;
}

static void read_position(reader *r, int64_t index) {
  gmsh_scanner *s = &r->scanner;
  for (int axis = 0; axis < 3 && s->st == OK; axis++) {
    const double value = scan_double(s);
    r->nodes[index].position[axis] = value;
    if (!isfinite(value))
      scan_refuse(s, "node %lld has %c = %g, which is not finite; write the mesh again", (long long)r->nodes[index].id,
                  'x' + axis, value);
  }
}

/* dimension entity is_parametric count {id} {x y z [parameters]} */
static void read_node_block(reader *r) {
  gmsh_scanner *s = &r->scanner;
  const int32_t dimension = scan_int(s);
  scan_int(s);
  const int32_t parameters = scan_int(s) != 0 ? dimension : 0;
  const int64_t first = r->node_count;
  for (int64_t left = scan_count(s); left > 0 && s->st == OK; left--) read_node_id(r);
  for (int64_t i = first; i < r->node_count; i++) {
    read_position(r, i);
    for (int k = 0; k < parameters && s->st == OK; k++) scan_double(s);
  }
}

static int compare_nodes(const void *left, const void *right) {
  const node *a = left, *b = right;
  return compare_int64(a->id, b->id);
}

/* 2.2: count {id x y z}. 4.1: header {block} */
static void read_nodes(reader *r) {
  gmsh_scanner *s = &r->scanner;
  if (r->node_count > 0) scan_refuse(s, "this is a second list of nodes; open the file in Gmsh and " SAVE_AS_41);
  int64_t left = r->version_4 ? read_block_count(r) : scan_count(s);
  scan_switch(s, r->binary);
  for (; left > 0 && s->st == OK; left--) {
    if (r->version_4) {
      read_node_block(r);
    } else {
      read_node_id(r);
      read_position(r, r->node_count - 1);
    }
  }
  if (s->st != OK || r->node_count == 0) return;
  if (r->node_count > INT32_MAX) scan_refuse(s, "there are more than %d nodes; use a coarser mesh", INT32_MAX);
  qsort(r->nodes, (size_t)r->node_count, sizeof *r->nodes, compare_nodes);
  for (int64_t i = 1; i < r->node_count; i++)
    if (r->nodes[i].id == r->nodes[i - 1].id)
      scan_refuse(s, "node %lld is listed twice above; write the mesh again", (long long)r->nodes[i].id);
}

static local_index find_node(reader *r, int64_t id) {
  if (id >= 1 && id <= r->node_count && r->nodes[id - 1].id == id) return (local_index)(id - 1);
  const node key = {.id = id};
  const node *found = r->nodes ? bsearch(&key, r->nodes, (size_t)r->node_count, sizeof key, compare_nodes) : NULL;
  if (found) return (local_index)(found - r->nodes);
  scan_refuse(&r->scanner, "an element names node %lld, which $Nodes lacks; write the mesh again", (long long)id);
  return 0;
}

static element_kind read_kind(reader *r) {
  const int32_t type = scan_int(&r->scanner);
  for (int i = 0; i < COUNT_OF(KINDS); i++)
    if (KINDS[i].type == type) return KINDS[i];
  scan_refuse(&r->scanner,
              "elements of type %d cannot be used, nor any hexahedra, prisms, pyramids or quadrangles; mesh with "
              "tetrahedra of order 1 to 4 only (in Gmsh, without Recombine)",
              type);
  return KINDS[0];
}

static void add_cell(reader *r, const local_index corners[4], int32_t group) {
  gmsh_scanner *s = &r->scanner;
  mesh *m = &r->out->mesh;
  if (m->cell_count == MAX_LOCAL_CELLS)
    scan_refuse(s, "there are more than %d cells; " GMSH_TOO_LARGE, MAX_LOCAL_CELLS);
  m->cells = scan_grow(s, m->cells, &r->cell_capacity, m->cell_count + 1, sizeof *m->cells);
  m->group = scan_grow(s, m->group, &r->group_capacity, m->cell_count + 1, sizeof *m->group);
  if (s->st != OK) return;
  memcpy(m->cells[m->cell_count], corners, sizeof *m->cells);
  m->group[m->cell_count++] = group;
}

/* {node}, the corners first. */
static void read_element(reader *r, element_kind kind, const gmsh_tag *groups, int64_t group_count) {
  gmsh_scanner *s = &r->scanner;
  local_index corners[4] = {0};
  for (int k = 0; k < kind.nodes; k++) {
    const int64_t id = scan_size(s);
    if (kind.dimension >= SURFACE && k <= kind.dimension) corners[k] = find_node(r, id);
  }
  if (kind.dimension == VOLUME) add_cell(r, corners, group_count > 0 ? groups[0].tag : 0);
  for (int64_t i = 0; kind.dimension == SURFACE && i < group_count && s->st == OK; i++)
    s->st = mesh_source_add_face(r->out, corners, groups[i].tag, s->err);
}

static void note_partition(reader *r, int32_t partition) {
  int32_t *only = &r->out->only_partition;
  if (partition > 0) *only = *only == 0 || *only == partition ? partition : SEVERAL_PARTITIONS;
}

/* {tag} {node}. The tags are the physical group, the entity, the number of partitions, and those, its own first. */
static void read_tagged_element(reader *r, element_kind kind, int64_t tag_count) {
  enum { OWN_PARTITION = 3 };
  gmsh_scanner *s = &r->scanner;
  const gmsh_tag group = {.tag = tag_count > 0 ? read_group(r, kind.dimension) : 0};
  for (int64_t i = 1; i < tag_count && s->st == OK; i++) {
    const int32_t tag = scan_int(s);
    if (i == OWN_PARTITION && kind.dimension == VOLUME) note_partition(r, tag);
  }
  read_element(r, kind, &group, 1);
}

/* Text: count {id type tag_count element}. Binary: count {type count tag_count {id element}} */
static void read_elements_2(reader *r) {
  gmsh_scanner *s = &r->scanner;
  int64_t left = scan_count(s);
  scan_switch(s, r->binary);
  while (left > 0 && s->st == OK) {
    if (!r->binary) scan_size(s);
    const element_kind kind = read_kind(r);
    const int64_t count = r->binary ? scan_count(s) : 1;
    const int64_t tag_count = scan_count(s);
    for (int64_t i = 0; i < count && s->st == OK; i++, left--) {
      if (r->binary) scan_size(s);
      read_tagged_element(r, kind, tag_count);
    }
  }
}

/* header {dimension entity type count {id element}} */
static void read_elements_4(reader *r) {
  gmsh_scanner *s = &r->scanner;
  for (int64_t blocks = read_block_count(r); blocks > 0 && s->st == OK; blocks--) {
    scan_int(s);
    const int32_t entity = scan_int(s);
    const element_kind kind = read_kind(r);
    int64_t group_count;
    const gmsh_tag *groups = gmsh_tags_find(&r->groups, kind.dimension, entity, &group_count);
    if (kind.dimension == VOLUME) note_partition(r, gmsh_tags_first(&r->partitions, VOLUME, entity, 0));
    if (kind.dimension == VOLUME && group_count > 1)
      scan_refuse(s, "volume %d is in the physical groups %d and %d, so it has two materials; put it in one", entity,
                  groups[0].tag, groups[1].tag);
    for (int64_t left = scan_count(s); left > 0 && s->st == OK; left--) {
      scan_size(s);
      read_element(r, kind, groups, group_count);
    }
  }
}

/* Returns false for a section of no interest, which is left unread. */
static bool read_section(reader *r, gmsh_word section) {
  if (word_is(section, "$MeshFormat"))
    read_format(r);
  else if (word_is(section, "$PhysicalNames"))
    read_names(r);
  else if (word_is(section, "$Entities"))
    read_entities(r, false);
  else if (word_is(section, "$Nodes"))
    read_nodes(r);
  else if (word_is(section, "$Elements"))
    (r->version_4 ? read_elements_4 : read_elements_2)(r);
  else if (word_is(section, "$PartitionedEntities"))
    read_entities(r, true);
  else
    return false;
  return true;
}

static status finish(reader *r, const char *path, error *err) {
  mesh *m = &r->out->mesh;
  if (m->cell_count == 0)
    return fail_at(err, BAD_INPUT, path, 0,
                   "the file has no tetrahedra; mesh with `gmsh -3`, and put every volume in a Physical Volume");
  m->vertices = alloc_array(r->node_count, sizeof *m->vertices);
  if (!m->vertices) return fail_memory(err);
  m->vertex_count = (local_index)r->node_count;
  for (int64_t i = 0; i < r->node_count; i++) memcpy(m->vertices[i], r->nodes[i].position, sizeof *m->vertices);
  return OK;
}

status gmsh_read(const char *path, const char *text, int64_t size, mesh_source *out, error *err) {
  reader r = {.scanner = {.path = path, .start = text, .at = text, .end = text + size, .err = err}, .out = out};
  gmsh_scanner *s = &r.scanner;
  if (strncmp(text, TEXT_UTF8_MARK, strlen(TEXT_UTF8_MARK)) == 0) s->at += strlen(TEXT_UTF8_MARK);
  out->tag_word = "tag";
  out->code_offset = TAG_OFFSET;
  /* Like Gmsh, pass over any text between sections. */
  for (gmsh_word word = scan_word(s); word.length > 0; word = scan_word(s))
    if (word.text[0] == '$') scan_end_section(s, word, !read_section(&r, word));
  const status st = s->st == OK ? finish(&r, path, err) : s->st;
  free(r.nodes);
  free(r.groups.items);
  free(r.partitions.items);
  free(r.wholes.items);
  return st;
}
