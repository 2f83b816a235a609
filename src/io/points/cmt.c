/* The CMTSOLUTION of the Global CMT project and SPECFEM, and SPECFEM's FORCESOLUTION. An event is a line for its
 * hypocentre or its number, and then lines of "key: value" in any order. A last line may name a file with
 * the samples of its time function. */
#include "points/events.h"

#include "base/alloc.h"
#include "base/vector.h"
#include "text/lines.h"
#include "text/path.h"
#include "text/table.h"
#include "text/text.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

typedef enum key {
  SHIFT,
  HALF_DURATION,
  LATITUDE,
  LONGITUDE,
  DEPTH,
  MRR,
  MTT,
  MPP,
  MRT,
  MRP,
  MTP,
  PULSE,
  FACTOR,
  EAST,
  NORTH,
  UP,
  NAME,
  KEYS
} key;

enum { SPELLINGS = 4, LONGEST_KEY = 40, LONGEST_VALUE = 63 };

/* Keys are matched by their letters alone, in any case. */
static const struct {
  const char *name, *letters[SPELLINGS];
  double least, most;
} keys[KEYS] = {{"time shift", {"timeshift"}, -1e9, 1e9},
                {"half duration", {"halfduration", "hdur", "hdurorf0", "f0"}, 0, 1e9},
                {"latitude", {"latitude", "latorutm"}, -1e9, 1e9},
                {"longitude", {"longitude", "longorutm", "lonorutm"}, -1e9, 1e9},
                {"depth", {"depth", "depthkm"}, -1e9, 1e9},
                {"Mrr", {"mrr"}, -1e37, 1e37},
                {"Mtt", {"mtt"}, -1e37, 1e37},
                {"Mpp", {"mpp"}, -1e37, 1e37},
                {"Mrt", {"mrt", "mtr"}, -1e37, 1e37},
                {"Mrp", {"mrp", "mpr"}, -1e37, 1e37},
                {"Mtp", {"mtp", "mpt"}, -1e37, 1e37},
                {"source time function", {"sourcetimefunction"}, 0, PULSE_SMOOTH_BRUNE},
                {"factor force source", {"factorforcesource"}, -1e30, 1e30},
                {"component dir vect source E", {"componentdirvectsourcee", "compdirvectsourcee"}, -1e30, 1e30},
                {"component dir vect source N", {"componentdirvectsourcen", "compdirvectsourcen"}, -1e30, 1e30},
                {"component dir vect source Z_UP", {"componentdirvectsourcezup", "compdirvectsourcezup"}, -1e30, 1e30},
                {"event name", {"eventname"}, 0, 0}};

typedef struct cmt_reader {
  const char *path;
  int64_t line;
  bool has_forces, skips_pulses;
  point_event event; /* Its line is 0 until it has a key. */
  double values[KEYS];
  bool seen[KEYS];
  bool has_frequency; /* The event has the key f0. */
  bool reuses;        /* It has the first event's external time function. */
  bool has_skipped;
  double least_shift;
  event_list *out;
  warnings *notes;
  error *err;
} cmt_reader;

static bool belongs(const cmt_reader *r, int f) { return f <= DEPTH || f == NAME || (f >= PULSE) == r->has_forces; }

/* The key that a line gives, or KEYS. */
static key key_of(const cmt_reader *r, const char *line, const char **value) {
  char letters[LONGEST_KEY] = "";
  size_t length = 0;
  for (; *line != ':' && *line != '=' && *line != '\0' && length + 1 < sizeof letters; line++)
    if (isalnum((unsigned char)*line)) letters[length++] = (char)tolower((unsigned char)*line);
  if ((*line != ':' && *line != '=') || length == 0) return KEYS;
  *value = line + 1 + strspn(line + 1, " \t");
  for (int f = 0; f < KEYS; f++) {
    for (int i = 0; i < SPELLINGS && keys[f].letters[i] != NULL; i++)
      if (belongs(r, f) && strcmp(letters, keys[f].letters[i]) == 0) return (key)f;
  }
  return KEYS;
}

