/* NDK, QuakeML, FORCESOLUTION, FSP and .param files, catalogues, faults under terrain, and the list of mechanisms. The
 * files are the fuzzer's seeds, and the answers are worked out by hand. */
#include "loaded.h"

#include <stdlib.h>
#include <sys/stat.h>

LoadingSuite(formats);

#define ON_MAP "projection={origin: [25, 60]}"

static const point_source *source(int i) { return &loaded.points.sources[i]; }
static const char *listed(int line) { return loaded.points.mechanisms.lines[line]; }

/* By the origin's clock. */
static double released(int i, double t) {
  return time_function_released(&source(i)->time_function, t + loaded.clock.lead);
}
static double rate(int i, double t) { return (released(i, t + 1e-6) - released(i, t - 1e-6)) / 2e-6; }

static void expect_tensor(int i, double scale, const double *wanted) {
  for (int k = 0; k < 6; k++) expect_near(source(i)->moment[k] / scale, wanted[k], 2e-3);
}

static const char *replaced(const char *text, const char *old, const char *new) {
  const char *at = strstr(text, old);
  cr_assert_not_null(at, "%s", old);
  return formatted("%.*s%s%s", (int)(at - text), text, new, at + strlen(old));
}

static const char *seed(const char *name) { return read_text(formatted(SOURCE_DIR "/tests/fuzz/seeds/%s", name)); }

/* Writes a file, and gives the setting that names it. */
static const char *file_of(const char *text, const char *keys) {
  write_text("f", text);
  return formatted("sources=[{file: f, %s}]", keys);
}

Test(formats, a_catalogue_is_asked_about_and_one_event_can_be_chosen) {
  const char *ndk = seed("events.ndk");
  expect_refused("a catalogue of 2 events that are apart in time ('C202003141509A' at 2020-03-14T15:09:26, ", ON_MAP,
                 file_of(ndk, ""));
  expect_refused("which is meant?", ON_MAP, file_of(ndk, "event: 2020-03-14"));
  static const char *const choices[] = {"2", "c202003141840a", "202003141840A", "2020-03-14 18:40", "2020-03-14T18"};
  for (int i = 0; i < COUNT_OF(choices); i++) {
    load_quietly(ON_MAP, file_of(formatted("A title\n\n%s", ndk), formatted("event: %s", choices[i])));
    cr_expect(loaded.whole.sources == 1 && loaded.points.event.origin_time == 1584211202);
    expect_tensor(0, 12e12, (double[]){0, 0, 0, 1, 0, 0}); /* Its columns touch. */
    cr_expect(released(0, 0.4) > 0.4999 && released(0, 0.4) < 0.5001 && loaded.points.event.depth == 700);
  }
  load_warned("comes after end_time", ON_MAP, file_of(ndk, "event: all"));
  load_quietly(ON_MAP, file_of(replaced(ndk, "18:40:02.0", "15:09:31.0"), ""));
  cr_expect_eq(loaded.whole.sources, 2);
  expect_refused("f:4: this should be line 4", ON_MAP, file_of(replaced(ndk, "-2.100 0.050", ""), ""));

  const char *cmt = seed("CMTSOLUTION"), *other = replaced(cmt, "test1", "test2");
  expect_refused("a catalogue of 2", ON_MAP, file_of(formatted("%s%s", cmt, replaced(other, " 15 ", " 18 ")), ""));
  expect_refused("a catalogue of 2", ON_MAP, file_of(formatted("%s%s", cmt, replaced(other, "0.5000", "7200")), ""));
  load_quietly(ON_MAP, "end_time=400", file_of(formatted("%s%s", cmt, replaced(other, "0.5000", "300")), ""));
  expect_refused("a catalogue of 2", ON_MAP, file_of(replaced(seed("event.xml"), "15:09:27.1", "19:00:00"), ""));
}

Test(formats, quakeml_has_tensors_or_planes_with_a_magnitude) {
  const char *xml = seed("event.xml");
  load_warned("f:14: event 'smi:local/second' has no duration", ON_MAP, file_of(xml, ""));
  expect_tensor(0, 1e13, (double[]){3, 2, 1, -6, -4, 5});
  expect_tensor(1, 1e16, (double[]){-0.4255, 0.5124, -0.0868, -0.7254, -0.4561, -0.2004});
  expect_near(released(0, 0.5), 0.5, 1e-6);
  expect_near(released(1, 0.6), 0.5, 1e-6);
  expect_near(source(0)->time_function.sigma, 0.2 * 0.4343, 1e-4);
  expect_near(source(1)->time_function.sigma, 0.4874 * 0.4343, 1e-4);
  expect_at(&source(1)->place, 0, 0, -700); /* Below sea level, and not below the ground. */
  load_warned("its 4.10 is taken for Mw", ON_MAP, file_of(replaced(xml, "Mww", "mb"), "event: second"));
  const char *bare = replaced(xml, "<rake><value>-30</value></rake>", "");
  expect_refused("f:14: event 'smi:local/second' has no moment tensor", ON_MAP, file_of(bare, ""));
  load_quietly(ON_MAP, file_of(bare, "event: 1"));
  expect_refused("f:10: found 'two' for Mtt", ON_MAP, file_of(replaced(xml, "2e13", "two"), ""));
}

