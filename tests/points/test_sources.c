/* Sources that are written out in the config. */
#include "loaded.h"

#include "physics/spread.h"

#include <complex.h>

LoadingSuite(sources);

#define PULSE(text) "sources.0.time_function={" text "}"
#define NO_FORCE "sources.0.force=null"

static const time_function *pulse_of(int source) { return &loaded.points.sources[source].time_function; }
static double released(double time) { return time_function_released(pulse_of(0), time); }
static double gain(double frequency) { return cabs(time_function_spectrum(pulse_of(0), frequency)); }

Test(sources, the_keys_of_the_pulses_mean_what_they_say) {
  load_quietly(PULSE("brune: {start: 1, corner_frequency: 3}"));
  cr_expect(released(1) == 0 && released(1.001) > 0);
  expect_near(gain(3), 0.5, 1e-12);
  load_quietly(PULSE("ricker: {center: 1, frequency: 3}"));
  cr_expect(gain(3) > gain(2.99) && gain(3) > gain(3.01) && released(9) == 0);
  expect_near((released(1 + 1e-5) - released(1)) / 1e-5, 1, 1e-6);
  load_quietly(PULSE("triangle: {center: 2, half_duration: 2}"));
  cr_expect(released(1) == 0.125 && released(4) == 1);
  load_quietly(PULSE("yoffe: {start: 1, rise_time: 2, smoothing_time: 0.25}"));
  cr_expect(released(1) == 0 && released(3.49) < 1 && released(3.5) == 1 && released(1.9) > 0.6);
  expect_refused("just one of gaussian", PULSE("low_pass: 2"));
  expect_refused("just one of gaussian", "sources.0.time_function.ricker={center: 1, frequency: 1}");
  expect_refused("'time_function' is missing", "sources.0.time_function=null");
  expect_refused("over the limit", PULSE("gaussian: {center: 5, sigma: 1}, low_pass: 1e6"));
}

Test(sources, samples_get_unit_area_unless_they_cancel) {
  static const char *const files[] = {"0 0\n1 4\n3 0\n", "\xEF\xBB\xBFtime (s);rate\r\n0;0\r\n\r\n1,0;4\r\n3;0\r\n",
                                      "My pulse\nt,rate\n0,0\n1,4D0 # peak\n3,0", "0 0\n1,0 4,0\n3\t0\n"};
  for (int i = 0; i < COUNT_OF(files); i++) {
    write_text("rate", files[i]);
    load_quietly(PULSE("sampled: {file: rate, start: 2}"));
    expect_near(released(3), 1.0 / 3, 1e-15);
    expect_near(released(5), 1, 1e-15);
  }
  write_text("rate", "0\n0,5\n0\n");
  load_quietly(PULSE("sampled: {file: rate, interval: 4, normalize: false}"));
  cr_expect(released(4) == 1 && released(8) == 2 && loaded.points.event.impulse == 2);
  expect_refused("cancel each other", PULSE("sampled: {values: [0, 1, -1, 0], interval: 1}"));
  load_quietly(PULSE("sampled: {values: [0, 1, -1, 0], interval: 1, normalize: false}"));
  load_warned("as a moment would", PULSE("sampled: {values: [0, 0.5, 1, 1], interval: 1}"));
  write_text("rate", "NaN,5\n1,1\n2,0\n");
  expect_refused("rate:1: found 'NaN'", PULSE("sampled: {file: rate}"));
  write_text("rate", "0 0\n2 1\n1 0\n");
  expect_refused("rate:3: the time 1 does not come after 2", PULSE("sampled: {file: rate}"));
  expect_refused("rate:1: found 2 columns", PULSE("sampled: {file: rate, interval: 1}"));
}

