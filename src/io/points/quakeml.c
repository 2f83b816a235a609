/* QuakeML 1.2. An event is a source if it has a moment tensor, or nodal planes and a size. All is in SI there. */
#include "points/events.h"

#include "text/text.h"
#include "text/utc.h"
#include "text/xml.h"

#include <math.h>
#include <string.h>
#include <strings.h>

/* After a failure, which `st` keeps, nothing more is read. */
typedef struct quakeml_reader {
  xml_file file;
  status st;
  error *err;
} quakeml_reader;

/* The number in an element, or NAN if there is none. */
static double number_in(quakeml_reader *r, const xml_element *e, const char *name, double least, double most) {
  const xml_text content = xml_content(e);
  double value = NAN;
  if (r->st != OK || content.text[0] == '\0') return NAN;
  if (text_number(content.text, &value) && value >= least && value <= most) return value;
  r->st = fail_at(r->err, BAD_INPUT, r->file.path, xml_line(e), "found '%.60s' for %s; give a number from %g to %g",
                  content.text, name, least, most);
  return NAN;
}

static double quantity(quakeml_reader *r, const xml_element *parent, const char *name, double least, double most) {
  return number_in(r, xml_child(xml_child(parent, name), "value"), name, least, most);
}

static double time_of(quakeml_reader *r, const xml_element *origin) {
  const xml_element *value = xml_child(xml_child(origin, "time"), "value");
  double time = NAN;
  if (r->st != OK || value == NULL || utc_of_text(xml_content(value).text, &time)) return time;
  r->st = fail_at(r->err, BAD_INPUT, r->file.path, xml_line(value),
                  "found '%.60s'; give a date and a time in UTC, as 2018-07-16T17:26:02.9Z", xml_content(value).text);
  return NAN;
}

/* The event's child of a kind whose publicID is in the `holder`'s element `reference`, or NULL. */
static const xml_element *referred(const xml_element *event, const char *kind, const xml_element *holder,
                                   const char *reference) {
  const xml_text id = xml_content(xml_child(holder, reference));
  const xml_element *e = id.text[0] != '\0' ? xml_child(event, kind) : NULL;
  while (e != NULL && strcmp(xml_attribute(e, "publicID").text, id.text) != 0) e = xml_next(e);
  return e;
}

static bool has_type(const xml_element *e, const char *start) {
  return strncasecmp(xml_content(xml_child(e, "type")).text, start, strlen(start)) == 0;
}

/* The first of the event's children of a kind whose type starts so, or NULL. */
static const xml_element *first_of_type(const xml_element *event, const char *kind, const char *start) {
  const xml_element *e = xml_child(event, kind);
  while (e != NULL && !has_type(e, start)) e = xml_next(e);
  return e;
}

static const xml_element *either(const xml_element *first, const xml_element *second) {
  return first != NULL ? first : second;
}

static const xml_element *tensor_of(const xml_element *mechanism) {
  return xml_child(xml_child(mechanism, "momentTensor"), "tensor");
}

static const xml_element *plane_of(const xml_element *mechanism) {
  const xml_element *planes = xml_child(mechanism, "nodalPlanes");
  return either(xml_child(planes, "nodalPlane1"), xml_child(planes, "nodalPlane2"));
}

/* The preferred one; or else the first with a tensor, or with a plane. */
static const xml_element *mechanism_in(const xml_element *event) {
  const xml_element *preferred = referred(event, "focalMechanism", event, "preferredFocalMechanismID");
  const xml_element *planar = NULL;
  if (tensor_of(preferred) != NULL || plane_of(preferred) != NULL) return preferred;
  for (const xml_element *m = xml_child(event, "focalMechanism"); m != NULL; m = xml_next(m)) {
    if (tensor_of(m) != NULL) return m;
    if (planar == NULL && plane_of(m) != NULL) planar = m;
  }
  return planar;
}