static const char *force_of(int pulse, double length) {
  return formatted("FORCE 1\ntime shift: 2\nhdurorf0: %g\nlatorUTM: 70\nlongorUTM: 830\ndepth: 0.5\n"
                   "source time function: %d ! a note\nfactor force source: 3.d0\ncomponent dir vect source E: 2.d0\n"
                   "component dir vect source N: -1.d0\ncomponent dir vect source Z_UP: -2.d0\n",
                   length, pulse);
}

/* The values follow from the formulas in SPECFEM3D's comp_source_time_function.f90, for an hdurorf0 of 0.8 at 0.2 s and
 * at 17.8 s. */
Test(formats, a_force_has_specfems_pulses) {
  static const double wanted[][2] = {{0.972857, 0}, {0.38423, 0}, {0.717552, 1}, {2.4674e-06, 0.0194173},
                                     {1.19561, 0},  {2.56461, 0}, {2.81445, 0}};
  for (int pulse = 0; pulse < COUNT_OF(wanted); pulse++) {
    load_quietly(file_of(force_of(pulse, 0.8), ""));
    expect_near(rate(0, 2.2) / wanted[pulse][0], 1, 2e-3);
    expect_near(rate(0, 19.8), wanted[pulse][1], 1e-5);
  }
  cr_expect(source(0)->force[0] == 2 && source(0)->force[1] == -1 && source(0)->force[2] == -2);
  expect_at(&source(0)->place, 830, 70, -400);
  cr_expect_str_eq(listed(0), "f: a force towards azimuth 117, 42 degrees down");
  load_quietly(file_of(force_of(2, 0.8), "time_function: {low_pass: 1}"));
  expect_near(rate(0, 19.99), 1, 1e-4);
  load_quietly(file_of(formatted("%s%s", force_of(0, 1), force_of(1, 1)), ""));
  cr_expect(loaded.whole.sources == 2 && source(1)->time_function.kind == TIME_RICKER);
  load_quietly(file_of(replaced(replaced(force_of(0, 1), "hdurorf0", "f0"), "source time", "# "), ""));
  cr_expect_eq(source(0)->time_function.kind, TIME_RICKER);
  expect_refused("f:1: this force's hdurorf0 is 0", file_of(force_of(1, 0), ""));
  expect_refused("f:7: found '7'", file_of(force_of(7, 1), ""));
}

/* In SPECFEM3D, sample i is the moment or the force at i DT, whatever the event's half duration. */
Test(formats, specfems_external_time_functions_are_read) {
  const char *event = seed("CMTSOLUTION"), *later = replaced(replaced(event, "test1", "test2"), "0.5000", "3");
  cr_assert_eq(mkdir("DATA", 0777), 0);
  write_text("DATA/stf.txt", "# simulation DT : 0.25\n0\n0\n0.5\n1\n1.5\n2\n2\n");
  write_text("DATA/f", formatted("%s./DATA/stf.txt\n%sREUSE\n", replaced(event, "0.5000", "0"), later));
  load_quietly(ON_MAP, "sources=[{file: DATA/f}]");
  for (int i = 0; i < 2; i++) {
    expect_near(released(i, 3 * i), 0, 1e-12);
    expect_near(released(i, 3 * i + 0.75), 1, 1e-12);
    expect_near(released(i, 19), 2, 1e-12);
  }
  load_quietly(ON_MAP, "sources=[{file: DATA/f, event: 2, time_function: {low_pass: 2}}]");
  expect_near(released(0, 3.75), 1, 1e-4);

  write_text("a b", "0\n2\n-2\n0\n");
  write_text("other", "0.5\n0\n1\n1\n");
  const char *forces = formatted("%sa b\n%sother ! a step\n", force_of(1, 0), force_of(3, 1));
  expect_refused("give 'interval'", file_of(forces, ""));
  load_warned("other: the force drops to 0 after its last sample, at 1 s", file_of(forces, "interval: 0.5"));
  expect_near(rate(0, 2.5), 2, 1e-4);
  expect_near(rate(0, 3), -2, 1e-4);
  expect_near(rate(1, 2.25), 0.5, 1e-4);
  load_warned("drops to 0", file_of(forces, "interval: 0.5, time_function: {low_pass: 2}"));
  expect_near(released(1, 19) - released(0, 19), 0.75, 1e-6);
  expect_refused("f:12: cannot find the time function 'lost'", file_of(formatted("%slost", force_of(0, 1)), ""));
  expect_refused("f:12: there is no time function to reuse", file_of(formatted("%sreuse", force_of(0, 1)), ""));
  expect_refused("names no external time function", file_of(force_of(0, 1), "interval: 1"));
}