Test(sources, a_header_says_which_columns_have_the_samples) {
  static const char *const files[] = {"rate,time\n0,0\n4,1\n0,3\n",
                                      "M;t\nN m/s;s\n0;0\n4;1\n0;3\n",
                                      "t,g,note\n0,0,\n1,4,its peak\n3,0\n",
                                      "id,t,g\na,0,0\nb,1,4\nc,3,0\n",
                                      ",time,g\n0,0,0\n1,1,4\n2,3,0\n",
                                      "# moment moment_rate time\n0 0 0\n2 4 1\n6 0 3\n",
                                      "Time [ms]\tsigma\tValue\n0\t1\t0\n1000\t1\t4\n3000\t1\t0\n",
                                      "Time Moment Rate\n0 0\n1 4\n3 0\n",
                                      "# rise time\n0 0\n1 4\n3 0\n"};
  for (int i = 0; i < COUNT_OF(files); i++) {
    write_text("rate", files[i]);
    load_quietly(PULSE("sampled: {file: rate, normalize: false}"));
    cr_expect(released(1) == 2 && released(3) == 6, "%s", files[i]);
  }
  write_text("rate", "t,a,b\n0,0,0\n1,4,5\n");
  expect_refused("rate:2: cannot tell which of the 3 columns", PULSE("sampled: {file: rate}"));
  write_text("rate", "0,0,0\n1,4,5\n");
  expect_refused("rate:1: found 3 columns", PULSE("sampled: {file: rate}"));
}

Test(sources, a_filter_that_reaches_before_zero_starts_the_run_early) {
  const char *second =
      "sources.1={position: [30, 70, -800], pressure: 5, time_function: {triangle: {center: 1, half_duration: 1}}}";
  load_quietly(PULSE("brune: {corner_frequency: 21.9}, low_pass: 2"), second);
  const double lead = loaded.clock.lead;
  cr_expect(lead > 1 && lead < 2 && loaded.problem.end_time == 20 + lead, "%g", lead);
  cr_expect(fabs(released(0)) <= 1e-4 && pulse_of(1)->center == 1 + lead);
  expect_near(released(lead + 2 / (2 * M_PI * 21.9)), 0.5, 1e-3); /* Brune's centroid. */
  expect_near(gain(2), 0.5 / (1 + pow(2 / 21.9, 2)), 1e-4);
  load_quietly(PULSE("brune: {corner_frequency: 21.9}, low_pass: {frequency: 2, causal: true}"));
  cr_expect_eq(loaded.clock.lead, 0);
  load_quietly(PULSE("brune: {start: 2, corner_frequency: 21.9}, low_pass: 2"));
  cr_expect_eq(loaded.clock.lead, 0);
}

Test(sources, nothing_is_lost_before_the_run_and_what_follows_it_is_said) {
  load_quietly(PULSE("triangle: {center: 1, half_duration: 2}"));
  cr_expect(loaded.clock.lead == 1 && released(0) == 0 && released(1) == 0.125);
  load_quietly(PULSE("gaussian: {center: 3.2, sigma: 1}"));
  cr_expect_eq(loaded.clock.lead, 0);
  load_warned("12.5% of the pulse comes after end_time", PULSE("triangle: {center: 19, half_duration: 2}"));
  expect_refused("long before the origin time", PULSE("ricker: {center: -1e5, frequency: 2}"));
  expect_refused("where 'initial' starts the run", PULSE("ricker: {center: 0, frequency: 2}"),
                 "initial={gaussian: {center: [0, 0, 500], sigma: 300, pressure: 1}}");
}

Test(sources, moments_add_up_and_origin_times_share_one_clock) {
  load_quietly(NO_FORCE, "sources.0.moment_tensor={xy: 3e15}", PULSE("triangle: {center: 1, half_duration: 1}"),
               "sources.0.origin_time=2018-07-16T17:26:04.9",
               "sources.1={x: 30, y: 70, depth: 500, strike: 10, dip: 20, rake: 30, moment: 1e15, delay: 0.5, "
               "origin_time: 2018-07-16 17:26:02.9Z, time_function: {triangle: {center: 1, half_duration: 1}}}");
  const model_event *e = &loaded.points.event;
  expect_near(e->moment, 4e15, 10);
  expect_near(e->magnitude, 4.33471, 1e-5);
  expect_near(e->origin_time, 1531761962.9, 1e-6);
  cr_expect(e->origin_at == 0.5 && pulse_of(0)->center == 3 && pulse_of(1)->center == 1.5);
  cr_expect(e->hypocenter[2] == -400 && e->depth == 500 && isnan(e->longitude) && e->shown_count == 2);
  expect_near(model_moment_released(&loaded, 3), 2.5e15, 10);
  expect_near(model_moment_spectrum(&loaded, 1 / 3.0), 2e15 * pow(sin(M_PI / 3) / (M_PI / 3), 2), 10); /* Opposed. */
  char line[200];
  model_describe_sources(&loaded, line, sizeof line);
  cr_expect_str_eq(line, "total moment 4e+15 N m (Mw 4.33)");
  expect_refused("give a date and a time", "sources.0.origin_time=2018-02-30T00:00:00");
}

