/* Turns arithmetic into a script. Only what the grammar in formula.c knows reaches Lua. A message has the cause but no
 * place. Destroy *out after a failure too. */
#pragma once

#include "formulas/script.h"

/* One expression of x, y and z. The script has those inputs and one output. */
status formula_compile(const char *text, script **out, error *err);

/* The body of a function as in C, with assignments, `if`, `else` and `return`. The script has one output. */
status formula_compile_body(const char *text, const name_list *inputs, script **out, error *err);
