/* The stages of a study, and its loop over the members. */
#include "run/study_parts.h"

#include "base/alloc.h"
#include "base/clock.h"
#include "base/hash.h"
#include "base/numbers.h"
#include "comm/groups.h"
#include "run/parts.h"

#include <inttypes.h>
#include <stdlib.h>

/* The index is written anew after at least this many seconds, and takes at most this share of the time. */
static const double INDEX_PAUSE = 5, INDEX_SHARE = 0.01;

const study_plan *study_plan_of(const study *s) { return &s->plan; }
const node *study_config(const study *s) { return s->options.run.config->root; }
const comm *study_ranks(const study *s) { return s->ranks; }
const comm *study_group(const study *s) { return s->group; }
const char *study_directory(const study *s) { return folder_path(s->folder); }

basis_options study_basis_options(const study *s) {
  const run_options *given = &s->options.run;
  return (basis_options){.runs = !given->only_checks,
                         .planned_parts = comm_size(s->ranks) == 1 ? given->planned_parts : 0,
                         .listener = {given->callbacks.meshing, given->callbacks.context}};
}

static status load(study *s, error *err) {
  const study_kind *kind = &s->options.kind;
  if (kind->load != NULL) {
    TRY(kind->load(kind->context, s, &s->basis, err));
  } else {
    status st = tree_copy(s->options.run.config, &s->basis_config, err);
    if (st == OK) st = study_reuse_steps(s, NULL, &s->basis_config, err);
    TRY(comm_agree(s->group, st, err));
    TRY(model_basis_load(s->basis_config.root, s->group, study_basis_options(s), &s->basis, err));
    TRY(study_add_events(s, err));
  }
  return study_name_folders(s, err);
}

/* A request that comes with a member's last stride must still stop the study. */
static run_request take_request(void *context) {
  study *s = context;
  const run_options *given = &s->options.run;
  const run_request asked =
      given->callbacks.request != NULL ? given->callbacks.request(given->callbacks.context) : REQUEST_NONE;
  const bool stops_after_checkpoint = node_find(node_find(given->config->root, "checkpoint"), "on_usr1")->choice;
  if (asked == REQUEST_STOP || (asked == REQUEST_CHECKPOINT && stops_after_checkpoint)) s->stop = asked;
  return asked;
}

/* Collective over the group. `out` borrows the last two. Release `config` after a failure too. */
static status member_options(study *s, int64_t member, run_options *out, tree *config, file_path *path, error *err) {
  const study_kind *kind = &s->options.kind;
  *path = study_member_path(s, member);
  *out = s->options.run;
  out->ranks = s->group;
  out->config = config;
  out->directory = path->text;
  out->restart = s->resumes;
  out->began = 0;
  out->share = (model_share){.basis = &s->basis, .event = member};
  status st = tree_copy(s->options.run.config, config, err);
  if (st == OK) st = study_reuse_steps(s, &s->members[member], config, err);
  if (st == OK && kind->adapt != NULL) st = kind->adapt(kind->context, s, member, out, err);
  return comm_agree(s->group, st, err);
}

/* Those that have no effect on the results may change in a restart. */
static uint64_t hash_of_keys(const run_options *given) {
  static const char *const free_keys[] = {"backend", "gpu", "comm", "checkpoint", "directory", NULL};
  return hash_text(config_digest(given->config->root, free_keys), given->data);
}

static void sign_setting(study *s, const model *m) {
  static const char *const common[] = {"of_mesh", "of_materials", "of_receivers"};
  const fingerprint f = fingerprint_of_model(m);
  for (int part = 0; part < f.count; part++) {
    for (int i = 0; i < COUNT_OF(common); i++) {
      if (strcmp(f.parts[part].attribute, common[i]) != 0) continue;
      for (int w = 0; w < SIGNATURE_WORDS; w++) s->setting.words[w] += f.of[part].words[w];
    }
  }
}

static status check_sample(study *s, double *bytes_each, error *err) {
  const int64_t member = s->has_events ? model_basis_sharpest_event(&s->basis) : 0;
  run_options options;
  TRY(member_options(s, member, &options, &s->sample_config, &s->sample_path, err));
  options.only_checks = true;
  options.restart = false;
  TRY(simulation_create(&options, &s->sample, err));
  s->plan.sample = &s->members[member];
  s->plan.of_sample = simulation_plan(s->sample);
  sign_setting(s, s->plan.of_sample->model);
  *bytes_each = s->plan.of_sample->disk_bytes;
  return OK;
}

