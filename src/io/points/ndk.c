/* The Global CMT project's NDK format, which has five lines for each event:
 *
 *   the hypocentre, with its date and time
 *   the name, the data that were used, and TRIHD: or BOXHD: with the half duration
 *   CENTROID: with the time shift, latitude, longitude and depth in km, each with its error
 *   a power of ten, and Mrr, Mtt, Mpp, Mrt, Mrp and Mtp in dyne cm, each with its error
 *   the principal axes and the nodal planes, which follow from the tensor */
#include "points/events.h"

#include "text/lines.h"
#include "text/text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { HYPOCENTER, NAME, CENTROID, TENSOR, AXES, LINES };

/* Columns touch where a number fills its own. It then ends after as many decimals as the format gives it. */
static bool read_number(const char **at, size_t decimals, double *out) {
  static const char digits[] = "0123456789";
  const char *start = *at + strspn(*at, " \t,;");
  const char *end = start + (*start == '-' || *start == '+');
  end += strspn(end, digits);
  if (*end == '.') {
    const size_t found = strspn(++end, digits);
    end += end[found] == '.' && found > decimals ? decimals : found;
  }
  char text[32] = "";
  text_append(text, sizeof text, "%.*s", (int)(end - start), start);
  *at = end;
  return end - start < 20 && text_number(text, out);
}

static bool read_name(const char *line, point_event *e) {
  text_append(e->name, sizeof e->name, "%.*s", (int)strcspn(line, " \t,;"), line);
  const char *at = strcasestr(line, "HD:");
  if (at == NULL) return false;
  at += strlen("HD:");
  return read_number(&at, 1, &e->half_duration) && e->half_duration >= 0 && e->half_duration < 1e9;
}

static bool read_centroid(const char *line, point_event *e) {
  const char *at = strcasestr(line, "CENTROID:");
  if (at == NULL) return false;
  at += strlen("CENTROID:");
  double *const values[] = {&e->shift, &e->latitude, &e->longitude, &e->depth}, spread = 0;
  for (int i = 0; i < 4; i++) {
    const size_t decimals = i == 1 || i == 2 ? 2 : 1;
    if (!read_number(&at, decimals, values[i]) || !read_number(&at, decimals, &spread)) return false;
  }
  e->depth *= 1000;
  return fabs(e->shift) < 1e9 && fabs(e->latitude) <= 90 && fabs(e->longitude) <= 360;
}

static bool read_tensor(const char *at, point_event *e) {
  double power = 0, tensor[STRESSES], spread = 0;
  if (!read_number(&at, 0, &power) || power != floor(power) || power < 0 || power > 35) return false;
  for (int k = 0; k < STRESSES; k++)
    if (!read_number(&at, 3, &tensor[k]) || fabs(tensor[k]) > 1000 || !read_number(&at, 3, &spread)) return false;
  event_set_tensor(e, tensor, pow(10, power) * DYNE_CM);
  return at[strspn(at, " \t,;")] == '\0';
}

static bool read_part(const char *line, int which, point_event *e) {
  switch (which) {
  case HYPOCENTER: *e = (point_event){.origin_time = event_time_in(line)}; return !isnan(e->origin_time);
  case NAME: return read_name(line, e);
  case CENTROID: return read_centroid(line, e);
  case TENSOR: return read_tensor(line, e);
  default: return strchr(line, ':') == NULL;
  }
}

static const char *const contents[LINES] = {"the hypocentre's date and time", "the name and 'TRIHD:' or 'BOXHD:'",
                                            "'CENTROID:' and eight numbers", "a power of ten and twelve numbers",
                                            "the principal axes"};

typedef struct ndk_reader {
  const char *path;
  int64_t line;
  int which; /* Of an event's lines comes next. */
  point_event event;
  event_list *out;
} ndk_reader;

static status read_line(void *context, char *line, error *err) {
  ndk_reader *r = context;
  line += strspn(line, " \t,;");
  if (*line == '\0' || *line == '#') return OK;
  if (!read_part(line, r->which, &r->event)) {
    const bool is_title = r->which == HYPOCENTER && r->out->count == 0 && strcasestr(line, "HD:") == NULL;
    if (is_title) return OK;
    return fail_at(err, BAD_INPUT, r->path, r->line, "this should be line %d of an NDK event, with %s", r->which + 1,
                   contents[r->which]);
  }
  if (r->which == HYPOCENTER) r->event.line = r->line;
  if (r->which == TENSOR) TRY(events_add(r->out, &r->event, err));
  r->which = (r->which + 1) % LINES;
  return OK;
}

status ndk_read(const char *path, event_list *out, error *err) {
  *out = (event_list){0};
  ndk_reader r = {.path = path, .which = HYPOCENTER, .out = out};
  const line_reader lines = {.path = path, .number = &r.line, .read = read_line, .context = &r};
  TRY(lines_read_file(&lines, EVENTS_MAX_MIB, err));
  const bool is_whole = out->count > 0 && (r.which == HYPOCENTER || r.which == AXES);
  if (is_whole) return OK;
  return fail_at(err, BAD_INPUT, path, r.line, "the file ends before %s; is it cut short?", contents[r.which]);
}
