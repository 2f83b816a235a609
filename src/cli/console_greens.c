#include "console_greens.h"

#include "console.h"
#include "console_study.h"
#include "messages.h"

#include "run/reciprocity.h"
#include "setup/event_catalogue.h"

static void on_log(void *context, const char *label, const char *text) {
  (void)context;
  message_log(NULL, label, "%s", text);
}

static status write_one(greens_store *store, run_options options, error *err) {
  file_path folder;
  options.callbacks = (run_callbacks){.log = on_log, .warn = console_warn};
  TRY(reciprocity_run(store, &options, &folder, err));
  if (!options.only_checks) message_log(options.ranks, "done", "the seismograms are in %s", folder.text);
  return OK;
}

status console_from_greens(run_options options, const char *path, error *err) {
  greens_store *store = NULL;
  status st = reciprocity_open(&options, path, &store, err);
  const study_options of_study = {.run = options, .groups = comm_size(options.ranks), .kind = reciprocity_study(store)};
  const bool has_catalogue = config_each_event(options.config->root) != NULL;
  if (st == OK) st = has_catalogue ? console_study(of_study, (check_request){0}, err) : write_one(store, options, err);
  if (st == OK && options.only_checks && comm_rank(options.ranks) == 0)
    puts("The input is in order. Nothing was written.");
  reciprocity_close(store);
  return st;
}