static status check_all(study *s, double *bytes_each, error *err) {
  const study_kind *kind = &s->options.kind;
  const int groups = s->options.groups;
  status st = OK;
  double bytes = 0, checked = 0;
  for (int64_t i = comm_group_of(s->ranks, groups); i < s->plan.count && st == OK; i += groups, checked++) {
    run_options options;
    tree config = {0};
    st = member_options(s, i, &options, &config, &s->sample_path, err);
    options.only_checks = true;
    if (st == OK) st = kind->run(kind->context, &options, &bytes, err);
    tree_free(&config);
  }
  *bytes_each = bytes / fmax(1, checked);
  return st;
}

static void list_files(const study *s, inventory *list) {
  const file_path folder = path_in(s->noun, "");
  for (const char *const *name = s->options.kind.files; name != NULL && *name != NULL; name++)
    inventory_add(list, *name);
  inventory_add(list, folder.text);
  inventory_add(list, path_in(s->noun, INVENTORY_ANYTHING).text);
  inventory_add(list, study_index_name(s).text);
  inventory_add(list, OUTPUT_REPORT); /* `seissolc report` may add one. */
  inventory_add(list, OUTPUT_AS_RUN "/");
  inventory_add(list, OUTPUT_FILES);
}

static status find_earlier_study(study *s, error *err) {
  inventory earlier = {0};
  TRY(inventory_read_patterns(s->name, &(inventory){0}, &earlier, err));
  s->resumes = inventory_has_folder(&earlier, s->noun);
  return s->resumes ? study_read_marks(s, err) : OK;
}

/* Gives all ranks what any of them knows to be done. */
static status share_progress(study *s, error *err) {
  int64_t *done = alloc_array(s->plan.count, sizeof *done);
  const status st = comm_agree(s->ranks, done != NULL ? OK : fail_memory(err), err);
  if (st != OK) goto leave;
  for (int64_t i = 0; i < s->plan.count; i++) done[i] = s->members[i].is_done;
  comm_reduce_integers(s->ranks, COMM_MAX, done, s->plan.count);
  s->plan.done = 0;
  for (int64_t i = 0; i < s->plan.count; i++) {
    s->members[i].is_done = done[i] != 0;
    s->plan.done += done[i];
  }
leave:
  free(done);
  return st;
}

static status check_folder(study *s, double bytes_each, error *err) {
  const run_options *given = &s->options.run;
  if (given->restart && !given->only_checks) TRY(folder_hold(s->folder, true, err));
  TRY(comm_agree(s->ranks, given->restart && comm_rank(s->ranks) == 0 ? find_earlier_study(s, err) : OK, err));
  comm_broadcast(s->ranks, 0, &s->resumes, sizeof s->resumes);
  TRY(share_progress(s, err));
  s->plan.disk_bytes = bytes_each * (double)(s->plan.count - s->plan.done);
  list_files(s, &folder_files(s->folder)->own);
  run_list_any_files(&folder_files(s->folder)->unlisted);
  TRY(comm_agree(s->ranks, model_add_input(&s->basis.model, given->config->root->origin, err), err));
  const model only_inputs = {.inputs = s->basis.model.inputs};
  return folder_check(s->folder, &only_inputs, s->plan.disk_bytes, s->resumes, err);
}

static status create(study *s, error *err) {
  const run_options *given = &s->options.run;
  if (s->options.groups > comm_size(s->ranks)) {
    return fail(err, BAD_INPUT,
                "%d groups need as many ranks, and there are %d; start more with mpirun, or lower --groups",
                s->options.groups, comm_size(s->ranks));
  }
  TRY(comm_split(s->ranks, s->options.groups, &s->group, err));
  TRY(comm_agree(s->ranks, run_name_folder(given, &s->name, err), err));
  TRY(folder_create(s->ranks, s->name, &s->folder, err));
  TRY(comm_agree(s->ranks, load(s, err), err));
  s->keys = hash_of_keys(given);
  double bytes_each = 0;
  TRY(comm_agree(s->ranks, (s->options.kind.run != NULL ? check_all : check_sample)(s, &bytes_each, err), err));
  return check_folder(s, bytes_each, err);
}

status study_create(const study_options *options, study **out, error *err) {
  const comm *ranks = options->run.ranks;
  study *s = *out = calloc(1, sizeof *s);
  TRY(comm_agree(ranks, s != NULL ? OK : fail_memory(err), err));
  s->options = *options;
  s->options.groups = max_int(1, options->groups);
  s->ranks = ranks;
  s->noun = options->kind.members != NULL ? options->kind.members : "events";
  s->plan.basis = &s->basis;
  const status st = create(s, err);
  return folder_explain(s->folder, st, err);
}

static void forget_sample(study *s) {
  simulation_destroy(s->sample);
  tree_free(&s->sample_config);
  s->sample = NULL;
  s->plan.of_sample = NULL;
}

