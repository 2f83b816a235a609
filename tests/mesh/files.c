#include "files.h"

#include "../support/worst.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

const char *scratch_path(const char *name) {
  mkdir("meshes", S_IRWXU);
  return formatted("meshes/%s", name);
}

const char *scratch_write(const char *name, const void *bytes, size_t size) {
  const char *path = scratch_path(name);
  remove(path);
  write_bytes(path, bytes, size);
  return path;
}

status read_mesh(const char *path, const char *rules, mesh *m) {
  enum { MOST = 8 };
  char keys[MOST][32], word[32];
  boundary_rule list[MOST];
  int count = 0;
  for (int used; count < MOST && sscanf(rules, "%31[^:]: %31[a-z_]%n", keys[count], word, &used) == 2; count++) {
    boundary kind = BOUNDARY_NONE;
    while (kind < BOUNDARY_FAULT && strcmp(mesh_boundary_name(kind), word) != 0) kind++;
    if (kind == BOUNDARY_FAULT) kind = RULE_ANY_FAULT;
    list[count] = (boundary_rule){keys[count], kind, "run.yaml", count + 1};
    rules += used;
    rules += strspn(rules, ", ");
  }
  mesh_free(m);
  return mesh_file_read(path, list, count, MESH_MUST_BE_JOINED, m, &err);
}

void read_as_offered(const char *path, const char *rules, const char *offered, mesh *m) {
  char line[256];
  snprintf(line, sizeof line, "`boundaries: {%s}`", offered);
  assert_refused(read_mesh(path, rules, m), line);
  assert_ok(read_mesh(path, offered, m));
}

void assert_same_mesh(const mesh *a, const mesh *b) {
  cr_assert(a->cell_count == b->cell_count && a->vertex_count == b->vertex_count);
  const size_t cells = (size_t)a->cell_count;
  cr_assert_eq(memcmp(a->group, b->group, cells * sizeof *a->group), 0);
  cr_assert_eq(memcmp(a->neighbour_side, b->neighbour_side, cells * sizeof *a->neighbour_side), 0);
  cr_assert_eq(memcmp(a->boundary, b->boundary, cells * sizeof *a->boundary), 0);
  double worst = 0;
  for (size_t cell = 0; cell < cells; cell++)
    for (int k = 0; k < 12; k++)
      worst =
          worse_of(worst, fabs(a->vertices[a->cells[cell][k / 3]][k % 3] - b->vertices[b->cells[cell][k / 3]][k % 3]));
  cr_assert_lt(worst, 1e-9);
}

void assert_survives_damage(const char *path, int trials) {
  static unsigned char bytes[1 << 16];
  FILE *file = fopen(path, "rb");
  cr_assert_not_null(file);
  const size_t size = fread(bytes, 1, sizeof bytes, file);
  fclose(file);
  cr_assert(size > 2 && size < sizeof bytes);
  uint64_t seed = 5;
  mesh m = {0};
  for (int trial = 0; trial < trials; trial++) {
    const size_t at = (size_t)(random_unit(&seed) * (double)(size - 2));
    assert_refused(read_mesh(scratch_write("damaged", bytes, at), "", &m), "/damaged");
    const unsigned char old = bytes[at];
    bytes[at] = (unsigned char)(trial % 2 ? 256 * random_unit(&seed) : '0' + 10 * random_unit(&seed));
    const status st = read_mesh(scratch_write("damaged", bytes, size), "", &m);
    cr_assert(st == OK ? mesh_is_valid(&m) : st == BAD_INPUT, "byte %zu: %s", at, err.message);
    bytes[at] = old;
  }
  mesh_free(&m);
}
