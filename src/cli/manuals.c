/* seissolc init, schema and reference: the table of keys, for people and for editors. */
#include "commands.h"
#include "options.h"

#include "config/manuals.h"
#include "text/new_file.h"

static status print(status (*write)(FILE *stream, error *err), int argc, char **argv, const comm *ranks, error *err) {
  if (argc > 1) return fail(err, BAD_INPUT, "%s takes no arguments, and writes to standard output", argv[0]);
  return comm_rank(ranks) == 0 ? write(stdout, err) : OK;
}

status command_schema(int argc, char **argv, const comm *ranks, error *err) {
  return print(config_write_schema, argc, argv, ranks, err);
}

status command_reference(int argc, char **argv, const comm *ranks, error *err) {
  return print(config_write_reference, argc, argv, ranks, err);
}

status command_init(int argc, char **argv, const comm *ranks, error *err) {
  const char *operand = NULL, *output = NULL;
  status st = options_files(argc, argv, &operand, &output, err);
  if (st == OK && operand != NULL && output != NULL) st = fail(err, BAD_INPUT, "give one name for the new config");
  if (st != OK || comm_rank(ranks) != 0) return st;
  const char *given = operand != NULL ? operand : output;
  const char *path = given != NULL ? given : "config.yaml";
  FILE *file = NULL;
  st = new_file_open(path, &file, err);
  if (st == OK) st = new_file_close(path, file, config_write_starter(file, err), err);
  if (st == OK) fprintf(stderr, "wrote %s; try it with: seissolc %s --check\n", path, path);
  return st;
}
