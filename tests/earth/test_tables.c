#include "support.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

EarthSuite(tables);

/* Two layers, the second from 1 km down. */
static void expect_layers(const char *keys) {
  const medium *m = open_medium(keys, 1000, "");
  cr_assert_not_null(m, "%s: %s", keys, message());
  cr_expect_str_empty(message());
  const speeds above = sample_at(m, 0, 0, 50), upper = sample_at(m, 0, 0, -999), lower = sample_at(m, 0, 0, -1001);
  expect_near(above.vs, 2000, 1e-9);
  expect_near(upper.vp, 4000, 1e-9);
  expect_near(upper.rho, 2600, 1e-9);
  expect_near(lower.vs, 3500, 1e-9);
  expect_near(sample_at(m, 0, 0, -90000).vp, 6000, 1e-9);
}

static void write_model96(const char *start, const char *variation, const char *headings) {
  write_text("t.d", formatted("%s\nKGS\nFLAT EARTH\n1-D\n%s VELOCITY\nLINE08\nLINE09\nLINE10\nLINE11\n"
                              "%s QP QS ETAP ETAS FREFP FREFS\n"
                              "1.0 4.0 2.0 2.6 0.500E-02 0.100E-01 0 0 1 1\n0.0 6.0 3.5 2.7 600 300 0 0 1 1\n",
                              start, variation, headings));
}

Test(tables, model96_has_thicknesses_and_q_or_its_inverse) {
  static const char *const files[][2] = {{"MODEL.01\nTwo layers\nISOTROPIC", " H(KM) VP(KM/S) VS(KM/S) RHO(GM/CC)"},
                                         {"MODEL \n2019\nISOTROPIC ", "HR VP VS RHO"},
                                         {"MODEL.01\n35.2 -97.4 site\nISOTROPIC", "H VP VS RHO"}};
  for (int i = 0; i < COUNT_OF(files); i++) {
    write_model96(files[i][0], "CONSTANT", files[i][1]);
    expect_layers("file: t.d");
    const medium *m = open_medium("file: t.d", 1000, "");
    expect_near(sample_at(m, 0, 0, -500).qp, 200, 1e-9);
    expect_near(sample_at(m, 0, 0, -500).qs, 100, 1e-9);
    expect_near(sample_at(m, 0, 0, -1500).qs, 300, 1e-9);
  }

  write_model96("MODEL.01\n\nTRANSVERSE ISOTROPIC", "CONSTANT", "H VP VS RHO");
  expect_refusal(open_medium("file: t.d", 1000, ""), "t.d:3: this model96 file is not ISOTROPIC");
  write_model96("MODEL.01\n\nISOTROPIC", "VARIABLE", "H VP VS RHO");
  expect_refusal(open_medium("file: t.d", 1000, ""), "t.d:7: its speeds vary within a layer");
  write_text("t.d", "H(KM) VP(KM/S) VS(KM/S) RHO(GM/CC)\n1 4 2 2.6\n0 6 3.5 2.7\n");
  expect_refusal(open_medium("file: t.d", 1000, ""), "name one with the key `columns`");
}

