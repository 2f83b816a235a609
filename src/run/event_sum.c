#include "run/event_sum.h"

#include "base/alloc.h"
#include "folder/csv.h"
#include "folder/output_file.h"
#include "inverse/gradient_file.h"
#include "inverse/gradient_sum.h"
#include "inverse/misfit.h"
#include "run/study_parts.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <sys/stat.h>

static bool is_folder(const char *path) {
  struct stat about;
  return stat(path, &about) == 0 && S_ISDIR(about.st_mode);
}

static file_path folder_of(const void *context, int64_t member) {
  const study *s = context;
  return path_in(s->noun, s->members[member].folder);
}

static file_path data_of(const study *s, int64_t member) {
  const file_path in_study = path_in(s->options.run.data, folder_of(s, member).text);
  const file_path named = path_in(s->options.run.data, s->members[member].folder);
  char number[32];
  snprintf(number, sizeof number, "#%" PRId64, member + 1);
  const file_path numbered = path_in(s->options.run.data, number);
  if (is_folder(in_study.text)) return in_study;
  return is_folder(numbered.text) && !is_folder(named.text) ? numbered : named;
}

static node *keys_of_events(const tree *config) { return node_find(node_find(config->root, "adjoint"), "events"); }

/* Only one event is checked in full before the first runs. */
static status check_events(const study *s, error *err) {
  const node *listed = keys_of_events(s->options.run.config);
  for (const node *own = listed != NULL ? listed->first : NULL; own != NULL; own = own->next) {
    int64_t i = 0;
    while (i < s->plan.count && strcmp(s->members[i].folder, own->key) != 0) i++;
    if (i == s->plan.count)
      return refuse(err, own, "no event has this folder; give one such as '%s'", s->members->folder);
  }
  for (int64_t i = 0; i < s->plan.count; i++) {
    if (is_folder(data_of(s, i).text)) continue;
    return fail_at(err, BAD_INPUT, s->options.run.data, 0,
                   "has no folder '%s' with the data of event '%s'; add it, or take the event out of its file",
                   s->members[i].folder, s->members[i].name);
  }
  return OK;
}

/* Moves an event's keys up into `adjoint`, so that its run's stored config stands by itself. */
static status take_own_keys(tree *config, const char *folder, error *err) {
  if (keys_of_events(config) == NULL) return OK;
  const node *own = node_find(keys_of_events(config), folder);
  node *keys = node_find(config->root, "adjoint");
  TRY(tree_set(config, "adjoint.events=null", err));
  for (node *key = own != NULL ? own->first : NULL, *next = NULL; key != NULL; key = next) {
    char removal[64];
    snprintf(removal, sizeof removal, "adjoint.%s=null", key->key);
    if (node_find(keys, key->key) != NULL) TRY(tree_set(config, removal, err));
    next = key->next;
    node_append(keys, key->key, key);
  }
  return OK;
}

static status adapt(void *context, const study *s, int64_t member, run_options *options, error *err) {
  event_sum *state = context;
  if (!state->is_checked) TRY(check_events(s, err));
  state->is_checked = true;
  state->data = data_of(s, member);
  options->data = state->data.text;
  options->restart = false; /* An adjoint run has no checkpoints. */
  return take_own_keys(options->config, s->members[member].folder, err);
}

typedef struct misfit_table {
  const study *study;
  const double *misfits;
} misfit_table;

static void print_misfits(FILE *file, const void *context) {
  const misfit_table *t = context;
  fputs("name,folder,misfit\n", file);
  for (int64_t i = 0; i < t->study->plan.count; i++) {
    csv_print_name(file, t->study->members[i].name);
    fprintf(file, ",%s,%.17g\n", folder_of(t->study, i).text, t->misfits[i]);
  }
}

static status conclude(void *context, const study *s, error *err) {
  (void)context;
  double *misfits = alloc_array(s->plan.count, sizeof *misfits);
  const char *directory = study_directory(s);
  status st = comm_agree(s->ranks, misfits != NULL ? OK : fail_memory(err), err);
  if (st == OK)
    st = gradient_sum_write(s->ranks, (gradient_terms){s->plan.count, folder_of, s}, directory, misfits, err);
  if (st == OK && !s->options.run.data_are_sources)
    st = output_replace(s->ranks, directory, MISFIT_FILE, print_misfits, &(misfit_table){s, misfits}, err);
  free(misfits);
  return st;
}

study_kind event_sum_kind(event_sum *state) {
  static const char *const files[] = {GRADIENT_FILE, GRADIENT_XDMF, MISFIT_FILE, NULL};
  return (study_kind){.context = state, .files = files, .adapt = adapt, .conclude = conclude};
}
