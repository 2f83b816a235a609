/* What the header of a SAC file says of its trace: the quantity, the direction and the times. */
#include "inverse/observed.h"

#include "base/numbers.h"

#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>

static const double MOST_TIME = 1e9;

bool observed_peek_sac(const char *path, station_id *out) {
  sac_file f;
  const bool is_sac = sac_open(path, &f);
  sac_close(&f);
  if (!is_sac) return false;
  sac_get_word(&f.header, SAC_KSTNM, out->station);
  sac_get_word(&f.header, SAC_KNETWK, out->network);
  sac_get_word(&f.header, SAC_KHOLE, out->location);
  if (strcmp(out->location, "--") == 0) out->location[0] = '\0';
  return true;
}

/* The start of 1970 is what programs write for a trace with no date. */
static double start_of(const sac_header *h, const model_event *event) {
  const double reference = sac_reference_time(h);
  const double begin = sac_get_real(h, SAC_B);
  const double origin = sac_get_real(h, SAC_O);
  if (reference == 0 && (isnan(origin) || !isnan(event->origin_time))) return begin;
  if (!isnan(reference + event->origin_time))
    return round(1e6 * (reference - event->origin_time)) / 1e6 + begin + event->origin_at;
  return isnan(origin) ? begin : begin - origin + event->origin_at;
}

/* A channel's code has SEED's letters for the band, the instrument and the direction. Each is 0 if it is not there. */
static int instrument_of(const char *channel) { return strlen(channel) == 3 ? toupper((unsigned char)channel[1]) : 0; }
static int letter_of(const char *channel) {
  return channel[0] != '\0' ? toupper((unsigned char)channel[strlen(channel) - 1]) : 0;
}

static bool is_one_of(int letter, const char *letters) { return letter != 0 && strchr(letters, letter) != NULL; }

/* A run leaves the name of the column in kuser1. -1 if the header does not tell. */
static int column_of(const sac_header *h, const char *channel) {
  char label[SAC_WORD + 1];
  sac_get_word(h, SAC_KUSER1, label);
  const int named = observed_column(label, strlen(label));
  if (named >= 0) return named;
  if (instrument_of(channel) == 'J') return ROTATION;
  return instrument_of(channel) == 'D' ? PRESSURE : -1;
}

/* The channel's last letter stands in for an angle that is not set. */
static status orient(const sac_header *h, const char *channel, int letter, observed *o, error *err) {
  double azimuth = sac_get_real(h, SAC_CMPAZ);
  double incidence = sac_get_real(h, SAC_CMPINC);
  const bool is_level = is_one_of(letter, "ENXYRT12");
  const bool is_steep = incidence < 45 || incidence > 135;
  const bool belies_letter = is_steep ? is_one_of(letter, "ENRT") : letter == 'Z' && !isnan(incidence);
  if (incidence < 0 || incidence > 180 || belies_letter) {
    return fail(err, BAD_INPUT,
                "channel '%s' has a cmpinc of %g, which does not suit it; cmpinc is 0 for up, 90 for level and 180 for "
                "down, so add 90 to SEED's dip",
                channel, incidence);
  }
  if (isnan(incidence) && (is_level || letter == 'Z')) incidence = is_level ? 90 : 0;
  const bool is_vertical = incidence == 0 || incidence == 180;
  o->geographic = !is_vertical && (!isnan(azimuth) || is_one_of(letter, "EN"));
  if (is_vertical || (isnan(azimuth) && is_one_of(letter, "NY"))) azimuth = 0;
  if (isnan(azimuth) && is_one_of(letter, "EX")) azimuth = 90;
  if (isnan(azimuth + incidence))
    return fail(err, BAD_INPUT, "the direction of channel '%s' is unknown; set cmpaz and cmpinc", channel);
  const double level = sin(incidence * DEGREE);
  o->direction[0] = level * sin(azimuth * DEGREE);
  o->direction[1] = level * cos(azimuth * DEGREE);
  o->direction[2] = cos(incidence * DEGREE);
  return OK;
}

