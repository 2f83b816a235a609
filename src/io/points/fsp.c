/* The finite-source parameter files of SRCMOD (equake-rc.info/SRCMOD/fileformats/fsp), which the USGS writes too.
 * Lengths are in km, slips in m and moments in N m. In the header, 999 stands for a value that is not known, -99 for
 * one that varies, and 0 for one that does not apply. */
#include "points/fault_table.h"

#include "base/numbers.h"
#include "text/text.h"

#include <string.h>
#include <strings.h>

enum { MOST_LAYERS = 256, UNKNOWN = 999, VARIES = -99 };
enum { LAYER_TOP, LAYER_VP, LAYER_VS, LAYER_DENSITY, LAYER_NUMBERS };

static const double SLOWEST_SOLID = 0.05;   /* In km/s. The USGS gives water a vs of 0.01. */
static const double NOTABLE_MISMATCH = 0.1; /* Between the subfaults' moments and the header's. */

typedef struct fsp_reader {
  fault_timing timing;
  double latitude, longitude, depth; /* Of the hypocentre. */
  double moment, mean_rise_time, mean_speed;
  double windows, window_length, window_shift;
  double strike, dip, rake, length, width; /* Of the subfaults of this segment. */
  bool gives_centers;                      /* Otherwise the rows have the middles of the subfaults' top edges. */
  char other_shape[40];                    /* The slip-velocity function, if it is none of those that are known. */
  double shortest_rise;
  double wanted_layers;
  int layer_count;
  double layers[MOST_LAYERS][LAYER_NUMBERS];
} fsp_reader;

static bool is_known(double value) { return value > 0 && value < UNKNOWN; }

static void read_shape(fault_table *t, fsp_reader *r, const char *name) {
  static const struct {
    const char *start;
    rate_shape shape;
  } shapes[] = {{"tri", RATE_TRIANGLE}, {"box", RATE_BOXCAR},   {"rect", RATE_BOXCAR}, {"ramp", RATE_BOXCAR},
                {"delta", RATE_BOXCAR}, {"asym", RATE_COSINES}, {"cos", RATE_COSINES}};
  name += strspn(name, " \t,;:");
  for (int i = 0; i < COUNT_OF(shapes); i++) {
    if (strncasecmp(name, shapes[i].start, strlen(shapes[i].start)) != 0) continue;
    t->fault->shape = shapes[i].shape;
    return;
  }
  int length = (int)strcspn(name, "(\t");
  while (length > 0 && name[length - 1] == ' ') length--;
  text_append(r->other_shape, sizeof r->other_shape, "%.*s", length, name);
}

static void read_note(fault_table *t, const char *line) {
  fsp_reader *r = t->context;
  const struct {
    const char *key;
    double *value;
  } keys[] = {{"Mo", &r->moment},      {"avTr", &r->mean_rise_time}, {"avVr", &r->mean_speed},
              {"STRK", &r->strike},    {"STRIKE", &r->strike},       {"DIP", &r->dip},
              {"RAKE", &r->rake},      {"Dx", &r->length},           {"Dz", &r->width},
              {"Ntw", &r->windows},    {"Nsg", &t->segments},        {"layers", &r->wanted_layers},
              {"Nsbfs", &t->next_rows}};
  for (int i = 0; i < COUNT_OF(keys); i++) fault_note_has(line, keys[i].key, keys[i].value);
  if (fault_note_has(line, "DEP", &r->depth)) {
    fault_note_has(line, "LAT", &r->latitude);
    fault_note_has(line, "LON", &r->longitude);
  }
  if (fault_note_has(line, "SHF", &r->window_shift)) fault_note_has(line, "LEN", &r->window_length);
  const char *text = line + strspn(line, "% \t,;");
  if (strncasecmp(text, "SVF", 3) == 0) read_shape(t, r, text + 3);
  if (strncasecmp(text, "Coordinates are given", strlen("Coordinates are given")) == 0)
    r->gives_centers = strcasestr(text, "top") == NULL;
  if (r->layer_count < fmin(r->wanted_layers, MOST_LAYERS) &&
      fault_note_numbers(line, r->layers[r->layer_count], LAYER_NUMBERS) == LAYER_NUMBERS)
    r->layer_count++;
}

/* The metres in a degree of longitude and of latitude, on WGS 84. */
static void degree_lengths(double latitude, double *east, double *north) {
  static const double radius = 6378137, squared_eccentricity = 6.69437999e-3;
  const double w = 1 - squared_eccentricity * pow(sin(latitude * DEGREE), 2);
  *east = DEGREE * radius / sqrt(w) * cos(latitude * DEGREE);
  *north = DEGREE * radius * (1 - squared_eccentricity) / (w * sqrt(w));
}

