/* What names, and the attributes of the CF conventions, mean. */
#include "netcdf_maker.h"
#include "support.h"

#include <netcdf.h>

EarthSuite(conventions);

static const made_axis axes[] = {
    {"z", "m", NULL, 5, -2000, 1000}, {"y", "m", NULL, 5, -2000, 1000}, {"x", "m", NULL, 5, -2000, 1000}, {0}};

static double sloping(const double at[3]) { return 2000 + at[0] / 10 + at[1] / 20 + at[2] / 50; }

static void make_vs(const char *name, double scale) {
  make_netcdf("g.nc", axes, (made_variable[]){{name, "m/s", sloping, scale, 1000}, {0}});
}

static const medium *grid_with(const char *keys, const char *more) {
  return open_medium(formatted("file: g.nc, rho: 2700, vp: 6000, %s", keys), 1000, more);
}

Test(conventions, a_name_s_start_is_not_enough) {
  static const char *const same[] = {"vs",        "V_s (km/s)",      "vs_mean", "Vs_avg_km_s",
                                     "Vs in m/s", "S-wave velocity", "vs/km/s"};
  static const char *const other[] = {"vs_std",    "Vs (error)",  "Vs/Vp",    "vs_30",
                                      "vs_smooth", "vs_err_km_s", "\u03B4Vs", "dvs"};
  for (int i = 0; i < COUNT_OF(same); i++) cr_expect_eq(label_read(same[i]).means, MEANS_VS, "%s", same[i]);
  for (int i = 0; i < COUNT_OF(other); i++) cr_expect_eq(label_read(other[i]).means, MEANS_NOTHING, "%s", other[i]);

  make_vs("vs_std", 0);
  write_text("t", "depth vp vs_std Qs^-1\n0 6000 150 0.01\n");
  expect_near(sample_at(open_medium("file: t, rho: 2700, vp_over_vs: 2", 1000, ""), 0, 0, 0).vs, 3000, 1e-9);
  expect_contains(message(), "'Qs^-1' is not taken for qs");
  make_vs("vs_smooth", 0);
  expect_refusal(grid_with("", ""), "if 'vs_smooth' is vs itself, say so with the key `variables`");
  expect_near(sample_at(grid_with("variables: {vs: vs_smooth}", ""), 0, 0, 0).vs, 2000, 1e-9);
  write_text("t", "depth_mid vs\n100 200\n");
  expect_refusal(open_medium("file: t, rho: 2700, vp: 6000, units: {length: m}", 1000, ""), "only depth_mid, vs");
}

Test(conventions, the_third_axis_has_a_direction_and_a_datum) {
  static const struct {
    const char *attribute, *text;
    bool down, below_ground;
  } cases[] = {{"standard_name", "depth", true, true},
               {"standard_name", "depth_below_geoid", true, false},
               {"standard_name", "altitude", false, false},
               {"long_name", "Depth below sea level", true, false},
               {"positive", "Down", true, true},
               {"positive", "up", false, false}};
  for (int i = 0; i < COUNT_OF(cases); i++) {
    make_vs("vs", 0);
    set_attribute("g.nc", "z", cases[i].attribute, cases[i].text);
    const medium *m = grid_with("", "");
    expect_near(sample_at(m, 0, 0, -500).vs, cases[i].down ? 2050 : 1950, 1e-9);
    cr_expect_eq(m->data.below_ground, cases[i].below_ground, "%s", cases[i].text);
  }
}

Test(conventions, x_and_y_have_their_units) {
  make_vs("vs", 0);
  for (int d = 1; d < 3; d++) set_attribute("g.nc", axes[d].name, "units", "US_survey_foot");
  expect_near(sample_at(grid_with("", ""), 1200.0 / 3.937, 0, 0).vs, 2020, 1e-9);
  set_attribute("g.nc", "x", "units", "furlong");
  expect_refusal(grid_with("", ""), "a unit that is not known");
}

Test(conventions, levels_without_a_unit_may_be_km) {
  const made_axis thin[] = {{"depth", NULL, NULL, 4, 0, 1}, axes[1], axes[2], {0}};
  make_netcdf("g.nc", thin, (made_variable[]){{"vs", "m/s", sloping, 0, 0}, {0}});
  cr_expect_not_null(grid_with("outside: nearest", ""));
  expect_contains(message(), "spans only 3 m");
  cr_expect_not_null(grid_with("units: {length: km}", ""));
  cr_expect_str_empty(message());
}

/* At x = y = 0, vs is 1800 at z = -2000 and 1900 at z = -1000. Where there is no data the node above counts. */
Test(conventions, values_outside_the_valid_range_are_no_data) {
  static const struct {
    double scale;
    const char *attribute;
    int type, count;
    double numbers[2];
  } cases[] = {{0, "valid_range", NC_DOUBLE, 2, {1850, 9000}},
               {0, "valid_min", NC_DOUBLE, 1, {1900}},
               {0.5, "valid_range", NC_SHORT, 2, {1700, 9000}},
               {0.5, "valid_range", NC_DOUBLE, 2, {1900, 9000}},
               {-0.5, "valid_max", NC_SHORT, 1, {-1700}}};
  for (int i = 0; i < COUNT_OF(cases); i++) {
    make_vs("vs", cases[i].scale);
    set_numbers("g.nc", "vs", cases[i].attribute, cases[i].type, cases[i].count, cases[i].numbers);
    expect_near(sample_at(grid_with("", ""), 0, 0, -2000).vs, 1900, 1e-9);
  }
}

