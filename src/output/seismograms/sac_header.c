#include "seismograms/sac_header.h"

#include "base/numbers.h"
#include "seismograms/recording.h"

#include <math.h>
#include <string.h>
#include <time.h>

/* The reference is the origin time, to the millisecond that the format holds, or else t = 0 on 1 January 1970. */
static void set_times(sac_header *h, const model *m, int64_t count) {
  const model_event *event = &m->points.event;
  const bool dated = !isnan(event->origin_time);
  const double second = dated ? floor(event->origin_time + 5e-4) : 0;
  const double fraction = dated ? event->origin_time - second : 0;
  const double milliseconds = fmin(999, floor(1e3 * fraction + 0.5));
  const double origin = round(1e6 * (fraction - 1e-3 * milliseconds)) / 1e6; /* The rest, in whole microseconds. */
  const double begin = dated ? origin - event->origin_at : clock_time(&m->clock, 0);
  struct tm date = {0};
  gmtime_r(&(time_t){(time_t)second}, &date);
  const int32_t reference[] = {date.tm_year + 1900, date.tm_yday + 1, date.tm_hour,
                               date.tm_min,         date.tm_sec,      (int32_t)milliseconds};
  memcpy(&h->whole[SAC_NZYEAR], reference, sizeof reference);
  h->whole[SAC_IZTYPE] = dated || begin != 0 ? SAC_IO : SAC_IB;
  sac_set_real(h, SAC_DELTA, m->receivers.interval);
  sac_set_real(h, SAC_B, begin);
  sac_set_real(h, SAC_E, begin + (double)(count > 0 ? count - 1 : 0) * m->receivers.interval);
  if (m->whole.sources > 0) sac_set_real(h, SAC_O, dated ? origin : clock_time(&m->clock, event->origin_at));
}

static double azimuth(double degrees) { return fmod(degrees + 720, 360); }

/* With both positions in degrees, readers work out the distance and the azimuths. Otherwise they are from x and y. */
static void set_places(sac_header *h, const model *m, const station *s) {
  const model_event *event = &m->points.event;
  sac_set_real(h, SAC_STLA, s->latitude);
  sac_set_real(h, SAC_STLO, s->longitude);
  sac_set_real(h, SAC_STEL, s->burial >= 0 ? s->elevation : s->position[2]);
  sac_set_real(h, SAC_STDP, s->burial < 0 ? 0 : s->burial);
  for (int d = 0; d < 3; d++) sac_set_real(h, SAC_USER0 + d, s->position[d]);
  if (m->whole.sources == 0) return;
  sac_set_real(h, SAC_EVLA, event->latitude);
  sac_set_real(h, SAC_EVLO, event->longitude);
  sac_set_real(h, SAC_EVDP, 1e-3 * event->depth);
  sac_set_real(h, SAC_MAG, event->magnitude);
  if (!isnan(event->magnitude)) h->whole[SAC_IMAGTYP] = SAC_IMW;
  for (int d = 0; d < 3; d++) sac_set_real(h, SAC_USER0 + 3 + d, event->hypocenter[d]);
  h->whole[SAC_LCALDA] = !isnan(s->latitude) && !isnan(event->latitude);
  if (h->whole[SAC_LCALDA]) return;
  const double east = s->position[0] - event->hypocenter[0];
  const double north = s->position[1] - event->hypocenter[1];
  sac_set_real(h, SAC_DIST, 1e-3 * hypot(east, north));
  sac_set_real(h, SAC_AZ, azimuth(atan2(east, north) / DEGREE));
  sac_set_real(h, SAC_BAZ, azimuth(atan2(east, north) / DEGREE + 180));
}

/* SEED's letter for a rate of sampling. */
static char band_of(double interval) {
  static const double least_rates[] = {1000, 250, 80, 10, 1.5, 0.5, 0.05, 0};
  int band = 0;
  while (least_rates[band] * interval > 1 + 1e-9) band++;
  return "FCHBMLVU"[band];
}

void sac_channel_code(double interval, int column, char code[4]) {
  static const char instruments[QUANTITIES] = {
      [QUANTITY_STRESS] = 'S',       [QUANTITY_VELOCITY] = 'H', [QUANTITY_DISPLACEMENT] = 'X',
      [QUANTITY_ACCELERATION] = 'N', [QUANTITY_ROTATION] = 'J', [QUANTITY_STRAIN] = 'Y',
      [QUANTITY_PRESSURE] = 'D'};
  const quantity q = quantity_of_column(column);
  const int component = column - quantity_table[q].first;
  const bool is_vector = quantity_table[q].count == 3;
  const char *of_others = q == QUANTITY_PRESSURE ? "F" : "123456";
  const char *components = is_vector ? "ENZ" : of_others;
  memcpy(code, (char[]){band_of(interval), instruments[q], components[component], '\0'}, 4);
}

static void set_channel(sac_header *h, const model *m, const station *s, int column) {
  const quantity q = quantity_of_column(column);
  const int component = column - quantity_table[q].first;
  char code[4];
  sac_channel_code(m->receivers.interval, column, code);
  sac_set_word(h, SAC_KCMPNM, code);
  sac_set_word(h, SAC_KUSER0, quantity_table[q].unit);
  sac_set_word(h, SAC_KUSER1, column_names[column]);
  if (quantity_table[q].count != 3) return;
  const double turn = isnan(s->convergence) ? 0 : s->convergence;
  const double from_north = component == 0 ? 90 : 0;
  sac_set_real(h, SAC_CMPAZ, component == 2 ? 0 : azimuth(turn + from_north));
  sac_set_real(h, SAC_CMPINC, component == 2 ? 0 : 90);
}

sac_header sac_header_of(const model *m, const station *s, int column, const sac_tally *samples) {
  sac_header h = sac_unset_header();
  h.whole[SAC_NVHDR] = SAC_VERSION;
  h.whole[SAC_NPTS] = (int32_t)samples->count;
  h.whole[SAC_IFTYPE] = SAC_ITIME;
  h.whole[SAC_IDEP] = SAC_IUNKN; /* SAC's own kinds are in nanometres. */
  h.whole[SAC_LEVEN] = h.whole[SAC_LOVROK] = true;
  sac_set_word(&h, SAC_KSTNM, s->id.station);
  if (s->id.network[0] != '\0') sac_set_word(&h, SAC_KNETWK, s->id.network);
  if (s->id.location[0] != '\0') sac_set_word(&h, SAC_KHOLE, s->id.location);
  sac_set_word(&h, SAC_KINST, SAC_WRITER);
  const low_pass *filter = &m->points.event.filter;
  sac_set_real(&h, SAC_LOW_PASS, filter->frequency);
  sac_set_real(&h, SAC_LOW_PASS + 1, filter->order);
  sac_set_real(&h, SAC_LOW_PASS + 2, filter->causal);
  set_times(&h, m, samples->count);
  set_places(&h, m, s);
  set_channel(&h, m, s, column);
  if (samples->count == 0) return h;
  sac_set_real(&h, SAC_DEPMIN, samples->least);
  sac_set_real(&h, SAC_DEPMAX, samples->most);
  sac_set_real(&h, SAC_DEPMEN, samples->sum / (double)samples->count);
  return h;
}
