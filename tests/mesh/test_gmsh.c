#include "files.h"

#include "base/numbers.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

ScratchSuite(gmsh);
ScratchSuite(tags);

/* Two cells, of volumes 1 and 2 and of opposite orientation, that meet in z = 0. Only the upper one's slope is free. */
#define NODES_2 "$Nodes\n6\n50 0 0 -2\n10 0 0 0\n20 2 0 0\n25 9 9 9\n30 0 3 0\n40 0 0 1\n$EndNodes\n"
static const char PAIR_2[] = "$MeshFormat\n2.2 0 8\n$EndMeshFormat\n"
                             "$PhysicalNames\n2\n2 101 \"the ground\"\n3 105 \"rock\"\n$EndPhysicalNames\n" NODES_2
                             "$Elements\n9\n1 15 2 0 1 25\n2 2 2 101 1 20 30 40\n3 2 2 105 2 10 30 40\n"
                             "4 2 2 105 2 10 20 40\n5 2 2 105 2 20 30 50\n6 2 2 105 2 10 30 50\n7 2 2 105 2 10 20 50\n"
                             "8 4 2 7 1 10 20 30 40\n9 4 3 8 2 0 10 20 30 50\n$EndElements\n";

/* The same in version 4.1. A letter before a number is its type in a binary file: int, size or double. */
static const char PAIR_4[] =
    "$Entities\n s1 s0 s2 s2 i1 d9 d9 d9 s0 i1 d0 d0 d0 d2 d3 d1 s1 i-101 s0 i2 d0 d0 d-2 d2 d3 d1 s1 i105 s0 "
    "i2 d0 d0 d-2 d2 d3 d0 s1 i8 s1 i2 i1 d0 d0 d0 d2 d3 d1 s1 i7 s2 i1 i-2 \n$EndEntities\n"
    "$Nodes\n s2 s6 s10 s50 i2 i1 i1 s2 s50 s25 d0 d0 d-2 d.5 d.5 d9 d9 d9 d.5 d.5 "
    "i3 i1 i0 s4 s10 s20 s30 s40 d0 d0 d0 d2 d0 d0 d0 d3 d0 d0 d0 d1 \n$EndNodes\n"
    "$Elements\n s4 s8 s2 s9 i2 i1 i2 s1 s2 s20 s30 s40 i2 i2 i2 s5 s3 s10 s30 s40 s4 s10 s20 s40 s5 s20 s30 s50 "
    "s6 s10 s30 s50 s7 s10 s20 s50 i3 i1 i4 s1 s8 s10 s20 s30 s40 "
    "i3 i2 i11 s1 s9 s10 s20 s30 s50 s25 s25 s25 s25 s25 s25 \n$EndElements\n";

static const char PAIR_2_BINARY[] =
    "$Nodes\n5\n i50 d0 d0 d-2 i10 d0 d0 d0 i20 d2 d0 d0 i30 d0 d3 d0 i40 d0 d0 d1 \n$EndNodes\n"
    "$Elements\n8\n i2 i6 i1 i2 i101 i20 i30 i40 i3 i105 i10 i30 i40 i4 i105 i10 i20 i40 i5 i105 i20 i30 i50 "
    "i6 i105 i10 i30 i50 i7 i105 i10 i20 i50 i4 i2 i2 i8 i7 i1 i10 i20 i30 i40 i9 i8 i2 i10 i20 i30 i50 "
    "\n$EndElements\n";

typedef enum encoding { TEXT, BINARY, SWAPPED } encoding;

static void put_number(FILE *file, const char *word, encoding how) {
  const double real = strtod(word + 1, NULL);
  const int32_t narrow = (int32_t)real;
  const int64_t wide = narrow;
  const char *bytes = *word == 'd' ? (const char *)&real : *word == 'i' ? (const char *)&narrow : (const char *)&wide;
  const int size = *word == 'i' ? 4 : 8;
  if (how == TEXT) fprintf(file, "%s ", word + 1);
  for (int i = 0; i < size && how != TEXT; i++) fputc(bytes[how == SWAPPED ? size - 1 - i : i], file);
}

static const char *write_typed(const char *version, const char *body, encoding how) {
  FILE *file = fopen(scratch_path("typed.msh"), "wb");
  cr_assert_not_null(file);
  fprintf(file, "$MeshFormat\n%s %d 8\n", version, how != TEXT);
  if (how != TEXT) put_number(file, "i1", how);
  fputs("\n$EndMeshFormat\n", file);
  char *words = strdup(body);
  for (const char *word = strtok(words, " "); word; word = strtok(NULL, " ")) {
    if (strchr("isd", *word))
      put_number(file, word, how);
    else
      fputs(word, file);
  }
  free(words);
  fclose(file);
  return scratch_path("typed.msh");
}

