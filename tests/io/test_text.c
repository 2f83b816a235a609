/* The module `text`. tests/points tests its tables, through the stations that are read from them. */
#include "../support/scratch.h"

#include "text/text.h"
#include "text/utc.h"
#include "text/words.h"
#include "text/xml.h"

#include <stdlib.h>

ScratchSuite(text);

static const char *loaded(const char *bytes, size_t size) {
  write_bytes("f", bytes, size);
  char *text = NULL;
  error err;
  const char *result = formatted("%s", text_load("f", 1, &text, &err) == OK ? text : err.message);
  free(text);
  return result;
}
#define LOADED(literal) loaded((literal), sizeof(literal) - 1)

Test(text, text_is_decoded_or_refused_at_its_line) {
  cr_expect_str_eq(LOADED("\xEF\xBB\xBFx\r\ny\rz\n"), "x\ny\nz\n");
  cr_expect_str_eq(LOADED("\xFF\xFEx\0\r\0\n\0\xE9\0"), "x\n\xC3\xA9");
  cr_expect_str_eq(LOADED("\xFE\xFF\0x"), "x");
  cr_expect_str_eq(LOADED("a:\u00A0\u22121\u200B \u00E9"), "a: -1 \u00E9");
  cr_expect_str_eq(LOADED(""), "");
  expect_contains(LOADED("x\r\ny\r\n# caf\xE9\r\n"), "f:3: this line is not UTF-8");
  expect_contains(LOADED("x\ny\0z\n"), "f:2: this line is not UTF-8");
  expect_contains(loaded(formatted("%*s", (1 << 20) + 1, ""), (1 << 20) + 1), "limit of 1 MiB");
}

Test(text, a_number_is_read_to_its_last_character) {
  double value = 0;
  cr_expect(text_number("-1.5D+3", &value) && value == -1500);
  cr_expect(text_number("\u22121e\u22121\u00A0", &value) && value == -0.1);
  cr_expect(text_number("010", &value) && value == 10);
  cr_expect(text_number("+.5e1", &value) && value == 5);
  static const char *const others[] = {"",      "1e",    "1.2.3", "0x10", "nan", ".inf",
                                       "1e999", "1 000", "1_000", "1,5",  "2km"};
  for (int i = 0; i < COUNT_OF(others); i++) cr_expect_not(text_number(others[i], &value), "%s", others[i]);
}

/* Each word with its line, and then the second word once more. */
static const char *words_in(const char *bytes, size_t size) {
  write_bytes("f", bytes, size);
  words w;
  error err;
  cr_assert_eq(words_open("f", 1, &w, &err), OK, "%s", err.message);
  const char *all = "";
  words_mark second = {0};
  for (int i = 0; words_next(&w); i++) {
    all = formatted("%s%s:%d ", all, w.word, (int)w.at.line);
    if (i == 1) second = w.at;
  }
  words_seek(&w, second);
  cr_expect(words_next(&w));
  all = formatted("%s%s:%d", all, w.word, (int)w.at.line);
  words_close(&w);
  return all;
}
#define WORDS_IN(literal) words_in((literal), sizeof(literal) - 1)

Test(text, words_know_their_lines_and_can_be_read_again) {
  cr_expect_str_eq(WORDS_IN("\xEF\xBB\xBFx# y\r\n\r1,2; z#"), "x:1 1:3 2:3 z:3 1:3");
  cr_expect_str_eq(WORDS_IN("x\u00A0\u22121\u00A0\u00E9"), "x:1 -1:1 ?:1 -1:1");
  cr_expect_str_eq(WORDS_IN("\xFF\xFEx\0\n\0y\0"), "x:1 y:2 y:2");
}

Test(text, a_time_is_iso_8601_in_utc) {
  double seconds = 0;
  cr_expect(utc_of_text("2001-09-09T01:46:40.5Z", &seconds) && seconds == 1e9 + 0.5);
  cr_expect(utc_of_text("1970-01-02\u00A000:00:00", &seconds) && seconds == 86400);
  static const char *const others[] = {"2018-07-16", "2018-02-30T00:00:00", "2018-07-16T17:26:02+02:00",
                                       "2018-07-0x10T17:26:02", "2018-07-16T17:26:2e1"};
  for (int i = 0; i < COUNT_OF(others); i++) cr_expect_not(utc_of_text(others[i], &seconds), "%s", others[i]);
}

/* The sum of the numbers in each <b>'s <n>, with the first <b>'s attribute and what is left of its <big>. */
static const char *xml_outcome(const char *text) {
  write_text("f", text);
  xml_file file;
  error err;
  status st = xml_read("f", 1, "big", &file, &err);
  const xml_element *first = xml_child(file.root, "b");
  double sum = 0, number = 0;
  for (const xml_element *b = first; b != NULL && st == OK; b = xml_next(b)) {
    st = xml_number(&file, b, "n", &number, &err);
    sum += number;
  }
  const char *said = st != OK ? formatted("%s", err.message)
                              : formatted("%g '%s' '%s'", sum, xml_attribute(first, "id").text,
                                          xml_content(xml_child(first, "big")).text);
  xml_free(&file);
  return said;
}

Test(text, xml_is_read_by_local_names_or_refused_at_its_line) {
  cr_expect_str_eq(xml_outcome("<?xml version='1.0' encoding='ISO-8859-1'?><q:a xmlns:q='u'><q:b id='\xE9'><big>x<n/>"
                               "</big> <n> 1.5\n</n></q:b><c/><b><n>2</n></b></q:a>"),
                   "3.5 '\xC3\xA9' ''");
  cr_expect(xml_is_file("f"));
  expect_contains(xml_outcome("<a>\n<b>\n<n>two</n></b></a>"), "f:3: found 'two' in <n>");
  expect_contains(xml_outcome("<a>\n<b/></a>"), "f:2: <b> has no <n>");
  expect_contains(xml_outcome("<a>\n<b>"), "f:2: is not well-formed XML");
  expect_contains(xml_outcome("<!DOCTYPE a [<!ENTITY e '1'>]><a><b><n>&e;</n></b></a>"), "f:1: has a DOCTYPE");
  expect_contains(xml_outcome("a <b>"), "f:1: is not well-formed XML");
  cr_expect_not(xml_is_file("f"));
}
