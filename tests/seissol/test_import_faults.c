/* An imported fault must slip as the same fault does when it is written by hand. */
#include "../support/program.h"
#include "turning.h"

#include <stdio.h>

#define ROCK "rho: 2500, mu: 1e10, lambda: 2e10"
#define LOAD "T_n: -5e7, T_s: 3.1e7, T_d: 4e6"
#define OUR_LOAD "traction: {normal: -5e7, strike: 3.1e7, dip: 4e6}"
#define WEAKENING "mu_s: 0.6, mu_d: 0.4, d_c: 0.1, cohesion: -1e5"
#define OUR_WEAKENING "static: 0.6, dynamic: 0.4, distance: 0.1, cohesion: 1e5"
#define RATES "RS_b = 0.014 RS_f0 = 0.6 RS_sr0 = 1d-6 RS_iniSlipRate1 = 3 RS_iniSlipRate2 = 4 "
#define OUR_RATES "a: 0.01, b: 0.014, f0: 0.6, v0: 1e-6, distance: 0.2, initial_rate: 5"
#define SLIP "strike_slip: 1, dip_slip: -2, rupture_onset: 0.001"

static void start(void) {
  scratch_enter();
  write_text("box.yaml",
             "mesh: {box: {x: [-900, 900], y: [-900, 900], bottom: -1800, padding: false,\n"
             "  layers: [{group: 1, top: 0, size: 900}],\n"
             "  fault: {center: [0, 0, -900], strike: 90, dip: 90, length: 900, width: 900, size: 900}}}\n"
             "end_time: 1\nmaterials: [{group: 1, " ROCK "}]\nfaults: [{slip_weakening: {" OUR_WEAKENING "}}]\n");
  run_well("mesh box.yaml -o box.puml.h5");
  write_text("m.yaml", "!ConstantMap {map: {" ROCK "}}");
  write_text("points.dat", "100 0 -800\n");
}

TestSuite(import_faults, .init = start, .fini = scratch_leave);

static void write_set_up(const char *rupture, const char *values, const char *more) {
  remove("p.yaml");
  write_text("f.yaml", formatted("!ConstantMap {map: {%s}}", values));
  write_text("p.par", formatted("&Equations MaterialFileName = 'm.yaml' /\n&MeshNml MeshFile = 'box' /\n"
                                "&AbortCriteria EndTime = 0.04 /\n&Pickpoint PPFileName = 'points.dat' /\n"
                                "&DynamicRupture ModelFileName = 'f.yaml' OutputPointType = 3 %s /\n%s",
                                rupture, more));
}

static const char *record_of(const char *config) {
  static int runs;
  run_well(formatted("%s --set order=2 --set output.maps.enabled=false -o out%d", config, ++runs));
  return read_text(formatted("out%d/fault_receivers/00001.csv", runs));
}

static const char *imported_record(void) {
  const outcome o = run_well("import p.par");
  cr_expect_null(strstr(o.err, "not carried over"), "%s", o.err);
  return record_of("p.yaml");
}

static const char *own_record(const char *fault, const char *more) {
  write_text("own.yaml",
             formatted("mesh: {file: box.puml.h5}\nend_time: 0.04\nmaterials: [{group: 1, " ROCK "}]\n"
                       "receivers: {interval: 0.005, on_faults: {'00001': [100, 0, -800]}}\nfaults: [{%s}]\n%s",
                       fault, more));
  return record_of("own.yaml");
}

Test(import_faults, each_law_gets_its_values) {
  static const char *const cases[][3] = {
      {"FL = 16 t_0 = 0.02 YRef = -1",
       LOAD ", " WEAKENING ", forced_rupture_time: 0.01, Tnuc_n: 1e6, Tnuc_s: 2e6, Tnuc_d: 0",
       "facing: [0, 1, 0], " OUR_LOAD ", nucleation: {duration: 0.02, normal: 1e6, strike: 2e6},\n"
       "  slip_weakening: {" OUR_WEAKENING ", forced_time: 0.01, forced_duration: 0.02}"},
      {"FL = 6 pc_prakashLength = 0.01 pc_vStar = 2 YRef = -1 refPointMethod = 1", LOAD ", " WEAKENING,
       "facing: [0, -1, 0], " OUR_LOAD ", regularized_slip_weakening: {" OUR_WEAKENING
       ", relaxation_length: 0.01, reference_rate: 2}"},
      {"FL = 3 YRef = -1 " RATES, LOAD ", rs_a: 0.01, rs_sl0: 0.2",
       "facing: [0, 1, 0], " OUR_LOAD ", ageing: {" OUR_RATES "}"},
      {"FL = 4 YRef = -1 " RATES, LOAD ", rs_a: 0.01, rs_sl0: 0.2",
       "facing: [0, 1, 0], " OUR_LOAD ", slip_law: {" OUR_RATES "}"},
      {"FL = 103 YRef = -1 RS_muW = 0.2 thermalPress = 1 TP_thermalDiffusivity = 1e-6 TP_heatCapacity = 2.7e6\n"
       "TP_undrainedTPResponse = 1e5 TP_IniTemp = 480 TP_IniPressure = -2e6 " RATES,
       LOAD ", rs_a: 0.01, rs_sl0: 0.2, rs_srW: 0.1, tp_hydraulicDiffusivity: 4e-4, tp_halfWidthShearZone: 0.02",
       "facing: [0, 1, 0], " OUR_LOAD ", fast_weakening: {" OUR_RATES
       ", weak: 0.2, weak_rate: 0.1, thermal_pressurization: {\n"
       "  thermal_diffusivity: 1e-6, hydraulic_diffusivity: 4e-4, heat_capacity: 2.7e6, pressure_per_kelvin: 1e5,\n"
       "  half_width: 0.02, temperature: 480, pressure: 2e6}}"},
      {"FL = 33 YRef = -1", SLIP ", tau_R: 0.1, tau_S: 0.02",
       "facing: [0, 1, 0], imposed_slip: {strike: 1, dip: -2, start: 0.001, rise_time: 0.1, smoothing_time: 0.02}"},
      {"FL = 34 YRef = -1", SLIP ", rupture_rise_time: 0.1",
       "facing: [0, 1, 0], imposed_slip: {strike: 1, dip: -2, start: 0.001, rise_time: 0.1, pulse: gaussian}"}};
  const char *last = "";
  for (int i = 0; i < COUNT_OF(cases); i++) {
    write_set_up(cases[i][0], cases[i][1], "");
    const char *record = imported_record();
    cr_expect(strcmp(record, own_record(cases[i][2], "")) == 0 && strcmp(record, last) != 0, "%s", cases[i][0]);
    last = record;
  }
}

