#include "points/srf.h"

#include "base/alloc.h"
#include "points/samples.h"
#include "text/text.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <strings.h>

/* The share of the potency by which the samples may differ from SLIP without a warning: files round both. */
static const double NOTABLE_MISMATCH = 1e-3;

enum { LONGEST_HEADING = 2000, PLANE_NUMBERS = 11, PLACE_NUMBERS = 8, ROCK_NUMBERS = 2, SLIP_NUMBERS = 7 };

typedef struct srf_reader {
  finite_fault *out;
  words *file;
  bool has_version;
  bool has_rock;   /* Whether points have VS and DEN. */
  double mismatch; /* The sum of area times the difference between SLIP and the samples. */
  int64_t unsampled, unsampled_line;
  warnings *notes;
  error *err;
} srf_reader;

#define refuse_word(r, ...) fail_at((r)->err, BAD_INPUT, (r)->out->path, (r)->file->at.line, __VA_ARGS__)

static bool is_word(const words *w, const char *word) { return strcasecmp(w->word, word) == 0; }

static status read_number(srf_reader *r, const char *name, double least, double most, double *out) {
  if (!words_next(r->file)) return refuse_word(r, "the file ends where %s should be; is it cut short?", name);
  if (!text_number(r->file->word, out))
    return refuse_word(r, "found '%s' for %s; check the counts POINTS and NT above it", r->file->word, name);
  if (*out >= least && *out <= most) return OK;
  return refuse_word(r, "found %s for %s, which must be from %g to %g; check the counts POINTS and NT above it",
                     r->file->word, name, least, most);
}

static status read_count(srf_reader *r, const char *name, int most, int32_t *out) {
  double value = 0;
  TRY(read_number(r, name, 0, most, &value));
  *out = (int32_t)value;
  return *out == value ? OK : refuse_word(r, "found %s for %s, which must be a whole number", r->file->word, name);
}

/* Moves past the first PLANE or POINTS that a number follows. `version` is the first number before it, or 0. */
static bool find_first_block(words *w, double *version) {
  *version = 0;
  for (int i = 0; i < LONGEST_HEADING && words_next(w); i++) {
    double number = 0;
    if (text_number(w->word, &number) && (*version == 0 || number == 1 || number == 2)) *version = number;
    if (!is_word(w, "PLANE") && !is_word(w, "POINTS")) continue;
    const words_mark block = w->at;
    const bool counted = words_next(w) && text_number(w->word, &number);
    words_seek(w, block);
    words_next(w);
    if (counted) return true;
  }
  return false;
}

bool srf_is_one(words *file) {
  const words_mark start = file->next;
  double version = 0;
  const bool found = find_first_block(file, &version);
  words_seek(file, start);
  return found;
}

/* Some files name no version, or have the columns of the other one. That shows where the next point has its usual two
 * lines. */
static void count_columns(srf_reader *r) {
  const words_mark start = r->file->next;
  int counts[2] = {0, 0};
  words_next(r->file);
  const int64_t first_line = r->file->at.line;
  for (int i = 0; i < 2; i++) {
    const int64_t line = r->file->at.line;
    for (bool more = true; more && r->file->at.line == line && counts[i] < LONGEST_HEADING; counts[i]++)
      more = words_next(r->file);
  }
  words_seek(r->file, start);
  if (counts[1] != SLIP_NUMBERS || counts[0] != PLACE_NUMBERS + (r->has_rock ? 0 : ROCK_NUMBERS)) return;
  r->has_rock = !r->has_rock;
  if (!r->has_version) return;
  warn_with(r->notes, error_set, r->out->path, first_line, "%s",
            r->has_rock ? "the points have VS and DEN, so the file is read as version 2.0"
                        : "the points lack VS and DEN, so the file is read as version 1.0, with the model's rigidity");
}

static status read_place(srf_reader *r, subfault *p) {
  double speed = 0, density = 0;
  const struct {
    const char *name;
    double least, most, unit, *value;
  } columns[] = {{"LON", -1e9, 1e9, 1, &p->longitude},
                 {"LAT", -1e9, 1e9, 1, &p->latitude},
                 {"DEP, in km", -100, 6400, 1000, &p->depth},
                 {"STK", -720, 720, 1, &p->strike},
                 {"DIP", -180, 180, 1, &p->dip},
                 {"AREA", 0, 1e20, SRF_CM * SRF_CM, &p->area},
                 {"TINIT", -1e9, 1e9, 1, &p->start},
                 {"DT", 0, 1e6, 1, &p->step},
                 {"VS, in cm/s", -1, 2e6, SRF_CM, &speed},
                 {"DEN, in g/cm^3", -1, 30, 1000, &density}};
  for (int i = 0; i < PLACE_NUMBERS + (r->has_rock ? ROCK_NUMBERS : 0); i++) {
    TRY(read_number(r, columns[i].name, columns[i].least, columns[i].most, columns[i].value));
    *columns[i].value *= columns[i].unit;
    if (i == 0) p->line = r->file->at.line;
  }
  if (speed > 0 && speed < 50) return refuse_word(r, "VS is %g, too slow for rock; give it in cm/s", speed / SRF_CM);
  p->mu = speed > 0 && density > 0 ? density * speed * speed : 0;
  return OK;
}