Test(sources, a_pressure_goes_at_a_height_above_the_slope) {
  load_quietly(SLOPE_SETTING, NO_FORCE, "sources.0.position=null", "sources.0.x=730", "sources.0.y=-210",
               "sources.0.height=30", "sources.0.pressure=7");
  const point_source *s = &loaded.points.sources[0];
  expect_at(&s->place, 730, -210, slope_at(730, -210) + 30);
  for (int k = 0; k < 6; k++) cr_expect_eq(s->moment[k], k < 3 ? 7 : 0);
  expect_refused("give either 'position'", "sources.0.depth=5");
  expect_refused("does not apply to a source without a 'file'", "sources.0.event=1");
}

/* Far from the central meridian. Two receivers on the source's meridian show where north is. */
Test(sources, strikes_tensors_and_forces_turn_with_the_meridian) {
  const char *where = "longitude: 24.8, latitude: 60.2, depth: 444, time_function: {brune: {corner_frequency: 1}}";
  load_quietly(
      "projection={crs: EPSG:32634, origin: [24.801, 60.201]}",
      formatted("sources=[{%s, force: [0, 1, 0]}, {%s, strike: 0, dip: 90, rake: 0, moment: 1}, "
                "{%s, moment_tensor: {yy: 1, yz: 2}}]",
                where, where, where),
      "receivers.points={s: {longitude: 24.8, latitude: 60.199, z: 0}, n: {longitude: 24.8, latitude: 60.201, z: 0}}");
  const station *ends = loaded.points.stations.items;
  const double dx = ends[1].position[0] - ends[0].position[0], dy = ends[1].position[1] - ends[0].position[1];
  const double x = dx / hypot(dx, dy), y = dy / hypot(dx, dy);
  expect_near(asin(-x) * 180 / M_PI, 3.8 * sin(60.2 * M_PI / 180), 0.01);
  const double couple[6] = {2 * x * y, -2 * x * y, 0, y * y - x * x, 0, 0},
               tensor[6] = {x * x, y * y, 0, x * y, 2 * y, 2 * x};
  const point_source *s = loaded.points.sources;
  expect_near(s[0].force[0], x, 1e-6);
  for (int k = 0; k < 6; k++) {
    expect_near(s[1].moment[k], couple[k], 1e-6);
    expect_near(s[2].moment[k], tensor[k], 1e-6);
  }
  cr_expect(loaded.points.event.longitude == 24.8 && loaded.points.event.latitude == 60.2);
}

/* The integral of a Ricker wavelet peaks at exp(-1/2) / (sqrt(2) pi f), which is 0.0455 s at 3 Hz. */
Test(sources, a_pulse_that_cancels_is_described_by_its_peak) {
  char line[200];
  load_quietly(NO_FORCE, "sources.0.moment_tensor={xy: 1e15}", PULSE("ricker: {center: 1, frequency: 3}"));
  model_describe_sources(&loaded, line, sizeof line);
  cr_expect_str_eq(line, "peak moment 4.55e+13 N m, which returns to 0");
  load_quietly(PULSE("ricker: {center: 1, frequency: 3}, low_pass: 30"));
  model_describe_sources(&loaded, line, sizeof line);
  cr_expect_str_eq(line, "peak impulse 0.0455 N s, which returns to 0");
}

Test(sources, a_spreadsheets_error_is_no_comment) {
  write_text("rate", "0,0\n#DIV/0!,4\n2,4\n3,0\n");
  expect_refused("rate:2: found '#DIV/0!'", PULSE("sampled: {file: rate}"));
}

