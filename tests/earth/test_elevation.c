#include "netcdf_maker.h"
#include "support.h"

#include "text/text.h"

#include <netcdf.h>
#include <stdio.h>
#include <unistd.h>

EarthSuite(elevation);

static const double BOX[4] = {1000, 1200, 2000, 2100};

static double height_at(const field *e, double x, double y) {
  cr_assert_not_null(e, "%s", message());
  return elevation_at(e, x, y);
}

#define HEADER "ncols 3\nnrows 2\nxllcorner 950\nyllcorner 1950\ncellsize 100\n"

/* Each has 10.5, 20 and 40 along y = 2000, and 1, 2 and 4 along y = 2100. */
Test(elevation, ordinary_variants_read_alike) {
  static const char *const files[] = {
      HEADER "1 2 4\n10.5 20 40\n",
      "\xEF\xBB\xBFMy hill\r\nNCOLS\t3\r\nNROWS = 2\r\n\r\nXLLCENTER 1000\r\nYLLCENTER 2000\r\nDX 100\r\nDY 1D2\r\n"
      "1 2\r\n4 # north\r\n1.05d1 20 40",
      HEADER "NODATA_value nan\n1,2,4\n10.5, 20, 40\n",
      HEADER "1;2;4\n10,5;20;40\n",
      "1000 2000 10.5\n1100 2000 20\n1200 2000 40\n1000 2100 1\n1100 2100 2\n1200 2100 4\n",
      "Survey of 2019\nx,y,z\n\n1200,2100,4\n1000,2000,10.5\n1100,2100,2\n1200,2000,40\n1000,2100,1\n1100,2000,20\n",
      "# id;Northing (km);Easting (km);Elevation (km)\n1;2;1;0,0105\n2;2,1;1;1e-3\n3;2;1,1;0,02\n4;2,1;1,1;2e-3\n"
      "5;2;1,2;0,04\n6;2,1;1,2;4e-3\n",
      "1000 2000 10,5\n1100\t2000 20\n1200 2000 40\n1000 2100 1\n1100 2100 2\n1200 2100 4\n",
  };
  for (int i = 0; i < COUNT_OF(files); i++) {
    write_text("g", files[i]);
    const field *e = open_elevation("g", BOX, "");
    cr_assert_not_null(e, "file %d: %s", i, message());
    expect_near(elevation_at(e, 1000, 2000), 10.5, 1e-9);
    expect_near(elevation_at(e, 1200, 2100), 4, 1e-9);
    expect_near(elevation_at(e, 1150, 2025), 0.75 * 30 + 0.25 * 3, 1e-9);
  }
  expect_near(height_at(open_elevation("{file: g, scale: -2, shift: 7}", BOX, ""), 1100, 2000), -33, 1e-9);
  expect_near(height_at(open_elevation("{file: g, unit: km}", BOX, ""), 1100, 2000), 20000, 1e-9);
}

Test(elevation, broken_files_are_named) {
  static const char *const cases[][2] = {
      {HEADER "1 2 4\n10 20\n", "has 5 values, and its header says 3 x 2"},
      {HEADER "1 2 4\n10 20 40 80\n", "g:7: has more than"},
      {HEADER "1 2 4\n10 2o 40\n", "g:7: found '2o'"},
      {"ncols 3\nnrows 2\nxllcorner 0\nyllcorner 0\n1 2 3 4 5 6\n", "no usable cellsize"},
      {"ncols 100000000\nnrows 100000000\nxllcorner 0\nyllcorner 0\ncellsize 1\n1\n", "too short"},
      {"1000 2000 1\n1100 2000\n", "g:2: found 2 columns"},
      {"1000 2000 l\n1100 2000 1\n", "g:1: found 'l'"},
      {"1000 2000 1,234\n", "decimals or thousands"},
      {"1000 2000 1\n1200 2000 2\n1000 2100 1\n1200 2100 2\n1000 2000 3\n", "g:5: (1000, 2000) has another height"},
      {"0 0 1\n5 9 1\n2 4 1\n8 1 1\n7 7 1\n3 8 1\n", "scattered"},
      {"II*", "cannot be read as TIFF"},
      {"CDF\x01 and no more", "netCDF"},
      {"", "no rows"}};
  for (int i = 0; i < COUNT_OF(cases); i++) {
    write_text("g", cases[i][0]);
    expect_refusal(open_elevation("g", BOX, ""), cases[i][1]);
  }
}

