#include "resume.h"

#include "folder/folder.h"
#include "text/text.h"

#include <errno.h>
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

/* Loads the model, and refuses it unless it is the checkpoint's. What is recorded is compared later. */
static status load_same(const node *config, const comm *ranks, const resumption *r, model *out, error *err) {
  model_free(out);
  const status st = model_resume(config, ranks, &r->from, out, err);
  if (st != OK) return st;
  const recording nothing = {.width = 0};
  const checkpoint_subject subject = {.path = r->from.path, .model = out, .fingerprint = fingerprint_of(out, &nothing)};
  return checkpoint_compare(&subject, &r->header, PART_RECORDING, err);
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
  const model_checkpoint *from = resume_checkpoint(r);
  if (from == NULL || from->defaults_version >= MODEL_DEFAULTS_VERSION)
    return model_resume(config, ranks, from, out, err);
  status st = load_same(config, ranks, r, out, err);
  if (st != BAD_INPUT) return st;
  const error cause = *err;
  st = stored_inputs_find(ranks, config, directory, &r->inputs, err);
  if (st == OK) st = load_as_begun(config, ranks, r, out, err);
  return st == BAD_INPUT ? refuse_with(&cause, &r->inputs, err) : st;
}

void resume_free(resumption *r) { stored_inputs_free(&r->inputs); }
