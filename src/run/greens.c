/* The study that makes Green's functions: member 3 s + d has a force along axis d at station s. */
#include "run/reciprocity.h"

#include "base/hash.h"
#include "checkpoint/signature.h"
#include "greens/greens_file.h"
#include "greens/model_files.h"

#include <stdio.h>
#include <unistd.h>

/* To the millimetre, as another machine may project them otherwise in the last bits. */
static uint64_t hash_places(uint64_t hash, const focus *all, int64_t count) {
  for (const focus *p = all; p < all + count; p++) {
    for (int d = 0; d < 3; d++) hash = hash_word(hash, (uint64_t)llround(1e3 * p->position[d]));
  }
  return hash;
}

static status load(void *context, study *s, model_basis *out, error *err) {
  (void)context;
  basis_options options = study_basis_options(s);
  options.has_foci = true;
  TRY(model_basis_load(study_config(s), study_group(s), options, out, err));
  model_foci *p = out->model.sharing.foci;
  TRY(greens_hash_files(study_group(s), study_config(s), &p->files, err));
  uint64_t hash =
      hash_word(hash_word(HASH_START, (uint64_t)p->clock.samples), (uint64_t)llround(1e9 * log(p->clock.frequency)));
  hash = hash_places(hash_places(hash, p->points, p->count), p->stations, p->station_count);
  for (int64_t run = 0; run < 3 * p->station_count; run++) {
    char name[MEMBER_MAX_NAME + 1];
    snprintf(name, sizeof name, "%s.%c", out->model.points.stations.items[run / 3].name, "xyz"[run % 3]);
    TRY(study_add_member(s, name, hash_word(hash, (uint64_t)run), err));
  }
  return OK;
}

static status adapt(void *context, const study *s, int64_t member, run_options *options, error *err) {
  (void)context;
  const model_foci *p = study_plan_of(s)->basis->model.sharing.foci;
  const focus *at = &p->stations[member / 3];
  double force[3] = {0};
  force[member % 3] = GREENS_IMPULSE;
  char source[512], end[64];
  snprintf(source, sizeof source,
           "sources=[{position: [%.17g, %.17g, %.17g], side: %s, force: [%g, %g, %g], "
           "time_function: {gaussian: {center: %.17g, sigma: %.17g}}}]",
           POINT_VALUES(at->position), material_is_fluid(&at->rock) ? "fluid" : "solid", POINT_VALUES(force),
           p->clock.center, p->clock.sigma);
  snprintf(end, sizeof end, "end_time=%.17g", ((double)p->clock.samples - 0.99) * p->clock.interval);
  const char *const changes[] = {source, end, "receivers=null", "output={maps: {enabled: false}}"};
  return config_change(options->config, changes, sizeof changes / sizeof *changes, err);
}

static file_path folder_of_run(const void *s, int64_t run) { return study_member_path(s, run); }

/* The runs' own files are as large as the whole, and go once that is safe. */
static status conclude(void *context, const study *s, error *err) {
  (void)context;
  const study_plan *plan = study_plan_of(s);
  const comm *ranks = study_ranks(s);
  bool is_written = access(path_in(study_directory(s), GREENS_FILE).text, F_OK) == 0;
  comm_broadcast(ranks, 0, &is_written, sizeof is_written);
  if (!is_written)
    TRY(greens_file_write(ranks, study_config(s), &plan->basis->model, (greens_runs){folder_of_run, s},
                          study_directory(s), err));
  for (int64_t run = 0; run < plan->count && comm_rank(ranks) == 0; run++)
    unlink(path_in(study_member_path(s, run).text, GREENS_RUN_FILE).text);
  return OK;
}

study_kind greens_study(void) {
  static const char *const files[] = {GREENS_FILE, NULL};
  return (study_kind){.members = "runs", .files = files, .load = load, .adapt = adapt, .conclude = conclude};
}
