/* What is done to records and triangles before the page gets them. */
#include "report/curves.h"
#include "report/raster.h"

#include <criterion/criterion.h>
#include <math.h>

Test(curves, thinning_keeps_a_spike_and_the_order_of_its_swings) {
  static double record[10007];
  record[5003] = 3;
  record[5004] = -2;
  double kept[100];
  cr_assert_eq(curve_thin(record, 10007, 101, kept), 100);
  for (int i = 0; i < 100; i++) cr_expect_eq(kept[i], i == 50 ? 3 : i == 51 ? -2 : 0, "at %d", i);
}

Test(curves, thinning_makes_no_stairs_of_a_slope) {
  double record[991], kept[100];
  for (int i = 0; i < 991; i++) record[i] = i;
  cr_assert_eq(curve_thin(record, 991, 100, kept), 100);
  for (int i = 2; i < 98; i++) cr_expect_float_eq(kept[i], 10.0 * i, 1e-9);
}

Test(curves, a_gaussian_has_the_spectrum_of_a_gaussian) {
  enum { SAMPLES = 3001, COUNT = 200 };
  const double interval = 0.004, sigma = 0.05, band[2] = {0.1, 10};
  double record[SAMPLES], spectrum[COUNT];
  for (int i = 0; i < SAMPLES; i++) record[i] = exp(-0.5 * pow((i * interval - 3) / sigma, 2));
  error err;
  cr_assert_eq(curve_spectrum(record, SAMPLES, interval, band, COUNT, spectrum, &err), OK);
  for (int k = 0; k < COUNT; k++) {
    const double f = 0.1 * pow(100, k / (COUNT - 1.0));
    const double exact = sigma * sqrt(2 * M_PI) * exp(-2 * pow(M_PI * f * sigma, 2));
    cr_expect_float_eq(spectrum[k] / exact, 1, 0.03, "%g at %g Hz", spectrum[k] / exact, f);
  }
}

static void keep_height(void *pixels, int64_t pixel, double z) { ((float *)pixels)[pixel] = (float)z; }

Test(raster, two_triangles_leave_no_gap_and_north_is_up) {
  const raster r = raster_over((double[]){5e5, 5e5 + 80}, (double[]){7e6, 7e6 + 40}, 8);
  cr_assert(r.columns == 8 && r.rows == 4);
  const double sw[] = {5e5, 7e6, 0}, se[] = {5e5 + 80, 7e6, 80}, nw[] = {5e5, 7e6 + 40, 4000};
  const double ne[] = {5e5 + 80, 7e6 + 40, 4080};
  float pixels[32] = {0};
  raster_cover(&r, (const double *[]){sw, se, ne}, keep_height, pixels);
  raster_cover(&r, (const double *[]){sw, nw, ne}, keep_height, pixels);
  for (int row = 0; row < 4; row++) {
    for (int i = 0; i < 8; i++) cr_expect_float_eq(pixels[8 * row + i], 5.0 + 10 * i + 3500 - 1000 * row, 1e-2);
  }
}

Test(raster, a_triangle_smaller_than_a_pixel_leaves_its_mark) {
  const raster r = raster_over((double[]){0, 4}, (double[]){0, 4}, 4);
  float pixels[16] = {0};
  raster_cover(&r, (const double *[]){(double[]){2.1, 0.1, 7}, (double[]){2.2, 0.1, 7}, (double[]){2.1, 0.2, 7}},
               keep_height, pixels);
  for (int i = 0; i < 16; i++) cr_expect_eq(pixels[i], i == 14 ? 7 : 0);
}

Test(raster, pixels_are_packed_as_runs_of_levels) {
  const raster r = {.columns = 304, .rows = 1};
  float pixels[304] = {NAN, 100, 10, 10};
  uint8_t packed[2 * 304];
  const uint8_t expected[] = {1, 0, 1, 255, 2, 128, 255, 1, 45, 1};
  cr_assert_eq(raster_pack(&r, pixels, (raster_scale){1, 100, true}, packed), sizeof expected);
  cr_expect_arr_eq(packed, expected, sizeof expected);
}