Test(tables, every_spelling_gives_the_same_layers) {
  static const char *const files[][3] = {
      {"t.tvel", "P\nS\n0 4 2 2.6\n1 4 2 2.6\n1 6 3.5 2.7\n", ""},
      {"t.ND", "0 4 2 2.6\r\n1 4 2 2.6\r\nmantle\r\n1 6 3.5 2.7\r\n", ""},
      {"t.vel", "2 2\n4 2 2.6 1\n6 3.5 2.7 0\n", ""},
      {"t.vel", "2\n1 4 2 2.6\n999 6 3.5 2.7\n", ""},
      {"t.csv",
       "Model of 2020\nThickness (km),Vp (km/s),Vs [km/s],Density (g/cm\xC2\xB3)\n1,4,2,2.6\n,,,\n0,6,3.5,2.7\n", ""},
      {"t.csv", "layer;vs_err;V_s;V_p;RHO;depth_km\n1;5;2000;4000;2600;0\n2;5;3500;6000;2700;1,0\n",
       "interpolation: layers"},
      {"t.txt", "# z vp vs rho\n# km km/s km/s g/cc\n-1 6 3.5 2.7\n0 4 2 2.6 # top\n", "interpolation: layers"},
      {"t.txt", "7 1D3 4D3 2D3 2.6D3\n8 0 6D3 3.5D3 2.7D3\n", "columns: [skip, thickness, vp, vs, rho]"},
      {"t.csv", "unit,thickness,,vp,vs,rho,note\nsoft rock,1000,,4000,2000,2600,logged\nbase,0,,6000,3500,2700,\n", ""},
      {"t.txt", "no depth vp vs rho\n km km/s km/s g/cc\n1 0 4 2 2.6\n2 1 6 3.5 2.7\n", "interpolation: layers"},
      {"t.txt", "thick vp vs rho\n[km] [km s-1] [m/s] [g cm-3]\n1 4 2000 2.6\ninf 6 3500 2.7\n", ""},
      {"t.csv", "Depth_bottom,Vp,Vs,Vp/Vs,Density\n1000,4000,2000,2,2600\n3000,6000,3500,1.7,2700\n", ""},
      {"t.csv", "x,y,depth,vp,vs,rho\n5,7,0,4000,2000,2600\n9,8,1000,6000,3500,2700\n", "interpolation: layers"},
      {"t.txt", "z\u00A0vp\u00A0vs\u00A0rho qp qs\n0 4000 2000 2600 Inf Inf\n\u22121000\u00A06000 3500 2700 inf inf\n",
       "interpolation: layers"},
      {"t.txt", "h a b\n1 4 2\n0 6 3.5\n", NULL},
      {"t.txt", "thickness\tmu\tlambda\trho\n1\t10.4\t20.8\t2.6\n0\t33.075\t31.05\t2.7\n",
       "units: {length: km, modulus: GPa, density: g/cm3}"},
  };
  for (int i = 0; i < COUNT_OF(files); i++) {
    write_text(files[i][0], files[i][1]);
    if (files[i][2] != NULL) expect_layers(formatted("file: %s, %s", files[i][0], files[i][2]));
    if (files[i][2] == NULL) expect_refusal(open_medium("file: t.txt", 1000, ""), "no header names these 3 columns");
  }
#define UPPER "rho: 2600, vp: 4000, vs: 2000}"
#define LOWER "rho: 2700, vp: 6000, vs: 3500}"
  expect_layers("table: [{thickness: 1000, " UPPER ", {thickness: 0, " LOWER "]");
  expect_layers("interpolation: layers, table: [{depth: 0, " UPPER ", {depth: 1000, " LOWER "]");
  expect_layers("table: [{height: -1000, " LOWER ", {height: -1000, " UPPER ", {height: 0, " UPPER "]");
  expect_layers("interpolation: layers, datum: 500, table: [{depth: 0, " UPPER ", {depth: 1500, " LOWER "]");
}

Test(tables, what_is_lacking_is_supplied) {
  write_text("t.csv", "depth,vs\n0,200\n1000,3000\n");
#define GRADIENT "file: t.csv, interpolation: linear, "
  const medium *m = open_medium(GRADIENT "vp_over_vs: 1.8, rho: 2400, min_vs: 500", 1000, "");
  expect_near(sample_at(m, 0, 0, -500).vp, 1.8 * 1600, 1e-9);
  expect_near(sample_at(m, 0, 0, -50).vs, 500, 1e-9);
  expect_near(sample_at(m, 0, 0, -50).vp, 900, 1e-9);

  /* Brocher's polynomials, evaluated by hand. */
  const speeds deep = sample_at(open_medium(GRADIENT "relations: brocher", 1000, ""), 0, 0, -1000);
  expect_near(deep.vp, 5050.6, 1e-6);
  expect_near(deep.rho, 2542.6, 0.1);
  expect_near(sample_at(open_medium("vp: 6000, relations: brocher", 1000, ""), 0, 0, 0).vs, 3549.4, 1e-6);

  expect_near(sample_at(open_medium("rho: 1800, vp: 1500, vs: 50, min_vs: 500", 1000, ""), 0, 0, 0).vp, 1500, 1e-9);
  expect_near(sample_at(open_medium("rho: 1800, vp: 300, vs: 100, min_vs: 500", 1000, ""), 0, 0, 0).vp, 1000, 1e-9);
  expect_near(sample_at(open_medium("rho: 1000, vp: 1500, vs: 0, min_vs: 500", 1000, ""), 0, 0, 0).vs, 0, 0);
}