/* Replaces every `old`. The result lasts until the next call but one. */
static const char *edited(const char *text, const char *old, const char *new) {
  static char buffers[2][2048];
  char *result = buffers[text == buffers[0]], *end = result;
  cr_assert_not_null(strstr(text, old));
  for (const char *at; (at = strstr(text, old)); text = at + strlen(old))
    end += sprintf(end, "%.*s%s", (int)(at - text), text, new);
  sprintf(end, "%s", text);
  return result;
}

static const char *write_pair(const char *old, const char *new) {
  const char *text = edited(PAIR_2, old, new);
  return scratch_write("pair.msh", text, strlen(text));
}

/* With one more triangle, given as "TAG NODE NODE NODE". */
static const char *write_pair_and(const char *triangle) {
  char lines[64];
  snprintf(lines, sizeof lines, "$Elements\n10\n10 2 1 %s\n", triangle);
  return write_pair("$Elements\n9\n", lines);
}

static void assert_is_pair(const char *path) {
  mesh m = {0};
  assert_ok(read_mesh(path, "", &m));
  assert_neighbours_agree(&m);
  cr_assert(m.cell_count == 2 && m.vertex_count == 5 && m.group[0] == 7 && m.group[1] == 8);
  cr_assert_float_eq(mesh_cell_signed_volume(&m, 0), 1, 1e-14);
  cr_assert_float_eq(mesh_cell_signed_volume(&m, 1), -2, 1e-14);
  cr_assert(m.boundary[0][0] == BOUNDARY_FREE_SURFACE && count_sides(&m, BOUNDARY_ABSORBING) == 5);
  mesh_free(&m);
}

Test(gmsh, reads_every_version_and_encoding) {
  assert_is_pair(write_pair("\n", "\n"));
  for (encoding how = TEXT; how <= SWAPPED; how++) assert_is_pair(write_typed("4.1", PAIR_4, how));
  for (encoding how = BINARY; how <= SWAPPED; how++) assert_is_pair(write_typed("2.2", PAIR_2_BINARY, how));
}

Test(gmsh, reads_untidy_text) {
  assert_is_pair(write_pair("\n", " \r\n\r\n"));
  assert_is_pair(write_pair(" ", "\t"));
  assert_is_pair(write_pair("$MeshFormat", "\xEF\xBB\xBF$MeshFormat"));
  assert_is_pair(write_pair("$MeshFormat", "My mesh\n$Comments\nno $Nodes here\n$EndComments\n$MeshFormat"));
  assert_is_pair(write_pair("$EndElements\n", "$EndElements"));
  assert_is_pair(write_pair_and("101 40 30 20"));
}

Test(gmsh, refuses_bad_files_with_line_and_cause) {
  static const char *const cases[][3] = {
      {"2.2 0", "4 0", "pair.msh:2: the file has version 4.0"},
      {"$Nodes\n6", "$Nodes\n99999999999", "pair.msh:10: 99999999999 items cannot fit"},
      {"$Nodes\n6", "$Nodes\n-6", "out of range"},
      {"$Nodes\n6", "$Nodes\n5", "pair.msh:16: expected $EndNodes, but found `40`"},
      {"20 2 0 0", "20 2,5 0 0", "pair.msh:13: expected a number, but found `2,5`"},
      {"20 2 0 0", "20 2 nan 0", "pair.msh:13: node 20 has y = nan"},
      {"25 9 9 9", "20 9 9 9", "node 20 is listed twice"},
      {"40 0 0 1", "40 1 1 0", "pair.msh: the cell at (0.75, 1, 0) is flat"},
      {"1 10 20 30 40", "1 10 20 30 41", "pair.msh:27: an element names node 41"},
      {"8 4 2", "8 5 2", "pair.msh:27: elements of type 5 cannot be used, nor any hexahedra"},
      {"101 1 20 30 40", "101 1 20 30 25", "is not a face of any cell"},
      {"the ground\"", "the ground", "pair.msh:6: expected a name in quotes"},
      {"Elements", "Other", "no tetrahedra"},
      {"MeshFormat", "Point", "not a mesh in a known format"},
      {PAIR_2, "", "is empty"}};
  mesh m = {0};
  for (int i = 0; i < COUNT_OF(cases); i++)
    assert_refused(read_mesh(write_pair(cases[i][0], cases[i][1]), "", &m), cases[i][2]);
  assert_refused(read_mesh(write_typed("4.1", edited(PAIR_4, "s1 i8", "s2 i8 i9"), TEXT), "", &m), "two materials");
  assert_refused(read_mesh(scratch_path("absent"), "", &m), "absent: cannot open");
  assert_refused(read_mesh(scratch_path(""), "", &m), "folder");
}