static void move_down_dip(subfault *p, double distance) {
  double east = 0, north = 0;
  degree_lengths(p->latitude, &east, &north);
  const double level = distance * cos(p->dip * DEGREE);
  p->longitude += level * cos(p->strike * DEGREE) / east;
  p->latitude -= level * sin(p->strike * DEGREE) / north;
  p->depth += distance * sin(p->dip * DEGREE);
}

static status place_subfault(fault_table *t, const fsp_reader *r, const fault_row *row, subfault *p) {
  *p = fault_row_subfault(t, row);
  if (isnan(p->strike)) p->strike = r->strike;
  if (isnan(p->dip)) p->dip = r->dip;
  if (isnan(p->rake)) p->rake = r->rake;
  if (!(fabs(p->strike) <= 720 && fabs(p->dip) <= 180))
    return refuse_row(t, "the header gives no STRK and DIP for this subfault; add them");
  const bool needs_size = !r->gives_centers || isnan(row->values[COLUMN_MOMENT]);
  if (needs_size && !(is_known(r->length) && is_known(r->width)))
    return refuse_row(t, "the header gives no Dx and Dz for this subfault; add them, in km");
  p->area = 1e6 * r->length * r->width;
  if (!r->gives_centers) move_down_dip(p, 1000 * r->width / 2);
  return OK;
}

/* Without a time of its own, it starts when a front from the hypocentre reaches it. */
static status find_start(fault_table *t, const fsp_reader *r, subfault *p) {
  if (!isnan(p->start) && p->start != UNKNOWN && p->start != VARIES) return OK;
  double speed = r->timing.rupture_speed, east = 0, north = 0;
  if (speed == 0 && is_known(r->mean_speed)) speed = 1000 * r->mean_speed;
  if (speed < 1)
    return refuse_row(t, "the file does not say when this subfault slips; give the source a 'rupture_speed' in m/s");
  if (!(fabs(r->latitude) <= 90 && fabs(r->longitude) <= 360 && fabs(r->depth) < UNKNOWN))
    return refuse_row(t, "the header gives no hypocentre to start the rupture from; add its LAT, LON and DEP");
  degree_lengths((p->latitude + r->latitude) / 2, &east, &north);
  const double level = hypot(east * remainder(p->longitude - r->longitude, 360), north * (p->latitude - r->latitude));
  p->start = hypot(level, p->depth - 1000 * r->depth) / speed;
  return OK;
}

/* Of a slip that is given as a whole; 0 if it is to be filled in later. */
static double duration_of(fsp_reader *r, const fault_row *row) {
  const double own = row->values[COLUMN_RISE];
  if (is_known(own)) {
    r->shortest_rise = fmin(r->shortest_rise, own);
    return own;
  }
  if (own == 0 || r->timing.rise_time > 0) return 0;
  if (is_known(r->window_length) && r->windows <= 1) return r->window_length;
  return is_known(r->mean_rise_time) ? r->mean_rise_time : 0;
}

/* That of the file's own solid layer at a depth in m, or 0. */
static double rigidity_at(const fsp_reader *r, double depth) {
  double mu = 0;
  for (int i = 0; i < r->layer_count && r->layer_count == r->wanted_layers; i++) {
    const double *layer = r->layers[i], vs = layer[LAYER_VS], density = layer[LAYER_DENSITY];
    if (mu > 0 && 1000 * layer[LAYER_TOP] > depth) break;
    if (vs >= SLOWEST_SOLID && vs < 20 && density > 0 && density < 30) mu = 1e9 * density * vs * vs;
  }
  return mu;
}

/* The sum of the windows' slips. A window that has no rake has the subfault's. */
static time_window sum_of_windows(const fault_row *row, double rake) {
  double along = 0, up = 0;
  for (const time_window *w = row->windows; w < row->windows + row->window_count; w++) {
    const double angle = DEGREE * (isnan(w->rake) ? rake : w->rake);
    if (w->slip == 0) continue;
    along += w->slip * cos(angle);
    up += w->slip * sin(angle);
  }
  return (time_window){hypot(along, up), atan2(up, along) / DEGREE};
}