static void make_mapped(const char *attribute, const char *name) {
  make_vs("vs", 0);
  add_scalar("g.nc", "map");
  set_attribute("g.nc", "vs", "grid_mapping", attribute);
  set_attribute("g.nc", "map", "grid_mapping_name", name);
}

static void set_parameter(const char *name, double value) { set_numbers("g.nc", "map", name, NC_DOUBLE, 1, &value); }

/* By pyproj, this cone has 75 W, 35 N at x = 1,894,410.9 m and y = 1,564,649.5 m. The false origin moves that to (500,
 * 0). */
Test(conventions, a_grid_mapping_places_the_grid) {
  make_mapped("wgs84: lat lon map: x y", "lambert_conformal_conic");
  set_numbers("g.nc", "map", "standard_parallel", NC_DOUBLE, 2, (const double[]){33, 45});
  set_parameter("longitude_of_central_meridian", -96);
  set_parameter("latitude_of_projection_origin", 23);
  set_parameter("semi_major_axis", 6378206.4);
  set_parameter("semi_minor_axis", 6356583.8);
  set_parameter("false_easting", 500 - 1894410.9);
  set_parameter("false_northing", -1564649.5);
  const char *map = "projection: {origin: [-75, 35]}";
  expect_near(sample_at(grid_with("", map), 0, 0, 0).vs, 2010, 0.01);
  expect_near(sample_at(grid_with("", ""), 0, 0, 0).vs, 2000, 1e-9);
  const char *own = "crs: '+proj=tmerc +lon_0=-75 +lat_0=35 +datum=WGS84'";
  expect_near(sample_at(grid_with(own, map), 0, 0, 0).vs, 2000, 1e-6);

  make_mapped("map", "geostationary");
  expect_refusal(grid_with("", map), "the grid mapping 'geostationary' has no crs_wkt");
  make_mapped("lost", "mercator");
  expect_refusal(grid_with("", map), "lacks the variable 'lost'");
}

/* CF's parameters name no datum. Taken for WGS 84, the British one would move the grid by 100 m. */
Test(conventions, a_mapping_like_the_model_s_is_the_model_s) {
  make_mapped("map", "transverse_mercator");
  set_parameter("longitude_of_central_meridian", -2);
  set_parameter("latitude_of_projection_origin", 49);
  set_parameter("scale_factor_at_central_meridian", 0.9996012717);
  set_parameter("semi_major_axis", 6377563.396);
  set_parameter("inverse_flattening", 299.3249646);
  set_parameter("false_easting", 400000);
  set_parameter("false_northing", -100000);
  expect_near(sample_at(grid_with("", "projection: {crs: EPSG:27700}"), 500, 0, 0).vs, 2010, 1e-9);
}

Test(conventions, a_polarised_speed_is_not_passed_over_in_silence) {
  write_text("t", "depth vp vsv vsh\n0 6000 3000 3100\n");
  cr_expect_not_null(open_medium("file: t, relations: brocher", 1000, ""));
  expect_contains(message(), "'vsv' is not taken for vs");
}

Test(conventions, depths_that_start_in_the_hills_are_not_taken_for_heights) {
  const made_axis unsaid[] = {{"z", "m", NULL, 6, -1000, 1000}, axes[1], axes[2], {0}};
  make_netcdf("g.nc", unsaid, (made_variable[]){{"vs", "m/s", sloping, 0, 0}, {0}});
  expect_refusal(grid_with("", ""), "seems upside down");
  set_attribute("g.nc", "z", "positive", "up");
  expect_near(sample_at(grid_with("", ""), 0, 0, -500).vs, 1950, 1e-9);
}

static double by_longitude(const double at[3]) { return 2000 + 1000 * (at[1] - 25); }

Test(conventions, units_alone_tell_longitude_from_latitude) {
  const made_axis unnamed[] = {axes[0], {"a", "degree_E", NULL, 3, 24, 1}, {"b", "degreesN", NULL, 3, 59, 1}, {0}};
  make_netcdf("g.nc", unnamed, (made_variable[]){{"vs", "m/s", by_longitude, 0, 0}, {0}});
  const medium *m = grid_with("", "projection: {origin: [25.5, 60]}");
  cr_assert_not_null(m, "%s", message());
  expect_near(sample_at(m, 0, 0, 0).vs, 2500, 1e-6);
}

/* At the equator a degree is about 111 km. */
Test(conventions, a_grid_s_own_degrees_must_agree_with_its_x_and_y) {
  make_vs("vs", 0);
  int file = 0, along[2], variable = 0;
  cr_assert_eq(nc_open("g.nc", NC_WRITE, &file), NC_NOERR);
  for (int d = 0; d < 2; d++) nc_inq_dimid(file, axes[1 + d].name, &along[d]);
  for (int d = 0; d < 2; d++) {
    double degrees[25];
    for (int i = 0; i < 25; i++) degrees[i] = ((d == 0 ? i % 5 : i / 5) - 2) / 111.0;
    nc_redef(file);
    nc_def_var(file, d == 0 ? "longitude" : "latitude", NC_DOUBLE, 2, along, &variable);
    nc_enddef(file);
    cr_assert_eq(nc_put_var_double(file, variable, degrees), NC_NOERR);
  }
  nc_close(file);
  cr_expect_not_null(grid_with("", "projection: {origin: [0, 0]}"), "%s", message());
  expect_refusal(grid_with("", "projection: {origin: [0.005, 0]}"), "its x and y are not the model's");
  cr_expect_not_null(grid_with("coordinates: m", "projection: {origin: [0.005, 0]}"), "%s", message());
}
