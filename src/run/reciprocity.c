/* A folder of seismograms that come from Green's functions. One rank makes it. */
#include "run/reciprocity.h"

#include "greens/synthesis.h"
#include "provenance/as_run.h"
#include "run/parts.h"
#include "seismograms/records.h"
#include "setup/event_catalogue.h"

#include <stdlib.h>

extern const observer as_run_observer;

status reciprocity_open(const run_options *options, const char *path, greens_store **out, error *err) {
  status st = greens_open(path, options->config->root, out, err);
  if (st == OK && comm_rank(options->ranks) == 0) st = greens_compare_files(*out, options->config->root, err);
  return comm_agree(options->ranks, st, err);
}

void reciprocity_close(greens_store *store) { greens_close(store); }

typedef struct synthesis {
  const greens_store *store;
  const run_options *options;
  const node *config;
  model model;
  recording recording;
  char *name;
  results_folder *folder;
  recorder *recorder;
} synthesis;

static status name_event(const model *m, status st, error *err) {
  const event_catalogue *all = m->sharing.basis->model.sharing.catalogue;
  if (st != BAD_INPUT || all == NULL) return st;
  const point_event *e = all->events[m->sharing.event].first;
  return fail_at(err, st, all->path, e->line, "event '%s': %s", e->name, err->message);
}

static status check(synthesis *y, double *bytes, error *err) {
  model *m = &y->model;
  TRY(model_load_share(y->config, y->options->share, NULL, m, err));
  TRY(synthesis_choose(y->config, m, &y->recording, err));
  TRY(name_event(m, synthesis_check(y->config, y->store, m, err), err));
  TRY(run_name_folder(y->options, &y->name, err));
  TRY(folder_create(NULL, y->name, &y->folder, err));
  run_files *files = folder_files(y->folder);
  inventory_add(&files->own, OUTPUT_REPORT); /* `seissolc report` may add one. */
  records_list(&y->recording, &files->own);
  as_run_observer.files(NULL, &files->own);
  inventory_add(&files->own, OUTPUT_AS_RUN "/");
  run_list_any_files(&files->unlisted);
  const double own = recorder_bytes(m, &y->recording) + as_run_bytes(m);
  *bytes += own;
  TRY(model_add_input(m, y->config->origin, err));
  return folder_check(y->folder, m, own, false, err);
}

static status write_results(synthesis *y, error *err) {
  const run_callbacks *caller = &y->options->callbacks;
  const char *directory = folder_path(y->folder);
  model *m = &y->model;
  TRY(folder_hold(y->folder, false, err));
  TRY(folder_set_aside(y->folder, err));
  if (folder_previous(y->folder) != NULL && caller->log != NULL) {
    error line;
    error_set(&line, NULL, 0, "results were moved to %s", folder_previous(y->folder));
    caller->log(caller->context, "earlier", line.message);
  }
  TRY(as_run_write(directory, y->config, m, err));
  TRY(recorder_create(m, &y->recording, directory, &y->recorder, err));
  TRY(recorder_start(y->recorder, 0, err));
  TRY(synthesis_record(y->store, m, y->recorder, err));
  TRY(recorder_flush(y->recorder, err));
  TRY(summary_write_records(directory, m, err));
  for (int64_t i = 0; i < m->warnings.count && i < MAX_WARNINGS && caller->warn != NULL; i++)
    caller->warn(caller->context, m->warnings.kept[i].message);
  return OK;
}

static status synthesize(void *store, const run_options *options, double *bytes, error *err) {
  synthesis y = {.store = store, .options = options, .config = options->config->root};
  status st = check(&y, bytes, err);
  if (st == OK && !options->only_checks) st = write_results(&y, err);
  st = folder_explain(y.folder, st, err);
  recorder_destroy(y.recorder);
  folder_close(y.folder);
  free(y.name);
  model_free(&y.model);
  return st;
}

static status load_basis(const greens_store *store, const node *config, model_basis *out, error *err) {
  TRY(model_basis_without_mesh(config, &store->places, out, err));
  return model_add_input(&out->model, store->path.text, err);
}

static status load(void *store, study *s, model_basis *out, error *err) {
  if (comm_size(study_group(s)) > 1)
    return fail(err, BAD_INPUT, "each rank makes its own events' seismograms; leave out --groups");
  TRY(load_basis(store, study_config(s), out, err));
  return study_add_events(s, err);
}

study_kind reciprocity_study(greens_store *store) {
  return (study_kind){.context = store, .load = load, .run = synthesize};
}

static status run_alone(greens_store *store, run_options options, file_path *folder, error *err) {
  model_basis basis = {0};
  char *name = NULL;
  options.share = (model_share){.basis = &basis};
  status st = run_name_folder(&options, &name, err);
  if (st == OK) snprintf(folder->text, sizeof folder->text, "%s", name);
  if (st == OK) st = load_basis(store, options.config->root, &basis, err);
  if (st == OK) st = synthesize(store, &options, &(double){0}, err);
  model_basis_free(&basis);
  free(name);
  return st;
}

status reciprocity_run(greens_store *store, const run_options *options, file_path *folder, error *err) {
  *folder = (file_path){""};
  return comm_agree(options->ranks, comm_rank(options->ranks) == 0 ? run_alone(store, *options, folder, err) : OK, err);
}