static status set_force(cmt_reader *r) {
  point_event *e = &r->event;
  const double *v = r->values;
  const double length = vector_length(v + EAST);
  if (length == 0) return fail_at(r->err, BAD_INPUT, r->path, e->line, "this force has no direction; give it one");
  for (int d = 0; d < 3; d++) e->force[d] = v[FACTOR] * (v[EAST + d] / length);
  if (e->pulse == PULSE_EXTERNAL) return OK;
  e->pulse = (event_pulse)v[PULSE];
  if (e->pulse != v[PULSE])
    return fail_at(r->err, BAD_INPUT, r->path, e->line, "this force's source time function is not a whole number");
  const bool may_be_sudden = e->pulse == PULSE_GAUSSIAN || e->pulse == PULSE_STEP || e->pulse == PULSE_MESCHEDE;
  if (v[HALF_DURATION] >= 1e-9 || (may_be_sudden && v[HALF_DURATION] == 0)) return OK;
  return fail_at(r->err, BAD_INPUT, r->path, e->line, "this force's hdurorf0 is %g; give it a frequency or a duration",
                 v[HALF_DURATION]);
}

static status finish_event(cmt_reader *r) {
  point_event *e = &r->event;
  if (r->has_frequency && !r->seen[PULSE]) { /* Older files have no choice of pulse. */
    r->seen[PULSE] = true;
    r->values[PULSE] = PULSE_RICKER;
  }
  for (int f = 0; f < NAME; f++) {
    if (r->seen[f] || !belongs(r, f)) continue;
    return fail_at(r->err, BAD_INPUT, r->path, e->line, "this event has no line '%s:'", keys[f].name);
  }
  const double *v = r->values;
  const bool is_external = e->pulse == PULSE_EXTERNAL;
  r->least_shift = fmin(r->least_shift, v[SHIFT]);
  e->shift = is_external && !r->reuses ? 0 : v[SHIFT];
  e->half_duration = is_external ? 0 : v[HALF_DURATION];
  e->longitude = v[LONGITUDE];
  e->latitude = v[LATITUDE];
  e->depth = 1000 * v[DEPTH];
  if (!r->has_forces) event_set_tensor(e, v + MRR, DYNE_CM);
  status st = r->has_forces ? set_force(r) : OK;
  if (st == OK) st = events_add(r->out, e, r->err);
  *e = (point_event){.origin_time = NAN};
  memset(r->seen, 0, sizeof r->seen);
  r->has_frequency = r->reuses = false;
  return st;
}

/* Without a comment, and the blanks before that. */
static size_t length_of(const char *value) {
  size_t length = strcspn(value, "#!");
  while (length > 0 && isspace((unsigned char)value[length - 1])) length--;
  return length;
}

static status read_key(cmt_reader *r, key f, const char *value) {
  if (r->event.line == 0) r->event.line = r->line;
  r->seen[f] = true;
  const size_t length = length_of(value);
  if (f == NAME) {
    text_append(r->event.name, sizeof r->event.name, "%.*s", (int)length, value);
    return OK;
  }
  char text[LONGEST_VALUE + 1] = "";
  text_append(text, sizeof text, "%.*s", (int)length, value);
  const table_number_kind kind = length < sizeof text ? table_number(text, &r->values[f]) : TABLE_TEXT;
  if (kind == TABLE_NUMBER && r->values[f] >= keys[f].least && r->values[f] <= keys[f].most) return OK;
  return fail_at(r->err, BAD_INPUT, r->path, r->line, "found '%s' for %s; give a number like 1.5, from %g to %g", text,
                 keys[f].name, keys[f].least, keys[f].most);
}

/* A line with many columns is a hypocentre's, even if it has no date. */
static void warn_of_skipped_line(cmt_reader *r, const char *line) {
  enum { HYPOCENTER_COLUMNS = 7 };
  if (r->has_skipped || strlen(line) > TABLE_MAX_LINE) return;
  table_row row;
  table_split_at_blanks(line, &row);
  if (row.filled >= HYPOCENTER_COLUMNS || row.comment) return;
  r->has_skipped = true;
  warn_with(r->notes, error_set, r->path, r->line, "'%.60s' is skipped, as are any more lines like it", line);
}

/* SPECFEM runs in the folder above the one that has its sources. `out` stays NULL if there is no such file. */
static status find_pulse_file(const cmt_reader *r, const char *name, char **out) {
  const file_path above = path_in("..", name);
  const char *const places[] = {name, above.text};
  for (int i = 0; i < 2; i++) {
    char *path = path_beside(r->path, places[i]);
    if (path == NULL) return fail_memory(r->err);
    if (access(path, F_OK) == 0) {
      *out = path;
      return OK;
    }
    free(path);
  }
  return OK;
}

/* Takes over `path`. */
static status add_external(cmt_reader *r, char *path) {
  event_list *list = r->out;
  external_pulse *all = alloc_grow(list->externals, &list->external_capacity, list->external_count + 1, sizeof *all);
  if (all == NULL) {
    free(path);
    return fail_memory(r->err);
  }
  list->externals = all;
  r->event.pulse = PULSE_EXTERNAL;
  r->event.external = list->external_count;
  all[list->external_count++] = (external_pulse){.path = path};
  return OK;
}

