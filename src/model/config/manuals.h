/* The table of keys in three other forms, which therefore cannot drift from what the reader takes. */
#pragma once

#include "base/error.h"

#include <stdio.h>

/* A JSON Schema, for editors. It wants numbers and choices in their plain spelling, where the reader also takes 1d3 and
 * DOUBLE. */
status config_write_schema(FILE *stream, error *err);

/* docs/reference.md */
status config_write_reference(FILE *stream, error *err);

/* A small config that runs as it is, with a comment on each key, and the other keys as comments. */
status config_write_starter(FILE *stream, error *err);