Test(gmsh, survives_damage) {
  assert_survives_damage(write_pair("\n", "\n"), 300);
  assert_survives_damage(write_typed("4.1", PAIR_4, TEXT), 300);
  assert_survives_damage(write_typed("4.1", PAIR_4, BINARY), 300);
  assert_survives_damage(write_typed("2.2", PAIR_2_BINARY, BINARY), 300);
}

/* The files are Gmsh's own, of a box of 3 x 3 x 2.2 km whose top kilometre is group 101: see partitions/write.py. */
#define PARTITIONS SOURCE_DIR "/tests/mesh/partitions/"

Test(gmsh, reads_partitions_as_one_mesh) {
  static const char *const files[] = {"41.msh", "41_binary_renamed.msh", "22_renamed.msh", "22_binary.msh"};
  mesh whole = {0}, m = {0};
  assert_ok(read_mesh(PARTITIONS "whole.msh", "", &whole));
  for (int i = 0; i < COUNT_OF(files); i++) {
    assert_ok(read_mesh(formatted(PARTITIONS "%s", files[i]), "ground: free_surface", &m));
    cr_assert_float_eq(total_volume(&m), 19.8e9, 1);
    cr_assert(m.cell_count == whole.cell_count && m.vertex_count == whole.vertex_count);
    cr_assert(count_group(&m, 1) == count_group(&whole, 1) && count_group(&m, 101) == count_group(&whole, 101));
    for (boundary kind = 0; kind < BOUNDARY_PERIODIC; kind++)
      cr_assert_eq(count_sides(&m, kind), count_sides(&whole, kind));
  }
  assert_refused(read_mesh(PARTITIONS "41_split_2.msh", "untagged: absorbing", &m), "only partition 2");
  assert_refused(read_mesh(PARTITIONS "22_split_2.msh", "untagged: absorbing", &m), "only partition 2");
  mesh_free(&whole);
}

/* Surface 3 lies between the two partitions, and has its volume's group, as older versions of Gmsh write it. */
Test(gmsh, gives_no_tag_to_the_faces_between_partitions) {
  static const char partitions[] =
      "$PartitionedEntities\n s2 s0 s0 s0 s1 s0 i3 i3 i1 s2 i1 i2 d0 d0 d0 d2 d3 d0 s1 i7 s0 "
      "\n$EndPartitionedEntities\n$Nodes\n";
  const char *text =
      edited(edited(PAIR_4, "$Nodes\n", partitions), "s4 s8 s2 s9", "s5 s9 s1 s9 i2 i3 i2 s1 s1 s10 s20 s30");
  for (encoding how = TEXT; how <= SWAPPED; how++) assert_is_pair(write_typed("4.1", text, how));
}

Test(gmsh, joins_a_periodic_cube) {
  const char *path = SOURCE_DIR "/meshes/periodic_cube.msh";
  mesh m = {0};
  assert_ok(read_mesh(path, "", &m));
  assert_neighbours_agree(&m);
  cr_assert_float_eq(total_volume(&m), 1e9, 1e-3);
  const int seams = count_sides(&m, BOUNDARY_PERIODIC);
  cr_assert(seams > 0 && seams + count_sides(&m, BOUNDARY_NONE) == 4 * m.cell_count);
  assert_ok(read_mesh(path, "seams: free_surface", &m));
  cr_assert_eq(count_sides(&m, BOUNDARY_FREE_SURFACE), seams);
  assert_refused(read_mesh(SOURCE_DIR "/meshes/hill.msh", "105: periodic", &m), "has no partner");
}

Test(tags, take_rules_by_number_or_name) {
  const char *path = write_pair("\n", "\n");
  mesh m = {0};
  assert_ok(read_mesh(path, "the ground: absorbing, 105: free_surface", &m));
  cr_assert(m.boundary[0][0] == BOUNDARY_ABSORBING && count_sides(&m, BOUNDARY_FREE_SURFACE) == 5);
  assert_refused(read_mesh(path, "101: absorbing, rock: absorbing", &m), "run.yaml:2: the boundary `rock` matches no");
  assert_refused(read_mesh(path, "untagged: absorbing", &m), "one of: 101 (the ground), 105");
  assert_refused(read_mesh(path, "101: absorbing, the ground: free_surface", &m),
                 "run.yaml:2: the boundaries `101` and");
}

