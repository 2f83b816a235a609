#include "options.h"

#include <math.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

static status refuse_unknown(const char *argument, const struct option *options, error *err) {
  error_set(err, NULL, 0, "unknown option '%.60s'; the options here are", argument);
  for (const struct option *o = options; o->name != NULL; o++)
    error_set(err, NULL, 0, "%s --%s", err->message, o->name);
  return BAD_INPUT;
}

static bool has_output(const struct option *options, int *index) {
  for (*index = 0; options[*index].name != NULL; ++*index) {
    if (strcmp(options[*index].name, "output") == 0) return true;
  }
  return false;
}

status options_next(int argc, char **argv, const struct option *options, int *out, error *err) {
  const char *argument = optind < argc ? argv[optind] : "";
  int index = 0;
  if (strcmp(argument, "-o") == 0 && has_output(options, &index)) {
    if (optind + 1 == argc || argv[optind + 1][0] == '\0' || argv[optind + 1][0] == '-') {
      return fail(err, BAD_INPUT, "-o needs a value");
    }
    *out = options[index].val;
    optarg = argv[optind + 1];
    optind += 2;
    return OK;
  }
  *out = getopt_long(argc, argv, "-:", options, &index);
  if (*out == OPTIONS_END && optind < argc) return refuse_unknown(argument, options, err); /* A bare "--". */
  if (*out == OPTIONS_END || *out == OPTION_OPERAND) return OK;
  if (*out == ':') return fail(err, BAD_INPUT, "%s needs a value", argument);
  if (*out == '?' || strcspn(argument + 2, "=") != strlen(options[index].name)) {
    return refuse_unknown(argument, options, err);
  }
  if (options[index].has_arg == required_argument && (optarg[0] == '\0' || strncmp(optarg, "--", 2) == 0)) {
    return fail(err, BAD_INPUT, "--%s needs a value", options[index].name);
  }
  return OK;
}

status options_count(const char *option, int least, int most, int64_t *out, error *err) {
  char *end = NULL;
  const double value = strtod(optarg, &end);
  if (*end != '\0' || !(value >= least && value <= most) || value != floor(value)) {
    return fail(err, BAD_INPUT, "%s: found '%.60s'; give a whole number from %d to %d", option, optarg, least, most);
  }
  *out = (int64_t)value;
  return OK;
}

status options_files(int argc, char **argv, const char **operand, const char **output, error *err) {
  static const struct option options[] = {{"output", required_argument, NULL, 'o'}, {0}};
  int option = 0, operands = 0;
  status st = OK;
  while ((st = options_next(argc, argv, options, &option, err)) == OK && option != OPTIONS_END) {
    if (option == OPTION_OPERAND && ++operands > 1) {
      return fail(err, BAD_INPUT, "%s takes one file, but found both '%.200s' and '%.200s'", argv[0], *operand, optarg);
    }
    *(option == OPTION_OPERAND ? operand : output) = optarg;
  }
  return st;
}