Test(elevation, gaps_and_edges_need_a_decision) {
  write_text("g", HEADER "NODATA_value 0\n1 2 0\n10 20 0\n");
  expect_refusal(open_elevation("g", BOX, ""), "has no data at");
  expect_near(height_at(open_elevation("g", (double[]){950, 1150, 2000, 2100}, ""), 1150, 2000), 20, 0);
  expect_near(height_at(open_elevation("{file: g, missing: nearest}", BOX, ""), 1200, 2100), 2, 0);
  expect_near(height_at(open_elevation("{file: g, fill: -5}", BOX, ""), 1200, 2100), -5, 0);
  expect_near(height_at(open_elevation("{file: g, fill: -5, no_data: 10}", BOX, ""), 1000, 2000), -5, 0);
  write_text("g", HEADER "1 2 4\n10 -9999 40\n");
  expect_refusal(open_elevation("g", BOX, ""), "has no data at");

  write_text("g", HEADER "1 2 4\n10 20 40\n");
  const double wide[4] = {1000, 1260, 2000, 2100}, far[4] = {0, 100, 0, 100};
  expect_refusal(open_elevation("g", wide, ""), "spans x 1000 to 1200 and y 2000 to 2100, and the box x 1000 to 1260");
  expect_near(height_at(open_elevation("{file: g, outside: nearest}", wide, ""), 1260, 2000), 40, 0);
  expect_refusal(open_elevation("{file: g, outside: nearest}", far, ""), "move the box");
}

/* Bilinear cells of any shape reproduce a plane. */
Test(elevation, a_turned_and_bent_grid_keeps_a_plane) {
  char text[8192] = "";
  for (int n = 0; n < 9 * 7; n++) {
    const int row = n / 9;
    const double radius = 5000 + 100 * row, angle = 0.6 + 0.02 * (n % 9);
    const double x = radius * cos(angle), y = radius * sin(angle);
    text_append(text, sizeof text, "%.15g %.15g %.15g\n", x, y, 0.1 * x - 0.3 * y);
  }
  write_text("g", text);
  const field *e = open_elevation("g", (double[]){4000, 4250, 3200, 3450}, "");
  for (int i = 0; i <= 25; i++) {
    const double x = 4000 + 10 * i, y = 3200 + 10 * (i * 7 % 26);
    expect_near(height_at(e, x, y), 0.1 * x - 0.3 * y, 1e-7);
  }
  expect_refusal(open_elevation("g", (double[]){3600, 4600, 2900, 3900}, ""), "at a slant");
}

static double ridge(const double at[3]) { return 1 + 0.01 * at[0] + 0.1 * fabs(remainder(at[1], 360)); }
static double ridge_across(const double at[3]) { return ridge((const double[3]){at[1], at[0]}); }

Test(elevation, a_packed_global_grid_is_read_across_its_seam) {
  const made_axis north_first = {"lat", "degrees_north", NULL, 21, 60, -1};
  const double box[4] = {-200e3, 200e3, -100e3, 100e3};
  for (int variant = 0; variant < 3; variant++) {
    const made_axis around = {"lon", "degrees_east", NULL, 360 + (variant == 1), 0, 1};
    const bool across = variant == 2;
    make_netcdf("g.nc", (made_axis[]){across ? around : north_first, across ? north_first : around, {0}},
                (made_variable[]){{"topo", "km", across ? ridge_across : ridge, 0.001, 5}, {0}});
    const field *e = open_elevation("g.nc", box, "projection: {origin: [0.2, 50]}");
    for (int i = -4; i <= 4; i++) {
      double xy[2];
      project(0.55 * i, 50.3, xy);
      expect_near(height_at(e, xy[0], xy[1]), 1503 + 55 * abs(i), 1e-4);
    }
  }
  expect_refusal(open_elevation("g.nc", box, ""), "is in degrees");
  cr_assert_eq(truncate("g.nc", 9000), 0);
  expect_refusal(open_elevation("g.nc", box, ""), "cut off");
}

Test(elevation, a_grid_may_be_in_another_system_or_one_of_several) {
  const made_axis axes[] = {{"y", "m", NULL, 3, 4980000, 2000}, {"x", "m", NULL, 3, 498000, 2000}, {0}};
  make_netcdf("g.nc", axes, (made_variable[]){{"bed", "m", ridge, 0, 0}, {"slope", "degrees", ridge, 0, 0}, {0}});
  const char *map = "projection: {origin: [-117, 45]}";
  const double box[4] = {-500, 500, -500, 500};
  expect_refusal(open_elevation("g.nc", box, map), "several grids (bed, slope)");
  expect_refusal(open_elevation("{file: g.nc, variable: top}", box, map), "it has: bed, slope");
  expect_refusal(open_elevation("{file: g.nc, variable: slope}", box, map), "not known as a length");
  expect_refusal(open_elevation("{file: g.nc, variable: bed}", box, map), "`crs`");
  expect_near(height_at(open_elevation("{file: g.nc, variable: bed, crs: EPSG:32611}", box, map), 0, 0),
              ridge((const double[3]){0.9996 * 4984944.378, 500000}), 1e-3);
}