/* Adds the slip of one window, which is a part of the `whole`. */
static status add_window(fault_table *t, const fault_row *row, subfault p, time_window part, time_window whole) {
  fsp_reader *r = t->context;
  const double moment = row->values[COLUMN_MOMENT];
  if (!isnan(part.rake)) p.rake = part.rake;
  if (!(fabs(p.rake) <= 720)) return refuse_row(t, "neither this row nor the header gives a RAKE; add one");
  p.askew = p.rake - whole.rake + (part.slip * whole.slip < 0 ? 180 : 0);
  p.slips[SLIP_ALONG].slip = part.slip;
  p.mu = rigidity_at(r, p.depth);
  if (!isnan(moment)) subfault_set_moment(&p, copysign(moment, whole.slip) * part.slip / whole.slip);
  return fault_add(t->fault, &p, t->err);
}

static status add_windows(fault_table *t, const fault_row *row, subfault p, time_window whole) {
  fsp_reader *r = t->context;
  if (row->window_count > 1 && !is_known(r->window_shift))
    return refuse_row(t, "the header gives no SHF, the time from one window to the next; add it");
  p.rise = p.fall = is_known(r->window_length) ? r->window_length / 2 : 0;
  const double first = p.start;
  for (int i = 0; i < row->window_count; i++) {
    p.start = first + i * r->window_shift;
    if (row->windows[i].slip != 0) TRY(add_window(t, row, p, row->windows[i], whole));
  }
  return OK;
}

static status read_row(fault_table *t, const fault_row *row) {
  static const double rounded_away = 1e-9; /* Stands for a slip that is printed as 0, but has a moment. */
  fsp_reader *r = t->context;
  const double slip = row->values[COLUMN_SLIP], moment = row->values[COLUMN_MOMENT];
  if (moment == 0 || (slip == 0 && isnan(moment))) return OK;
  subfault p;
  TRY(place_subfault(t, r, row, &p));
  TRY(find_start(t, r, &p));
  const time_window sum = sum_of_windows(row, p.rake);
  if (sum.slip > rounded_away) return add_windows(t, row, p, sum);
  const time_window whole = {slip != 0 ? slip : rounded_away, p.rake};
  p.rise = p.fall = duration_of(r, row) / 2;
  return add_window(t, row, p, whole, whole);
}

/* The USGS's newer files give the whole time of slip as RISE, which is at least LEN. Its older ones give only the
 * rising part, which may be half of that. */
static void settle_cosines(const fsp_reader *r, finite_fault *fault) {
  if (fault->shape != RATE_COSINES || !is_known(r->window_length) || r->shortest_rise > 0.75 * r->window_length) return;
  for (subfault *p = fault->points; p < fault->points + fault->count; p++) p->rise = p->fall = p->rise + p->fall;
}

/* Without rigidities or moments of their own, the subfaults share the header's moment. */
static void settle_moments(const fsp_reader *r, finite_fault *fault, warnings *notes) {
  if (r->moment <= UNKNOWN || r->moment > 1e30 || fault->count == 0) return;
  double potency = 0, moment = 0;
  for (const subfault *p = fault->points; p < fault->points + fault->count; p++) {
    const double part = p->area * fabs(p->slips[SLIP_ALONG].slip) * cos(p->askew * DEGREE);
    potency += part;
    moment += p->mu * part;
  }
  if (moment == 0) {
    for (subfault *p = fault->points; p < fault->points + fault->count; p++) p->mu = r->moment / fmax(potency, 1e-9);
  } else if (fabs(moment - r->moment) > NOTABLE_MISMATCH * r->moment) {
    warn_with(notes, error_set, fault->path, 0,
              "its subfaults add up to %.3g N m, which is taken, but its header says Mo = %.3g", moment, r->moment);
  }
}

status fsp_read(const char *path, fault_timing timing, finite_fault *out, warnings *notes, error *err) {
  *out = (finite_fault){.path = path, .shape = RATE_TRIANGLE};
  fsp_reader r = {.timing = timing, .latitude = NAN, .strike = NAN, .dip = NAN, .rake = NAN, .shortest_rise = INFINITY};
  fault_table table = {.fault = out, .err = err, .read_note = read_note, .read_row = read_row, .context = &r};
  TRY(fault_table_read(&table));
  out->counts_from_sea = r.layer_count > 0 && r.layers[0][LAYER_VS] < SLOWEST_SOLID;
  settle_cosines(&r, out);
  settle_moments(&r, out, notes);
  if (r.other_shape[0] != '\0')
    warn_with(notes, error_set, path, 0, "its SVF, '%s', is taken as a triangle that lasts as long", r.other_shape);
  return fault_fill_durations(out, timing.rise_time, err);
}
