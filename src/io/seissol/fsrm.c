/* SeisSol's sources of type 50. Blocks of numbers, each under a line of text: a tensor; perhaps a force; the number of
 * points; for each point x, y, z, strike, dip, rake, area and onset; the samples' interval and number; and each point's
 * samples. */
#include "seissol/point_sources.h"

#include "base/alloc.h"
#include "base/stress.h"
#include "text/text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { STRIKE = 3, DIP, RAKE, AREA, ONSET, POINT_COLUMNS, LONGEST_WORD = 64 };

typedef struct reader {
  const char *at, *path;
  int64_t line;
  error *err;
} reader;

#define refuse_here(r, ...) fail_at((r)->err, BAD_INPUT, (r)->path, (r)->line, __VA_ARGS__)

static void skip_blanks(reader *r) {
  for (; *r->at != '\0' && strchr(" \t\n,", *r->at) != NULL; r->at++) r->line += *r->at == '\n';
}

static void skip_line(reader *r) { r->at += strcspn(r->at, "\n"); }

/* Leaves the reader where it is. */
static bool peek_number(const reader *r, double *out) {
  char word[LONGEST_WORD + 1] = "";
  const size_t length = strcspn(r->at, " \t\n,");
  return length <= LONGEST_WORD && text_number(memcpy(word, r->at, length), out);
}

/* Passes the lines of text up to the next numbers, and says whether one has this word. */
static bool skip_heading(reader *r, const char *word) {
  bool found = false;
  double unused = 0;
  for (skip_blanks(r); *r->at != '\0' && !peek_number(r, &unused); skip_blanks(r)) {
    const char *start = r->at;
    for (skip_line(r); word != NULL && start < r->at; start++) found |= strncmp(start, word, strlen(word)) == 0;
  }
  return found;
}

static status read_numbers(reader *r, const char *what, int64_t count, double *out) {
  for (int64_t i = 0; i < count; i++) {
    skip_blanks(r);
    const int length = (int)fmin(LONGEST_WORD, (double)strcspn(r->at, " \t\n,"));
    if (length == 0) return refuse_here(r, "the file ends within %s", what);
    if (!peek_number(r, &out[i])) return refuse_here(r, "found '%.*s' within %s; give a number", length, r->at, what);
    r->at += length;
  }
  return OK;
}

/* The rest of the block's last line is a comment. */
static status read_block(reader *r, const char *what, int64_t count, double *out) {
  skip_heading(r, NULL);
  const status st = read_numbers(r, what, count, out);
  skip_line(r);
  return st;
}

static status check_count(reader *r, const char *what, double count, double least, double most) {
  if (count >= least && count <= most && count == floor(count)) return OK;
  return refuse_here(r, "found %.10g %s; give %.0f to %.0f", count, what, least, floor(most));
}

/* The angles are in radians. SeisSol adds its tensor to the stress, where a moment tensor is taken from it. */
static sampled_source place(const double row[POINT_COLUMNS], const double tensor[9], const double force[3]) {
  const double cs = cos(row[STRIKE]);
  const double ss = sin(row[STRIKE]);
  const double cd = cos(row[DIP]);
  const double sd = sin(row[DIP]);
  const double cr = cos(row[RAKE]);
  const double sr = sin(row[RAKE]);
  const double turn[3][3] = {{cr * cs + cd * sr * ss, cd * cr * ss - cs * sr, sd * ss},
                             {cd * cs * sr - cr * ss, sr * ss + cd * cr * cs, cs * sd},
                             {-sd * sr, -cr * sd, cd}};
  sampled_source s = {.position = {row[0], row[1], row[2]}, .start = row[ONSET]};
  for (int k = 0; k < 3; k++) {
    for (int d = 0; d < 3; d++) s.force[d] += row[AREA] * turn[d][k] * force[k];
    for (int c = 0; c < 6; c++) {
      const double *left = turn[axes_of_stress[c][0]], *right = turn[axes_of_stress[c][1]];
      for (int l = 0; l < 3; l++) s.moment[c] -= row[AREA] * left[k] * tensor[3 * k + l] * right[l];
    }
  }
  return s;
}

static status read_points(reader *r, sampled_sources *out) {
  double tensor[9], force[3] = {0}, count = 0;
  TRY(read_block(r, "the moment tensor", 9, tensor));
  if (skip_heading(&(reader){.at = r->at}, "velocity")) TRY(read_block(r, "the force", 3, force));
  if ((skip_heading(&(reader){.at = r->at}, "pressure") || skip_heading(r, "fluid"))) {
    return refuse_here(r, "poroelastic sources cannot be imported");
  }
  TRY(read_block(r, "the number of points", 1, &count));
  TRY(check_count(r, "points", count, 1, SOURCES_MAX_POINTS));
  out->list = alloc_array((int64_t)count, sizeof *out->list);
  if (out->list == NULL) return fail_memory(r->err);
  skip_heading(r, NULL);
  while (out->count < (int64_t)count) {
    double row[POINT_COLUMNS];
    TRY(read_numbers(r, "the points' x, y, z, strike, dip, rake, area and onset", POINT_COLUMNS, row));
    out->list[out->count++] = place(row, tensor, force);
  }
  skip_line(r);
  return OK;
}

static status read_samples(reader *r, sampled_sources *out) {
  double sampling[2];
  TRY(read_block(r, "the samples' interval and number", 2, sampling));
  TRY(check_count(r, "samples", sampling[1], 2, SOURCES_MAX_SAMPLES / (double)out->count));
  if (sampling[0] <= 0) TRY(refuse_here(r, "the samples' interval must be above 0"));
  const int64_t each = (int64_t)sampling[1];
  for (int64_t i = 0; i < out->count; i++) {
    out->list[i].interval = sampling[0];
    out->list[i].first = i * each;
    out->list[i].count = each;
  }
  out->samples = alloc_array(each * out->count, sizeof *out->samples);
  return out->samples == NULL ? fail_memory(r->err) : read_block(r, "the samples", each * out->count, out->samples);
}

status fsrm_read(const char *path, sampled_sources *out, error *err) {
  char *text = NULL;
  *out = (sampled_sources){0};
  status st = text_load(path, SOURCES_MAX_MIB, &text, err);
  reader r = {text, path, 1, err};
  if (st == OK) st = read_points(&r, out);
  if (st == OK) st = read_samples(&r, out);
  free(text);
  return st;
}
