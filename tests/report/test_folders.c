/* The data in the report of each kind of folder. open_in_browser.py checks what is drawn from it. */
#include "../support/program.h"
#include "../support/sample.h"

#include <cjson/cJSON.h>
#include <stdio.h>
#include <sys/stat.h>

static cJSON *data;

static void leave(void) {
  cJSON_Delete(data);
  scratch_leave();
}

TestSuite(folders, .init = scratch_enter, .fini = leave);

static void read_page(void) {
  const char *start = strstr(read_text("out/report.html"), "id=\"data\">");
  cr_assert_not_null(start);
  start = strchr(start, '>') + 1;
  cJSON_Delete(data);
  data = cJSON_ParseWithLength(start, strcspn(start, "<"));
  cr_assert_not_null(data, "the first < after the data must be that of its end");
}

/* By a path such as "a/0/b". */
static const cJSON *at(const char *path) {
  const cJSON *item = data;
  for (const char *p = path; *p != '\0'; p += strcspn(p, "/"), p += *p == '/') {
    item = cJSON_IsArray(item) ? cJSON_GetArrayItem(item, *p - '0')
                               : cJSON_GetObjectItem(item, formatted("%.*s", (int)strcspn(p, "/"), p));
  }
  return item;
}

static double number_at(const char *path) { return cJSON_GetNumberValue(at(path)); }
static const char *text_at(const char *path) { return cJSON_IsString(at(path)) ? at(path)->valuestring : ""; }

#define HEADER "t,sxx,syy,szz,sxy,syz,sxz,vx,vy,vz\n"

/* As the first release wrote it. */
static void write_early_folder(void) {
  cr_assert(mkdir("out", 0777) == 0 && mkdir("out/receivers", 0777) == 0);
  write_text("out/summary.json", "{\"format_version\": 1, \"version\": \"0.1.0\", \"cells\": 48}");
  write_text("out/receivers/r10.csv", HEADER "0,0,0,0,0,0,0,0,0,0\n0.5,-1,-2,-6,0,0,0,3,0,-4\n1,0,0,0,0,0,0,1,0,0\n");
  write_text("out/receivers/r9.csv",
             HEADER "0,0,0,0,0,0,0,0,0,0\n0.5,0,0,0,0,0,0,1,0,0\n1,nan,0,0,0,0,0,nan,0,0\n1.5,0");
}

Test(folders, a_record_that_starts_before_t_0_keeps_its_length_and_spectrum) {
  write_early_folder();
  const char *rows = "t,vx,vy,vz\n";
  for (int i = 0; i <= 64; i++) rows = formatted("%s%g,%d,0,0\n", rows, -3 + 0.25 * i, i % 5);
  write_text("out/receivers/r9.csv", rows);
  run_well("report out");
  read_page();
  cr_expect(number_at("traces/receivers/0/end") == 16 && number_at("traces/receivers/0/band/1") == 2);
}

Test(folders, a_run_ends_with_the_report_that_the_command_writes) {
  write_sample("a.yaml", "", "");
  expect_contains(run_well("a.yaml --set order=2 --set output.energy.interval=0.1").err, "out/report.html");
  const char *first = read_text("out/report.html");
  cr_assert_eq(remove("out/report.html"), 0);
  run_well("report out");
  cr_expect(strcmp(read_text("out/report.html"), first) == 0);
  read_page();
  cr_expect(cJSON_IsTrue(at("finished")) && cJSON_IsTrue(at("traces/receivers/1/fluid")));
  expect_contains(text_at("config"), "order: 2");
  expect_contains(text_at("about/warnings/0"), "resolves only");
  cr_expect(number_at("sources/0/2") == -900 && number_at("traces/receivers/1/position/2") == 50);
  cr_expect(number_at("maps/columns") == 533 && number_at("maps/rows") == 800);
  cr_expect_gt(number_at("maps/layers/sound_level/most"), 0);
  cr_expect_gt(cJSON_GetArraySize(at("energy/total")), 2);

  cr_assert_eq(remove("out/summary.json"), 0);
  run_well("report out");
  read_page();
  cr_expect(cJSON_IsFalse(at("finished")) && number_at("about/end_time") == 0.5);
}

