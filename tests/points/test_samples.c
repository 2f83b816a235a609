/* Other people's files, against the figures in the README beside them. */
#include "loaded.h"

#include "points/events.h"
#include "points/srf.h"

#include <unistd.h>

#define FOLDER SHARED_DIR "/data/sources/"
#define expect_digits(value, wanted) expect_near((value), (wanted), 6e-6 * fabs((double)(wanted)))

static void start(void) {
  if (access(FOLDER, R_OK) != 0) cr_skip_test("there is no folder %s", FOLDER);
  scratch_enter();
}

static void finish(void) {
  if (access(FOLDER, R_OK) == 0) loaded_finish();
}

TestSuite(samples, .init = start, .fini = finish);

#define WIDE_BOX                                                                                                       \
  "mesh.box={x: [-5e4, 5e4], y: [-5e4, 5e4], bottom: -4e4, layers: [{group: 1, top: 0, size: 25000}]}",                \
      "materials=[{group: 1, rho: 2700, lambda: 32e9, mu: 32e9}]", "receivers.points={}", "end_time=40",               \
      "receivers.points.r=[0, 0, 0]"

static void load_file(const char *name, double longitude, double latitude, const char *keys, const char *warning) {
  load_warned(warning, WIDE_BOX, formatted("projection={origin: [%g, %g]}", longitude, latitude),
              formatted("sources=[{file: '" FOLDER "%s', %s}]", name, keys));
  cr_expect(warning[0] != '\0' || loaded.warnings.count == 0, "%s", loaded.warnings.kept[0].message);
  expect_near(model_moment_released(&loaded, 40) / loaded.points.event.moment, 1, 1e-4);
}

Test(samples, cmtsolutions) {
  static const struct {
    const char *name, *warning;
    int count;
    double sum, longitude, latitude, depth, shift, half, moment[6];
  } cases[] = {{"2015",
                "",
                3,
                7.27596e16,
                163.94,
                55.07,
                29400,
                5.34,
                0.6,
                {-1.61e16, -4.18e15, 2.03e16, 9.02e15, -8.89e15, 8.99e15}},
               {"bam",
                "",
                1,
                8.09811e18,
                58.24,
                29.1,
                12836.1,
                5.73,
                4.8,
                {-5.4449e16, -1.35777e18, 1.41222e18, -6.4461e18, 4.33148e18, -1.82892e18}},
               {"explosion", "", 1, 1.22474e16, -122.186, 46.197, 5000, 0, 1.5, {1e16, 1e16, 1e16, 0, 0, 0}},
               {"hollywood",
                "",
                1,
                2.18348e15,
                -118.3792,
                34.0745,
                5400,
                0,
                0.3114,
                {6.6e14, -6.4e14, -2e13, -1.88e15, 9e14, -2e13}}};
  for (int i = 0; i < COUNT_OF(cases); i++) {
    event_list list;
    error err;
    cr_assert_eq(
        cmt_read(formatted(FOLDER "CMTSOLUTION_%s", cases[i].name), (cmt_options){0}, &list, &(warnings){0}, &err), OK,
        "%s", err.message);
    cr_assert_eq(list.count, cases[i].count);
    double sum = 0;
    for (int k = 0; k < list.count; k++) sum += scalar_moment(list.events[k].moment);
    expect_digits(sum, cases[i].sum);
    const point_event *e = list.events;
    cr_expect(e->longitude == cases[i].longitude && e->latitude == cases[i].latitude && !isnan(e->origin_time));
    cr_expect(e->shift == cases[i].shift && e->half_duration == cases[i].half);
    for (int k = 0; k < 6; k++) expect_digits(e->moment[k], cases[i].moment[k]);
    load_file(formatted("CMTSOLUTION_%s", cases[i].name), e->longitude, e->latitude, "event: 1", cases[i].warning);
    expect_digits(loaded.points.event.depth, cases[i].depth);
    events_free(&list);
  }
}

