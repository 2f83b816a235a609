/* Formulas and `prestress`, against C's own arithmetic. */
#include "evaluating.h"

ValueSuite(formulas);

Test(formulas, follow_the_rules_of_arithmetic) {
  const double x = 3, y = -5, z = -700;
  const struct {
    const char *text;
    double value;
  } cases[] = {{"-120e6", -120e6},
               {"70e6 - 500 * z", 70e6 - 500 * z},
               {"x - y - z", x - y - z},
               {"z / x / y * 2", z / x / y * 2},
               {"-x^2 + 2^-1 + 2^3^2", -9 + 0.5 + 512},
               {"x--y + +1. + .5", x + y + 1.5},
               {"4000000000 * 4000000000 * 1 / 2", 8e18},
               {"min(x, y, 0) + max(x, y) * abs(y)", -5 + 15},
               {"sqrt(x) + exp(y) + log(x) + sin(z) * cos(z) + tanh(x / pi)",
                sqrt(x) + exp(y) + log(x) + sin(z) * cos(z) + tanh(x / M_PI)},
               {"2 + 10 * (x < 4 && y >= -5) + 100 * (x == 4 || z != -700)", 12},
               {"x > 4 && y > 0 || z < 0", 1},
               {"1 / (x - 3)", INFINITY}};
  for (int i = 0; i < COUNT_OF(cases); i++)
    cr_expect_eq(value_of(formatted("'%s'", cases[i].text), x, y, z), cases[i].value, "%s", cases[i].text);
}

Test(formulas, a_mistake_is_refused_with_its_line_and_cause) {
  expect_refused_value("2 x",
                       "c.yaml:4: prestress.xx: '2 x' is neither a number nor a formula: found 'x' in place of an");
  expect_refused_value("(x + 1", "it ends where ')' must follow");
  expect_refused_value("depth * 2", "'depth' is not known; the names are x, y, z, and pi");
  expect_refused_value("sqr(x)", "did you mean 'sqrt'?");
  expect_refused_value("x ** 2", "write a power with ^");
  expect_refused_value("min(x)", "min takes 2 or more arguments");
  expect_refused_value("0 < x < 1", "cannot be chained");
  expect_refused_value("1e999 * x", "in place of a number");
  expect_refused_value(formatted("%.40sx", "(((((((((((((((((((((((((((((((((((((((("), "nested over");
  expect_refused_value("sqrt(z)", "c.yaml:4: prestress.xx: is not a number at");
}

Test(formulas, are_only_expressions) {
  expect_refused_value("math.pi", "'math' is not known");
  expect_refused_value("'1 end function f() return 2'", "found 'end function");
  expect_refused_value("'x; y'", "found '; y'");
}

Test(formulas, prestress_has_six_components_at_many_points) {
  enum { COUNT = 1000 };
  static double at[COUNT][3], stress[COUNT][6];
  for (int i = 0; i < COUNT; i++) at[i][2] = -i;
  cr_assert_eq(load_box(NULL, "prestress: {xx: 1, yy: 2 * z, xy: 4, yz: 5 + z, xz: 6}"), OK);
  expect_contains(loaded.warnings.kept[0].message, "c.yaml:4: prestress: has no effect without");
  cr_assert_eq(model_prestress(config.root, &loaded, 1, COUNT, (const double(*)[3])at, stress, &problem_found), OK);
  for (int i = 0; i < COUNT; i++) {
    const double wanted[] = {1, -2 * i, 0, 4, 5 - i, 6};
    for (int k = 0; k < 6; k++) cr_assert_eq(stress[i][k], wanted[k]);
  }
  cr_assert_eq(load_box(NULL, ""), OK);
  cr_assert_eq(model_prestress(config.root, &loaded, 1, COUNT, (const double(*)[3])at, stress, &problem_found), OK);
  cr_expect_eq(largest_size((double *)stress, COUNT * 6), 0);
  cr_assert_eq(load_box(NULL, "prestress: {zz: 1 / (z + 7)}"), OK);
  cr_expect_eq(model_prestress(config.root, &loaded, 1, COUNT, (const double(*)[3])at, stress, &problem_found),
               BAD_INPUT);
  expect_contains(problem_found.message, "prestress.zz: is infinite at");
}
