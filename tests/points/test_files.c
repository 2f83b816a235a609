/* Small CMTSOLUTION and SRF files, whose answers are worked out by hand. */
#include "loaded.h"

LoadingSuite(files);

#define FILE_WITH(keys) "sources=[{file: f, " keys "}]"
#define IN_METRES FILE_WITH("coordinates: metres")
#define NEAR_ZERO "projection={origin: [10, 50]}"

#define EVENT(second, name, shift, half)                                                                               \
  " PDEW2001  9  9 23 59 " second " 1 1 9.0 4.2 4.2 HERE\nevent name: " name "\ntime shift: " shift                    \
  "\nhalf duration: " half "\nlatitude: 50.001\nlongitude: 10\ndepth: 0.7\n"                                           \
  "Mrr: 1e22\nMtt: 2e22\nMpp: 3e22\nMrt: 4e22\nMrp: 5e22\nMtp: 6e22\n"

static const point_source *source(int i) { return &loaded.points.sources[i]; }
static double released(int i, double time) { return time_function_released(&source(i)->time_function, time); }

static void expect_tensor(int i, double scale, const double *wanted) {
  for (int k = 0; k < 6; k++) expect_near(source(i)->moment[k] / scale, wanted[k], 1e-6);
}

Test(files, a_cmtsolution_and_its_ordinary_variants) {
  static const char *const texts[] = {
      EVENT("17.5", "a", "5", "1"),
      "\xEF\xBB\xBFMy event\r\n\r\nPDE 2001 09 09 23 59 17.50 1 1 9\r\n# note\r\nEVENT NAME:a\r\nTime Shift:\t5\r\n"
      "half_duration = 1\r\nlongorUTM: 10\r\nlatorUTM: 50.001\r\ndepth: 0,7\r\nMRR: 1D22\r\nMtt: 2d+22 # b\r\n"
      "Mpp:\xC2\xA0 3E22\r\nMrt: 4e22\r\nMrp: 5e22\r\nMtp: 6e22"};
  for (int i = 0; i < COUNT_OF(texts); i++) {
    write_text("f", texts[i]);
    load_quietly(NEAR_ZERO, FILE_WITH(""));
    expect_tensor(0, 1e15, (double[]){3, 2, 1, -6, -4, 5});
    const model_event *e = &loaded.points.event;
    expect_near(e->hypocenter[1], 111.229, 1e-3); /* A thousandth of a degree on WGS 84. */
    cr_expect(e->hypocenter[2] == -600 && e->origin_time == 1000079957.5 && source(0)->time_function.center == 5);
    expect_near(source(0)->time_function.sigma, 0.4343, 1e-4);
  }
  load_quietly(NEAR_ZERO, FILE_WITH("shape: triangle, depth_below: zero"));
  cr_expect(released(0, 4.5) == 0.125 && loaded.points.event.hypocenter[2] == -700);
  load_quietly(IN_METRES);
  expect_at(&source(0)->place, 10, 50.001, -600);
  expect_refused("f:2: event 'a': longitude 10, latitude 50.001 needs a map projection",
                 (write_text("f", texts[0]), FILE_WITH("")));
  expect_refused("does not apply to a CMTSOLUTION", FILE_WITH("moment: 1"));
  expect_refused("give only 'low_pass'", FILE_WITH("time_function: {brune: {corner_frequency: 1}}"));
}

Test(files, no_moment_of_a_cmtsolution_is_lost) {
  static const char *const cases[][3] = {{EVENT("17", "a", "0", "1"), "", ""},
                                         {EVENT("17", "a", "0", "0"), "", "a half duration of 0 is a step"},
                                         {EVENT("17", "a", "-2", "0"), "least_half_duration: 1", ""},
                                         {EVENT("17", "a", "0", "0"), "time_function: {low_pass: 1}", ""}};
  static const double least_leads[] = {1.6, 0, 3.6, 3};
  for (int i = 0; i < COUNT_OF(cases); i++) {
    write_text("f", cases[i][0]);
    load_warned(cases[i][2], NEAR_ZERO, formatted("sources=[{file: f, %s}]", cases[i][1]));
    expect_near(model_moment_released(&loaded, 20) / (1e15 * sqrt(84)), 1, 1e-4);
    cr_expect(loaded.clock.lead > least_leads[i] && loaded.points.event.origin_at == loaded.clock.lead);
  }
}

