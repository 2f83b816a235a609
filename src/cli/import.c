/* seissolc import PARAMETERS.par: writes a config from a SeisSol set-up. */
#include "commands.h"
#include "messages.h"
#include "options.h"

#include "import/import.h"
#include "text/new_file.h"
#include "text/text.h"

#include <limits.h>
#include <string.h>

/* Returns their number. Writes over the line ends. */
static int print_lines(const char *kind, char *lines) {
  int count = 0;
  char *rest = NULL;
  for (char *line = strtok_r(lines, "\n", &rest); line != NULL; line = strtok_r(NULL, "\n", &rest), count++) {
    message_print(kind, "%s", line);
  }
  return count;
}

static status import(const char *parameters, const char *path, error *err) {
  imported result = {0};
  FILE *file = NULL;
  status st = seissol_import(parameters, path, &result, err);
  if (st == OK) st = new_file_open(path, &file, err);
  if (st == OK) {
    fputs(result.config, file);
    st = new_file_close(path, file, OK, err);
  }
  if (st == OK) {
    print_lines("note", result.remarks);
    const int omissions = print_lines("not carried over", result.omissions);
    fprintf(stderr, "wrote %s%s; try it with: seissolc %s --check\n", path,
            omissions > 0 ? ", WITHOUT what is named above" : "", path);
  }
  imported_free(&result);
  return st;
}

status command_import(int argc, char **argv, const comm *ranks, error *err) {
  const char *parameters = NULL, *output = NULL;
  const status st = options_files(argc, argv, &parameters, &output, err);
  if (st != OK || comm_rank(ranks) != 0) return st;
  if (parameters == NULL) return fail(err, BAD_INPUT, "give SeisSol's parameter file, as in: import parameters.par");
  char beside[PATH_MAX + 8] = "";
  const char *dot = strrchr(parameters, '.');
  const size_t stem = dot != NULL && strchr(dot, '/') == NULL ? (size_t)(dot - parameters) : strlen(parameters);
  text_append(beside, sizeof beside, "%.*s.yaml", (int)stem, parameters);
  return import(parameters, output != NULL ? output : beside, err);
}
