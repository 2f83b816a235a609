#include "program.h"

#include <stdlib.h>
#include <sys/wait.h>

outcome run_after(const char *before, const char *arguments) {
  const int result = system(formatted("%s '%s' %s >stdout.txt 2>stderr.txt", before, PROGRAM, arguments));
  return (outcome){WIFEXITED(result) ? WEXITSTATUS(result) : -1, read_text("stdout.txt"), read_text("stderr.txt")};
}

outcome run(const char *arguments) { return run_after("", arguments); }

outcome run_well(const char *arguments) {
  const outcome o = run(arguments);
  cr_assert_eq(o.status, 0, "seissolc %s gave status %d: %s", arguments, o.status, o.err);
  return o;
}

void expect_refusal(const char *arguments, const char *message) {
  const outcome o = run(arguments);
  cr_expect(o.status == 2 && o.out[0] == '\0' && count_lines(o.err) == 1, "seissolc %s gave status %d: %s%s", arguments,
            o.status, o.out, o.err);
  expect_contains(o.err, message);
}

double json_number(const char *json, const char *key) {
  const char *label = formatted("\"%s\": ", key), *at = strstr(json, label);
  cr_assert_not_null(at, "no %s in %s", key, json);
  char *end = NULL;
  const double value = strtod(at + strlen(label), &end);
  cr_assert(*end != '\0' && strchr(",}\n", *end) != NULL, "%s is no number in %s", key, json);
  return value;
}
