#include "results/sac_header.h"

#include "results/recording.h"

#include <math.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

static const double DEGREE = M_PI / 180;

static void set_real(sac_header *h, int place, double value) { h->real[place] = isnan(value) ? UNSET : (float)value; }

static void set_word(sac_header *h, int place, const char *word) {
  for (int i = 0; i < WORD; i++) h->text[place + i] = (char)(*word != '\0' ? *word++ : ' ');
}

/* A long name keeps the numbers at its end, which tell the receivers of a line or a grid apart. */
static void set_station(sac_header *h, const char *code) {
  set_word(h, KSTNM, code);
  const char *c = code + strlen(code);
  if (c - code <= WORD) return;
  char digits[WORD];
  int first = WORD;
  for (; c > code && first > 0 && strchr("0123456789_", c[-1]) != NULL; c--) {
    if (c[-1] != '_') digits[--first] = c[-1];
  }
  if (first == WORD) return;
  const int kept = c - code < first ? (int)(c - code) : first;
  memset(h->text + KSTNM + kept, ' ', (size_t)(WORD - kept));
  memcpy(h->text + KSTNM + kept, digits + first, (size_t)(WORD - first));
}

static sac_header unset_header(void) {
  sac_header h = {0};
  for (size_t i = 0; i < sizeof h.real / sizeof *h.real; i++) h.real[i] = UNSET;
  for (int i = 0; i < LEVEN; i++) h.whole[i] = UNSET;
  for (int place = 0; place < (int)sizeof h.text; place += WORD)
    set_word(&h, place, place == KEVNM + WORD ? "" : "-12345");
  return h;
}

/* The reference is the origin time, to the millisecond that the format holds, or else t = 0 on 1 January 1970. */
static void set_times(sac_header *h, const model *m, int64_t count) {
  const model_event *event = &m->points.event;
  const bool dated = !isnan(event->origin_time);
  const double second = dated ? floor(event->origin_time + 5e-4) : 0;
  const double fraction = dated ? event->origin_time - second : 0,
               milliseconds = fmin(999, floor(1e3 * fraction + 0.5));
  const double origin = round(1e6 * (fraction - 1e-3 * milliseconds)) / 1e6,
               begin = dated ? origin - event->origin_at : 0;
  struct tm date = {0};
  gmtime_r(&(time_t){(time_t)second}, &date);
  const int32_t reference[] = {date.tm_year + 1900, date.tm_yday + 1, date.tm_hour,
                               date.tm_min,         date.tm_sec,      (int32_t)milliseconds};
  memcpy(&h->whole[NZYEAR], reference, sizeof reference);
  h->whole[IZTYPE] = dated ? IO : IB;
  set_real(h, SAC_DELTA, m->problem.sample_interval);
  set_real(h, B, begin);
  set_real(h, E, begin + (double)(count > 0 ? count - 1 : 0) * m->problem.sample_interval);
  if (m->whole.sources > 0) set_real(h, O, dated ? origin : event->origin_at);
}

static double azimuth(double degrees) { return fmod(degrees + 720, 360); }

/* With both positions in degrees, readers work out the distance and the azimuths. Otherwise they are those of x and y.
 */
static void set_places(sac_header *h, const model *m, const station *s) {
  const model_event *event = &m->points.event;
  set_real(h, STLA, s->latitude);
  set_real(h, STLO, s->longitude);
  set_real(h, STEL, s->burial >= 0 ? s->elevation : s->position[2]);
  set_real(h, STDP, s->burial < 0 ? 0 : s->burial);
  for (int d = 0; d < 3; d++) set_real(h, USER0 + d, s->position[d]);
  if (m->whole.sources == 0) return;
  set_real(h, EVLA, event->latitude);
  set_real(h, EVLO, event->longitude);
  set_real(h, EVDP, 1e-3 * event->depth);
  set_real(h, MAG, event->magnitude);
  if (!isnan(event->magnitude)) h->whole[IMAGTYP] = IMW;
  for (int d = 0; d < 3; d++) set_real(h, USER0 + 3 + d, event->hypocenter[d]);
  h->whole[LCALDA] = !isnan(s->latitude) && !isnan(event->latitude);
  if (h->whole[LCALDA]) return;
  const double east = s->position[0] - event->hypocenter[0], north = s->position[1] - event->hypocenter[1];
  set_real(h, DIST, 1e-3 * hypot(east, north));
  set_real(h, AZ, azimuth(atan2(east, north) / DEGREE));
  set_real(h, BAZ, azimuth(atan2(east, north) / DEGREE + 180));
}

/* SEED's letter for a rate of sampling. */
static char band_of(double interval) {
  static const double least_rates[] = {1000, 250, 80, 10, 1.5, 0.5, 0.05, 0};
  int band = 0;
  while (least_rates[band] * interval > 1 + 1e-9) band++;
  return "FCHBMLVU"[band];
}

static void set_channel(sac_header *h, const model *m, const station *s, int column) {
  static const char instruments[QUANTITIES] = {
      [QUANTITY_STRESS] = 'S',       [QUANTITY_VELOCITY] = 'H', [QUANTITY_DISPLACEMENT] = 'X',
      [QUANTITY_ACCELERATION] = 'N', [QUANTITY_ROTATION] = 'J', [QUANTITY_PRESSURE] = 'D'};
  const quantity q = quantity_of_column(column);
  const int component = column - quantity_table[q].first;
  const bool is_vector = quantity_table[q].count == 3;
  const char *components = is_vector ? "ENZ" : q == QUANTITY_STRESS ? "123456" : "F";
  set_word(h, KCMPNM, (char[]){band_of(m->problem.sample_interval), instruments[q], components[component], '\0'});
  set_word(h, KUSER0, quantity_table[q].unit);
  set_word(h, KUSER1, column_names[column]);
  if (!is_vector) return;
  const double turn = isnan(s->convergence) ? 0 : s->convergence;
  set_real(h, CMPAZ, component == 2 ? 0 : azimuth(turn + (component == 0 ? 90 : 0)));
  set_real(h, CMPINC, component == 2 ? 0 : 90);
}

sac_header sac_header_of(const model *m, const station *s, int column, const sac_tally *samples) {
  sac_header h = unset_header();
  h.whole[NVHDR] = VERSION;
  h.whole[SAC_NPTS] = (int32_t)samples->count;
  h.whole[IFTYPE] = ITIME;
  h.whole[IDEP] = IUNKN; /* SAC's own kinds are in nanometres. */
  h.whole[LEVEN] = h.whole[LOVROK] = true;
  set_station(&h, s->code);
  if (s->network[0] != '\0') set_word(&h, KNETWK, s->network);
  set_word(&h, KINST, "seissolc");
  set_times(&h, m, samples->count);
  set_places(&h, m, s);
  set_channel(&h, m, s, column);
  if (samples->count == 0) return h;
  set_real(&h, DEPMIN, samples->least);
  set_real(&h, DEPMAX, samples->most);
  set_real(&h, DEPMEN, samples->sum / (double)samples->count);
  return h;
}
