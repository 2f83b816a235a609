/* Terrain in the formats of other programs. make_rasters.py has how GDAL wrote the files. */
#include "support.h"

#include <criterion/redirect.h>
#include <unistd.h>

EarthSuite(rasters);

#define SEEDS SOURCE_DIR "/tests/fuzz/seeds/"
#define MAP "projection: {origin: [25, 60]}"

static const double BOX[4] = {-1000, 1000, -1000, 1000};

static const field *opened(const char *top, const double box[4], const char *more) {
  const field *e = open_elevation(top, box, more);
  cr_assert_not_null(e, "%s: %s", top, message());
  return e;
}

/* Half a pixel would be 4 m. */
Test(rasters, gdal_s_files_give_their_plane) {
  static const char *const files[] = {
      "ground_tiles.tif",  "ground_strips.tif", "ground_cone.tif, unit: m", "ground_feet.tif",  "ground_mapped.nc",
      "ground_double.tif", "ground_scaled.tif", "ground_oblique.tif",       "ground_paris.tif", "ground_shifted.tif"};
  for (int i = 0; i < COUNT_OF(files); i++) {
    const field *e = opened(formatted("{file: " SEEDS "%s}", files[i]), BOX, MAP);
    for (int k = 0; k <= 20; k++) {
      const double x = -1000 + 100 * k, y = -1000 + 100 * (k * 8 % 21);
      expect_near(elevation_at(e, x, y), 100 + x / 20 + y / 50, 0.01);
    }
  }
}

Test(rasters, a_geotiff_s_gaps_and_damage_are_named) {
  expect_refusal(open_elevation(SEEDS "ground_tiles.tif", (double[]){-1480, 0, 0, 1380}, MAP), "has no data at");
  expect_refusal(open_elevation(SEEDS "ground_strips.tif", BOX, ""), "is in degrees");
  expect_refusal(open_elevation(SEEDS "ground_masked.tif", BOX, MAP), "has no data at");
  expect_near(elevation_at(opened(SEEDS "ground_masked.tif", (double[]){200, 1000, 0, 1000}, MAP), 500, 0), 125, 0.01);
  expect_refusal(open_elevation(SEEDS "ground_cone.tif", BOX, MAP), "no unit for its heights");
  cr_assert_eq(system("cp " SEEDS "ground_strips.tif g.tif"), 0);
  cr_assert_eq(truncate("g.tif", 900), 0);
  expect_refusal(open_elevation("g.tif", BOX, MAP), "is it damaged or cut off?");
}

Test(rasters, an_unknown_unit_prints_nothing) {
  cr_redirect_stderr();
  static const unsigned char key[] = {0x08, 0x06, 0, 0, 0, 1, 0x23, 0x8E}; /* GeogAngularUnitsGeoKey is 9102. */
  unsigned char bytes[4096];
  cr_assert_eq(system("cp " SEEDS "ground_cone.tif g.tif"), 0);
  FILE *file = fopen("g.tif", "r+b");
  const unsigned char *found = memmem(bytes, fread(bytes, 1, sizeof bytes, file), key, sizeof key);
  cr_assert_not_null(found);
  fseek(file, found - bytes + 6, SEEK_SET);
  fputc(0x11, file);
  fclose(file);
  open_elevation("g.tif", BOX, MAP);
  fflush(stderr);
  cr_expect_stderr_eq_str("");
}

