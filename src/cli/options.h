/* Reads a command's long options, with our own messages. */
#pragma once

#include "base/error.h"

#include <getopt.h>

enum { OPTIONS_END = -1, OPTION_OPERAND = 1 };

/* Gives the next option's `val`, or OPTION_OPERAND, with its text in `optarg`; or OPTIONS_END. An option must be
 * spelt in full, so that a new one never changes what a script means. Only --output has a short form, -o. */
status options_next(int argc, char **argv, const struct option *options, int *out, error *err);

/* The value of the option that was just read, as a whole number. */
status options_count(const char *option, int least, int most, int64_t *out, error *err);

/* All the arguments of a command that takes [FILE] [--output FILE]. Both start as NULL. */
status options_files(int argc, char **argv, const char **operand, const char **output, error *err);

/* Makes options_next start again from the first argument. */
void options_rewind(char **argv);