Test(tables, mistakes_are_named_at_their_line) {
#define COLUMNS "thickness vp vs rho\n"
  static const char *const cases[][3] = {
      {COLUMNS "1 4 2 2600\n0 6 3.5 2700\n", "", "t:2: vp: 4 m/s is too slow"},
      {COLUMNS "1 4 2 2600\n0 6 3.5 2700\n", "", "`units: {speed: km/s}`"},
      {COLUMNS "1 4 2 2600\n0 6 3.5 2700\n", "min_vs: 500", "not km/s"},
      {COLUMNS "900 4000 2000 2600\n0 6000 3500 2.7\n", "", "t:3: rho: 2.7 kg/m^3 is too light"},
      {COLUMNS "900 4000 2000 2600\n0 3500 6000 2700\n", "", "swapped"},
      {COLUMNS "900 4000 -2000 2600\n0 6000 3500 2700\n", "", "t:2: vs: is negative"},
      {COLUMNS "900 4000 nan 2600\n0 6000 3500 2700\n", "", "t:2: vs: is negative or not a number"},
      {COLUMNS "0 4000 2000 2600\n0 6000 3500 2700\n", "", "t:2: 0 m is no thickness"},
      {"3\n" COLUMNS "1 4 2 2.6\n0 6 3.5 2.7\n", "", "says 3 rows, but 2 follow"},
      {"depth vs\n0 200\n900 300\n", "rho: 2000, vp: 2000", "`interpolation: layers` or `linear`"},
      {"depth vs\n0 200\n900 300\n", "", "t has vs, and no vp or density"},
      {"depth vs\n0 200\n900 300\n500 400\n", "rho: 2000, vp: 2000", "t:4: this row is out of order"},
      {"depth vs\n0 200\n-900 300\n", "rho: 2000, vp: 2000", "call them `height`"},
      {"z vs\n0 200\n900 300\n", "rho: 2000, vp: 2000", "a depth or a height"},
      {"depth vs(%)\n0 2\n", "rho: 2000, vp: 2000", "per cent"},
      {"depth vs(mph)\n0 2\n", "rho: 2000, vp: 2000", "not known for a speed"},
      {"depth vs vs\n0 200 300\n", "rho: 2000, vp: 2000", "could both be vs"},
      {COLUMNS "900 n/a n/a 2600\n0 6000 3500 2700\n", "", "t:2: this could be a title or a row"},
      {COLUMNS "#N/A 4000 2000 2600\n0 6000 3500 2700\n", "", "t:2: starts with a spreadsheet's error"},
      {COLUMNS "900,5 4.000 2.000 2.600\n", "", "may mark thousands"},
      {"depth lambda mu\n0 30 30\n", "rho: 2700, min_vs: 500", "give Pa, not GPa"},
      {"depth vs\n0 6000\n", "relations: brocher", "t:2: relations: Brocher's"},
      {"depth vp\n0 1500\n", "rho: 1000, vs: 0", "`datum: 0`"},
      {"depth vp\n0 1500\n", "columns: [depth]", "names 1 columns"},
      {"depth vp\n0 1500\n", "outside: nearest", "is for a 3-D grid"},
  };
  for (int i = 0; i < COUNT_OF(cases); i++) {
    write_text("t", cases[i][0]);
    expect_refusal(open_medium(formatted("file: t, %s", cases[i][1]), 1000, ""), cases[i][2]);
  }
  expect_refusal(open_medium("table: [{depth: 0, " UPPER ", {height: 5, " LOWER "]", 1000, ""), "keys of the first");
  write_text("t", COLUMNS "30 4000 2000 2600\n0 8000 4500 3300\n");
  cr_expect_not_null(open_medium("file: t", 1000, ""));
  expect_contains(message(), "spans only 30 m");
}

Test(tables, depths_without_a_unit_beside_speeds_in_km_get_a_warning) {
  write_text("t", "depth vp(km/s) vs(km/s) rho(g/cc)\n0 2 1 2\n1.5 5 3 2.6\n");
  cr_expect_not_null(open_medium("file: t, interpolation: linear", 1000, ""));
  expect_contains(message(), "spans only 1.5 m");
}

/* Telling its format would use up its first rows. */
Test(tables, a_pipe_is_refused) {
  cr_assert_eq(mkfifo("t", 0600), 0);
  const int writer = open("t", O_RDWR); /* Without one, opening the pipe would wait. */
  cr_assert_geq(writer, 0);
  expect_refusal(open_medium("file: t", 1000, ""), "must be a plain file");
  close(writer);
}
