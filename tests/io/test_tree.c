/* YAML as a tree, and --set. */
#include "../support/scratch.h"

#include "yaml/tree.h"

#include <stdlib.h>

ScratchSuite(tree);

/* The tree in flow style, without spaces. */
static const char *show(const node *n) {
  if (n->kind == NODE_EMPTY || n->kind == NODE_SCALAR) return n->kind == NODE_EMPTY ? "~" : formatted("%s", n->text);
  const char *text = "";
  for (const node *c = n->first; c != NULL; c = c->next) {
    text =
        formatted("%s%s%s%s", text, c == n->first ? "" : ",", c->key == NULL ? "" : formatted("%s:", c->key), show(c));
  }
  return formatted(n->kind == NODE_MAP ? "{%s}" : "[%s]", text);
}

/* The tree after parsing and perhaps one --set, or else the message. */
static const char *outcome(const char *yaml, const char *assignment) {
  tree t = {0};
  error err;
  status st = tree_parse(&t, yaml, "f", true, &t.root, &err);
  if (st == OK && assignment != NULL) st = tree_set(&t, assignment, &err);
  cr_expect_neq(st, FAILED);
  const char *text = st == OK ? show(t.root) : formatted("%s", err.message);
  tree_free(&t);
  return text;
}

static const char *repeated(const char *piece, int times) {
  const size_t length = strlen(piece);
  char *text = calloc((size_t)times * length + 1, 1);
  if (text == NULL) abort();
  for (int i = 0; i < times; i++) memcpy(text + (size_t)i * length, piece, length + 1);
  const char *kept = formatted("%s", text);
  free(text);
  return kept;
}

Test(tree, reads_yaml_or_names_the_line) {
  static const char *const cases[][2] = {
      {"a:\n  - 1\n  - {b: 'x y', c: }\n", "{a:[1,{b:x y,c:~}]}"},
      {"{\"a\": [1, null, \"null\"]}", "{a:[1,~,null]}"},
      {"---\na: 1\n...\n---\n", "{a:1}"},
      {"# nothing\n", "~"},
      {"\u00E9:\n\u00A0\u200B b:\u00A0[\u22121,\u00A0x]\u00A0# c\n", "{\u00E9:{b:[-1,x]}}"},
      {"\u00E9\u00A0a:\u00A0[x\u00A0y/\u2212\u00A0,\u200B 'a,\u202Fb\u00A0', \"\\u00a0\\t\", &p \u00E9\u00A0\u00E9]",
       "{\u00E9\u00A0a:[x\u00A0y/\u2212,a,\u202Fb\u00A0,\u00A0\t,\u00E9\u00A0\u00E9]}"},
      {"a: &p {b: [1]}\nc: *p\n", "{a:{b:[1]},c:{b:[1]}}"},
      {"a: 1\nb: 2\na: 3\n", "f:3: 'a' is given twice"},
      {"a: 1\n---\nb: 2\n", "f:2: a second YAML document"},
      {"a: 1\nb: &x [*x]\n", "f:2: *x does not follow a complete value"},
      {"a:\n\tb: 1\n", "f:2: not valid YAML"},
      {"a:\n\tb: 1\n", "indent with spaces"},
      {"a: [1, 2\nb: 3\n", "from line 1"},
      {"a: 1\nb: \x01\n", "f:2: not valid YAML"},
      {"a: !Include b.yaml\n", "f:1: the tag !Include"},
      {"a: \"x\\0y\"\n", "f:1: text with a zero byte"},
      {"[1]: 2\n", "f:1: a key must be a word"},
  };
  for (int i = 0; i < COUNT_OF(cases); i++) expect_contains(outcome(cases[i][0], NULL), cases[i][1]);
}

Test(tree, stops_at_its_limits, .timeout = 120) {
  expect_contains(outcome(repeated("[", 100000), NULL), "limit of 16 levels");
  expect_contains(outcome(repeated("x", TREE_MAX_TEXT + 1), NULL), "limit of 4096 bytes");
  expect_contains(outcome(repeated("- &a 1\n", TREE_MAX_ANCHORS + 1), NULL), "limit of 1000 anchors");
  expect_contains(outcome("{}", formatted("%sa=1", repeated("a.", 100))), "limit of 16 levels");
  const char *doubling = "- &0 [1]\n";
  for (int i = 0; i < 9; i++)
    doubling = formatted("%s- &%d [%s]\n", doubling, i + 1, repeated(formatted("*%d,", i), 10));
  expect_contains(outcome(doubling, NULL), "limit of 1000000 values");
}

Test(tree, set_changes_makes_and_removes_values) {
  static const char *const cases[][2] = {
      {"a=2", "{a:2,l:[x,{k:1}],m:{HE.1:[5]}}"},
      {"l.1.k=[1, {z: 2}]", "{a:1,l:[x,{k:[1,{z:2}]}],m:{HE.1:[5]}}"},
      {"l.2=y=z", "{a:1,l:[x,{k:1},y=z],m:{HE.1:[5]}}"},
      {"n.0.p=3", "{a:1,l:[x,{k:1}],m:{HE.1:[5]},n:[{p:3}]}"},
      {"m.HE.1.0=6", "{a:1,l:[x,{k:1}],m:{HE.1:[6]}}"},
      {"l.0=null", "{a:1,l:[{k:1}],m:{HE.1:[5]}}"},
      {"l.3=y", "--set l.3=y: l is a list of 2"},
      {"l.k=y", "by its index"},
      {"l.99999999999999999999=y", "by its index"},
      {"l[0]=y", "write an index after a dot"},
      {"a.b=1", "a is a single value"},
      {"m..b=1", "empty key"},
      {"a", "write KEY.PATH=VALUE"},
      {"a=", "the value is missing"},
      {"b=null", "no such key to remove"},
      {"a=[1", "--set a=[1: not valid YAML"},
  };
  for (int i = 0; i < COUNT_OF(cases); i++) {
    expect_contains(outcome("{a: 1, l: [x, {k: 1}], m: {HE.1: [5]}}", cases[i][0]), cases[i][1]);
  }
}

Test(tree, set_leaves_the_other_uses_of_an_anchor_alone) {
  cr_assert_str_eq(outcome("a: &p {b: 1}\nc: *p\n", "c.b=2"), "{a:{b:1},c:{b:2}}");
}
