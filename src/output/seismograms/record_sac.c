/* receivers/NAME.COLUMN.sac. The header is written anew after each run of samples, so the file is whole meanwhile. */
#include "seismograms/records.h"

#include "folder/output_file.h"
#include "seismograms/sac_header.h"
#include "text/path.h"

#include <stdlib.h>

static double bytes(const record_set *set, double samples) {
  return set->recording.width * output_file_bytes((double)sac_file_bytes((int64_t)samples));
}

static void tally(sac_tally *t, float value) {
  if (t->count == 0 || value < t->least) t->least = value;
  if (t->count == 0 || value > t->most) t->most = value;
  t->sum += value;
  t->count++;
}

static file_path path_of(const record_set *set, const station *s, int c) {
  return sac_path_of(set->directory, s->name, set->recording.columns[c]);
}

/* The state is a tally for each column. */
static status check(const record_set *set, const station *s, void *state, int64_t kept, error *err) {
  for (int c = 0; c < set->recording.width; c++) {
    const file_path path = path_of(set, s, c);
    int64_t count = 0;
    double interval = 0;
    double *values = sac_read(path.text, &count, &interval);
    const bool enough = values != NULL && count >= kept;
    for (int64_t i = 0; i < kept && enough; i++) tally((sac_tally *)state + c, (float)values[i]);
    free(values);
    if (!enough) return output_refuse_short(path.text, err);
  }
  return OK;
}

static status write_column(const record_set *set, const station *s, int c, sac_tally *t, const record_rows *rows,
                           const char *mode, error *err) {
  const file_path path = path_of(set, s, c);
  FILE *file = NULL;
  const status st = output_file_open(path.text, mode, &file, err);
  if (st != OK) return st;
  sac_header begun;
  const bool has_header = mode[0] == 'r' && fread(&begun, sizeof begun, 1, file) == 1;
  fseek(file, sac_file_bytes(t->count), SEEK_SET);
  for (int64_t i = 0; i < rows->count; i++) {
    const float value = (float)rows->values[i * set->recording.width + c];
    tally(t, value);
    fwrite_unlocked(&value, sizeof value, 1, file);
  }
  sac_header header = sac_header_of(set->model, s, set->recording.columns[c], t);
  if (has_header) memcpy(header.text, begun.text, sizeof header.text); /* A restart keeps the codes. */
  if (fseek(file, 0, SEEK_SET) == 0) fwrite(&header, sizeof header, 1, file);
  return output_file_close(file, path.text, err);
}

static status start(const record_set *set, const station *s, void *state, int64_t kept, error *err) {
  status st = OK;
  for (int c = 0; c < set->recording.width && st == OK; c++) {
    const file_path path = path_of(set, s, c);
    st = write_column(set, s, c, (sac_tally *)state + c, &(record_rows){0}, kept > 0 ? "r+" : "wx", err);
    if (st == OK && kept > 0) st = output_cut(path.text, sac_file_bytes(kept), err);
  }
  return st;
}

static status append(const record_set *set, const station *s, void *state, const record_rows *rows, error *err) {
  status st = OK;
  for (int c = 0; c < set->recording.width && st == OK; c++)
    st = write_column(set, s, c, (sac_tally *)state + c, rows, "r+", err);
  return st;
}

const record_writer sac_writer = {RECORD_COLUMNS * sizeof(sac_tally), bytes, check, start, append};