Test(files, events_keep_their_times_and_one_can_be_chosen) {
  write_text("f", EVENT("17", "a", "3", "1") "\n" EVENT("15.5", "1", "3", "1") EVENT("59", "c", "3", "1"));
  load_warned("33.3% of the moment comes after end_time", NEAR_ZERO, FILE_WITH(""));
  cr_expect(source(0)->time_function.center == 4.5 && source(1)->time_function.center == 3);
  static const char *const names[] = {"C", "3", "1"};
  for (int i = 0; i < COUNT_OF(names); i++) {
    load_quietly(NEAR_ZERO, formatted("sources=[{file: f, event: %s}]", names[i]));
    cr_expect(loaded.whole.sources == 1 && loaded.points.event.origin_time == 1000079940 + (i < 2 ? 59 : 15.5));
  }
  expect_refused("no such event", FILE_WITH("event: 4"));
}

/* A vertical fault that strikes north, with 1 m^2 a point. */
#define POINT(start) "10 20 0.5 0 90 1e4 " start " 0.5"

Test(files, an_srf_gives_hookes_law_for_all_three_slips) {
  write_text("f", "2.0\nPOINTS 2\n" POINT("1") " -1 -1\n0 100 1 200 2 300 1\n200\n200 200\n600\n" /* The model's mu. */
             POINT("2") " 3e5 2\n180 100 1 0 0 0 0\n200\n");
  load_quietly(IN_METRES);
  cr_assert_eq(loaded.whole.sources, 4);
  expect_tensor(0, 1e10, (double[]){0, 0, 0, 1, 0, 0});
  expect_tensor(1, 1e10, (double[]){0, 0, 0, 0, 0, 2});
  expect_tensor(2, 1e10, (double[]){12, 6, 6, 0, 0, 0});
  expect_tensor(3, 1e10, (double[]){0, 0, 0, -1.8, 0, 0});
  expect_at(&source(3)->place, 10, 20, -400);
  cr_expect(released(0, 0.5) == 0 && released(0, 1) == 0.5 && released(1, 1.25) == 0.5 && released(3, 2.5) == 1);
  expect_near(loaded.points.event.moment / 1e10, sqrt(1 + 4 + 108) + 1.8, 1e-12);
  expect_near(model_moment_released(&loaded, 20) / loaded.points.event.moment, 1, 1e-14);
}

Test(files, no_moment_of_an_srf_is_lost) {
  static const char *const cases[][2] = {
      {"1.0\nPLANE 1\n1 2 3 4 5 6\n1 2 3 4 5\nPOINTS 1\n" POINT("1") "\n0 100 1 0 0 0 0\n200\nPOINTS 2\n"
                                                                     "9e5 0 0 0 90 1e4 0 0\n0 0 0 0 0 0 0\n" POINT(
                                                                         "1") "\n0 200 1 0 0 0 0\n400\n",
       ""},
      {"\xEF\xBB\xBFMy fault\r\n1.0\r\n# POINTS 7\r\n\r\npoints 1\r\n10,20,5D-1 0\r\n90 1e4 1 .5 0 300 1 0\r0 0 0 6d2",
       ""},
      {"1.0\nPOINTS 1\n" POINT("1") "\n0 300 3 0 0 0 0\n0 2 0\n", "a potency of 0.01 m^3 against 3"},
      {"1.0\nPOINTS 1\n" POINT("1") "\n0 300 0 0 0 0 0\n", "f:3: 1 slips, from this one on, have no rates"},
      {"1.0\nPOINTS 1\n" POINT("-1") "\n0 300 1 0 0 0 0\n600\n", ""},
      {"2.0\nPOINTS 1\n" POINT("1") "\n0 300 1 0 0 0 0\n600\n", "f:3: the points lack VS and DEN"},
      {"1.0\nPOINTS 1\n" POINT("1") " 2e5 2.5\n0 300 1 0 0 0 0\n600\n", "f:3: the points have VS and DEN"},
      {"1.0\nPOINTS 1\n" POINT("1") "\n0 300 1 0 2 0 0\n600 5 -5\n", ""}};
  for (int i = 0; i < COUNT_OF(cases); i++) {
    write_text("f", cases[i][0]);
    load_warned(cases[i][1], IN_METRES);
    cr_expect_eq(loaded.warnings.count, cases[i][1][0] != '\0', "case %d", i);
    expect_near(model_moment_released(&loaded, 20), 3e10, 1e-3);
  }
  expect_near(source(1)->moment[SXZ] * released(1, 1.25), 1e10 * 0.01875, 1e-3); /* It moves up, and comes back. */
}