Test(formats, a_run_starts_before_a_step_in_force_however_long_that_is_held) {
  load_quietly("end_time=1000", file_of(replaced(force_of(2, 0.2), "shift: 2", "shift: 0"), ""));
  cr_expect_lt(rate(0, 1e-5 - loaded.clock.lead), 2e-3);
  load_quietly("end_time=1000", "sources.0.time_function={sampled: {values: [1, 1], interval: 900}, low_pass: 1}");
  cr_expect_lt(fabs(rate(0, 1e-5 - loaded.clock.lead)), 2e-3 / 900);
}

Test(formats, only_a_force_that_ends_takes_end_time_auto) {
  expect_refused("f:1: this force never ends", "end_time=auto", file_of(force_of(2, 0.8), ""));
  expect_refused("f:1: this force never ends", "end_time=auto", file_of(force_of(3, 0.8), ""));
  load_quietly("end_time=auto", file_of(force_of(6, 0.8), ""));
  expect_near(loaded.clock.sources_end, 2 + 9.23 * 0.8 / (2 * M_PI), 0.02); /* Where (1 + x) exp(-x) is 1e-3. */
}

/* The normal distribution is at 0.999 after 3.09 sigma. */
Test(formats, the_motion_may_die_down_under_a_held_force) {
  load_quietly("end_time=20", file_of(force_of(2, 0.8), ""));
  expect_near(clock_time(&loaded.clock, loaded.clock.sources_end), 2 + 3.09 * 0.8 / (1.628 * M_SQRT2), 0.02);
}

Test(formats, a_depth_may_be_z) {
  static const char *const depths[] = {"-1240", "-50", "80"};
  for (int i = 0; i < COUNT_OF(depths); i++) {
    const char *text = replaced(force_of(0, 1), "0.5", depths[i]);
    expect_refused("give 'depth_is_z: true'", file_of(text, ""));
    load_quietly(file_of(text, "depth_is_z: true"));
    expect_at(&source(0)->place, 830, 70, strtod(depths[i], NULL));
  }
}

Test(formats, a_usgs_cmtsolution_is_asked_about) {
  const char *twice = formatted("%s%s", seed("CMTSOLUTION"), seed("CMTSOLUTION"));
  load_warned("north-east-down", ON_MAP, file_of(twice, ""));
  load_quietly(ON_MAP, file_of(twice, "convention: gcmt"));
  load_quietly(ON_MAP, file_of(twice, "convention: usgs"));
  expect_tensor(1, 1e13, (double[]){-2, 1, 1, 0.3, 0, 0.4});
  expect_near(released(1, 0.7), 0.5, 1e-9);
}

