/* Reads a command's long options, with our own messages. */
#pragma once

#include "base/error.h"

#include <getopt.h>

enum { OPTIONS_END = -1, OPTION_OPERAND = 1 };

/* Gives the next option's `val`, or OPTION_OPERAND, with its text in `optarg`; or OPTIONS_END. An option must be
 * spelt in full, so that a new one never changes what a script means. */
status options_next(int argc, char **argv, const struct option *options, int *out, error *err);
