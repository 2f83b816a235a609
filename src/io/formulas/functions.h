/* The functions that formulas and scripts may call. Private to the module. */
#pragma once

enum { TWO_OR_MORE = -1 };

typedef struct math_function {
  const char *name;
  int arguments;
  /* Both are NULL if every version of Lua has the function. */
  double (*of_one)(double);
  double (*of_two)(double, double);
} math_function;

extern const math_function math_functions[]; /* Ends at a NULL name. */