Test(samples, srf_files) {
  static const struct {
    const char *name, *warning;
    int count, empty;
    double potency, sampled, moment, longitude, latitude, last_start;
  } cases[] = {
      {"gauss2.srf", "lack VS and DEN", 1, 0, 4e6, 3.99997e6, 4e6 * 32e9, 118.03, 37.03, 3},
      {"m5.5.srf", "", 729, 91, 8.42311e6, 8.42311e6, 1.99527e17, -122.22, 37.84, 9.4834},
      {"northridge.srf", "scaled to its SLIP", 500, 26, 3.67474e8, 4.74e6, 3.67474e8 * 32e9, -118.5, 34.3, 7.4786}};
  for (int i = 0; i < COUNT_OF(cases); i++) {
    finite_fault fault;
    warnings notes = {0};
    error err;
    cr_assert_eq(srf_read(formatted(FOLDER "%s", cases[i].name), &fault, &notes, &err), OK, "%s", err.message);
    int empty = 0;
    double last = 0;
    for (int k = 0; k < fault.count; k++) {
      empty += fault.points[k].slips[0].count == 0;
      last = fmax(last, fault.points[k].start);
    }
    cr_expect(fault.count == cases[i].count && empty == cases[i].empty && last == cases[i].last_start);
    expect_digits(fault.potency, cases[i].potency);
    expect_digits(fault.sampled_potency, cases[i].sampled);
    fault_free(&fault);
    load_file(cases[i].name, cases[i].longitude, cases[i].latitude, "", cases[i].warning);
    expect_digits(loaded.points.event.moment, cases[i].moment);
  }
}

Test(samples, receiver_lists) {
  static const struct {
    const char *name;
    int count;
    bool in_degrees, below_ground;
    double low[3], high[3];
  } cases[] = {{"STATIONS_cartesian", 22, false, true, {0, 67000, 100}, {134000, 67000, 25000}},
               {"STATIONS_socal", 30, true, true, {-118.6461, 33.86889, 0}, {-118.2555, 34.15573, 0}},
               {"loh1_receivers.dat", 20, false, false, {0, 0, 0.1}, {8647, 10392, 2000}},
               {"tpv33_receivers.dat", 85, false, false, {-12000, -10000, -6000}, {12000, 10000, -0.05}},
               {"../helsinki/stations.csv", 28, false, true, {-5703, -4734, 0}, {5234, 5516, 1198}}};
  for (int i = 0; i < COUNT_OF(cases); i++) {
    stations list = {0};
    warnings notes = {0};
    error err;
    cr_assert_eq(stations_read(&list, formatted(FOLDER "%s", cases[i].name), &(station_options){0}, &notes, &err), OK,
                 "%s", err.message);
    cr_expect(list.count == cases[i].count && notes.count == 0 && stations_check_distinct(&list, &err) == OK);
    bounds box = bounds_empty();
    for (const station *s = list.items; s < list.items + list.count; s++) {
      bounds_add(&box, s->given.at);
      cr_expect(s->given.in_degrees == cases[i].in_degrees && s->given.below_ground == cases[i].below_ground);
    }
    for (int d = 0; d < 3; d++) {
      expect_digits(box.low[d], cases[i].low[d]);
      expect_digits(box.high[d], cases[i].high[d]);
    }
    stations_free(&list);
  }
}

/* The table's x and y were computed on the tangent plane, and rounded to a metre. */
Test(samples, the_projection_puts_helsinkis_stations_at_their_x_and_y) {
  const char *path = FOLDER "../helsinki/stations.csv";
  load_quietly(WIDE_BOX, "projection={origin: [24.836762, 60.195893]}", "receivers.points=null",
               formatted("receivers.file='%s'", path),
               formatted("receivers.files=[{file: '%s', prefix: p, coordinates: degrees}]", path));
  cr_assert_eq(loaded.whole.receivers, 56);
  const station *s = loaded.points.stations.items;
  for (int i = 0; i < 28; i++)
    for (int d = 0; d < 3; d++) expect_near(s[28 + i].position[d], s[i].position[d], 0.51);
}
