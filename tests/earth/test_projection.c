#include "support.h"

EarthSuite(projection);

static projection *create(const char *crs, const double *origin) {
  projection *p = NULL;
  error err = {{0}};
  cr_assert_eq(projection_create(crs, origin, false, &p, &err), OK, "%s", err.message);
  return p;
}

/* On WGS 84 the meridian from the equator to 45 degrees is 4,984,944.378 m long, and a degree along that parallel
 * 78,846.835 m. UTM scales its central meridian by 0.9996. */
Test(projection, agrees_with_the_ellipsoid) {
  static const char *const spellings[] = {"EPSG:32611", "32611", "+proj=utm\u00A0+zone=11 +datum=WGS84",
                                          "+proj=utm +zone=11 +ellps=WGS84 +units=km"};
  double xy[2], back[2];
  for (int i = 0; i < COUNT_OF(spellings); i++) {
    projection *p = create(spellings[i], NULL);
    cr_assert(projection_forward(p, 243, 45, xy) && projection_inverse(p, xy[0], xy[1], back));
    expect_near(xy[0], 500000, 1e-3);
    expect_near(xy[1], 0.9996 * 4984944.378, 1e-2);
    expect_near(back[0], -117, 1e-9);
    expect_near(back[1], 45, 1e-9);
    expect_near(projection_convergence(p, -116, 45), atan(tan(M_PI / 180) * sqrt(0.5)) * 180 / M_PI, 1e-5);
    cr_expect(!projection_forward(p, 0, 95, xy));
    projection_destroy(p);
  }
  for (int with_crs = 0; with_crs < 2; with_crs++) {
    projection *p = create(with_crs ? "EPSG:32611" : NULL, (const double[]){-117, 45});
    cr_assert(projection_forward(p, -116.99, 45, xy));
    expect_near(xy[0], (with_crs ? 0.9996 : 1) * 788.46835, 1e-3);
    expect_near(xy[1], 0, 0.1);
    projection_destroy(p);
  }
}

/* Gauss-Krueger zone 3 lists the northing first. */
Test(projection, x_is_east_whatever_the_order_of_the_system) {
  double xy[2];
  projection *p = create("EPSG:31467", NULL);
  cr_assert(projection_forward(p, 9, 50, xy));
  expect_near(xy[0], 3500000, 200);
  projection_destroy(p);
}

Test(projection, refusals) {
  static const char *const cases[][2] = {{"{}", "give crs, or origin"},
                                         {"{crs: EPSG:4326}", "not a map projection"},
                                         {"{crs: '+proj=nonsense'}", "PROJ does not know"},
                                         {"{crs: '+proj=tmerc +ellps=WGS84 +axis=wnu'}", "mirrored"},
                                         {"{origin: [34, -118]}", "write the longitude first"}};
  for (int i = 0; i < COUNT_OF(cases); i++) {
    expect_refusal(open_medium("rho: 1000, vp: 1500, vs: 0", 1, formatted("projection: %s", cases[i][0])), cases[i][1]);
    expect_contains(message(), "c.yaml:5: projection: ");
  }
}

/* The place is pyproj's. Other ways to the datum move it by metres. */
Test(projection, krovak_is_mirrored_only_with_axes_south_and_west) {
  cr_assert_not_null(open_medium("rho: 1000, vp: 1500, vs: 0", 1, "projection: {crs: EPSG:5514}"), "%s", message());
  double xy[2];
  project(16.8498, 50.2090, xy);
  expect_near(hypot(xy[0] + 568878.3, xy[1] + 1050471.8), 0, 20);
  expect_refusal(open_medium("rho: 1000, vp: 1500, vs: 0", 1, "projection: {crs: EPSG:5513}"), "mirrored");
}

Test(projection, a_map_s_seam_is_no_mirror) {
  cr_expect_not_null(
      open_medium("rho: 1000, vp: 1500, vs: 0", 1, "projection: {crs: '+proj=merc +lon_0=5 +datum=WGS84'}"), "%s",
      message());
}