/* The source is at the origin that its tensor was found with. Its times count from the hypocentre's. */
static void read_origins(quakeml_reader *r, const xml_element *event, const xml_element *mechanism, point_event *e) {
  const xml_element *preferred = referred(event, "origin", event, "preferredOriginID");
  const xml_element *trigger = referred(event, "origin", mechanism, "triggeringOriginID");
  const xml_element *derived = referred(event, "origin", xml_child(mechanism, "momentTensor"), "derivedOriginID");
  const xml_element *centroid = either(either(derived, trigger), either(preferred, xml_child(event, "origin")));
  const xml_element *hypocenter = trigger;
  if (hypocenter == NULL && preferred != derived && !has_type(preferred, "centroid")) hypocenter = preferred;
  if (hypocenter == NULL && derived != NULL) hypocenter = first_of_type(event, "origin", "hypocenter");
  const double center = time_of(r, centroid);
  const double start = time_of(r, hypocenter);
  e->origin_time = isnan(start) ? center : start;
  e->shift = isnan(center) ? 0 : round(1e6 * (center - e->origin_time)) / 1e6;
  e->longitude = quantity(r, centroid, "longitude", -360, 360);
  e->latitude = quantity(r, centroid, "latitude", -90, 90);
  e->depth = quantity(r, centroid, "depth", -1e5, 6.4e6);
  if (isnan(e->longitude + e->latitude + e->depth + e->origin_time))
    e->lack = "origin with a time, a longitude, a latitude and a depth";
}

/* The scalar moment, or that of the best moment magnitude, or that of any magnitude; or NAN. */
static double moment_of(quakeml_reader *r, const xml_element *event, const xml_element *mechanism, point_event *e) {
  const xml_element *solution = xml_child(mechanism, "momentTensor");
  const double moment = quantity(r, solution, "scalarMoment", 0, 1e30);
  if (moment > 0) return moment;
  const xml_element *preferred = referred(event, "magnitude", event, "preferredMagnitudeID");
  const xml_element *chosen = referred(event, "magnitude", solution, "momentMagnitudeID");
  if (chosen == NULL) chosen = has_type(preferred, "Mw") ? preferred : first_of_type(event, "magnitude", "Mw");
  e->has_other_magnitude = chosen == NULL;
  if (chosen == NULL) chosen = either(preferred, xml_child(event, "magnitude"));
  return moment_of_magnitude(quantity(r, chosen, "mag", -15, 11));
}

static void read_mechanism(quakeml_reader *r, const xml_element *event, const xml_element *mechanism, point_event *e) {
  static const char *const components[STRESSES] = {"Mrr", "Mtt", "Mpp", "Mrt", "Mrp", "Mtp"};
  const xml_element *tensor = tensor_of(mechanism);
  const xml_element *plane = plane_of(mechanism);
  if (tensor != NULL) {
    double spherical[STRESSES];
    for (int k = 0; k < STRESSES; k++) spherical[k] = quantity(r, tensor, components[k], -1e30, 1e30);
    event_set_tensor(e, spherical, 1);
    if (isnan(scalar_moment(e->moment))) e->lack = "value for one of its tensor's six components";
    return;
  }
  const double strike = quantity(r, plane, "strike", -360, 360);
  const double dip = quantity(r, plane, "dip", 0, 90);
  fault_tensor(strike, dip, quantity(r, plane, "rake", -360, 360), SLIP_ALONG, e->moment);
  const double moment = moment_of(r, event, mechanism, e);
  if (isnan(moment)) e->lack = "magnitude or scalar moment for its nodal planes";
  if (isnan(scalar_moment(e->moment))) e->lack = "moment tensor, nor a nodal plane with a strike, a dip and a rake";
  for (int k = 0; k < STRESSES; k++) e->moment[k] *= moment;
}

static void read_event(quakeml_reader *r, const xml_element *event, event_list *out) {
  point_event e = {.line = xml_line(event)};
  text_append(e.name, sizeof e.name, "%s", xml_attribute(event, "publicID").text);
  const xml_element *mechanism = mechanism_in(event);
  const xml_element *pulse = xml_child(xml_child(mechanism, "momentTensor"), "sourceTimeFunction");
  read_origins(r, event, mechanism, &e);
  read_mechanism(r, event, mechanism, &e);
  e.half_duration = number_in(r, xml_child(pulse, "duration"), "duration", 0, 1e9) / 2;
  if (r->st == OK) r->st = events_add(out, &e, r->err);
}

status quakeml_read(const char *path, event_list *out, error *err) {
  *out = (event_list){0};
  quakeml_reader r = {.err = err};
  r.st = xml_read(path, EVENTS_MAX_MIB, "pick", &r.file, err);
  const xml_element *first = r.st == OK ? xml_child(xml_child(r.file.root, "eventParameters"), "event") : NULL;
  for (const xml_element *event = first; event != NULL && r.st == OK; event = xml_next(event))
    read_event(&r, event, out);
  if (r.st == OK && out->count == 0)
    r.st = fail_at(err, BAD_INPUT, path, 0, "is XML, but has no <event> in <eventParameters>, as QuakeML does");
  xml_free(&r.file);
  return r.st;
}
