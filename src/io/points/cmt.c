/* An event is a line for its hypocentre, and then lines of "key: value" in any order. */
#include "points/cmt.h"

#include "base/alloc.h"
#include "text/table.h"
#include "text/text.h"
#include "text/utc.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef enum field {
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
  NAME,
  FIELDS
} field;

static const double DYNE_CM = 1e-7;

/* Keys are matched by their letters alone, in any case. */
static const struct {
  const char *name, *letters[2];
  double least, most;
} fields[FIELDS] = {{"time shift", {"timeshift", ""}, -1e9, 1e9},
                    {"half duration", {"halfduration", "hdur"}, 0, 1e9},
                    {"latitude", {"latitude", "latorutm"}, -1e9, 1e9},
                    {"longitude", {"longitude", "longorutm"}, -1e9, 1e9},
                    {"depth", {"depth", "depthkm"}, -100, 6400},
                    {"Mrr", {"mrr", ""}, -1e37, 1e37},
                    {"Mtt", {"mtt", ""}, -1e37, 1e37},
                    {"Mpp", {"mpp", ""}, -1e37, 1e37},
                    {"Mrt", {"mrt", "mtr"}, -1e37, 1e37},
                    {"Mrp", {"mrp", "mpr"}, -1e37, 1e37},
                    {"Mtp", {"mtp", "mpt"}, -1e37, 1e37},
                    {"event name", {"eventname", ""}, 0, 0}};

typedef struct cmt_reader {
  const char *path;
  int64_t line;
  cmt_event event; /* Its line is 0 until it has a key. */
  double values[FIELDS];
  bool seen[FIELDS];
  bool has_skipped;
  cmt *out;
  warnings *notes;
  error *err;
} cmt_reader;

/* The field that a line gives, or FIELDS. */
static field field_of(const char *line, const char **value) {
  char letters[16] = "";
  size_t length = 0;
  for (; *line != ':' && *line != '=' && *line != '\0' && length + 1 < sizeof letters; line++)
    if (isalnum((unsigned char)*line)) letters[length++] = (char)tolower((unsigned char)*line);
  if ((*line != ':' && *line != '=') || length == 0) return FIELDS;
  *value = line + 1 + strspn(line + 1, " \t");
  int f = 0;
  while (f < FIELDS && strcmp(letters, fields[f].letters[0]) != 0 && strcmp(letters, fields[f].letters[1]) != 0) f++;
  return (field)f;
}

/* The first six numbers, of which the year may touch the catalogue's code. NAN if they are no date. */
static double origin_time_of(const char *line) {
  double numbers[6], time = NAN;
  line += strcspn(line, "0123456789");
  for (int i = 0; i < 6; i++) {
    char *end = NULL;
    numbers[i] = strtod(line, &end);
    if (end == line) return NAN;
    line = end + strspn(end, " \t,;-/:T");
  }
  if (numbers[0] < 100) numbers[0] += numbers[0] < 60 ? 2000 : 1900;
  return utc_of_fields(numbers, &time) ? time : NAN;
}

static int missing_field(const cmt_reader *r) {
  int f = 0;
  while (f < NAME && r->seen[f]) f++;
  return f;
}

static status finish_event(cmt_reader *r) {
  cmt_event *e = &r->event;
  if (missing_field(r) < NAME)
    return fail_at(r->err, BAD_INPUT, r->path, e->line, "this event has no line '%s:'", fields[missing_field(r)].name);
  const double *v = r->values, tensor[STRESSES] = {v[MPP], v[MTT], v[MRR], -v[MTP], -v[MRT], v[MRP]};
  for (int k = 0; k < STRESSES; k++) e->moment[k] = tensor[k] * DYNE_CM;
  e->shift = v[SHIFT];
  e->half_duration = v[HALF_DURATION];
  e->longitude = v[LONGITUDE];
  e->latitude = v[LATITUDE];
  e->depth = 1000 * v[DEPTH];
  cmt_event *events = alloc_grow(r->out->events, &r->out->capacity, r->out->count + 1, sizeof *events);
  if (events == NULL) return fail_memory(r->err);
  r->out->events = events;
  events[r->out->count++] = *e;
  *e = (cmt_event){.origin_time = NAN};
  memset(r->seen, 0, sizeof r->seen);
  return OK;
}