static status reuse_external(cmt_reader *r) {
  if (r->out->count == 0 || r->out->events[0].pulse != PULSE_EXTERNAL) {
    return fail_at(r->err, BAD_INPUT, r->path, r->line,
                   "there is no time function to reuse; name its file after the first event");
  }
  r->event.pulse = PULSE_EXTERNAL;
  r->reuses = true;
  return OK;
}

/* A line of an event that has no key. After its last one, that is a file's name if there is such a file, or if it is a
 * single word. */
static status read_other_line(cmt_reader *r, const char *line) {
  char name[PATH_MAX] = "", *path = NULL;
  text_append(name, sizeof name, "%.*s", (int)length_of(line), line);
  const bool is_last = (r->seen[MTP] || r->seen[UP]) && r->event.pulse != PULSE_EXTERNAL;
  const bool is_rule = name[strspn(name, "-=_*./,;")] == '\0';
  if (is_last && !is_rule && !r->skips_pulses) {
    if (strcasecmp(name, "reuse") == 0) return reuse_external(r);
    TRY(find_pulse_file(r, name, &path));
    if (path != NULL) return add_external(r, path);
    if (strpbrk(name, " \t,;") == NULL) {
      return fail_at(r->err, BAD_INPUT, r->path, r->line,
                     "cannot find the time function '%.200s' from this file's folder, or from the one above it; put "
                     "it there, or remove this line",
                     name);
    }
  }
  warn_of_skipped_line(r, line);
  return OK;
}

static status read_line(void *context, char *line, error *err) {
  (void)err; /* The reader has it. */
  cmt_reader *r = context;
  line += strspn(line, " \t");
  if (*line == '\0' || *line == '#' || *line == '!') return OK;
  const char *value = NULL;
  key f = key_of(r, line, &value);
  if (f == KEYS && r->has_forces && strncasecmp(line, "FORCE", 5) == 0 && strpbrk(line, "./") == NULL) {
    f = NAME;
    value = line + 5 + strspn(line + 5, " \t");
  }
  const double time = f == KEYS && !r->has_forces ? event_time_in(line) : NAN;
  if (f == KEYS && isnan(time) && r->event.line > 0) return read_other_line(r, line);
  const bool next_event = f == KEYS ? !isnan(time) : r->seen[f] || (f == NAME && (r->seen[MTP] || r->seen[UP]));
  const status st = next_event && r->event.line > 0 ? finish_event(r) : OK;
  if (!isnan(time)) r->event.origin_time = time;
  if (f == HALF_DURATION) r->has_frequency = strncasecmp(line, "f0", 2) == 0;
  return st == OK && f != KEYS ? read_key(r, f, value) : st;
}

status cmt_read(const char *path, cmt_options options, event_list *out, warnings *notes, error *err) {
  *out = (event_list){0};
  cmt_reader r = {.path = path,
                  .has_forces = options.has_forces,
                  .skips_pulses = options.skips_pulses,
                  .event.origin_time = NAN,
                  .least_shift = INFINITY,
                  .out = out,
                  .notes = notes,
                  .err = err};
  const line_reader lines = {.path = path, .number = &r.line, .read = read_line, .context = &r};
  TRY(lines_read_file(&lines, EVENTS_MAX_MIB, err));
  if (r.event.line == 0 && out->count == 0)
    return fail_at(err, BAD_INPUT, path, 0,
                   "is neither a CMTSOLUTION, with lines like 'Mrr: 1e23', nor a FORCESOLUTION, NDK, QuakeML, SRF, FSP "
                   "or USGS .param file");
  if (r.event.line == 0 && !isnan(r.event.origin_time))
    return fail_at(err, BAD_INPUT, path, r.line, "the file ends after an event's first line; is it cut short?");
  if (r.event.line > 0) TRY(finish_event(&r));
  for (int64_t i = 1; i < out->count; i++) {
    if (isnan(out->events[i].origin_time) == isnan(out->events[0].origin_time)) continue;
    return fail_at(err, BAD_INPUT, path, out->events[isnan(out->events[0].origin_time) ? 0 : i].line,
                   "this event has no valid date and time on the line above it, but others do; give it one");
  }
  /* The first sample is at SPECFEM's t = 0, which is the least time shift after the origin. */
  for (int64_t i = 0; i < out->count; i++)
    if (out->events[i].pulse == PULSE_EXTERNAL) out->events[i].shift += r.least_shift;
  return OK;
}