Test(sources, many_on_vertices_do_not_hide_late_moment) {
  load_warned("comes after end_time",
              "sources=[&s {position: [0, 0, -2000], force: [0, 0, 1], time_function: {gaussian: "
              "{center: 20, sigma: 1}}}, *s, *s, *s, *s, *s, *s, *s, *s, *s, *s]");
}

Test(sources, can_be_refined_around_by_the_keys_that_place_them) {
#define PLACE "longitude: 10.01, latitude: 49.99, depth: 1400"
  const char *region = "mesh.box.refine=[{center: {" PLACE "}, size: 60}]";
  load_quietly("projection={origin: [10, 50]}", region,
               "sources=[{" PLACE ", force: [0, 0, 1], time_function: {brune: {corner_frequency: 1}}}]");
  const bounds cell = mesh_cell_bounds(&loaded.mesh, loaded.points.sources[0].place.cell);
  cr_expect_lt(bounds_longest_side(&cell), 100);
  expect_refused("center: longitude 10.01, latitude 49.99 needs a map projection", region);
}

/* Mercator's scale is 1 / cos(latitude). */
Test(sources, a_map_that_stretches_distances_gets_a_warning) {
  load_warned("distances on this map are 2 times the true ones", "projection={crs: EPSG:3857, origin: [25, 60]}");
  load_quietly("projection={crs: EPSG:32635, origin: [25, 60]}");
}

Test(sources, a_source_on_the_ground_is_on_the_side_that_is_meant) {
  static const struct {
    const char *keys, *warning;
    bool in_fluid;
  } cases[] = {{"height: 0, pressure: 1", "", true},
               {"height: 0, force: [0, 0, 1]", "", true},
               {"height: 0, pressure: 1, side: solid", "", false},
               {"height: 0, moment_tensor: {xy: 1}", "", false},
               {"depth: 0, pressure: 1", "", false},
               {"z: 100, pressure: 1", "goes off in the solid", false}};
  for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
    load_warned(
        cases[i].warning,
        formatted("sources.0={x: 30, y: 70, %s, time_function: {brune: {corner_frequency: 1}}}", cases[i].keys));
    cr_expect_eq(loaded.warnings.count, cases[i].warning[0] != '\0');
    for (int64_t k = 0; k < loaded.sources.count; k++)
      cr_expect_eq(loaded.problem.materials[loaded.sources.items[k].place.cell].mu == 0, cases[i].in_fluid);
  }
}

Test(sources, only_with_a_cfl_does_one_on_a_vertex_go_to_one_cell) {
  load_quietly("sources.0.position=[0, 0, -1300]");
  cr_expect(loaded.points.source_count == 1 && loaded.sources.count >= 24);
  load_warned("on a face, edge or vertex between cells", "sources.0.position=[0, 0, -1300]", "time_stepping.cfl=0.4");
  cr_expect(loaded.sources.count == 1 && !loaded.sources.on_time);
}

/* The weights read any polynomial of the cells' degree at the source, also where the ground cuts their ball. */
Test(sources, a_spread_source_has_the_moments_of_a_point) {
  static const double places[][3] = {{0, 0, -1300}, {330, -570, -900}, {0, 0, 100}, {2000, 2000, -2000}};
  for (size_t i = 0; i < sizeof places / sizeof *places; i++) {
    const double *at = places[i];
    load_quietly(formatted("sources.0.position=[%g, %g, %g]", POINT_VALUES(at)));
    double sum = 0, cubic = 0;
    for (const point_source *s = loaded.sources.items; s < loaded.sources.items + loaded.sources.count; s++) {
      for (int n = 0; n < spread_node_count(4); n++) {
        double barycentric[4], x[3];
        spread_node(4, n, barycentric);
        mesh_cell_position(&loaded.mesh, s->place.cell, barycentric, x);
        sum += s->spread[n];
        cubic += s->spread[n] * pow(1 + (x[0] - at[0] + 2 * (x[1] - at[1]) - 3 * (x[2] - at[2])) / 1000, 3);
      }
    }
    cr_expect(fabs(sum - 1) < 1e-9 && fabs(cubic - 1) < 1e-8 && loaded.sources.count > 1, "%g, %g", sum, cubic);
  }
}