/* SLIP says how much, and the samples only when. `sampled` is their own sum. */
static status read_samples(srf_reader *r, const subfault *p, subfault_slip *s, double *sampled) {
  double travel = 0;
  s->first = r->file->next;
  for (int32_t i = 0; i < s->count; i++) {
    double rate = 0;
    TRY(read_number(r, "a slip rate", -1e20, 1e20, &rate));
    *sampled += rate * SRF_CM * p->step;
    travel += fabs(rate) * SRF_CM * p->step;
  }
  if (p->step < 1e-12 && (s->slip != 0 || travel > 0))
    return fail_at(r->err, BAD_INPUT, r->out->path, p->line, "the point slips, but its DT is %g; give it one", p->step);
  r->mismatch += travel > 0 ? p->area * fabs(*sampled - s->slip) : 0;
  if (travel < 1e-100) {
    if (s->slip != 0 && r->unsampled++ == 0) r->unsampled_line = p->line;
  } else if (fabs(*sampled) > SAMPLES_CANCEL_BELOW * travel) {
    s->scale = SRF_CM / *sampled;
  } else if (fabs(s->slip) <= 2 * SAMPLES_CANCEL_BELOW * travel) {
    *s = (subfault_slip){
        .slip = travel, .scale = SRF_CM / travel, .count = s->count, .comes_back = true, .first = s->first};
  } else {
    return fail_at(r->err, BAD_INPUT, r->out->path, p->line,
                   "the slip rates cancel each other, but SLIP is %g cm; make them agree", s->slip / SRF_CM);
  }
  return OK;
}

static status read_point(srf_reader *r, subfault *p) {
  static const char *const names[SLIP_DIRECTIONS][2] = {{"SLIP1", "NT1"}, {"SLIP2", "NT2"}, {"SLIP3", "NT3"}};
  *p = (subfault){0};
  TRY(read_place(r, p));
  TRY(read_number(r, "RAKE", -720, 720, &p->rake));
  double slip = 0, sampled[SLIP_DIRECTIONS] = {0};
  for (int k = 0; k < SLIP_DIRECTIONS; k++) {
    TRY(read_number(r, names[k][0], -1e6, 1e6, &p->slips[k].slip));
    TRY(read_count(r, names[k][1], SRF_MAX_SAMPLES, &p->slips[k].count));
    p->slips[k].slip *= SRF_CM;
    slip = hypot(slip, p->slips[k].slip);
  }
  for (int k = 0; k < SLIP_DIRECTIONS; k++) TRY(read_samples(r, p, &p->slips[k], &sampled[k]));
  r->out->potency += p->area * slip;
  r->out->sampled_potency += p->area * hypot(sampled[0], hypot(sampled[1], sampled[2]));
  return OK;
}

static status read_points(srf_reader *r) {
  finite_fault *f = r->out;
  int32_t count = 0;
  TRY(read_count(r, "POINTS", FAULT_MAX_POINTS, &count));
  if (f->count + count > FAULT_MAX_POINTS) TRY(refuse_word(r, "over the limit of %d points", FAULT_MAX_POINTS));
  if (count > 0) count_columns(r);
  for (int32_t i = 0; i < count; i++) {
    subfault p;
    TRY(read_point(r, &p));
    TRY(fault_add(f, &p, r->err));
  }
  return OK;
}

static status skip_planes(srf_reader *r) {
  int32_t count = 0;
  double number = 0;
  TRY(read_count(r, "PLANE", FAULT_MAX_POINTS, &count));
  for (int32_t i = 0; i < count * PLANE_NUMBERS; i++)
    TRY(read_number(r, "one of a plane's 11 numbers", -INFINITY, INFINITY, &number));
  return OK;
}

static status read_blocks(srf_reader *r) {
  double version = 0;
  if (!find_first_block(r->file, &version))
    return fail_at(r->err, BAD_INPUT, r->out->path, 0, "has no line 'POINTS n', so it is not an SRF file");
  r->has_version = version != 0;
  if (r->has_version && version != 1 && version != 2)
    return fail_at(r->err, BAD_INPUT, r->out->path, 1, "an SRF file must start with its version, 1.0 or 2.0");
  r->has_rock = version == 2;
  status st = OK;
  do {
    if (!is_word(r->file, "PLANE") && !is_word(r->file, "POINTS")) {
      return refuse_word(r, "found '%s' after the last point of a block; check the counts POINTS and NT above it",
                         r->file->word);
    }
    st = is_word(r->file, "PLANE") ? skip_planes(r) : read_points(r);
  } while (st == OK && words_next(r->file));
  return st;
}

status srf_read(const char *path, finite_fault *out, warnings *notes, error *err) {
  *out = (finite_fault){.path = path};
  srf_reader r = {.out = out, .file = &out->file, .notes = notes, .err = err};
  TRY(words_open(path, SRF_MAX_GIB, &out->file, err));
  TRY(read_blocks(&r));
  if (out->count == 0) return fail_at(err, BAD_INPUT, path, 0, "has no points");
  if (r.mismatch > NOTABLE_MISMATCH * out->potency) {
    warn_with(notes, error_set, path, 0,
              "the slip rates do not add up to SLIP (a potency of %.6g m^3 against %.6g); each is scaled to its SLIP",
              out->sampled_potency, out->potency);
  }
  if (r.unsampled > 0) {
    warn_with(notes, error_set, path, r.unsampled_line,
              "%" PRId64 " slips, from this one on, have no rates; each is released within two DT of its TINIT",
              r.unsampled);
  }
  return OK;
}

status srf_read_samples(finite_fault *fault, const subfault_slip *slip, double *out, error *err) {
  srf_reader r = {.out = fault, .file = &fault->file, .err = err};
  words_seek(&fault->file, slip->first);
  for (int32_t i = 0; i < slip->count; i++) TRY(read_number(&r, "a slip rate", -INFINITY, INFINITY, &out[i]));
  return OK;
}