Test(files, what_cannot_be_read_is_named_with_its_line) {
  static const char *const cases[][2] = {
      {"1.0\nPOINTS 2\n" POINT("1") "\n0 300 1 0 0 0 0\n600\n", "f:6: the file ends where LON should be"},
      {"1.0\nPOINTS 1\n" POINT("1") "\n0 300 1 0 0 0 0\n600 0\n", "f:5: found '0' after the last point"},
      {"1.0\nPOINTS 1\n" POINT("1") "\n0 300 1.5 0 0 0 0\n600\n", "f:4: found 1.5 for NT1"},
      {"1.0\nPOINTS 1\n" POINT("1") "\n0 300 1 0 0 0 0\nNaN\n", "f:5: found 'NaN' for a slip rate"},
      {"1.0\nPOINTS 1\n" POINT("1") "\n0 300 2 0 0 0 0\n1 -1\n", "f:3: the slip rates cancel"},
      {"1.0\nPOINTS 1\n" POINT("1") "\n0 0 0 0 0 0 0\n", "no point has both"},
      {"2.0\nPOINTS 1\n" POINT("1") " 3000 2.5\n0 300 1 0 0 0 0\n600\n", "f:3: VS is 3000"},
      {"1.0\nPOINTS 1\n0 0 -0.3 0 90 1e4 1 1\n0 100 1 0 0 0 0\n100\n",
       "f:3: 1 of the 1 slipping points cannot be placed"},
      {"3.0\nPOINTS 1\n", "its version, 1.0 or 2.0"},
      {"1.0\nPOINTS 99999999999\n", "f:2: found 99999999999 for POINTS"},
      {"", "is neither a CMTSOLUTION"},
      {EVENT("17", "a", "1", "-1"), "f:4: found '-1' for half duration"},
      {EVENT("17", "a", "1", "1") "PDE 2001 9 9 0 0 0\nevent name: b\n", "f:15: this event has no line 'time shift:'"},
      {EVENT("17", "a", "1", "1") EVENT("77", "b", "1", "1"), "f:15: this event has no valid date"}};
  for (int i = 0; i < COUNT_OF(cases); i++) {
    write_text("f", cases[i][0]);
    expect_refused(cases[i][1], IN_METRES);
  }
}

Test(files, a_large_fault_is_thinned_for_show_and_starts_at_its_hypocenter) {
  FILE *file = fopen("f", "w");
  write_fault(file, 50);
  fclose(file);
  load_quietly(SLOPE_SETTING, FILE_WITH("depth_below: ground"));
  const model_event *e = &loaded.points.event;
  cr_expect(loaded.whole.sources == 2500 && e->shown_count == MODEL_MAX_SHOWN && e->hypocenter[0] == 1440);
  expect_near(e->moment / 2500e14, 1, 1e-12);
  expect_at(&source(0)->place, -1500, 10, slope_at(-1500, 10) - 150);
}

Test(files, a_line_that_a_cmtsolution_should_not_have_is_named) {
  write_text("f", EVENT("17", "a", "5", "1") "Mw = 3.2\n");
  load_warned("f:14: 'Mw = 3.2' is skipped", NEAR_ZERO, FILE_WITH(""));
}
