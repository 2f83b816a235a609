/* Reads a mesh file on several ranks.
 *
 * They first try to read a slice each. That serves a PUML mesh that is in order and not periodic. In any other case
 * rank 0 reads the whole file, so a refusal is the very one that a single rank gives; unless it is too large for
 * that. */
#include "meshes/mesh_file.h"

#include "base/alloc.h"
#include "mesh/build.h"
#include "mesh/overlap.h"
#include "meshes/tag_table.h"

#include <stdlib.h>
#include <string.h>

/* The side of the slice that a face of the rows is: the one opposite the vertex that it lacks. */
static int face_number(const mesh_slice *s, const tagged_face *face) {
  const local_index *v = face->vertices, *corners = s->mesh.cells[face->cell];
  for (int f = 0; f + 1 < CELL_FACES; f++) {
    const global_id id = s->vertex_id[corners[f]];
    if (id != v[0] && id != v[1] && id != v[2]) return f;
  }
  return CELL_FACES - 1;
}

/* A *use* is twice a tag, plus 1 on an outer face. Tag 0 is that of an outer face without one. */
static int64_t list_uses(const mesh_slice *s, int32_t (*tags)[CELL_FACES], global_id *uses) {
  int64_t count = 0;
  for (local_index cell = 0; cell < s->mesh.cell_count; cell++)
    for (int f = 0; f < CELL_FACES; f++) {
      const global_id use = 2 * (global_id)tags[cell][f] + (slice_neighbour_side(s, cell, f) == NO_SIDE);
      if (use != 0) uses[count++] = use;
    }
  return ids_sort(uses, count);
}

/* Gives every rank the uses of the whole mesh. Free *all after a failure too. */
static status gather_uses(const comm *ranks, const mesh_slice *s, int32_t (*tags)[CELL_FACES], global_id **all,
                          int64_t *count, error *err) {
  global_id *own = alloc_array((int64_t)CELL_FACES * s->mesh.cell_count, sizeof *own);
  comm_received received = {0};
  status st = comm_agree(ranks, own != NULL ? OK : fail_memory(err), err);
  if (st == OK) st = comm_gather(ranks, own, list_uses(s, tags, own), sizeof *own, &received, err);
  free(own);
  if (st != OK) return st;
  *count = comm_reduce_integer(ranks, COMM_SUM, ids_sort(received.items, received.count));
  *all = alloc_array(*count, sizeof **all);
  st = comm_agree(ranks, *all != NULL ? OK : fail_memory(err), err);
  if (st == OK && comm_rank(ranks) == 0) memcpy(*all, received.items, (size_t)*count * sizeof **all);
  if (st == OK) comm_broadcast(ranks, 0, *all, (size_t)*count * sizeof **all);
  comm_received_free(&received);
  return st;
}

/* The tallies say only whether a tag is met, which is all that decides whether the mesh can run. The faces of `rows`
 * are replaced by one for each use, from which the table takes its tags. */
static status check_uses(const char *path, mesh_source *rows, const global_id *uses, int64_t count,
                         const boundary_rule *rules, int rule_count, tag_table *table, error *err) {
  rows->face_count = 0;
  for (int64_t i = 0; i < count; i++)
    TRY(mesh_source_add_face(rows, (const local_index[3]){0}, (int32_t)(uses[i] / 2), err));
  TRY(tag_table_create(path, rows, rules, rule_count, table, err));
  bool periodic = false;
  for (int64_t i = 0; i < count; i++) {
    tag_entry *e = tag_table_find(table, (int32_t)(uses[i] / 2));
    const bool outer = uses[i] % 2 == 1;
    (outer ? &e->outer : &e->inner)->count++;
    e->bare.count += outer && boundary_is_inner(e->kind);
    periodic |= outer && e->kind == BOUNDARY_PERIODIC;
  }
  if (!periodic && tag_table_accepts(table)) return OK;
  if (periodic) return fail_at(err, BAD_INPUT, path, 0, "it has periodic faces, which one rank must join");
  return fail_at(err, BAD_INPUT, path, 0, "its codes do not fit the config's `boundaries`");
}

static void set_kinds(const tag_table *table, int32_t (*tags)[CELL_FACES], mesh_slice *s) {
  for (local_index cell = 0; cell < s->mesh.cell_count; cell++)
    for (int f = 0; f < CELL_FACES; f++) {
      const bool is_outer = slice_neighbour_side(s, cell, f) == NO_SIDE;
      if (!is_outer && tags[cell][f] == 0) continue;
      const boundary kind = tag_table_find(table, tags[cell][f])->kind;
      if (is_outer || boundary_is_fault(kind)) s->mesh.boundary[cell][f] = (uint8_t)kind;
    }
}