#define STRESS "s_xx: -6e7, s_yy: -5e7, s_zz: -4e7, s_xy: 3.1e7, s_yz: 4e6, s_xz: 2e6"
#define PLASTIC "&Equations Plasticity = 1 Tv = 0.05 /"

Test(import_faults, the_stress_of_plasticity_does_not_load_the_fault_twice) {
  write_text("m.yaml", "!ConstantMap {map: {" ROCK ", " STRESS ", plastCo: 1e6, bulkFriction: 0.85}}");
  write_set_up("FL = 16 YRef = -1", STRESS ", " WEAKENING, PLASTIC);
  const char *own = own_record("facing: [0, 1, 0], slip_weakening: {" OUR_WEAKENING "}",
                               "prestress: {xx: -6e7, yy: -5e7, zz: -4e7, xy: 3.1e7, yz: 4e6, xz: 2e6}\n"
                               "plasticity: {cohesion: 1e6, friction: 0.85, relaxation_time: 0.05}");
  cr_expect(strcmp(imported_record(), own) == 0);
}

Test(import_faults, a_fault_with_z_down_is_turned) {
  write_set_up("FL = 16 t_0 = 0.02 YRef = -1", STRESS ", " WEAKENING ", Tnuc_n: 1e6, Tnuc_s: 2e6, Tnuc_d: 3e6", "");
  const char *upright = imported_record();
  turn_mesh_over("box.puml.h5");
  write_text("points.dat", "0 100 800\n");
  write_set_up("FL = 16 t_0 = 0.02 XRef = -1",
               "s_yy: -6e7, s_xx: -5e7, s_zz: -4e7, s_xy: 3.1e7, s_xz: -4e6, s_yz: -2e6, " WEAKENING
               ", Tnuc_n: 1e6, Tnuc_s: -2e6, Tnuc_d: -3e6",
               "");
  cr_expect(strcmp(imported_record(), upright) == 0);
}

Test(import_faults, a_set_up_that_would_lose_its_fault_is_refused) {
  static const char *const cases[][3] = {
      {"FL = 7", LOAD, "only the laws 3, 4, 6, 16, 33, 34 and 103 are known. The set-up would lose its fault"},
      {"FL = 16", LOAD, "f.yaml gives no 'mu_s'"},
      {"FL = 16 ModelFileName = 'gone.yaml'", LOAD, "gone.yaml: cannot open"},
      {"FL = 3", LOAD ", rs_a: 0.01", "there is no RS_b in &DynamicRupture"},
      {"FL = 3 thermalPress = 1 " RATES, LOAD ", rs_a: 0.01, rs_sl0: 0.2", "only fast weakening"}};
  for (int i = 0; i < COUNT_OF(cases); i++) {
    write_set_up(cases[i][0], cases[i][1], "");
    expect_refusal("import p.par", cases[i][2]);
    cr_expect_not(exists("p.yaml"));
  }
}

Test(import_faults, snapshots_of_the_fault_keep_their_interval) {
  write_set_up("FL = 16 YRef = -1 OutputPointType = 4", LOAD ", " WEAKENING,
               "&Elementwise printTimeInterval_sec = 0.02 /");
  run_well("import p.par");
  expect_contains(read_text("p.yaml"), "faults: {interval: 0.02}");
  cr_expect_null(strstr(read_text("p.yaml"), "on_faults"));
  run_well("p.yaml --check --set order=2");
}

Test(import_faults, without_a_law_the_fault_is_locked) {
  write_set_up("FL = 0", LOAD, "&Equations GravitationalAcceleration = 3.7 NumFlux = 'rusanov' /");
  const outcome o = run_well("import p.par");
  expect_contains(o.err, "faults are locked");
  expect_contains(o.err, "the flux is always Godunov's");
  cr_expect_null(strstr(o.err, "not carried over"));
  expect_contains(read_text("p.yaml"), "gravity: 3.7");
  run_well("p.yaml --check --set order=2");
}
