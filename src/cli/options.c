#include "options.h"

#include "base/wording.h"

#include <math.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

/* The option that is spelt in full at the start of `text`, up to any '=', or NULL. */
static const struct option *find_option(const struct option *options, const char *text) {
  const size_t length = strcspn(text, "=");
  for (const struct option *o = options; o->name != NULL; o++) {
    if (strlen(o->name) == length && strncmp(o->name, text, length) == 0) return o;
  }
  return NULL;
}

static status refuse_unknown(const char *argument, const struct option *options, error *err) {
  if (options->name == NULL) return fail(err, BAD_INPUT, "unknown option '%.60s'; this command has none", argument);
  error_set(err, NULL, 0, "unknown option '%.60s'; the options here are", argument);
  for (const struct option *o = options; o->name != NULL; o++)
    error_set(err, NULL, 0, "%s --%s", err->message, o->name);
  return BAD_INPUT;
}

static status read_short_output(int argc, char **argv, error *err) {
  if (optind + 1 == argc || argv[optind + 1][0] == '\0' || argv[optind + 1][0] == '-')
    return fail(err, BAD_INPUT, "-o needs a value");
  optarg = argv[optind + 1];
  optind += 2;
  return OK;
}

status options_next(int argc, char **argv, const struct option *options, int *out, error *err) {
  const char *argument = optind < argc ? argv[optind] : "";
  const struct option *output = find_option(options, "output");
  if (output != NULL && strcmp(argument, "-o") == 0) {
    *out = output->val;
    return read_short_output(argc, argv, err);
  }
  /* The '-' keeps operands in their places, and the ':' keeps getopt quiet. */
  *out = getopt_long(argc, argv, "-:", options, NULL);
  if (*out == OPTIONS_END && optind >= argc) return OK; /* Otherwise a bare "--" has stopped it. */
  if (*out == OPTION_OPERAND)
    return optarg[0] != '\0' ? OK : fail(err, BAD_INPUT, "an argument is empty; is a shell variable not set?");
  const struct option *given = strncmp(argument, "--", 2) == 0 ? find_option(options, argument + 2) : NULL;
  if (given == NULL) return refuse_unknown(argument, options, err);
  if (given->has_arg == no_argument) return *out != '?' ? OK : fail(err, BAD_INPUT, "--%s takes no value", given->name);
  const bool has_value = *out != ':' && optarg[0] != '\0' && strncmp(optarg, "--", 2) != 0;
  return has_value ? OK : fail(err, BAD_INPUT, "--%s needs a value", given->name);
}

/* An index of 0 makes getopt forget all, also half of a word of short options. It leaves the index at 1. */
void options_rewind(char **argv) {
  optind = 0;
  (void)getopt(1, argv, "-:");
}

status options_count(const char *option, int least, int most, int64_t *out, error *err) {
  return count_read(option, optarg, least, most, out, err);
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
