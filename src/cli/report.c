/* seissolc report DIR: writes DIR/report.html again, from the folder's files. */
#include "commands.h"
#include "messages.h"
#include "options.h"

#include "folder/folder.h"
#include "report/report.h"

#include <errno.h>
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

status command_report(int argc, char **argv, const comm *ranks, error *err) {
  const char *directory = NULL;
  status st = read_directory(argc, argv, &directory, err);
  if (st != OK || comm_rank(ranks) != 0) return st;
  results_folder *folder = NULL;
  st = folder_create(NULL, directory, &folder, err);
  if (st == OK && !folder_enter(folder))
    st = fail_at(err, BAD_INPUT, directory, 0, "%s; give the folder of a run's results", strerror(errno));
  if (st == OK) st = folder_explain(folder, report_write(folder_path(folder), err), err);
  if (st == OK) message_log(ranks, "report", "%s/" OUTPUT_REPORT, folder_name(folder).text);
  folder_close(folder);
  return st;
}
