/* seissolc report DIR: writes DIR/report.html again, from the folder's files. */
#include "commands.h"
#include "options.h"

#include "folder/folder.h"
#include "observers/observers.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

static status read_directory(int argc, char **argv, const char **out, error *err) {
  static const struct option none[] = {{0}};
  int option = 0;
  status st = OK;
  while ((st = options_next(argc, argv, none, &option, err)) == OK && option != OPTIONS_END) {
    if (*out != NULL) return fail(err, BAD_INPUT, "found both '%.200s' and '%.200s'; give one folder", *out, optarg);
    *out = optarg;
  }
  if (st == OK && *out == NULL) st = fail(err, BAD_INPUT, "give the folder of a run's results: seissolc report DIR");
  return st;
}

static status write_report(results_folder *folder, const char *directory, error *err) {
  if (!folder_enter(folder))
    return fail_at(err, BAD_INPUT, directory, 0, "%s; give the folder of a run's results", strerror(errno));
  TRY(folder_explain(folder, observers_write_report(folder_path(folder), err), err));
  fprintf(stderr, "report     %s/" OUTPUT_REPORT "\n", folder_name(folder).text);
  return OK;
}

status command_report(int argc, char **argv, const comm *ranks, error *err) {
  const char *directory = NULL;
  TRY(read_directory(argc, argv, &directory, err));
  if (comm_rank(ranks) != 0) return OK;
  results_folder *folder = NULL;
  status st = folder_create(NULL, directory, &folder, err);
  if (st == OK) st = write_report(folder, directory, err);
  folder_close(folder);
  return st;
}
