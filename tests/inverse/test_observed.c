#include "../support/scratch.h"

#include "base/vector.h"
#include "inverse/observed.h"
#include "seismograms/sac_header.h"

#include <math.h>

ScratchSuite(observed);

Test(observed, ordinary_tables_read_alike) {
  const char *const tables[] = {
      "t,vz,p\n0.5,1,4\n0.75,2.5,5\n1,3,6\n",
      "\xef\xbb\xbfStation A\r\nTime (s);VZ [m/s];Pressure\r\n\r\n0,5;1;4\r\n0,75;2,5;5\r\n1;3;6",
      "t [ms],vz,p\n500,1,4\n750,2.5,5\n1000,3,6\n", "# t vz p\n0.5 1 4\n# a note\n7.5D-1 2.5 5\n1 3 6\n\n",
      "vz\tquality\tp\tt\n1\tgood\t4\t0.5\n2.5\tpoor\t5\t0.75\n3\tgood\t6\t1\n"};
  for (int i = 0; i < COUNT_OF(tables); i++) {
    observed_list list = {0};
    error err;
    write_text("a.csv", tables[i]);
    cr_assert_eq(observed_read_csv("a.csv", "a.csv", &list, &err), OK, "%d: %s", i, err.message);
    cr_assert_eq(list.count, 2);
    const samples *s = &list.items[0].samples;
    cr_expect(list.items[0].direction[2] == 1 && s->start == 0.5 && s->interval == 0.25 && s->count == 3);
    cr_expect(s->values[1] == 2.5 && list.items[1].column == PRESSURE && list.items[1].samples.values[2] == 6);
    observed_free(&list);
  }
}

Test(observed, a_bad_table_is_refused_at_its_line) {
  const char *const cases[][2] = {{"0,1\n1,2\n", "a.csv: has no header"},
                                  {"t,vx\n0,1\n", "fewer than two"},
                                  {"t,vx,vx\n", "a.csv:1: two columns"},
                                  {"t,vx,vy\n0,1,2\n1,2\n", "a.csv:3: found 2 values"},
                                  {"t,vx\n0,1\n1,nan\n", "a.csv:3: found 'nan'"},
                                  {"t,vx\n0,1\n1,1\n2,1\n\n4,1\n5,1\n", "a.csv:6: the time 4 follows 2"}};
  for (int i = 0; i < COUNT_OF(cases); i++) {
    observed_list list = {0};
    error err;
    write_text("a.csv", cases[i][0]);
    cr_expect_eq(observed_read_csv("a.csv", "a.csv", &list, &err), BAD_INPUT);
    expect_contains(err.message, cases[i][1]);
    observed_free(&list);
  }
}

typedef struct sac_image {
  sac_header header;
  float values[3];
} sac_image;

static sac_image plain_sac(void) {
  sac_image f = {.values = {1, 2, 3}};
  for (int i = 0; i < COUNT_OF(f.header.real); i++) f.header.real[i] = SAC_UNSET;
  for (int i = 0; i < COUNT_OF(f.header.whole); i++) f.header.whole[i] = SAC_UNSET;
  f.header.real[SAC_DELTA] = 0.01F, f.header.real[SAC_B] = 10;
  f.header.whole[SAC_NVHDR] = SAC_VERSION, f.header.whole[SAC_NPTS] = 3;
  memcpy(&f.header.text[SAC_KCMPNM], "BHN", sizeof "BHN");
  return f;
}

/* The run's origin is at t = 0.5 s. The values are not kept. */
static status read_sac(const sac_image *f, double origin_time, observed *out, error *err) {
  observed_list list = {0};
  write_bytes("a.sac", (const char *)f, sizeof *f);
  const status st =
      observed_read_sac("a.sac", "a.sac", -1, &(model_event){.origin_time = origin_time, .origin_at = 0.5}, &list, err);
  *out = list.items[0];
  observed_free(&list);
  return st;
}

