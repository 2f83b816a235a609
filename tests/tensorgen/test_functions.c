/* The element-wise functions of the simd back end, against the C library's in long double. The build lists
 * functions.tg for each architecture and precision in functions_programs.h. */
#include "arguments.h"

#include <criterion/criterion.h>
#include <float.h>
#include <math.h>
#include <string.h>

enum { FUNCTIONS = 5, RANGES = 7, IN_A_RANGE = 4000, SPECIAL = 24, COUNT = RANGES * IN_A_RANGE + SPECIAL };

#define PROGRAM(name) extern const tg_program name;
#include "functions_programs.h"
#undef PROGRAM

static const tg_program *const programs[] = {
#define PROGRAM(name) &(name),
#include "functions_programs.h"
};

static const struct {
  const char *name;
  long double (*exact)(long double);
  double ulps;
} functions[FUNCTIONS] = {
    {"exp", expl, 1.5}, {"log", logl, 1.5}, {"tanh", tanhl, 3}, {"sqrt", sqrtl, 0.501}, {"asin", asinl, 1.5}};

typedef struct format {
  double least, least_normal, most;
  int digits;
} format;

static bool is_single(const tg_program *p) { return p->real_bytes == sizeof(float); }
static double rounded(const tg_program *p, long double x) { return is_single(p) ? (float)x : (double)x; }

static format format_of(const tg_program *p) {
  return is_single(p) ? (format){FLT_TRUE_MIN, FLT_MIN, FLT_MAX, FLT_MANT_DIG}
                      : (format){DBL_TRUE_MIN, DBL_MIN, DBL_MAX, DBL_MANT_DIG};
}

static void draw_arguments(const tg_program *p, double x[COUNT]) {
  const format f = format_of(p);
  const double special[SPECIAL / 2] = {0,      INFINITY,    NAN,          1,    f.least, f.least_normal,
                                       f.most, log(f.most), log(f.least), 1e-9, 20,      1e5};
  for (int i = 0; i < SPECIAL; i++) x[i] = i % 2 == 0 ? special[i / 2] : -special[i / 2];
  for (int i = 0; i < IN_A_RANGE; i++) {
    const double u = 2 * fmod((i + 1) * 0.6180339887498949, 1) - 1;
    const double any_size = pow(f.least, fabs(u));
    const double drawn[RANGES] = {
        u, 3 * u, 25 * u, 1.1 * log(f.least) * u, copysign(any_size, u), 1 / any_size, 1 + ldexp(u, -(i % f.digits))};
    memcpy(x + SPECIAL + i * RANGES, drawn, sizeof drawn);
  }
  for (int i = 0; i < COUNT; i++) x[i] = rounded(p, x[i]);
}

static void apply(const tg_program *p, int count, const double *x, double (*y)[FUNCTIONS]) {
  argument_set all = {.program = p, .elements = count};
  give_values(&all, "x", count, x);
  give_values(&all, "y", count, NULL);
  run_kernel(&all, "apply");
  take_values(&all, "y", count, *y);
  free_arguments(&all);
}

/* In units of the last place. What is not a number, is infinite or is 0 must be just that. */
static double error_of(const tg_program *p, double found, long double exact) {
  if (isnan(exact)) return isnan(found) ? 0 : INFINITY;
  const double nearest = rounded(p, exact);
  if (isinf(nearest) || exact == 0) return found == nearest && !signbit(found) == !signbit(nearest) ? 0 : INFINITY;
  const format f = format_of(p);
  return (double)(fabsl(found - exact) / fmaxl(f.least, ldexpl(1, ilogbl(exact) + 1 - f.digits)));
}

static double x[COUNT], y[COUNT][FUNCTIONS], moved[COUNT][FUNCTIONS];

Test(functions, are_right_to_the_last_places_over_the_whole_range) {
  for (size_t n = 0; n < sizeof programs / sizeof programs[0]; n++) {
    const tg_program *p = programs[n];
    if (!tg_usable(p)) continue;
    draw_arguments(p, x);
    apply(p, COUNT, x, y);
    for (int f = 0; f < FUNCTIONS; f++) {
      double worst = 0;
      for (int i = 0; i < COUNT; i++) {
        const double ulps = error_of(p, y[i][f], functions[f].exact(x[i]));
        if (!(ulps <= functions[f].ulps)) cr_assert_fail("%s: %s(%a) is %a", p->name, functions[f].name, x[i], y[i][f]);
        worst = fmax(worst, ulps);
      }
      cr_log_info("%s: %s errs by %.2f ulp", p->name, functions[f].name, worst);
    }
  }
}

Test(functions, give_the_same_bits_in_another_lane) {
  for (size_t n = 0; n < sizeof programs / sizeof programs[0]; n++) {
    const tg_program *p = programs[n];
    if (!tg_usable(p)) continue;
    draw_arguments(p, x);
    apply(p, COUNT, x, y);
    apply(p, COUNT - 1, x + 1, moved);
    cr_assert_arr_eq(y + 1, moved, sizeof y - sizeof *y, "%s", p->name);
  }
}
