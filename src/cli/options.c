#include "options.h"

#include <string.h>

static status refuse_unknown(const char *argument, const struct option *options, error *err) {
  error_set(err, NULL, 0, "unknown option '%.60s'; the options here are", argument);
  for (const struct option *o = options; o->name != NULL; o++)
    error_set(err, NULL, 0, "%s --%s", err->message, o->name);
  return BAD_INPUT;
}

status options_next(int argc, char **argv, const struct option *options, int *out, error *err) {
  const char *argument = optind < argc ? argv[optind] : "";
  int index = 0;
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