/* The tile has 11 x 11 nodes, with 10 m for each to the east and 30 m for each to the north, from 10 m. */
Test(rasters, an_srtm_tile_lies_where_its_name_says) {
  cr_assert_eq(system("cp " SEEDS "N60E025.hgt s34w071.SRTMGL1.HGT && cp " SEEDS "N60E025.hgt tile.hgt"), 0);
  expect_near(elevation_at(opened(SEEDS "N60E025.hgt", BOX, MAP), 0, 0), 10, 1e-6);
  expect_near(elevation_at(opened("s34w071.SRTMGL1.HGT", BOX, "projection: {origin: [-70.75, -33.4]}"), 0, 0), 215,
              1e-6);
  expect_refusal(open_elevation(SEEDS "N60E025.hgt", BOX, "projection: {origin: [25.9, 60.9]}"), "has no data at");
  expect_refusal(open_elevation("tile.hgt", BOX, MAP), "as N37W122.hgt");
  cr_assert_eq(truncate("s34w071.SRTMGL1.HGT", 240), 0);
  expect_refusal(open_elevation("s34w071.SRTMGL1.HGT", BOX, MAP), "cut off");
}

/* Of 3 x 3 nodes, which have 100 m for each degree east of 180 and 40 m for each north of the equator. */
static void write_tile(const char *name, int west, int south) {
  FILE *file = fopen(name, "wb");
  for (int i = 0; i < 9; i++) {
    const int height = 100 * (west - 180) + 50 * (i % 3) + 40 * (south + 1) - 20 * (i / 3);
    fputc((uint16_t)height >> 8, file);
    fputc(height, file);
  }
  fclose(file);
}

Test(rasters, srtm_tiles_are_joined) {
  const char *const map = "projection: {origin: [180, 0]}";
  write_tile("N00E179.hgt", 179, 0);
  write_tile("N00W180.hgt", 180, 0);
  write_tile("S01E179.hgt", 179, -1);
  const double wide[4] = {-60e3, 60e3, -60e3, 60e3};
  expect_refusal(open_elevation("N00E179.hgt", wide, map), "put the tile S01W180.hgt beside");
  expect_near(elevation_at(opened("{file: N00E179.hgt, fill: 0}", wide, map), 60e3, -60e3), 0, 1e-9);
  write_tile("S01W180.hgt", 180, -1);
  const field *e = opened("N00E179.hgt", wide, map);
  for (int i = 0; i < 4; i++) {
    const double east = i % 2 == 0 ? 0.3 : -0.4, north = i < 2 ? 0.2 : -0.1;
    double xy[2];
    project(180 + east, north, xy);
    expect_near(elevation_at(e, xy[0], xy[1]), 100 * east + 40 * north, 1e-6);
  }
  cr_assert_eq(truncate("S01W180.hgt", 8), 0);
  expect_refusal(open_elevation("N00E179.hgt", wide, map), "S01W180.hgt: has other steps");
}

/* Each has 15, 30 and 35 along y = -1000, and 10, 20 and 40 along y = 1000. */
Test(rasters, headers_of_other_programs) {
  static const char *const files[] = {
      SEEDS "ground.tt3", SEEDS "ground.grd", SEEDS "ground_gmt.grd", "corner", "sw4", "named"};
  write_text("corner", "3 ncols\n2 nrows\n-1500 xllcorner\n-2000 yllcorner\n1e3 2e3 cellsize\n-9 "
                       "nodata_value\n10\n20\n40\n15\n30\n35\n");
  write_text("sw4", "3 2\n-1000 -1000 15\n0 -1000 30\n1000 -1000 35\n-1000 1000 10\n0 1000 20\n1000 1000 40\n");
  write_text("named", "y_utm x_utm z_std z_dm\n-1000 -1000 1 150\n-1000 0 1 300\n-1000 1000 1 350\n1000 -1000 1 "
                      "100\n1000 0 1 200\n1000 1000 1 400\n");
  for (int i = 0; i < COUNT_OF(files); i++) {
    const field *e = opened(files[i], BOX, "");
    expect_near(elevation_at(e, -1000, -1000), 15, 1e-9);
    expect_near(elevation_at(e, 500, 500), 0.25 * 32.5 + 0.75 * 30, 1e-9);
  }
  write_text("g", "DSAA\n2 2\n-1000 1000\n-1000 1000\n1 3\n1 2\n3 1.70141e38\n");
  expect_refusal(open_elevation("g", BOX, ""), "has no data at");
}