Test(folders, a_name_with_commas_quotes_or_a_formula_stays_text) {
  write_sample("a.yaml", "", "");
  run_well("a.yaml --set order=2 --set 'receivers.points={\"\\\"a\\\",<b>\": [1, 2, -3], \"=c,\": [4, 5, -6]}'");
  expect_contains(read_text("out/as_run/stations.csv"),
                  "\n\"\"\"a\"\",<b>\",1,2,-3,solid,,,0,,_a___b_,,0,2500\n\"'=c,\",4,5,-6,solid,,,0,,_c_,,0,2500\n");
  read_page();
  cr_expect_str_eq(text_at("traces/receivers/0/name"), "\"a\",<b>");
  cr_expect(number_at("traces/unread") == 0 && number_at("traces/receivers/1/position/2") == -6);
}

/* An o with two dots in Latin-1 and in UTF-8, a character of four bytes, and one that is cut short. */
Test(folders, a_path_that_is_not_utf8_spoils_neither_the_summary_nor_the_report) {
  const char *path = "\xf6 \xc3\xb6 \xf0\x9f\x8c\x8d \xe2\x82.yaml";
  write_sample(path, "", "");
  run_well(formatted("'%s' --set order=2", path));
  expect_contains(read_text("out/summary.json"), "\"\ufffd \xc3\xb6 \xf0\x9f\x8c\x8d \ufffd\ufffd.yaml\"");
  cr_expect(exists("out/report.html"));
}

Test(folders, one_of_the_first_release_has_a_report_too) {
  write_early_folder();
  run_well("report out");
  read_page();
  cr_expect_str_eq(text_at("traces/receivers/0/name"), "r9");
  cr_expect_eq(number_at("traces/receivers/0/end"), 0.5, "rows from a blow-up on are left out");
  cr_expect(number_at("traces/receivers/1/peak") == 5 && number_at("traces/receivers/1/channels/3/peak") == 3);
  cr_expect_str_eq(text_at("traces/receivers/1/channels/2/samples"), "AAABgAAA", "0, -32767 and 0");
}

/* As when a kill finds one rank's rows on the disk, and another's still in memory. */
Test(folders, a_record_with_no_rows_yet_has_the_channels_of_the_others) {
  write_early_folder();
  write_text("out/receivers/r1.csv", HEADER);
  run_well("report out");
  read_page();
  cr_expect_str_eq(text_at("traces/motion"), "velocity");
  cr_expect(number_at("traces/receivers/0/end") == 0 && number_at("traces/receivers/0/channels/2/peak") == 0);
}

Test(folders, a_damaged_record_is_named_and_the_others_are_shown) {
  write_early_folder();
  write_text("out/receivers/<!--<script>.csv", "not a record\n");
  run_well("report out");
  read_page();
  cr_expect(number_at("traces/unread") == 1 && cJSON_GetArraySize(at("traces/receivers")) == 2);
  expect_contains(text_at("traces/why_unread"), "<!--<script>.csv");
}

Test(folders, what_is_not_a_run_is_refused_and_an_older_report_stays) {
  expect_refusal("report", "give the folder");
  expect_refusal("report a b", "give one folder");
  expect_refusal("report out", "No such file");
  expect_refusal("report .", "has neither summary.json nor receivers");
  write_early_folder();
  write_text("out/report.html", "older");
  write_text("out/maps.h5", "not HDF5");
  expect_refusal("report out", "out/maps.h5: the file is damaged");
  write_text("out/summary.json", "{\"format_version\": 2}");
  expect_refusal("report out", "has format version 2");
  write_text("out/summary.json", "{\"format_version\": 1,");
  expect_refusal("report out", "out/summary.json: is damaged");
  cr_expect_str_eq(read_text("out/report.html"), "older");
}
