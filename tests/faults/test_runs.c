/* Small runs of the program, which the sanitizers see too. */
#include "../support/program.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

ScratchSuite(fault_runs);

/* A thrust under a sea. */
static const char config[] =
    "mesh:\n"
    "  box:\n"
    "    {x: [-3000, 3000], y: [-3000, 3000], bottom: -4000, padding: false,\n"
    "     layers: [{group: 2, top: 1000, size: 2000}, {group: 1, top: 0, size: 2000}],\n"
    "     fault: {center: [0, 0, -2000], strike: 0, dip: 45, length: 2000, width: 2000, size: 1000}}\n"
    "boundaries: {top: sea_surface}\n"
    "order: 2\n"
    "end_time: 1\n"
    "materials: [{group: 1, rho: 2500, vp: 5200, vs: 3000}, {group: 2, rho: 1000, vp: 1500, vs: 0}]\n"
    "faults: [{imposed_slip: {dip: -2, rise_time: 0.6, pulse: gaussian}}]\n"
    "receivers: {interval: 0.05, points: {above: {x: 300, y: 0, z: -100}}, on_faults: {middle: [0, 0, -2000]}}\n"
    "checkpoint: {interval: 0.3}\n"
    "output: {seismograms: {quantities: [displacement]}, srf: {}, faults: {interval: 0.2}}\n";

static double last_number(const char *path) { return strtod(strrchr(read_text(path), ',') + 1, NULL); }

Test(fault_runs, a_thrust_has_its_moment_and_lifts_the_hanging_wall) {
  write_text("a.yaml", config);
  run_well("a.yaml --output out --set end_time=0.5");
  expect_contains(run_well("a.yaml --output out --restart").err, "moment 1.8e+17 N m (Mw 5.44)");
  const double moment = 2500 * 3000.0 * 3000 * 2000 * 2000 * 2;
  cr_expect_float_eq(json_number(read_text("out/summary.json"), "fault_moment") / moment, 1, 1e-9);
  const double echo_path = 5200 * json_number(read_text("out/summary.json"), "echo_time");
  cr_expect(echo_path > 4900 && echo_path < 5200, "%g m is not the way by the nearest wall", echo_path);
  run_well("a.yaml --output lossy --set materials.0.qp=40 --set materials.0.qs=20 --set 'attenuation={band: [0.1, 5], "
           "reference_frequency: 1}'");
  cr_expect_float_eq(json_number(read_text("lossy/summary.json"), "fault_moment") / moment, 1, 1e-6);
  cr_expect_gt(last_number("out/receivers/above.csv"), 0.1);
  run_well("a.yaml --output again --set end_time=0.05 --set faults=null --set mesh.box.fault=null "
           "--set receivers.on_faults=null --set 'sources=[{file: out/rupture.srf, depth_below: zero}]'");
  cr_expect_float_eq(json_number(read_text("again/summary.json"), "moment") / moment, 1, 1e-6);
}

Test(fault_runs, the_report_draws_the_faults_and_refuses_a_damaged_snapshot) {
  write_text("a.yaml", config);
  run_well("a.yaml --output out --set end_time=0.1");
  const char *page = read_text("out/report.html");
  cr_expect(strstr(page, "\"tag\":3,\"area\":4000000,") != NULL && strstr(page, "\"sea\":{") != NULL);
  cr_assert_eq(rename("out/sea_surface/000000.h5", "out/faults/000002.h5"), 0);
  expect_refusal("report out", "has no slip that fits mesh.h5");
}

Test(fault_runs, a_fault_that_is_refused_leaves_nothing_behind) {
  write_text("a.yaml", config);
  expect_refusal("a.yaml --output out --set faults.0.imposed_slip.rise_time=0", "rise_time must be above 0");
  expect_refusal("a.yaml --output out --set 'receivers.on_faults.middle=[0, 2900, -100]'", "from the nearest fault");
}

/* The fault has a reverse shear of 50 MPa, and a strength of 60 MPa. */
static const char *warnings_with_friction(const char *options) {
  write_text("a.yaml", config);
  return run_well(formatted("a.yaml --output out --set end_time=0.001 --set 'prestress={xx: -150e6, zz: -50e6}' --set "
                            "'faults=[{slip_weakening: {static: 0.6, dynamic: 0.4, distance: 1}}]' %s",
                            options))
      .err;
}

Test(fault_runs, a_fault_that_cannot_start_is_told_why) {
  expect_contains(warnings_with_friction(""), "or give a `nucleation`");
  expect_contains(warnings_with_friction("--set 'faults.0.nucleation={duration: 1, dip: 12e6}'"), "change its sign");
  expect_contains(warnings_with_friction("--set 'faults.0.nucleation={duration: 1, dip: -8e6}'"), "raise it, and");
  cr_expect_null(strstr(warnings_with_friction("--set 'faults.0.nucleation={duration: 1, dip: -12e6}'"), "will move"));
}

/* The zone is 9 pi / 32 * 22.5 GPa * 1 m / 20 MPa = 994 m, so order 2 needs edges of 663 m. */
Test(fault_runs, the_size_that_a_warning_proposes_resolves_the_cohesive_zone) {
  expect_contains(warnings_with_friction(""), "give mesh.box.fault a size of 414 m or less");
  cr_expect_null(strstr(warnings_with_friction("--set mesh.box.fault.size=414"), "fewer than 3 points"));
}
