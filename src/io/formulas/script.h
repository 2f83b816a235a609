/* A function from named numbers to named numbers, written in Lua. It sees only the library `math`, so it can reach no
 * file and no command, and it is stopped at a limit of memory and of instructions. */
#pragma once

#include "base/error.h"

enum { SCRIPT_MAX_NAMES = 64, SCRIPT_MAX_MIB = 16, SCRIPT_MAX_INSTRUCTIONS = 1000000 };

typedef struct name_list {
  int count;
  const char *names[SCRIPT_MAX_NAMES];
} name_list;

/* Where a name is in a list, or -1. */
int name_list_find(const name_list *list, const char *name);

typedef struct script script;

/* `lua` must define f(p). The table p has the inputs by name and from p[1] on, and f returns a table with the outputs
 * by name. Borrows the names' text. A message has the cause but no place. Destroy *out after a failure too. */
status script_create(const char *lua, const name_list *inputs, const name_list *outputs, script **out, error *err);

/* For code that has no loop and sets no global, which is run without those checks. Its f takes the inputs as arguments,
 * and returns the one output. */
status script_create_pure(const char *lua, const name_list *inputs, script **out, error *err);

/* Several threads may call it at once. The globals that a call sets are forgotten before the next. */
status script_run(script *s, const double *inputs, double *outputs, error *err);

void script_destroy(script *s); /* Accepts NULL. */