/* Collective over the group. The results reach the disk before their mark does. */
static status simulate(study *s, const run_options *options, bool *is_done, error *err) {
  simulation *run = NULL;
  run_outcome outcome = {0};
  status st = simulation_create(options, &run, err);
  if (st == OK) {
    run->requests = (run_requests){take_request, s};
    st = simulation_run(run, &outcome, err);
  }
  *is_done = outcome.stopped_by == REQUEST_NONE;
  if (st == OK && *is_done) st = folder_sync(run->folder, err);
  simulation_destroy(run);
  return st;
}

/* Collective over the group. */
static status run_member(study *s, int64_t member, error *err) {
  const study_kind *kind = &s->options.kind;
  const bool leads = comm_rank(s->group) == 0;
  const double began = clock_seconds();
  run_options options;
  tree config = {0};
  file_path path;
  bool is_done = true;
  status st = member_options(s, member, &options, &config, &path, err);
  if (st == OK && kind->run != NULL) st = kind->run(kind->context, &options, &(double){0}, err);
  if (st == OK && kind->run == NULL) st = simulate(s, &options, &is_done, err);
  if (st == OK && is_done) st = comm_agree(s->group, leads ? study_mark_done(s, member, err) : OK, err);
  tree_free(&config);
  s->members[member].is_done = st == OK && is_done;
  if (leads && s->options.tell != NULL && (is_done || st != OK))
    s->options.tell(s->options.run.callbacks.context, &s->members[member], clock_seconds() - began,
                    st != OK ? err : NULL);
  return st;
}

/* Shows what all groups have done so far. The last index reports any failure to write one. */
static void refresh_index(study *s, double *due) {
  const double began = clock_seconds();
  if (comm_rank(s->ranks) != 0 || began < *due) return;
  error ignored;
  if (study_read_marks(s, &ignored) == OK) study_write_index(s, &ignored);
  *due = began + fmax(INDEX_PAUSE, (clock_seconds() - began) / INDEX_SHARE);
}

/* Collective over the group. Returns the first failure, with the member's name. */
static status take_turns(study *s, const int64_t *members, int64_t count, error *err) {
  status first = OK;
  double index_due = clock_seconds() + INDEX_PAUSE;
  for (int64_t i = comm_group_of(s->ranks, s->options.groups); i < count; i += s->options.groups) {
    s->stop = (run_request)comm_reduce_integer(s->group, COMM_MAX, s->stop);
    if (s->stop != REQUEST_NONE) break;
    error cause;
    if (run_member(s, members[i], &cause) != OK && first == OK)
      first = fail(err, FAILED, "'%s' failed: %s", s->members[members[i]].name, cause.message);
    refresh_index(s, &index_due);
  }
  return first;
}

static status write_index(const study *s, error *err) {
  return comm_agree(s->ranks, comm_rank(s->ranks) == 0 ? study_write_index(s, err) : OK, err);
}

static status run_unfinished(study *s, error *err) {
  int64_t *left = alloc_array(s->plan.count, sizeof *left), count = 0;
  status st = comm_agree(s->ranks, left != NULL ? OK : fail_memory(err), err);
  for (int64_t i = 0; i < s->plan.count && st == OK; i++)
    if (!s->members[i].is_done) left[count++] = i;
  if (st == OK) st = comm_agree(s->ranks, take_turns(s, left, count, err), err);
  free(left);
  error later;
  error *next = st == OK ? err : &later;
  status listed = share_progress(s, next);
  if (listed == OK) listed = write_index(s, next);
  if (st == OK) return listed;
  return fail(err, st, "%" PRId64 " of %" PRId64 " %s are unfinished; %s", s->plan.count - s->plan.done, s->plan.count,
              s->noun, err->message);
}

static status run(study *s, study_outcome *out, error *err) {
  const study_kind *kind = &s->options.kind;
  forget_sample(s);
  TRY(folder_hold(s->folder, s->options.run.restart, err));
  TRY(s->resumes ? folder_reopen(s->folder, err) : folder_set_aside(s->folder, err));
  TRY(write_index(s, err));
  TRY(run_unfinished(s, err));
  const run_request asked = (run_request)comm_reduce_integer(s->ranks, COMM_MAX, s->stop);
  const bool is_complete = s->plan.done == s->plan.count;
  if (is_complete && kind->conclude != NULL) TRY(kind->conclude(kind->context, s, err));
  *out = (study_outcome){.stopped_by = is_complete ? REQUEST_NONE : asked,
                         .folder = folder_name(s->folder),
                         .previous = folder_previous(s->folder)};
  out->index = path_in(out->folder.text, study_index_name(s).text);
  return OK;
}

status study_run(study *s, study_outcome *out, error *err) { return folder_explain(s->folder, run(s, out, err), err); }

void study_destroy(study *s) {
  if (s == NULL) return;
  forget_sample(s);
  model_basis_free(&s->basis);
  tree_free(&s->basis_config);
  folder_close(s->folder);
  comm_leave(s->group);
  free(s->members);
  free(s->name);
  free(s);
}
