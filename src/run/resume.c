#include "run/resume.h"

#include "folder/folder.h"
#include "text/text.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

status resume_find(const comm *ranks, const char *directory, resumption *out, error *err) {
  const file_path path = path_in(directory, OUTPUT_CHECKPOINT);
  bool exists = access(path.text, F_OK) == 0 || errno != ENOENT;
  comm_broadcast(ranks, 0, &exists, sizeof exists);
  if (!exists) return OK;
  out->path = path;
  const status st = checkpoint_read_header(ranks, out->path.text, &out->header, err);
  out->from = (model_checkpoint){.path = out->path.text,
                                 .defaults_version = (int)out->header.defaults_version,
                                 .sources_on_time = out->header.sources_on_time != 0};
  return st;
}

const model_checkpoint *resume_checkpoint(const resumption *r) { return r->from.path != NULL ? &r->from : NULL; }

static status load_again(const node *config, const comm *ranks, const resumption *r, const model_checkpoint *from,
                         model *m, error *err) {
  model_free(m);
  if (r->share.basis != NULL) return model_load_share(config, r->share, from, m, err);
  return model_resume(config, ranks, from, m, err);
}

/* Loads the model, and refuses it unless it is the checkpoint's. Its outputs are compared later. */
static status load_same(const node *config, const comm *ranks, const resumption *r, model *out, error *err) {
  TRY(load_again(config, ranks, r, &r->from, out, err));
  const checkpoint_subject subject = {.path = r->from.path, .model = out, .fingerprint = fingerprint_of_model(out)};
  return checkpoint_compare(&subject, err);
}

/* Takes as little of the old as will do, so that the run warns only of what is read otherwise today. */
static status load_as_begun(const node *config, const comm *ranks, resumption *r, model *out, error *err) {
  static const struct { bool stations, old_readers; } tries[] = {{true, false}, {false, true}, {true, true}};
  const stored_inputs *stored = &r->inputs;
  status st = BAD_INPUT;
  for (size_t i = 0; i < sizeof tries / sizeof *tries && st == BAD_INPUT; i++) {
    if (tries[i].stations && stored->stations_path.text[0] == '\0') continue;
    r->from.stations = tries[i].stations ? &stored->stations : NULL;
    r->from.needs_old_readers = tries[i].old_readers;
    st = load_same(config, ranks, r, out, err);
  }
  return st;
}

static status refuse_with(const error *cause, const stored_inputs *stored, error *err) {
  error_set(err, NULL, 0,
            "%.600s. An earlier release began this run. If its input is unchanged, this one reads it otherwise, as "
            "CHANGELOG.md says; finish the run with that release",
            cause->message);
  if (stored->newer.text[0] != '\0') {
    text_append(
        err->message, sizeof err->message,
        ". %.120s is newer than the run, and so counts as changed; if it was only copied, give it back its date",
        stored->newer.text);
  }
  return BAD_INPUT;
}

status resume_load_model(const node *config, const comm *ranks, const char *directory, resumption *r, model *out,
                         error *err) {
  status st = load_same(config, ranks, r, out, err);
  if (st != BAD_INPUT || r->from.defaults_version >= MODEL_DEFAULTS_VERSION) return st;
  const error cause = *err;
  st = stored_inputs_find(ranks, config, directory, &r->inputs, err);
  if (st == OK) st = load_as_begun(config, ranks, r, out, err);
  return st == BAD_INPUT ? refuse_with(&cause, &r->inputs, err) : st;
}

static bool has_same_steps(const checkpoint_header *h, const model *m) {
  const lts_clusters *c = &m->clusters;
  const signature own = fingerprint_of_clusters(m);
  return h->dt == c->dt && h->rate == c->rate && h->clusters == c->count && signatures_agree(&h->of_clusters, &own);
}

static status fix_key(tree *config, const char *key, double value, error *err) {
  char assignment[64];
  snprintf(assignment, sizeof assignment, "time_stepping.%s=%.17g", key, value);
  TRY(tree_set(config, assignment, err));
  node *fixed = node_find(node_find(config->root, "time_stepping"), key);
  fixed->number = value;
  fixed->origin = OUTPUT_CHECKPOINT;
  return OK;
}

static status fix_keys(tree *config, const checkpoint_header *h, error *err) {
  TRY(fix_key(config, "dt", h->dt, err));
  TRY(fix_key(config, "rate", (double)h->rate, err));
  return fix_key(config, "clusters", (double)h->clusters, err);
}

static status reload(tree *config, const resumption *r, const model_checkpoint *from, model *m, error *err) {
  const checkpoint_header *h = &r->header;
  const comm *ranks = m->problem.ranks;
  const char *backend = m->problem.backend;
  TRY(comm_agree(ranks, fix_keys(config, h, err), err));
  const status st = load_again(config->root, ranks, r, from, m, err);
  m->problem.backend = backend;
  if (st == FAILED || (st == OK && has_same_steps(h, m))) return st;
  return fail_at(err, BAD_INPUT, from->path, 0,
                 "its steps (dt = %.6g s) do not suit this config; give time_stepping as it was, or run without "
                 "--restart to start again",
                 h->dt);
}

static status check_time_left(const node *config, const checkpoint_header *h, const model_clock *clock, error *err) {
  const double time = clock_time(clock, (double)h->tick * h->dt);
  if (time < clock->end_time) return OK;
  return refuse(err, node_find(config, "end_time"),
                "the checkpoint is at %.6g s already; give a later time, or run without --restart to start again",
                time);
}

/* The choice of steps depends on end_time, the cfl and the release, while the state of sources, attenuation and peaks
 * holds only for each cell's own step. */
status resume_keep_steps(tree *config, const resumption *r, model *m, error *err) {
  TRY(check_time_left(config->root, &r->header, &m->clock, err));
  if (has_same_steps(&r->header, m)) return OK;
  const checkpoint_subject subject = {.path = r->from.path, .model = m};
  model_checkpoint from = r->from;
  cell_steps *of_cell = NULL;
  status st = checkpoint_read_steps(&subject, &r->header, &of_cell, &from.cell_count, err);
  from.of_cell = of_cell;
  if (st == OK) st = reload(config, r, &from, m, err);
  free(of_cell);
  if (st != OK) return st;
  warn_with(&m->warnings, error_set, r->from.path, 0,
            "its time steps are kept; a run of this config from t = 0 would take others");
  return OK;
}

void resume_free(resumption *r) { stored_inputs_free(&r->inputs); }