Test(tags, on_outer_faces_need_a_condition) {
  mesh m = {0};
  read_as_offered(write_pair(" 105 2", " 0 2"), "the ground: absorbing", "untagged: absorbing, 101: absorbing", &m);
  cr_assert_eq(count_sides(&m, BOUNDARY_ABSORBING), 6);
  assert_ok(read_mesh(scratch_path("pair.msh"), "0: free_surface", &m));
  cr_assert_eq(count_sides(&m, BOUNDARY_FREE_SURFACE), 6);
  read_as_offered(write_pair("101", "104"), "", "104: free_surface", &m);
  assert_refused(read_mesh(write_pair("101", "104"), "", &m), "(0.6666666667, 1, 0.3333333333), have tag 104 (the "
                                                              "ground), a Dirichlet boundary");
  read_as_offered(write_pair("101", "103"), "", "103: free_surface", &m);
  read_as_offered(write_pair("\n", "\n"), "105: fault", "105: absorbing", &m);
  read_as_offered(write_pair("\n", "\n"), "105: locked", "105: absorbing", &m);
  read_as_offered(write_pair("\n", "\n"), "101: locked", "101: free_surface", &m);
  read_as_offered(write_pair("105", "5"), "", "5: absorbing", &m);
  mesh_free(&m);
}

Test(tags, name_the_faces_that_do_not_conform) {
  static const char hanging[] = "$MeshFormat\n2.2 0 8\n$EndMeshFormat\n$Nodes\n6\n"
                                "1 0 0 0\n2 6 0 0\n3 0 6 0\n4 0 0 6\n5 0 0 -6\n6 3 3 0\n$EndNodes\n$Elements\n3\n"
                                "1 4 2 1 1 1 2 3 4\n2 4 2 1 1 1 2 6 5\n3 4 2 1 1 1 6 3 5\n$EndElements\n";
  const char *path = scratch_write("hanging.msh", hanging, sizeof hanging - 1);
  mesh m = {0};
  assert_refused(read_mesh(path, "", &m), "0) without sharing its nodes, so the mesh is non-conforming");
  assert_refused(read_mesh(path, "untagged: absorbing", &m), "non-conforming");
  cr_assert_eq(read_mesh(write_pair(" 105 2", " 0 2"), "", &m), BAD_INPUT);
  cr_assert_null(strstr(err.message, "non-conforming"), "%s", err.message);
}

Test(tags, never_cut_an_inner_face) {
  static const char *const cases[][3] = {{"102 10 20 30", "", "102: locked"},
                                         {"356 10 20 30", "", "356: locked"},
                                         {"9 10 20 30", "", "9: locked"},
                                         {"9 10 20 30", "9: free_surface", "9: locked"},
                                         {"101 10 20 30", "", "101: free_surface"}};
  mesh m = {0};
  for (int i = 0; i < COUNT_OF(cases); i++) {
    read_as_offered(write_pair_and(cases[i][0]), cases[i][1], cases[i][2], &m);
    cr_assert(m.neighbour_side[0][3] == 7 && m.boundary[0][3] == BOUNDARY_NONE &&
              m.boundary[0][0] == BOUNDARY_FREE_SURFACE);
  }
  mesh_free(&m);
  assert_is_pair(write_pair_and("106 10 20 30"));
}

Test(tags, make_faults_and_sea_surfaces) {
  static const struct {
    const char *face, *rules;
    int kind;
  } cases[] = {{"103 10 20 30", "", BOUNDARY_FAULT},
               {"165 10 20 30", "", 65},
               {"355 10 20 30", "", 255},
               {"9 10 20 30", "9: fault", BOUNDARY_FAULT},
               {"70 10 20 30", "70: fault", 70},
               {"170 10 20 30", "170: fault", 70},
               {"103 10 20 30", "103: locked", BOUNDARY_NONE}};
  mesh m = {0};
  for (int i = 0; i < COUNT_OF(cases); i++) {
    assert_ok(read_mesh(write_pair_and(cases[i].face), cases[i].rules, &m));
    cr_assert(mesh_is_valid(&m) && m.boundary[0][3] == cases[i].kind && m.boundary[1][3] == cases[i].kind, "case %d",
              i);
  }
  assert_ok(read_mesh(write_pair("101", "102"), "", &m));
  cr_assert(mesh_is_valid(&m) && m.boundary[0][0] == BOUNDARY_SEA_SURFACE);
  assert_ok(read_mesh(write_pair("\n", "\n"), "the ground: sea_surface", &m));
  cr_assert_eq(m.boundary[0][0], BOUNDARY_SEA_SURFACE);
  mesh_free(&m);
}

Test(tags, may_share_a_face) {
  mesh m = {0};
  assert_is_pair(write_pair_and("9 20 30 40"));
  assert_ok(read_mesh(scratch_path("pair.msh"), "9: absorbing", &m));
  cr_assert_eq(m.boundary[0][0], BOUNDARY_ABSORBING);
  read_as_offered(write_pair_and("103 20 30 40"), "", "103: locked", &m);
  assert_refused(read_mesh(write_pair_and("105 20 30 40"), "", &m), "both free_surface (tag 101) and absorbing");
}