Test(observed, sac_starts_by_its_date_or_else_its_origin_or_else_its_begin) {
  sac_image f = plain_sac();
  observed o;
  error err;
  cr_assert_eq(read_sac(&f, NAN, &o, &err), OK, "%s", err.message);
  cr_expect(o.samples.start == 10 && o.samples.interval == 0.01 && o.direction[1] == 1 && o.geographic);
  f.header.real[SAC_O] = 12;
  memcpy(&f.header.whole[SAC_NZYEAR], (int32_t[]){2001, 252, 1, 46, 30, 250}, 6 * sizeof(int32_t));
  cr_expect(read_sac(&f, NAN, &o, &err) == OK && o.samples.start == -1.5);
  cr_expect(read_sac(&f, 1e9, &o, &err) == OK && o.samples.start == 0.75); /* 1e9 is 01:46:40 on that day. */
}

static void expect_refusal(const sac_image *f, const char *phrase) {
  observed o;
  error err;
  cr_expect_eq(read_sac(f, NAN, &o, &err), BAD_INPUT);
  expect_contains(err.message, phrase);
}

Test(observed, the_channel_s_letter_stands_in_for_an_angle_that_is_not_set) {
  static const struct {
    char channel[4];
    float azimuth, incidence;
    double direction[3]; /* All 0 for a refusal. */
  } cases[] = {{"BHN", 30, SAC_UNSET, {0.5, 0.866025, 0}},
               {"BH2", 120, SAC_UNSET, {0.866025, -0.5, 0}},
               {"BHT", 270, SAC_UNSET, {-1, 0, 0}},
               {"BHZ", 30, SAC_UNSET, {0, 0, 1}},
               {"BHE", SAC_UNSET, 60, {0.866025, 0, 0.5}},
               {"BHZ", SAC_UNSET, 180, {0, 0, -1}},
               {"BHZ", 0, -90, {0}},
               {"BHZ", 0, 90, {0}},
               {"BHU", 30, SAC_UNSET, {0}},
               {"BHR", SAC_UNSET, 90, {0}}};
  for (int i = 0; i < COUNT_OF(cases); i++) {
    sac_image f = plain_sac();
    memcpy(&f.header.text[SAC_KCMPNM], cases[i].channel, sizeof cases[i].channel);
    f.header.real[SAC_CMPAZ] = cases[i].azimuth;
    f.header.real[SAC_CMPINC] = cases[i].incidence;
    observed o;
    error err;
    const status st = read_sac(&f, NAN, &o, &err);
    cr_assert_eq(st, vector_length(cases[i].direction) > 0 ? OK : BAD_INPUT, "case %d", i);
    for (int d = 0; d < 3 && st == OK; d++)
      cr_expect_float_eq(o.direction[d], cases[i].direction[d], 1e-6, "case %d", i);
  }
}

Test(observed, units_must_suit_their_quantity) {
  cr_expect(observed_unit(" (nm/s)", QUANTITY_VELOCITY) == 1e-9 &&
            observed_unit(" [MM]", QUANTITY_DISPLACEMENT) == 1e-3);
  cr_expect(observed_unit(" (cm/s^2)", QUANTITY_ACCELERATION) == 1e-2 &&
            observed_unit("(m s-1)", QUANTITY_VELOCITY) == 1);
  cr_expect(observed_unit(" (kPa)", QUANTITY_STRESS) == 1e3 && observed_unit("", QUANTITY_PRESSURE) == 1);
  cr_expect(isnan(observed_unit(" (m)", QUANTITY_VELOCITY)) && isnan(observed_unit(" (counts)", QUANTITY_VELOCITY)));
}

Test(observed, bad_sac_is_refused) {
  sac_image f[6];
  for (int i = 0; i < COUNT_OF(f); i++) f[i] = plain_sac();
  f[0].header.whole[SAC_NVHDR] = 5, expect_refusal(&f[0], "binary SAC");
  f[1].header.whole[SAC_NPTS] = 4, expect_refusal(&f[1], "cut short");
  f[2].header.real[SAC_CMPINC] = 0, expect_refusal(&f[2], "add 90 to SEED's dip");
  f[3].header.text[SAC_KCMPNM + 2] = '1', expect_refusal(&f[3], "set cmpaz and cmpinc");
  f[4].header.real[SAC_DELTA] = 0, expect_refusal(&f[4], "delta");
  f[5].values[1] = NAN, expect_refusal(&f[5], "sample 2");
}