Test(formats, an_fsp_has_segments_and_time_windows) {
  const char *fsp = seed("fault.fsp");
  load_quietly(ON_MAP, file_of(fsp, ""));
  cr_assert_eq(loaded.whole.sources, 3);
  const double cosine = sqrt(0.75), upper = 2e9 * 2e5, lower = 8e9 * 1.95e5; /* Rigidities times areas. */
  expect_tensor(0, 0.3 * upper, (double[]){0, 0, 0, 0.5, cosine, 0});
  expect_tensor(1, 0.4 * upper, (double[]){-cosine, 0, cosine, 0, 0, -0.5});
  expect_tensor(2, 2 * lower, (double[]){0, 0, 0, 0, -1, 0});
  expect_near(loaded.points.event.moment / (0.5 * upper + 2 * lower), 1, 1e-9);
  expect_near(loaded.points.event.hypocenter[0], 200 * cosine, 1e-3);
  expect_near(loaded.points.event.depth, 300, 1e-9);
  expect_at(&source(2)->place, 0, 0, -600);
  expect_near(released(0, 0.15), 0.125, 1e-9);
  expect_near(released(1, 0.25), 0.125, 1e-9);
  expect_near(released(2, 0.4), 0.5, 1e-9); /* The front takes 0.2 s, and it is the second window. */

  load_quietly(ON_MAP, file_of(replaced(fsp, "triang", "boxcar"), "rupture_speed: 400"));
  expect_near(released(2, 1.15), 0.25, 1e-9);
  load_quietly(ON_MAP, file_of(replaced(replaced(fsp, "layers = 2", ""), "3.32e+15", "1e15"), ""));
  expect_near(loaded.points.event.moment / 1e15, 1, 1e-9);
  load_warned("its header says Mo = 1e+15", ON_MAP, file_of(replaced(fsp, "3.32e+15", "1e15"), ""));
  load_warned("its SVF, 'Kostrov', is taken as a triangle", ON_MAP, file_of(replaced(fsp, "triang", "Kostrov"), ""));
  expect_refused("f:27: the file does not say when", ON_MAP, file_of(replaced(fsp, "2.0 km/s", "999 km/s"), ""));
  expect_refused("f:21: the file does not say for how long", ON_MAP, file_of(replaced(fsp, "0.2 s", "0 s"), ""));
  expect_refused("f:20: 2 rows follow this heading", ON_MAP, file_of(replaced(fsp, "Nsbfs = 2", "Nsbfs = 3"), ""));
  expect_refused("f:21: found 11 columns", ON_MAP, file_of(replaced(fsp, "53.13", ""), ""));
  expect_refused("has 4 tables of subfaults, but promises 2", ON_MAP, file_of(formatted("%s%s", fsp, fsp), ""));
}

Test(formats, the_rise_of_an_older_usgs_fsp_is_half_of_its_slip) {
  const char *text =
      "% FINITE-SOURCE RUPTURE MODEL\n% STRK = 0 DIP = 90\n% LEN = 2 s SHF = 1 s\n% SVF : Asymetriccosine\n"
      "% Coordinates are given for center of each subfault\n"
      "% LAT LON X==EW Y==NS Z SLIP RAKE TRUP RISE SF_MOMENT\n60 25 0 0 0.5 0.0000 0 1 4.0 1e12\n";
  load_quietly(ON_MAP, file_of(text, ""));
  expect_tensor(0, 1e12, (double[]){0, 0, 0, 1, 0, 0});
  expect_near(released(0, 3), 0.5, 1e-9);
  load_quietly(ON_MAP, file_of(replaced(text, "4.0", "1.0"), ""));
  expect_near(released(0, 2), 0.5, 1e-9);
}

Test(formats, a_param_file_has_segments_and_half_cosines) {
  load_quietly(ON_MAP, file_of(seed("fault.param"), ""));
  cr_assert_eq(loaded.whole.sources, 2);
  expect_tensor(0, 3e13, (double[]){0, 0, 0, 1, 0, 0});
  expect_tensor(1, 2e13, (double[]){-1, 0, 1, 0, 0, 0});
  expect_at(&source(1)->place, 0, 0, -840);
  expect_near(released(0, 0.2), 0.25, 1e-9);
  expect_near(rate(0, 0.3), 1.5 / 0.4, 3e-3);
  expect_near(released(1, 0.4), 0.5 - 1 / M_PI, 3e-4);
  expect_near(released(1, 0.5), 1, 1e-9);
  const char *sudden = replaced(seed("fault.param"), "0.3   0.2   0.0", "0.3   0.0   0.0");
  load_quietly(ON_MAP, file_of(sudden, ""));
  expect_near(released(1, 0.5), 0.5, 1e-9);
  load_quietly(ON_MAP, file_of(sudden, "rise_time: 3"));
  expect_near(released(1, 1.8), 0.5, 1e-9);
}

/* A vertical fault along x, with subfaults at x = -1000 and 1000, where the slope is at z = 0 and 200. */
static const char *srf_at(double top) {
  const char *text = "POINTS 4\n";
  for (int i = 0; i < 4; i++) {
    text = formatted("%s%d 0 %g 90 90 1e8 1 0.1 2e5 2.5\n0 100 1 0 0 0 0\n1000\n", text, i % 2 ? 1000 : -1000,
                     i < 2 ? top : top + 0.5);
  }
  return text;
}

