#include "../support/scratch.h"

#include "provenance/config_text.h"
#include "text/utc.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

Test(config_text, reads_back_as_the_same_tree) {
  static const char yaml[] =
      "a: {b: [[1, -2e3], [{c: {d: []}}, 'null']], 'x: y': \"q\\\"\\\\\\t#\\u00e9\\L\\N\\uffff\", e: ''}\n"
      "f: [{g: 1, h: [2]}, '-', '*i', '[j]', ' k', 'EPSG:4326', {}]\n";
  error err;
  tree t = {0};
  node *first = NULL, *second = NULL;
  cr_assert_eq(tree_parse(&t, yaml, "first", true, &first, &err), OK, "%s", err.message);
  char *text = config_text(first);
  cr_assert_eq(tree_parse(&t, text, "second", true, &second, &err), OK, "%s in %s", err.message, text);
  cr_expect_eq(node_hash(1, first), node_hash(1, second), "%s", text);
  free(text);
  tree_free(&t);
}

Test(utc_text, rounds_to_microseconds_on_both_sides_of_1970) {
  static const struct {
    double seconds;
    const char *text;
  } cases[] = {{1583020799.6504, "2020-02-29T23:59:59.650400Z"},
               {-0.25, "1969-12-31T23:59:59.750000Z"},
               {59.9999999, "1970-01-01T00:01:00.000000Z"},
               {NAN, ""}};
  for (int i = 0; i < COUNT_OF(cases); i++) {
    const utc_text found = utc_text_of(cases[i].seconds);
    cr_expect_str_eq(found.text, cases[i].text);
  }
}
