/* Runs the built program through the shell, in the test's directory. */
#pragma once

#include "scratch.h"

typedef struct outcome {
  int status;
  const char *out, *err;
} outcome;

/* `before` is shell text that goes in front of the program, such as a variable. */
outcome run_after(const char *before, const char *arguments);
outcome run(const char *arguments);

/* Fails the test unless the program exits with 0. */
outcome run_well(const char *arguments);

/* Expects status 2, nothing on standard output, and one line that holds `message`. */
void expect_refusal(const char *arguments, const char *message);

/* The number after the first "key": in JSON text. */
double json_number(const char *json, const char *key);
