/* Other people's meshes, against the figures published with them. */
#include "files.h"

#include "base/numbers.h"

#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static void need_samples(void) {
  if (access(SHARED_DIR "/data/meshes", R_OK) != 0) cr_skip_test("no sample meshes in " SHARED_DIR);
}

TestSuite(samples, .init = need_samples);

typedef struct sample {
  const char *names[4]; /* Files of one mesh. */
  const char *offered;  /* The rules that its refusal offers, or NULL if it needs none. */
  int cells, vertices, free_faces, absorbing_faces;
  int group, group_cells;
  double volume;
  bounds box;
} sample;

// clang-format off
static const sample SAMPLES[] = {
    {{"ahsp.puml.h5", "ahsp_i32x4.puml.h5", "ahsp_i64.puml.h5"}, NULL,
     7355, 1466, 0, 970, 1, 7355, 1e12, {{-5000, -5000, -5000}, {5000, 5000, 5000}}},
    {{"box.msh"}, "untagged: absorbing, 1: free_surface, 2: absorbing, 3: absorbing",
     1105, 358, 104, 520, 4, 1105, 1, {{0, 0, 0}, {1, 1, 1}}},
    {{"clustering.h5"}, NULL, 24, 14, 0, 24, 1, 24, 1, {{0, 0, 0}, {1, 1, 1}}},
    {{"cuubat.msh"}, "untagged: absorbing, 26: locked, 27: absorbing",
     1391, 419, 0, 664, 25, 1391, 2, {{0, 0, 0}, {2, 1, 1}}},
    {{"layers_22_binary.msh", "layers_22_order2.msh", "layers_41.msh", "layers_41_binary.msh"}, NULL,
     577, 189, 52, 268, 1, 220, 9.6e10, {{-3000, -2000, -4000}, {3000, 2000, 0}}},
    {{"quadratic_sphere_tet.msh"}, "untagged: absorbing",
     722, 214, 0, 322, 0, 722, 0.505397, {{-0.4971236, -0.4974932, -0.5}, {0.5, 0.4994845, 0.5}}},
    {{"tpv33_half.msh"}, "untagged: absorbing, 103: absorbing",
     8266, 2092, 377, 655 + 1548 + 110, 2, 5141, 2.5e14, {{-50000, 0, -50000}, {50000, 50000, 0}}},
    {{"tpv33_half.puml.h5", "tpv33_half.xdmf"}, "untagged: absorbing, 3: absorbing",
     8266, 2092, 377, 655 + 1548 + 110, 2, 5141, 2.5e14, {{-50000, 0, -50000}, {50000, 50000, 0}}},
    {{"tsunami.puml.h5"}, NULL,
     18774, 4128, 1410, 2286, 0, 4507, 1.476e14, {{-30000, -30000, -40000}, {30000, 30000, 1000}}}};
// clang-format on

static void check_sample(const sample *s, const char *name) {
  char path[PATH_MAX];
  snprintf(path, sizeof path, "%s/data/meshes/%s", SHARED_DIR, name);
  mesh m = {0};
  if (s->offered)
    read_as_offered(path, "", s->offered, &m);
  else
    assert_ok(read_mesh(path, "", &m));
  assert_neighbours_agree(&m);
  cr_assert(m.cell_count == s->cells && m.vertex_count == s->vertices, "%s", name);
  cr_assert_eq(count_sides(&m, BOUNDARY_FREE_SURFACE) + count_sides(&m, BOUNDARY_SEA_SURFACE), s->free_faces, "%s",
               name);
  cr_assert_eq(count_sides(&m, BOUNDARY_ABSORBING), s->absorbing_faces, "%s", name);
  cr_assert_eq(count_group(&m, s->group), s->group_cells, "%s", name);
  cr_assert_float_eq(total_volume(&m) / s->volume, 1, 1e-6, "%s", name);
  const bounds box = mesh_bounds(&m);
  for (int axis = 0; axis < 3; axis++)
    cr_assert_lt(fabs(box.low[axis] - s->box.low[axis]) + fabs(box.high[axis] - s->box.high[axis]), 1e-6, "%s", name);
  mesh_free(&m);
}

Test(samples, match_their_published_figures) {
  for (int i = 0; i < COUNT_OF(SAMPLES); i++)
    for (int k = 0; k < 4 && SAMPLES[i].names[k]; k++) check_sample(&SAMPLES[i], SAMPLES[i].names[k]);
}

Test(samples, are_refused_with_their_counts) {
  mesh m = {0};
  assert_refused(read_mesh(SHARED_DIR "/data/meshes/hexahedra.msh", "", &m), "hexahedra, prisms");
  assert_refused(read_mesh(SHARED_DIR "/data/meshes/cuubat.msh", "", &m), "66 inner face");
  assert_refused(read_mesh(SHARED_DIR "/data/meshes/tpv33_half.msh", "", &m), "1548 outer face");
  cr_assert_not_null(strstr(err.message, "a fault needs a cell on each side"), "%s", err.message);
}

Test(samples, keep_their_faults_and_sea_surfaces_unless_rules_say_otherwise) {
  const char *path = SHARED_DIR "/data/meshes/tsunami.puml.h5";
  mesh m = {0};
  assert_ok(read_mesh(path, "", &m));
  cr_assert(count_sides(&m, BOUNDARY_FAULT) == 2 * 526 && count_sides(&m, BOUNDARY_SEA_SURFACE) > 0);
  assert_ok(read_mesh(path, "2: free_surface, 3: locked", &m));
  cr_assert(count_sides(&m, BOUNDARY_FAULT) == 0 && count_sides(&m, BOUNDARY_FREE_SURFACE) == 1410);
  mesh_free(&m);
}

Test(samples, of_the_reference_cases_are_the_same_in_both_formats) {
  static const char *const cases[] = {"earth-air", "layered", "ocean"};
  for (int i = 0; i < 3; i++) {
    mesh m[2] = {{0}};
    for (int k = 0; k < 2; k++) {
      char path[PATH_MAX];
      snprintf(path, sizeof path, "%s/reference/%s/mesh.%s", SHARED_DIR, cases[i], k ? "msh" : "h5");
      assert_ok(read_mesh(path, "", &m[k]));
    }
    assert_same_mesh(&m[0], &m[1]);
    mesh_free(&m[0]);
    mesh_free(&m[1]);
  }
}