Test(formats, a_fault_keeps_its_plane_under_terrain) {
  load_quietly(SLOPE_SETTING, file_of(srf_at(0.3), ""));
  for (int i = 0; i < 4; i++) expect_at(&source(i)->place, i % 2 ? 1000 : -1000, 0, i < 2 ? -200 : -700);
  expect_contains(listed(1), "with depths below z = 100 m");
  load_warned("1 of its 4 points would be above the ground, so the whole fault is lowered by 100 m", SLOPE_SETTING,
              file_of(srf_at(0.04), ""));
  for (int i = 0; i < 4; i++) expect_at(&source(i)->place, i % 2 ? 1000 : -1000, 0, i < 2 ? -40 : -540);
  load_quietly(SLOPE_SETTING, file_of(srf_at(0.3), "depth_below: ground"));
  expect_at(&source(1)->place, 1000, 0, -100);

  const char *events = "", *shots = "";
  for (int i = 0; i < 4; i++) {
    const char *event =
        replaced(replaced(seed("CMTSOLUTION"), "test1", formatted("%d", i)), "latitude:       60.0010", "latitude: 0");
    event = replaced(event, "longitude:      25.0020", i % 2 ? "longitude: 1000" : "longitude: -1000");
    events = formatted("%s%s", events, event);
    shots = formatted("%s%s", shots, replaced(event, "-2.0", "1.0"));
  }
  load_quietly(SLOPE_SETTING, file_of(events, ""));
  expect_at(&source(1)->place, 1000, 0, -800);
  load_quietly(SLOPE_SETTING, file_of(shots, ""));
  expect_at(&source(1)->place, 1000, 0, -700);
}

Test(formats, mechanisms_are_listed) {
  static const char *const cases[][2] = {
      {"strike: 0, dip: 30, rake: 90, moment: 1", "strike/dip/rake 0/30/90 or 180/60/90; 100% double couple"},
      {"moment_tensor: {xy: 1}", "strike/dip/rake 0/90/0 or 90/90/180; 100% double couple"},
      {"moment_tensor: {xx: 2, yy: 1, zz: 0}", "0/45/-90 or 180/45/-90; 50% double couple, 50% explosion"},
      {"moment_tensor: {xx: -3, yy: -1, zz: 4}", "0/45/90 or 180/45/90; 50% double couple, 50% CLVD"},
      {"pressure: -1", ": 0% double couple, 100% implosion"},
      {"force: [0, 0, -1]", "a force straight down"},
      {"force: [-1, 0, 0]", "a level force towards azimuth 270"}};
  const char *all = "";
  for (int i = 0; i < COUNT_OF(cases); i++) {
    all = formatted("%s{position: [30, 70, -900], %s, time_function: {ricker: {center: 2, frequency: 1}}}, ", all,
                    cases[i][0]);
  }
  load_quietly(formatted("sources=[%s%s]", all, all));
  for (int i = 0; i < COUNT_OF(cases); i++) expect_contains(listed(i), cases[i][1]);
  cr_expect_eq(loaded.points.mechanisms.count, MODEL_MECHANISM_LINES);
  expect_contains(listed(MODEL_MECHANISM_LINES - 1), "and 5 more; the sum of all 14: strike/dip/rake");

  /* The map's north is 3.3 degrees off the true one there. */
  load_quietly("projection={crs: EPSG:32634, origin: [25, 60]}",
               file_of(replaced(seed("fault.param"), "90.0    0.0   45.0", " 0.0    0.0   90.0"), ""));
  cr_expect_str_eq(listed(0), "f, the sum of 2: strike/dip/rake 0/90/0 or 90/90/180; 100% double couple");
}

Test(formats, samples_may_start_with_their_interval) {
  static const char *const texts[] = {"0.5\n0\n1\n3\n0\n", "! note\n5.d-1\n1e-9\n1\n3\n0\n", "dt = 0.5 s\n0\n1\n3\n0\n",
                                      "# simulation DT : 0.5\n# steps: 4\n0\n1\n3\n0\n", "DT,0.5\nrate\n0\n1\n3\n0\n"};
  for (int i = 0; i < 2 * COUNT_OF(texts); i++) {
    write_text("rate", texts[i / 2]);
    load_quietly(formatted("sources.0.time_function={sampled: {file: rate, %s}}", i % 2 ? "interval: 0.5" : ""));
    expect_near(released(0, 1), 0.625, 1e-8);
  }
  write_text("rate", "1\n6\n1\n");
  load_quietly("sources.0.time_function={sampled: {file: rate, interval: 1}}");
  expect_near(released(0, 1), 0.5, 1e-12);
  static const char *const without[] = {"0\n1\n3\n0\n", "4\n0\n1\n3\n0\n", "1e-6\n3e-6\n8e-6\n1\n0\n",
                                        "3.18274e-5\n-1e-5\n1\n0\n"};
  for (int i = 0; i < COUNT_OF(without); i++) {
    write_text("rate", without[i]);
    expect_refused("give 'interval'", "sources.0.time_function={sampled: {file: rate}}");
  }
}
