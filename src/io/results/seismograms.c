#include "results/seismograms.h"

#include "base/alloc.h"
#include "results/output.h"
#include "text/text.h"

#include <errno.h>
#include <float.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* Rows that wait for each receiver: as many as fit in WAITING_BYTES, within these bounds. */
enum { WAITING_BYTES = 32 << 20, FEWEST_WAITING = 8, MOST_WAITING = 1024 };

typedef struct record {
  int64_t written, waiting;
} record;

struct seismograms {
  const problem *problem;
  const stations *names;
  char *folder;
  int64_t capacity; /* Rows for each receiver. */
  record *records;
  double (*rows)[UNKNOWNS];
};

/* Enough to read back the very number that the solver had. */
static int digits(const problem *p) { return p->precision == PRECISION_SINGLE ? FLT_DECIMAL_DIG : DBL_DECIMAL_DIG; }

double seismograms_bytes(const problem *p) {
  return p->receiver_count == 0
             ? 0
             : (double)p->receiver_count * (double)problem_sample_count(p) * UNKNOWNS * (digits(p) + 4);
}

status seismograms_create(const problem *p, const stations *names, const char *directory, seismograms **out,
                          error *err) {
  seismograms *s = *out = calloc(1, sizeof *s);
  if (s == NULL) return fail_memory(err);
  const int64_t fitting = WAITING_BYTES / (int64_t)sizeof *s->rows / (names->count + 1);
  *s = (seismograms){.problem = p, .names = names, .folder = path_join(directory, OUTPUT_RECEIVERS)};
  s->capacity = fitting < FEWEST_WAITING ? FEWEST_WAITING : fitting > MOST_WAITING ? MOST_WAITING : fitting;
  s->records = alloc_array(names->count, sizeof *s->records);
  s->rows = alloc_array(names->count * s->capacity, sizeof *s->rows);
  if (s->folder != NULL && s->records != NULL && s->rows != NULL) return OK;
  seismograms_destroy(s);
  *out = NULL;
  return fail_memory(err);
}

static void print_waiting(seismograms *s, int64_t receiver, FILE *file) {
  record *r = &s->records[receiver];
  for (int64_t i = 0; i < r->waiting; i++) {
    const double *values = s->rows[receiver * s->capacity + i];
    fprintf(file, "%.*g", DBL_DIG, (double)(r->written + i) * s->problem->sample_interval);
    for (int u = 0; u < UNKNOWNS; u++) fprintf(file, ",%.*g", digits(s->problem), values[u] == 0 ? 0 : values[u]);
    fputc('\n', file);
  }
  r->written += r->waiting;
  r->waiting = 0;
}

static status write_record(seismograms *s, int64_t receiver, bool fresh, error *err) {
  char path[PATH_MAX + NAME_MAX] = "";
  text_append(path, sizeof path, "%s/%s.csv", s->folder, s->names->items[receiver].name);
  FILE *file = NULL;
  const status st = output_file_open(path, fresh ? "wx" : "a", &file, err);
  if (st != OK) return st;
  if (fresh) fputs("t,sxx,syy,szz,sxy,syz,sxz,vx,vy,vz\n", file);
  print_waiting(s, receiver, file);
  return output_file_close(file, path, err);
}

status seismograms_start(seismograms *s, error *err) {
  const comm *ranks = s->problem->ranks;
  status st = OK;
  if (comm_rank(ranks) == 0 && mkdir(s->folder, 0777) != 0)
    st = fail_at(err, FAILED, s->folder, 0, "cannot make the folder: %s", strerror(errno));
  st = comm_agree(ranks, st, err);
  if (st != OK) return st;
  if (s->names->count > 0 && access(s->folder, F_OK) != 0) {
    st = fail_at(err, FAILED, s->folder, 0, "rank %d cannot see this folder; use --output on a shared file system",
                 comm_rank(ranks));
  }
  for (int64_t r = 0; r < s->names->count && st == OK; r++) st = write_record(s, r, true, err);
  return comm_agree(ranks, st, err);
}

static status take(void *context, int64_t receiver, int64_t sample, const double values[SAMPLE_VALUES], error *err) {
  seismograms *s = context;
  record *r = &s->records[receiver];
  if (sample != r->written + r->waiting) {
    return fail(err, FAILED, "internal error: a sample of receiver '%s' is out of order",
                s->names->items[receiver].name);
  }
  memcpy(s->rows[receiver * s->capacity + r->waiting++], values, sizeof *s->rows);
  return r->waiting == s->capacity ? write_record(s, receiver, false, err) : OK;
}

sample_sink seismograms_sink(seismograms *s) { return (sample_sink){.take = take, .context = s}; }

status seismograms_flush(seismograms *s, error *err) {
  status st = OK;
  for (int64_t r = 0; r < s->names->count; r++) {
    error later; /* One file's failure does not cost the others their rows. */
    const status written = s->records[r].waiting > 0 ? write_record(s, r, false, st == OK ? err : &later) : OK;
    if (st == OK) st = written;
  }
  return st;
}

void seismograms_destroy(seismograms *s) {
  if (s == NULL) return;
  free(s->folder);
  free(s->records);
  free(s->rows);
  free(s);
}