static status read_field(cmt_reader *r, field f, const char *value) {
  if (r->event.line == 0) r->event.line = r->line;
  r->seen[f] = true;
  size_t length = strcspn(value, "#!");
  while (length > 0 && isspace((unsigned char)value[length - 1])) length--;
  char text[CMT_MAX_NAME + 1] = "";
  text_append(f == NAME ? r->event.name : text, sizeof text, "%.*s", (int)length, value);
  if (f == NAME) return OK;
  const table_number_kind kind = length < sizeof text ? table_number(text, &r->values[f]) : TABLE_TEXT;
  if (kind == TABLE_NUMBER && r->values[f] >= fields[f].least && r->values[f] <= fields[f].most) return OK;
  return fail_at(r->err, BAD_INPUT, r->path, r->line, "found '%s' for %s; give a number like 1.5, from %g to %g%s",
                 text, fields[f].name, fields[f].least, fields[f].most, f == DEPTH ? " km" : "");
}

/* A line with many columns is a hypocentre's, even if it has no date. */
static void warn_of_skipped_line(cmt_reader *r, const char *line) {
  enum { HYPOCENTER_COLUMNS = 7 };
  if (r->has_skipped || strlen(line) > TABLE_MAX_LINE) return;
  table_row row;
  table_split_at_blanks(line, &row);
  if (row.filled >= HYPOCENTER_COLUMNS || row.comment) return;
  r->has_skipped = true;
  warn_with(r->notes, error_set, r->path, r->line,
            "'%.60s' is skipped, as are any more lines like it; if it names a time function, write the source out "
            "with 'time_function: {sampled: {file: ...}}'",
            line);
}

static status read_line(cmt_reader *r, const char *line) {
  line += strspn(line, " \t");
  if (*line == '\0' || *line == '#') return OK;
  const char *value = NULL;
  const field f = field_of(line, &value);
  const double time = f == FIELDS ? origin_time_of(line) : NAN;
  if (f == FIELDS && isnan(time) && r->event.line > 0) warn_of_skipped_line(r, line);
  const bool next_event = f == FIELDS ? !isnan(time) : r->seen[f] || (f == NAME && r->seen[MTP]);
  const status st = next_event && r->event.line > 0 ? finish_event(r) : OK;
  if (!isnan(time)) r->event.origin_time = time;
  return st == OK && f != FIELDS ? read_field(r, f, value) : st;
}

status cmt_read(const char *path, cmt *out, warnings *notes, error *err) {
  *out = (cmt){0};
  cmt_reader r = {.path = path, .event.origin_time = NAN, .out = out, .notes = notes, .err = err};
  char *text = NULL;
  status st = text_load(path, CMT_MAX_MIB, &text, err);
  /* Text from the catalogue's web pages has no-break spaces. */
  for (char *at = text; st == OK && (at = strstr(at, "\xC2\xA0")) != NULL;) at[0] = at[1] = ' ';
  for (char *rest = text; st == OK && rest != NULL;) {
    r.line++;
    st = read_line(&r, strsep(&rest, "\n"));
  }
  free(text);
  if (st == OK && r.event.line == 0 && out->count == 0)
    return fail_at(err, BAD_INPUT, path, 0, "is neither a CMTSOLUTION, with lines like 'Mrr: 1e23', nor an SRF file");
  if (st == OK && r.event.line == 0 && !isnan(r.event.origin_time))
    return fail_at(err, BAD_INPUT, path, r.line, "the file ends after an event's first line; is it cut short?");
  if (st == OK && r.event.line > 0) st = finish_event(&r);
  for (int64_t i = 1; i < out->count && st == OK; i++) {
    if (isnan(out->events[i].origin_time) == isnan(out->events[0].origin_time)) continue;
    st = fail_at(err, BAD_INPUT, path, out->events[isnan(out->events[0].origin_time) ? 0 : i].line,
                 "this event has no valid date and time on the line above it, but others do; give it one");
  }
  return st;
}

void cmt_free(cmt *list) {
  free(list->events);
  *list = (cmt){0};
}
