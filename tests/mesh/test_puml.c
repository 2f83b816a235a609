#include "files.h"

#include <criterion/redirect.h>
#include <hdf5.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

ScratchSuite(puml);

static hid_t open_scratch(void) { return H5Fopen(scratch_path("a&b.h5"), H5F_ACC_RDWR, H5P_DEFAULT); }

/* Replaces a dataset. With no columns it has rank 1, and with no values it takes no room. */
static const char *put_table(const char *name, hid_t type, hsize_t rows, hsize_t columns, const void *values) {
  const hid_t file = open_scratch(), space = H5Screate_simple(columns ? 2 : 1, (hsize_t[]){rows, columns}, NULL);
  if (H5Lexists(file, name, H5P_DEFAULT) > 0) H5Ldelete(file, name, H5P_DEFAULT);
  const hid_t set = H5Dcreate2(file, name, type, space, H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT);
  cr_assert(set >= 0 && (!values || H5Dwrite(set, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, values) >= 0));
  H5Dclose(set);
  H5Sclose(space);
  H5Fclose(file);
  return scratch_path("a&b.h5");
}

static const char *put_attribute(const char *name, const char *value, bool variable) {
  const hid_t file = open_scratch(), space = H5Screate(H5S_SCALAR), type = H5Tcopy(H5T_C_S1);
  H5Tset_size(type, variable ? H5T_VARIABLE : strlen(value));
  if (H5Aexists(file, name) > 0) H5Adelete(file, name);
  const hid_t attribute = H5Acreate2(file, name, type, space, H5P_DEFAULT, H5P_DEFAULT);
  cr_assert_geq(H5Awrite(attribute, type, variable ? (const void *)&value : value), 0);
  H5Aclose(attribute);
  H5Tclose(type);
  H5Sclose(space);
  H5Fclose(file);
  return scratch_path("a&b.h5");
}

static void create_empty(void) { H5Fclose(H5Fcreate(scratch_path("a&b.h5"), H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT)); }

/* One cell, whose vertices are listed as 2, 0, 1, 3. */
static const char *write_cell(void) {
  create_empty();
  put_table("geometry", H5T_NATIVE_FLOAT, 4, 3, (float[]){0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1});
  put_table("connect", H5T_NATIVE_UINT16, 1, 4, (uint16_t[]){2, 0, 1, 3});
  put_table("group", H5T_NATIVE_INT64, 1, 0, (int64_t[]){0});
  return put_table("boundary", H5T_NATIVE_INT32, 1, 0, (int32_t[]){0x05050505});
}

Test(puml, decodes_each_face_in_each_encoding) {
  static const int opposite_vertex[4] = {3, 1, 2, 0}; /* Those listed in places 3, 2, 0 and 1. */
  static const char *const formats[] = {"i32", "i64", "i64", "i32x4"};
  mesh m = {0};
  for (int trial = 0; trial < 16; trial++) {
    const int f = trial % 4, format = trial / 4;
    int32_t codes[4] = {5, 5, 5, 5};
    codes[f] = format == 0 ? 200 : 40000;
    uint32_t narrow = 0;
    uint64_t wide = 0;
    for (int k = 0; k < 4; k++) narrow |= (uint32_t)codes[k] << 8 * k, wide |= (uint64_t)codes[k] << 16 * k;
    const hid_t types[] = {H5T_NATIVE_INT32, H5T_NATIVE_INT64, H5T_NATIVE_UINT64, H5T_NATIVE_INT32};
    const void *const values[] = {&narrow, &wide, &wide, codes};
    write_cell();
    const char *path = put_table("boundary", types[format], 1, format == 3 ? 4 : 0, values[format]);
    for (int labelled = 0; labelled < 2; labelled++) {
      if (labelled) put_attribute("boundary-format", formats[format], f % 2);
      assert_ok(read_mesh(path, format == 0 ? "200: free_surface" : "40000: free_surface", &m));
      cr_assert_eq(m.boundary[0][opposite_vertex[f]], BOUNDARY_FREE_SURFACE);
      cr_assert(count_sides(&m, BOUNDARY_ABSORBING) == 3 && m.group[0] == 0);
    }
  }
  write_cell();
  assert_ok(read_mesh(put_table("boundary", H5T_NATIVE_INT64, 1, 0, (int64_t[]){0x05050505}), "", &m));
  cr_assert_eq(count_sides(&m, BOUNDARY_ABSORBING), 4);
  assert_ok(read_mesh(put_attribute("boundary-format", "i32", true), "", &m));
  cr_assert_eq(count_sides(&m, BOUNDARY_ABSORBING), 4);
  mesh_free(&m);
}

