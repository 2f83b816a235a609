#include "observers/audio.h"

#include "base/alloc.h"
#include "base/numbers.h"
#include "folder/output_file.h"
#include "seismograms/records.h"
#include "seismograms/resampler.h"
#include "seismograms/traces.h"
#include "text/path.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { FRAME_RATE = 44100, FRAME_BYTES = 2, LONGEST_SECONDS = 3600, COMMENT_BYTES = 96 };
enum { FORMAT_BYTES = 16, INFO_BYTES = 12 + COMMENT_BYTES, HEADER_BYTES = 12 + 8 + FORMAT_BYTES + 8 + INFO_BYTES + 8 };
static const double LOUDEST = 0.9 * INT16_MAX;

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
  const status st = comm_agree(m->problem.ranks, a->heard != NULL ? OK : fail_memory(err), err);
  if (st != OK) return st;
  if (names != NULL) return hear_named(names, m, a->heard, err);
  for (int64_t i = 0; i < own->count; i++) a->heard[i] = own->items[i].in_fluid;
  return OK;
}

status audio_read(const node *config, const model *m, const recording *what, audio *out, error *err) {
  const node *keys = node_find(node_find(config, "output"), "audio");
  *out = (audio){0};
  if (keys == NULL) return OK;
  *out = (audio){.speedup = config_number(keys, "speedup")};
  const double seconds = m->problem.end_time / out->speedup;
  if (!what->has_quantity[QUANTITY_STRESS] && !what->has_quantity[QUANTITY_PRESSURE])
    return refuse(err, keys, "the sound is made from the records; add pressure to output.seismograms.quantities");
  if (seconds > LONGEST_SECONDS)
    return refuse(err, keys, "it would play for %.0f s, over the limit of %d; raise speedup", seconds, LONGEST_SECONDS);
  const status st = choose_heard(node_find(keys, "receivers"), m, out, err);
  if (st != OK) return st;
  int64_t heard = 0;
  for (int64_t i = 0; i < m->points.stations.count; i++) heard += out->heard[i];
  heard = comm_reduce_integer(m->problem.ranks, COMM_SUM, heard);
  out->bytes = (double)heard * output_file_bytes(HEADER_BYTES + seconds * FRAME_RATE * FRAME_BYTES);
  return heard > 0 ? OK
                   : refuse(err, keys, "no receiver is in a fluid; put one in the air or water, or remove the key");
}

/* The low byte first. */
static void put(FILE *file, int64_t value, int bytes) {
  for (int i = 0; i < bytes; i++) fputc((int)((uint64_t)value >> 8 * i & 0xff), file);
}

static void start_chunk(FILE *file, const char *tag, int64_t bytes) {
  fputs(tag, file);
  put(file, bytes, 4);
}

static void print_frames(FILE *file, const float *frames, int64_t count, double gain) {
  enum { BLOCK = 1 << 15 };
  uint8_t bytes[FRAME_BYTES * BLOCK];
  for (int64_t first = 0; first < count; first += BLOCK) {
    const int64_t length = min_int64(BLOCK, count - first);
    for (int64_t i = 0; i < length; i++) {
      const double value = gain * frames[first + i];
      const uint16_t level = (uint16_t)(int)(value + copysign(0.5, value));
      bytes[FRAME_BYTES * i] = (uint8_t)level;
      bytes[FRAME_BYTES * i + 1] = (uint8_t)(level >> 8);
    }
    fwrite(bytes, FRAME_BYTES, (size_t)length, file);
  }
}

/* One channel of 16-bit PCM, with a comment. */
static void print_wav(FILE *file, const resampled *sound, double speedup) {
  enum { PCM = 1, CHANNELS = 1 };
  const int64_t count = sound->count;
  const double peak = sound->peak * sound->unit;
  char comment[COMMENT_BYTES] = {0};
  snprintf(comment, sizeof comment, "seissolc: sped up %g times; the peak is %.4g Pa", speedup, peak);
  start_chunk(file, "RIFF", HEADER_BYTES - 8 + FRAME_BYTES * count);
  start_chunk(file, "WAVEfmt ", FORMAT_BYTES);
  put(file, PCM, 2);
  put(file, CHANNELS, 2);
  put(file, FRAME_RATE, 4);
  put(file, FRAME_RATE * FRAME_BYTES, 4);
  put(file, FRAME_BYTES, 2);
  put(file, 8 * FRAME_BYTES, 2);
  start_chunk(file, "LIST", INFO_BYTES);
  start_chunk(file, "INFOICMT", COMMENT_BYTES);
  fwrite(comment, 1, sizeof comment, file);
  start_chunk(file, "data", FRAME_BYTES * count);
  print_frames(file, sound->values, count, sound->peak > 0 ? LOUDEST / sound->peak : 0);
}

static status write_sound(const char *path, const trace *t, const resampler *player, double speedup, error *err) {
  if (t->samples == 0 || t->column[PRESSURE] == NULL)
    return fail_at(err, FAILED, path, 0, "the receiver's record was changed during the run, and has no pressure");
  resampled sound;
  FILE *file = NULL;
  status st = resampler_apply(player, t->column[PRESSURE], t->samples, &sound, err);
  if (st == OK) st = output_file_open(path, "w", &file, err);
  if (st == OK) print_wav(file, &sound, speedup);
  if (st == OK) st = output_file_close(file, path, err);
  free(sound.values);
  return st;
}

status audio_write(const audio *a, const model *m, const char *directory, error *err) {
  if (a->speedup == 0) return OK;
  traces *records = NULL;
  resampler player;
  const double stride = a->speedup / FRAME_RATE / m->receivers.interval;
  status st = resampler_create(stride, model_sample_count(m), &player, err);
  if (st == OK) st = traces_open(directory, &records, err);
  for (int64_t i = 0; i < m->points.stations.count && st == OK; i++) {
    const station *s = &m->points.stations.items[i];
    if (!a->heard[i]) continue;
    const file_path path = record_path_of(directory, s->name, "wav");
    trace t;
    st = traces_read(records, s->index, s->name, &t, err);
    if (st == OK) st = write_sound(path.text, &t, &player, a->speedup, err);
    trace_free(&t);
  }
  traces_close(records);
  resampler_free(&player);
  return comm_agree(m->problem.ranks, st == OK ? OK : FAILED, err);
}

void audio_free(audio *a) { free(a->heard); }
