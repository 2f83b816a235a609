/* The folder as_run: what was run, as it was understood. Two observers write it before the first step. */
#include "provenance/as_run.h"
#include "folder/folder.h"
#include "observers/observer.h"
#include "provenance/model_file.h"
#include "report/overview.h"
#include "setup/cell_file.h"

/* The run itself writes run.json and the list of files. */
static void input_files(const void *self, inventory *list) {
  (void)self;
  inventory_add(list, OUTPUT_CONFIG);
  inventory_add(list, OUTPUT_RUN);
  inventory_add(list, OUTPUT_STATIONS);
  inventory_add(list, OUTPUT_SKIPPED);
  inventory_add(list, OUTPUT_SOURCES);
  inventory_add(list, OUTPUT_OVERVIEW);
  inventory_add(list, OUTPUT_FILES);
}

static double input_bytes(const void *self, double share_left) {
  (void)share_left;
  const observer_setup *setup = self;
  return as_run_bytes(setup->model) + 2 * overview_bytes(setup->model); /* The report has it too. */
}

static status write_input(void *self, int64_t tick, error *err) {
  (void)tick;
  const observer_setup *setup = self;
  TRY(as_run_write(setup->directory, setup->config, setup->model, err));
  return overview_write(setup->model, setup->directory, err);
}

const observer as_run_observer = {
    .state_bytes = sizeof(observer_setup),
    .is_wanted = observer_always,
    .create = observer_keep_setup,
    .files = input_files,
    .bytes = input_bytes,
    .start = write_input,
};

static bool wants_model(const observer_setup *setup) { return setup->is_adjoint || setup->keys->choice; }

static void model_files(const void *self, inventory *list) {
  (void)self;
  inventory_add(list, CELL_FILE_OF_RUN);
}

static double model_bytes(const void *self, double share_left) {
  (void)share_left;
  const observer_setup *setup = self;
  return model_file_bytes(setup->model);
}

static status write_model(void *self, int64_t tick, error *err) {
  (void)tick;
  const observer_setup *setup = self;
  return model_file_write(setup->model, setup->directory, err);
}

const observer model_observer = {
    .key = "model",
    .state_bytes = sizeof(observer_setup),
    .is_wanted = wants_model,
    .create = observer_keep_setup,
    .files = model_files,
    .bytes = model_bytes,
    .start = write_model,
};