/* Programs that integrate or differentiate a trace keep idep up to date, so it comes before a column's name. */
static void read_quantity(const sac_header *h, const char *channel, bool is_named, observed *o) {
  switch (h->whole[SAC_IDEP]) {
  case SAC_IDISP: o->quantity = QUANTITY_DISPLACEMENT; break;
  case SAC_IVEL: o->quantity = QUANTITY_VELOCITY; break;
  case SAC_IACC: o->quantity = QUANTITY_ACCELERATION; break;
  default:
    if (!is_named) o->says = is_one_of(instrument_of(channel), "NX") ? HINTS_AT_NO_VELOCITY : SAYS_NOTHING;
    return;
  }
  o->unit = NAN;
  o->doubt = "its idep means nanometres in SAC, but many programs write metres with it";
}

static void read_filter(const sac_header *h, observed *o) {
  char writer[SAC_WORD + 1];
  sac_get_word(h, SAC_KINST, writer);
  o->is_simulated = strcmp(writer, SAC_WRITER) == 0;
  const double corner = sac_get_real(h, SAC_LOW_PASS);
  const double order = sac_get_real(h, SAC_LOW_PASS + 1);
  const bool is_filter = corner > 0 && order >= 1 && order <= LOW_PASS_MAX_ORDER;
  if (o->is_simulated && is_filter) o->filter = (low_pass){corner, (int)order, h->real[SAC_LOW_PASS + 2] == 1};
  if (o->is_simulated && (corner == 0 || corner == FILTERS_DIFFER)) o->filter.frequency = corner;
}

static status read_meaning(const sac_header *h, const char *file, int column, observed_list *list, error *err) {
  char channel[SAC_WORD + 1];
  sac_get_word(h, SAC_KCMPNM, channel);
  if (column < 0) column = column_of(h, channel);
  observed *o = observed_add(list, column >= 0 ? column : VX, file);
  if (o == NULL) return fail(err, BAD_INPUT, "its station has over %d traces", MOST_OBSERVED);
  o->knows_origin = true;
  read_filter(h, o);
  if (o->column != VX) return OK;
  int letter = letter_of(channel);
  if (column >= 0 && !is_one_of(letter, "ENZXY")) letter = 'X' + column - quantity_table[o->quantity].first;
  read_quantity(h, channel, column >= 0, o);
  return orient(h, channel, letter, o, err);
}

static status read_values(const sac_file *f, samples *s, error *err) {
  if (s->count < 2) return fail(err, BAD_INPUT, "has fewer than two samples");
  if (f->stored < s->count)
    return fail(err, BAD_INPUT, "is cut short: its header promises %" PRId64 " samples", s->count);
  if (f->bytes > (int64_t)OBSERVED_MAX_MIB << 20)
    return fail(err, BAD_INPUT, "is over the limit of %d MiB; cut it to the event", OBSERVED_MAX_MIB);
  s->values = sac_read_samples(f, s->count);
  if (s->values == NULL) return fail_memory(err);
  for (int64_t i = 0; i < s->count; i++) {
    if (!isfinite(s->values[i])) return fail(err, BAD_INPUT, "sample %" PRId64 " is not a number; fill any gap", i + 1);
  }
  return OK;
}

static status read_trace(const sac_file *f, const char *file, int column, const model_event *event, observed_list *list,
                         error *err) {
  const sac_header *h = &f->header;
  if ((h->whole[SAC_IFTYPE] != SAC_ITIME && h->whole[SAC_IFTYPE] != SAC_UNSET) || h->whole[SAC_LEVEN] == false)
    return fail(err, BAD_INPUT, "is not an evenly sampled time series; see its iftype and leven");
  const samples times = {start_of(h, event), sac_get_real(h, SAC_DELTA), h->whole[SAC_NPTS], NULL};
  if (!(times.interval > 1e-12 && times.interval < MOST_TIME) || isnan(times.start))
    return fail(err, BAD_INPUT, "has no usable delta and b; set the time between samples, and that of the first");
  TRY(read_meaning(h, file, column, list, err));
  list->items[list->count - 1].samples = times;
  return read_values(f, &list->items[list->count - 1].samples, err);
}

status observed_read_sac(const char *path, const char *file, int column, const model_event *event, observed_list *list,
                         error *err) {
  sac_file f;
  const status st = sac_open(path, &f) ? read_trace(&f, file, column, event, list, err)
                                       : fail(err, BAD_INPUT, "cannot be read as binary SAC, version 6 or 7");
  sac_close(&f);
  return st == OK ? OK : fail_at(err, st, path, 0, "%s", err->message);
}
