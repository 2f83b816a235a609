#include "results/audio.h"

#include "base/alloc.h"
#include "base/numbers.h"
#include "results/output_file.h"
#include "results/records.h"
#include "results/traces.h"
#include "text/path.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { FRAME_RATE = 44100, FRAME_BYTES = 2, LONGEST_SECONDS = 3600, LOBES = 8, COMMENT_BYTES = 96 };
static const double LOUDEST = 0.9 * INT16_MAX;

static bool is_heard(const audio *a, const station *s) {
  if (a->names == NULL) return s->in_fluid;
  for (const node *name = a->names->first; name != NULL; name = name->next) {
    if (strcmp(name->text, s->name) == 0) return true;
  }
  return false;
}

static status check_name(const node *name, const model *m, error *err) {
  enum { ABSENT, IN_SOLID, IN_FLUID };
  int64_t found = ABSENT;
  for (const station *s = m->points.stations.items, *end = s + m->points.stations.count; s != end; s++) {
    if (strcmp(name->text, s->name) == 0) found = s->in_fluid ? IN_FLUID : IN_SOLID;
  }
  found = comm_reduce_integer(m->problem.ranks, COMM_MAX, found);
  if (found == ABSENT) return refuse(err, name, "no receiver is named '%.200s'", name->text);
  return found == IN_FLUID ? OK : refuse(err, name, "'%s' is in a solid; name a receiver in air or water", name->text);
}

status audio_read(const node *config, const model *m, const recording *what, audio *out, error *err) {
  const node *keys = node_find(node_find(config, "output"), "audio");
  *out = (audio){0};
  if (keys == NULL) return OK;
  *out = (audio){config_number(keys, "speedup"), node_find(keys, "receivers"), 0};
  const double seconds = m->problem.end_time / out->speedup;
  if (!what->has_quantity[QUANTITY_STRESS] && !what->has_quantity[QUANTITY_PRESSURE])
    return refuse(err, keys, "the sound is made from the records; add pressure to output.seismograms.quantities");
  if (seconds > LONGEST_SECONDS)
    return refuse(err, keys, "it would play for %.0f s, over the limit of %d; raise speedup", seconds, LONGEST_SECONDS);
  if (out->names != NULL && out->names->count == 0)
    return refuse(err, out->names, "the list is empty; name a receiver, or remove the key to hear all in a fluid");
  status st = OK;
  for (const node *name = out->names != NULL ? out->names->first : NULL; name != NULL && st == OK; name = name->next)
    st = check_name(name, m, err);
  if (st != OK) return st;
  int64_t heard = 0;
  for (int64_t i = 0; i < m->points.stations.count; i++) heard += is_heard(out, &m->points.stations.items[i]);
  heard = comm_reduce_integer(m->problem.ranks, COMM_SUM, heard);
  out->bytes = (double)heard * seconds * FRAME_RATE * FRAME_BYTES;
  return heard > 0 ? OK
                   : refuse(err, keys, "no receiver is in a fluid; put one in the air or water, or remove the key");
}

static double sinc(double x) { return x == 0 ? 1 : sin(M_PI * x) / (M_PI * x); }

/* Lanczos interpolation, widened into a low-pass if a frame spans several samples. Both `at` and `stride` count
 * samples. The record stays at its first and last values beyond its ends. */
static double pressure_at(const trace *t, double at, double stride) {
  const double width = fmax(1, stride);
  double sum = 0, weights = 0;
  for (int64_t i = (int64_t)ceil(at - LOBES * width); (double)i <= at + LOBES * width; i++) {
    const double x = ((double)i - at) / width, weight = sinc(x) * sinc(x / LOBES);
    sum += weight * t->column[PRESSURE][clamp_int64(i, 0, t->samples - 1)];
    weights += weight;
  }
  return sum / weights;
}

/* The low byte first. */
static void put(FILE *file, int64_t value, int bytes) {
  for (int i = 0; i < bytes; i++) fputc((int)((uint64_t)value >> 8 * i & 0xff), file);
}

static void start_chunk(FILE *file, const char *tag, int64_t bytes) {
  fputs(tag, file);
  put(file, bytes, 4);
}

/* One channel of 16-bit PCM, with a comment. */
static void print_wav(FILE *file, const double *frames, int64_t count, double speedup) {
  enum { FORMAT_BYTES = 16, INFO_BYTES = 12 + COMMENT_BYTES, PCM = 1, CHANNELS = 1 };
  double peak = 0;
  for (int64_t i = 0; i < count; i++) peak = fmax(peak, fabs(frames[i]));
  char comment[COMMENT_BYTES] = {0};
  snprintf(comment, sizeof comment, "seissolc: sped up %g times; the peak is %.4g Pa", speedup, peak);
  start_chunk(file, "RIFF", 4 + 8 + FORMAT_BYTES + 8 + INFO_BYTES + 8 + FRAME_BYTES * count);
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
  for (int64_t i = 0; i < count; i++) put(file, peak > 0 ? lround(frames[i] / peak * LOUDEST) : 0, FRAME_BYTES);
}

static status write_sound(const char *path, const trace *t, double interval, double speedup, error *err) {
  if (t->samples == 0 || t->column[PRESSURE] == NULL)
    return fail_at(err, FAILED, path, 0, "the receiver's record was changed during the run, and has no pressure");
  const double stride = speedup / FRAME_RATE / interval;
  const int64_t count = (int64_t)((double)(t->samples - 1) / stride) + 1;
  double *frames = alloc_array(count, sizeof *frames);
  if (frames == NULL) return fail_memory(err);
  for (int64_t i = 0; i < count; i++) frames[i] = pressure_at(t, (double)i * stride, fmin(stride, (double)t->samples));
  FILE *file = NULL;
  status st = output_file_open(path, "w", &file, err);
  if (st == OK) print_wav(file, frames, count, speedup);
  if (st == OK) st = output_file_close(file, path, err);
  free(frames);
  return st;
}

status audio_write(const audio *a, const model *m, const char *directory, error *err) {
  if (a->speedup == 0) return OK;
  traces *records = NULL;
  status st = traces_open(directory, &records, err);
  for (int64_t i = 0; i < m->points.stations.count && st == OK; i++) {
    const station *s = &m->points.stations.items[i];
    if (!is_heard(a, s)) continue;
    const file_path path = record_path_of(directory, s->name, "wav");
    trace t;
    st = traces_read(records, s->index, s->name, &t, err);
    if (st == OK) st = write_sound(path.text, &t, m->problem.sample_interval, a->speedup, err);
    trace_free(&t);
  }
  traces_close(records);
  return comm_agree(m->problem.ranks, st == OK ? OK : FAILED, err);
}