Test(puml, is_periodic_by_code_or_by_attribute) {
  mesh cube = {0}, m = {0};
  assert_ok(read_mesh(SOURCE_DIR "/meshes/periodic_cube.msh", "", &cube));
  static int32_t codes[1000];
  const hsize_t cells = (hsize_t)cube.cell_count;
  cr_assert_leq(cells, 1000);
  create_empty();
  put_table("geometry", H5T_NATIVE_DOUBLE, (hsize_t)cube.vertex_count, 3, cube.vertices);
  put_table("connect", H5T_NATIVE_INT32, cells, 4, cube.cells);
  put_table("group", H5T_NATIVE_INT32, cells, 0, cube.group);
  assert_refused(read_mesh(put_table("boundary", H5T_NATIVE_INT32, cells, 0, codes), "", &m), "untagged");
  assert_ok(read_mesh(put_attribute("topology-format", "identify-vertex", true), "", &m));
  assert_same_mesh(&m, &cube);
  put_attribute("topology-format", "geometric", true);
  for (hsize_t cell = 0; cell < cells; cell++) codes[cell] = 0x06060606;
  assert_ok(read_mesh(put_table("boundary", H5T_NATIVE_INT32, cells, 0, codes), "", &m));
  assert_same_mesh(&m, &cube);
  mesh_free(&m);
  mesh_free(&cube);
}

Test(puml, refuses_bad_files_without_a_word_from_hdf5) {
  cr_redirect_stderr();
  static const char *const causes[] = {
      "no dataset /geometry",    "/geometry has 4 x 2", "/group has 2 x 1", "/connect claims", "not a table of whole",
      "names vertex 2147483647", "is `i128`",           "not finite",       "boundary code -1"};
  mesh m = {0};
  for (int i = 0; i < 9; i++) {
    const char *path = write_cell();
    switch (i) {
    case 0: create_empty(); break;
    case 1: put_table("geometry", H5T_NATIVE_DOUBLE, 4, 2, NULL); break;
    case 2: put_table("group", H5T_NATIVE_INT32, 2, 0, NULL); break;
    case 3: put_table("connect", H5T_NATIVE_INT32, 1ULL << 40, 4, NULL); break;
    case 4: put_table("connect", H5T_NATIVE_DOUBLE, 1, 4, NULL); break;
    case 5: put_table("connect", H5T_NATIVE_INT64, 1, 4, (int64_t[]){0, 1, 2, (1LL << 32) + 3}); break;
    case 6: put_attribute("boundary-format", "i128", true); break;
    case 7: put_table("geometry", H5T_NATIVE_DOUBLE, 4, 3, (double[12]){NAN}); break;
    default: put_table("boundary", H5T_NATIVE_INT32, 1, 4, (int32_t[]){5, 5, 5, -1});
    }
    assert_refused(read_mesh(path, "", &m), causes[i]);
    expect_contains(err.message, "a&b.h5: ");
  }
  assert_refused(read_mesh(scratch_write("cut.h5", "\x89HDF\r\n\x1a\n\0\0", 10), "", &m), "cut short");
  fflush(stderr);
  cr_assert_stderr_eq_str("");
}

static status read_xdmf(const char *item, mesh *m) {
  char text[256];
  snprintf(text, sizeof text, "<Xdmf><!-- <Topology>old.h5:/connect --><Topology><DataItem>%s</DataItem>", item);
  return read_mesh(scratch_write("mesh.xdmf", text, strlen(text)), "", m);
}

Test(puml, is_found_through_xdmf) {
  write_cell();
  mesh m = {0};
  assert_ok(read_xdmf("\r\n  a&amp;b.h5:/connect\r\n", &m));
  cr_assert_eq(m.cell_count, 1);
  assert_ok(read_xdmf(SOURCE_DIR "/meshes/hill.puml.h5:/connect", &m));
  cr_assert_gt(m.cell_count, 1);
  assert_refused(read_xdmf("gone.h5:/connect", &m), "gone.h5: cannot open");
  assert_refused(read_xdmf("mesh.xdmf:/connect", &m), "HDF5 cannot open");
  assert_refused(read_xdmf("0 1 2 3", &m), "not the XDMF file of a PUML mesh");
}

Test(puml, gives_the_same_hill_as_gmsh) {
  mesh a = {0}, b = {0};
  assert_ok(read_mesh(SOURCE_DIR "/meshes/hill.msh", "", &a));
  assert_ok(read_mesh(SOURCE_DIR "/meshes/hill.xdmf", "", &b));
  assert_same_mesh(&a, &b);
  assert_neighbours_agree(&a);
  cr_assert_float_eq(total_volume(&a), 4000. * 4000 * 3500, 1);
  mesh_free(&a);
  mesh_free(&b);
}