Test(elevation, threads_get_the_same_heights_through_two_projections) {
  enum { POINTS = 2000 };
  const made_axis axes[] = {{"y", "m", NULL, 3, 4983000, 2000}, {"x", "m", NULL, 3, 498000, 2000}, {0}};
  make_netcdf("g.nc", axes, (made_variable[]){{"bed", "m", ridge, 0, 0}, {0}});
  const double box[4] = {-500, 500, -500, 500};
  const field *e = open_elevation("{file: g.nc, crs: EPSG:32611}", box, "projection: {origin: [-117, 45]}");
  cr_assert_not_null(e, "%s", message());
  double found[POINTS];
#pragma omp parallel for num_threads(4) schedule(static, 1)
  for (int i = 0; i < POINTS; i++) found[i] = elevation_at(e, 0.25 * i, -0.2 * i);
  cr_expect_neq(found[0], found[POINTS - 1]);
  for (int i = 0; i < POINTS; i++) cr_assert_eq(found[i], elevation_at(e, 0.25 * i, -0.2 * i));
}

static double sea_floor(const double at[3]) { return 3000 + at[1]; }
static double sea_floor_up(const double at[3]) { return -sea_floor(at); }

Test(elevation, a_variable_named_depth_counts_down) {
  const made_axis axes[] = {{"y", "m", NULL, 3, 1900, 200}, {"x", "m", NULL, 3, 900, 200}, {0}};
  make_netcdf("g.nc", axes, (made_variable[]){{"depth", "m", sea_floor, 0, 0}, {0}});
  expect_near(height_at(open_elevation("g.nc", BOX, ""), 1100, 2000), -4100, 1e-3);
  make_netcdf("g.nc", axes, (made_variable[]){{"depth", "m", sea_floor_up, 0, 0}, {0}});
  expect_refusal(open_elevation("g.nc", BOX, ""), "has depths, but none above 0");
  expect_near(height_at(open_elevation("{file: g.nc, scale: -1}", BOX, ""), 1100, 2000), -4100, 1e-3);
}

Test(elevation, a_damaged_count_in_a_netcdf_header_is_not_believed) {
  enum { DIMENSION_COUNT_AT = 12 };
  const made_axis axes[] = {{"y", "m", NULL, 3, 1900, 200}, {"x", "m", NULL, 3, 900, 200}, {0}};
  make_netcdf("g.nc", axes, (made_variable[]){{"z", "m", sea_floor, 0, 0}, {0}});
  FILE *file = fopen("g.nc", "r+b");
  cr_assert(file != NULL && fseek(file, DIMENSION_COUNT_AT, SEEK_SET) == 0 && fputc(0x10, file) != EOF);
  fclose(file);
  expect_refusal(open_elevation("g.nc", BOX, ""), "header is damaged");
}

static void write_heights(int type, double stored, int written) {
  const made_axis axes[] = {{"y", "m", NULL, 3, 1900, 200}, {"x", "m", NULL, 3, 900, 200}, {0}};
  make_netcdf("g.nc", axes, (made_variable[]){{0}});
  add_heights("g.nc", type, stored, written);
}

Test(elevation, what_was_never_written_is_no_data_in_any_type) {
  static const int types[] = {NC_SHORT, NC_USHORT, NC_INT, NC_UINT, NC_INT64, NC_UINT64, NC_FLOAT, NC_DOUBLE};
  for (int i = 0; i < COUNT_OF(types); i++) {
    write_heights(types[i], 70, 1);
    set_attribute("g.nc", "z", "scale_factor", "1e-15"); /* So that no fill value is too large to be a height. */
    expect_refusal(open_elevation("g.nc", BOX, ""), "has no data at");
  }
}

Test(elevation, no_attribute_about_the_values_is_passed_over) {
  write_heights(NC_BYTE, 200 - 256, 3);
  set_attribute("g.nc", "z", "_Unsigned", "true");
  expect_near(height_at(open_elevation("g.nc", BOX, ""), 1100, 2000), 200, 0);
  set_attribute("g.nc", "z", "scale_factor", "0.5");
  expect_near(height_at(open_elevation("g.nc", BOX, ""), 1100, 2000), 100, 0);
  set_attribute("g.nc", "z", "add_offset", "none");
  expect_refusal(open_elevation("g.nc", BOX, ""), "the add_offset of 'z' is not one number");
  write_heights(NC_FLOAT, -999.9, 3);
  set_attribute("g.nc", "z", "missing_value", "-999.9");
  expect_refusal(open_elevation("g.nc", BOX, ""), "has no data at");
}

Test(elevation, the_unit_of_each_coordinate_counts) {
  write_text("g", "x,y,z (cm)\n1000,2000,500\n1200,2000,500\n1000,2100,500\n1200,2100,500\n");
  expect_near(height_at(open_elevation("g", BOX, ""), 1100, 2000), 5, 1e-12);
  write_text("g", "x (km),y (m),z\n1,0,1\n2,0,1\n1,3000,5\n2,3000,5\n");
  expect_refusal(open_elevation("g", BOX, ""), "x and y in different units");
  write_heights(NC_SHORT, 70, 3);
  set_attribute("g.nc", "y", "units", "km");
  expect_refusal(open_elevation("g.nc", BOX, ""), "x and y in different units");
  expect_near(height_at(open_elevation("{file: g.nc, coordinates: m}", BOX, ""), 1100, 2000), 70, 0);
}
