/* configs/helsinki.yaml, as it is and shrunk to a few seconds of work. */
#include "../support/program.h"

#include <math.h>
#include <stdlib.h>

#define HELSINKI "'" SOURCE_DIR "/configs/helsinki.yaml' --output out "

ScratchSuite(helsinki);

enum { TIME, VX, VY, VZ, PRESSURE, COLUMNS, SAMPLES = 251 };

static void read_record(const char *name, double record[SAMPLES][COLUMNS]) {
  const char *text = read_text(formatted("out/receivers/%s.csv", name)), *header = "t,vx,vy,vz,p\n";
  cr_assert(strncmp(text, header, strlen(header)) == 0 && count_lines(text) == 1 + SAMPLES, "%.200s", text);
  text += strlen(header);
  for (int i = 0; i < SAMPLES * COLUMNS; i++) {
    char *end = NULL;
    record[i / COLUMNS][i % COLUMNS] = strtod(text, &end);
    text = end + 1;
  }
}

/* The relative L2 difference between the pressure at a microphone and rho c times the vertical velocity under it. */
static double misfit_to_a_piston(const char *place) {
  const double impedance = 1.225 * 340;
  double air[SAMPLES][COLUMNS], ground[SAMPLES][COLUMNS], difference = 0, size = 0;
  read_record(formatted("%s_air", place), air);
  read_record(formatted("%s_ground", place), ground);
  for (int i = 0; i < SAMPLES; i++) {
    difference += pow(air[i][PRESSURE] - impedance * ground[i][VZ], 2);
    size += pow(impedance * ground[i][VZ], 2);
  }
  cr_assert_gt(size, 0, "the ground never moved");
  return sqrt(difference / size);
}

/* The filtered pulse begins at t = -17 s. The box is cut to a column around the source. Its sides are periodic, as any
 * others would be heard at this band. */
Test(helsinki, over_flat_ground_pressure_is_rho_c_times_the_vertical_velocity) {
  run_well(HELSINKI "--set order=4 --set end_time=8 --set boundaries.sides=periodic "
                    "--set 'mesh.box={x: [-960, 1040], y: [-930, 1070], bottom: -13000, "
                    "layers: [{group: 2, top: 2000, size: 400}, {group: 1, top: 0, size: 1000}]}' "
                    "--set sources.0.time_function.low_pass=0.2 "
                    "--set receivers.interval=0.1 --set receivers.file=null "
                    "--set receivers.points.listener_air=null --set receivers.points.listener_ground=null");
  const double misfit = misfit_to_a_piston("epicentre");
  cr_log_info("misfit %.2f%%", 100 * misfit);
  cr_expect_lt(misfit, 0.05, "misfit %.2f%%", 100 * misfit);
  cr_expect(exists("out/receivers/epicentre_air.wav"));
}

#ifdef HAS_ORDER_6
Test(helsinki, the_laptop_size_passes_its_check_without_a_warning) {
  const outcome o = run_well(HELSINKI "--check");
  cr_expect_str_eq(o.err, "");
  expect_contains(o.out, "1 source, 32 receivers");
  cr_expect(strstr(o.out, "too coarse") == NULL, "%s", o.out);
}
#endif
