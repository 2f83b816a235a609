/* receivers/NAME.wav: the pressure at receivers in a fluid, sped up so that it can be heard. It is made from the
 * finished seismograms. */
#include "base/alloc.h"
#include "folder/folder.h"
#include "observers/observer.h"
#include "seismograms/records.h"
#include "seismograms/traces.h"
#include "seismograms/wav.h"
#include "text/text.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_SECONDS = 3600 };

/* In Hz: the lowest pitch that people hear, and one that small loudspeakers play. */
static const double LOWEST_HEARD = 20, WELL_HEARD = 200;

typedef struct audio {
  const model *model;
  const char *directory;
  recording recording;
  double speedup;
  bool *heard;  /* For each receiver of this rank. */
  double bytes; /* Of all ranks' files. */
} audio;

typedef enum whereabouts { ABSENT, IN_SOLID, IN_FLUID } whereabouts;

static int against_name(const void *name, const void *item) {
  return strcmp(name, (*(const station *const *)item)->name);
}

static int by_name(const void *a, const void *b) { return against_name((*(const station *const *)a)->name, b); }

/* Flags the named ones among this rank's receivers, and gives each name its whereabouts here. */
static status match_names(const node *names, const stations *own, bool *heard, int64_t *found, error *err) {
  const station **sorted = alloc_array(own->count, sizeof(const station *));
  if (sorted == NULL) return fail_memory(err);
  for (int64_t i = 0; i < own->count; i++) sorted[i] = &own->items[i];
  qsort(sorted, (size_t)own->count, sizeof(const station *), by_name);
  for (const node *name = names->first; name != NULL; name = name->next, found++) {
    const station **match = bsearch(name->text, sorted, (size_t)own->count, sizeof(const station *), against_name);
    if (match == NULL) continue;
    heard[*match - own->items] = true;
    *found = (*match)->in_fluid ? IN_FLUID : IN_SOLID;
  }
  free(sorted);
  return OK;
}

/* Collective. */
static status hear_named(const node *names, const model *m, bool *heard, error *err) {
  if (names->count == 0)
    return refuse(err, names, "the list is empty; name a receiver, or remove the key to hear all in a fluid");
  int64_t *found = alloc_array(names->count, sizeof *found);
  status st = found != NULL ? match_names(names, &m->points.stations, heard, found, err) : fail_memory(err);
  st = comm_agree(m->problem.ranks, st, err);
  if (st == OK) comm_reduce_integers(m->problem.ranks, COMM_MAX, found, names->count);
  const node *name = names->first;
  for (int64_t i = 0; i < names->count && st == OK; i++, name = name->next) {
    if (found[i] == ABSENT) st = refuse(err, name, "no receiver is named '%.200s'", name->text);
    if (found[i] == IN_SOLID) st = refuse(err, name, "'%s' is in a solid; name a receiver in air or water", name->text);
  }
  free(found);
  return st;
}

/* Collective. */
static status choose_heard(const node *names, const model *m, audio *a, error *err) {
  const stations *own = &m->points.stations;
  a->heard = alloc_array(own->count, sizeof *a->heard);
  TRY(comm_agree(m->problem.ranks, a->heard != NULL ? OK : fail_memory(err), err));
  if (names != NULL) return hear_named(names, m, a->heard, err);
  for (int64_t i = 0; i < own->count; i++) a->heard[i] = own->items[i].in_fluid;
  return OK;
}

/* The top of the sources' band as it is played, or 0 if there is none. A rupture's band has no top. */
static double highest_pitch(const audio *a) {
  return a->model->faults.count == 0 ? a->speedup * a->model->points.band : 0;
}

static void warn_of_pitch(const audio *a, const observer_setup *setup) {
  const double pitch = highest_pitch(a);
  if (pitch == 0 || pitch >= LOWEST_HEARD) return;
  warn_with(&setup->model->warnings, node_error, setup->keys,
            "the sound would be played below %.3g Hz, which is too low to hear; raise speedup to about %.0f", pitch,
            WELL_HEARD / a->model->points.band);
}

