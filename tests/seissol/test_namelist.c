#include "../support/scratch.h"

#include "seissol/namelist.h"

ScratchSuite(namelist);

static const char *value_in(const char *text, const char *group, const char *name) {
  tree t = {0};
  error err = {{0}};
  write_text("p.par", text);
  const status st = namelist_read("p.par", &t, &err);
  const node *n = st == OK ? namelist_find(namelist_find(t.root, group), name) : NULL;
  const char *value = formatted("%s", st != OK ? err.message : n == NULL ? "absent" : n->text);
  tree_free(&t);
  return value;
}

Test(namelist, reads_what_fortran_and_seissol_read) {
  static const char *const cases[][2] = {
      {"&g\nx = 1.5d0\n/", "1.5d0"},
      {"\xef\xbb\xbfTitle, with = and /\r\n &G ! x = 2\r\n\r\n X=1 ! x = 3\r\n/\r\n", "1"},
      {"&g a=1,x=2,b=3/", "2"},
      {"&g x = 9./", "9."},
      {"$g x = 4 $END", "4"},
      {"&g x = 'a ! b / c' /", "a ! b / c"},
      {"&g x = \"it's \"\"so\"\"\" /", "it's \"so\""},
      {"&g x = /data/run/mesh.h5\n/", "/data/run/mesh.h5"},
      {"! it's\n&g\u00A0x\u00A0=\u00A0'a\u00A0b' \u22121 /", "a\u00A0b -1"},
      {"&g x = ../out/\n/", "../out/"},
      {"&g x = 3*0, 1\n 2*1.5\n mask(2:3) = 1 1 /", "0 0 0 1 1.5 1.5"},
      {"&g x = 1 /\n&h x = 2 /\n&g x = 3 /", "3"},
      {"&g x =\n y = 1 /", ""},
      {"&g /\n&h x = 1 /", "absent"},
  };
  for (int i = 0; i < COUNT_OF(cases); i++)
    cr_expect_str_eq(value_in(cases[i][0], "g", "x"), cases[i][1], "%s", cases[i][0]);
}

Test(namelist, names_the_line_of_a_mistake) {
  static const char *const cases[][2] = {
      {"&g\nx = 1\n&h\n/", "p.par:3: &g from line 1 is still open"},
      {"&g\nx = 1\n", "&g from line 1 is still open"},
      {"&g\n\nx = 'a\n/", "p.par:3: the quote is not closed"},
      {"&g\nx: 1\n/", "p.par:2: found 'x:'"},
      {"&g\n/\nx = 1\n", "p.par:3: this parameter is outside any group"},
      {"&g x = 999999999*1 /", "over the limit of 4096 bytes"},
      {"mesh: {file: a.h5}\n", "has no group"},
  };
  for (int i = 0; i < COUNT_OF(cases); i++) expect_contains(value_in(cases[i][0], "g", "x"), cases[i][1]);
}