/* The cell across each fault face must have the same code for it. */
static status check_faults(const comm *ranks, const char *path, const mesh_slice *s, int32_t (*tags)[CELL_FACES],
                           error *err) {
  const local_index sides = CELL_FACES * s->mesh.cell_count;
  int64_t count = 0;
  for (local_index side = 0; side < sides; side++) count += boundary_is_fault(mesh_boundary(&s->mesh, side));
  global_id *cells = alloc_array(count, sizeof *cells);
  int32_t(*across)[CELL_FACES] = alloc_array(count, sizeof *across);
  status st = comm_agree(ranks, cells != NULL && across != NULL ? OK : fail_memory(err), err);
  if (st != OK) goto done;
  count = 0;
  for (local_index side = 0; side < sides; side++)
    if (boundary_is_fault(mesh_boundary(&s->mesh, side)))
      cells[count++] = slice_neighbour_side(s, side / CELL_FACES, side % CELL_FACES) / CELL_FACES;
  count = ids_sort(cells, count);
  st = runs_fetch(ranks, s->starts, tags, sizeof *tags, cells, count, across, err);
  for (local_index side = 0; side < sides && st == OK; side++) {
    if (!boundary_is_fault(mesh_boundary(&s->mesh, side))) continue;
    const global_id other = slice_neighbour_side(s, side / CELL_FACES, side % CELL_FACES);
    if (across[ids_find(cells, count, other / CELL_FACES)][other % CELL_FACES] !=
        tags[side / CELL_FACES][side % CELL_FACES])
      st = fail_at(err, BAD_INPUT, path, 0, "a face has a fault's code in only one of its two cells");
  }
  st = comm_agree(ranks, st, err);
done:
  free(cells);
  free(across);
  return st;
}

static status set_boundaries(const comm *ranks, const char *path, mesh_source *rows, const boundary_rule *rules,
                             int rule_count, mesh_slice *s, error *err) {
  tag_table table = {0};
  global_id *uses = NULL;
  int64_t count = 0;
  int32_t(*tags)[CELL_FACES] = alloc_array(s->mesh.cell_count, sizeof *tags);
  status st = comm_agree(ranks, tags != NULL ? OK : fail_memory(err), err);
  for (int64_t i = 0; i < rows->face_count && st == OK; i++)
    tags[rows->faces[i].cell][face_number(s, &rows->faces[i])] = rows->faces[i].tag;
  if (st == OK) st = gather_uses(ranks, s, tags, &uses, &count, err);
  if (st == OK) st = comm_agree(ranks, check_uses(path, rows, uses, count, rules, rule_count, &table, err), err);
  if (st == OK) {
    set_kinds(&table, tags, s);
    st = check_faults(ranks, path, s, tags, err);
  }
  tag_table_free(&table);
  free(uses);
  free(tags);
  return st;
}

static status read_own_slice(const comm *ranks, const char *path, const boundary_rule *rules, int rule_count,
                             mesh_slice *out, error *err) {
  mesh_source rows = {0};
  char *puml = NULL;
  status st = comm_agree(ranks, puml_find(path, &puml, err), err);
  if (st == OK) st = comm_agree(ranks, puml_read_rows(ranks, puml, &rows, err), err);
  free(puml);
  if (st == OK) st = slice_connect(ranks, &rows.mesh, out, err);
  if (st == OK) st = set_boundaries(ranks, path, &rows, rules, rule_count, out, err);
  mesh_source_free(&rows);
  return st == OK ? mesh_check_overlap(ranks, out, err) : st;
}

/* `err` has the slices' objection, which stands if one rank cannot read the mesh instead. */
static status check_whole_size(const char *path, error *err) {
  static const char remedy[] = "mend that, or use a coarser mesh";
  error size;
  if (mesh_check_size(mesh_file_cell_count(path), 0, remedy, &size) == OK) return OK;
  return fail(err, BAD_INPUT, "%s. One rank cannot read it all instead: %s", err->message, size.message);
}

status mesh_file_read_slices(const comm *ranks, const char *path, const boundary_rule *rules, int rule_count,
                             mesh_checks checks, mesh_slice *out, error *err) {
  *out = (mesh_slice){0};
  if (comm_size(ranks) > 1) {
    const status sliced = read_own_slice(ranks, path, rules, rule_count, out, err);
    if (sliced != BAD_INPUT) return sliced;
    slice_free(out);
    const status st = comm_agree(ranks, comm_rank(ranks) == 0 ? check_whole_size(path, err) : OK, err);
    if (st != OK) return st;
  }
  mesh whole = {0};
  const status st = comm_rank(ranks) == 0 ? mesh_file_read(path, rules, rule_count, checks, &whole, err) : OK;
  const status agreed = comm_agree(ranks, st, err);
  return agreed == OK ? slice_from_whole(ranks, &whole, out, err) : agreed;
}