static status create(void *self, const observer_setup *setup, error *err) {
  audio *a = self;
  const model *m = setup->model;
  const node *keys = setup->keys;
  *a = (audio){.model = m, .directory = setup->directory, .speedup = config_number(keys, "speedup")};
  TRY(recording_read(setup->config, &a->recording, err));
  if (!a->recording.has_quantity[QUANTITY_STRESS] && !a->recording.has_quantity[QUANTITY_PRESSURE])
    return refuse(err, keys, "the sound is made from the records; add pressure to output.seismograms.quantities");
  const double seconds = m->problem.end_time / a->speedup;
  if (seconds > LONGEST_SECONDS)
    return refuse(err, keys, "it would play for %.0f s, over the limit of %d; raise speedup", seconds, LONGEST_SECONDS);
  TRY(choose_heard(node_find(keys, "receivers"), m, a, err));
  int64_t heard = 0;
  for (int64_t i = 0; i < m->points.stations.count; i++) heard += a->heard[i];
  heard = comm_reduce_integer(m->problem.ranks, COMM_SUM, heard);
  if (heard == 0) return refuse(err, keys, "no receiver is in a fluid; put one in the air or water, or remove the key");
  a->bytes = (double)heard * wav_bytes(seconds);
  warn_of_pitch(a, setup);
  return OK;
}

static void files(const void *self, inventory *list) {
  (void)self;
  inventory_add(list, OUTPUT_RECEIVERS "/*.wav");
}

static double bytes(const void *self, double share_left) {
  (void)share_left;
  const audio *a = self;
  return a->bytes;
}

static log_line announce(const void *self) {
  const audio *a = self;
  log_line line = {.label = "sound"};
  text_append(line.text, sizeof line.text, "WAV files of %s%.3g s, at %g times the true speed",
              a->model->clock.is_auto ? "at most " : "", a->model->problem.end_time / a->speedup, a->speedup);
  if (highest_pitch(a) > 0) text_append(line.text, sizeof line.text, ", with pitches up to %.0f Hz", highest_pitch(a));
  return line;
}

static void summarize(const void *self, json *summary) {
  const audio *a = self;
  json_add_number(summary, summary->root, "audio_speedup", a != NULL ? a->speedup : NAN, DBL_DECIMAL_DIG);
}

static status write_sound(const char *path, const trace *t, const resampler *player, double speedup, error *err) {
  const double *pressure = trace_of(t, QUANTITY_PRESSURE, 0);
  if (t->samples == 0 || pressure == NULL)
    return fail_at(err, FAILED, path, 0, "the receiver's record was changed during the run, and has no pressure");
  resampled sound;
  status st = resampler_apply(player, pressure, t->samples, &sound, err);
  if (st == OK) st = wav_write(path, &sound, speedup, err);
  free(sound.values);
  return st;
}

static status write_sounds(const audio *a, const resampler *player, error *err) {
  const stations *own = &a->model->points.stations;
  traces *records = NULL;
  status st = traces_open_recorded(a->directory, &a->recording, &records, err);
  for (int64_t i = 0; i < own->count && st == OK; i++) {
    if (!a->heard[i]) continue;
    const station *s = &own->items[i];
    trace t;
    st = traces_read(records, s->index, s->name, &t, err);
    if (st == OK) st = write_sound(record_path_of(a->directory, s->name, "wav").text, &t, player, a->speedup, err);
    trace_free(&t);
  }
  traces_close(records);
  return st;
}

static status finish(void *self, run_end *end, error *err) {
  const audio *a = self;
  if (!end->is_complete) return OK;
  const double stride = a->speedup / WAV_FRAME_RATE / a->model->receivers.interval;
  resampler player;
  status st = resampler_create(stride, model_sample_count(a->model), &player, err);
  if (st == OK) st = write_sounds(a, &player, err);
  resampler_free(&player);
  return comm_agree(a->model->problem.ranks, st == OK ? OK : FAILED, err);
}

static void destroy(void *self) {
  audio *a = self;
  free(a->heard);
}

const observer audio_observer = {
    .key = "audio",
    .timer = "seismograms",
    .state_bytes = sizeof(audio),
    .create = create,
    .files = files,
    .bytes = bytes,
    .announce = announce,
    .summarize = summarize,
    .finish = finish,
    .destroy = destroy,
};
