/* FDSN StationXML 1.x, at the level of stations, channels or responses. */
#include "points/station_formats.h"

#include "text/xml.h"

#include <math.h>
#include <strings.h>

/* The schema leaves the unit of a distance open, with metres as the default. */
static status read_distance(const xml_file *file, const xml_element *parent, const char *name, double *out,
                            error *err) {
  const xml_element *e = xml_child(parent, name);
  *out = NAN;
  if (xml_content(e).text[0] == '\0') return OK;
  const xml_text unit = xml_attribute(e, "unit");
  if (unit.text[0] != '\0' && strcasecmp(unit.text, "m") != 0 && strncasecmp(unit.text, "met", 3) != 0)
    return fail_at(err, BAD_INPUT, file->path, xml_line(e), "<%s> is in '%.20s'; give it in METERS", name, unit.text);
  TRY(xml_number(file, parent, name, out, err));
  if (fabs(*out) <= 1e9) return OK;
  return fail_at(err, BAD_INPUT, file->path, xml_line(e), "<%s> is over the limit of 1e9 m", name);
}

/* `sensor` is a channel of the station, or the station itself. A channel without a position has its station's. */
static status add_sensor(station_reading *r, const xml_file *file, const xml_element *network, const xml_element *site,
                         const xml_element *sensor) {
  const xml_element *channel = sensor != site ? sensor : NULL;
  const xml_element *placed = xml_child(sensor, "Latitude") != NULL ? sensor : site;
  const xml_element *dated = xml_attribute(sensor, "startDate").text[0] != '\0' ? sensor : site;
  const xml_text name = xml_attribute(site, "code");
  const xml_text network_code = xml_attribute(network, "code");
  const xml_text location = xml_attribute(channel, "locationCode");
  const xml_text channel_code = xml_attribute(channel, "code");
  const xml_text start = xml_attribute(dated, "startDate");
  const xml_text end = xml_attribute(dated, "endDate");
  station_entry entry = {xml_line(sensor),  name.text,  network_code.text, location.text,
                         channel_code.text, start.text, end.text,          .z = NAN};
  TRY(xml_number(file, placed, "Longitude", &entry.at[0], r->err));
  TRY(xml_number(file, placed, "Latitude", &entry.at[1], r->err));
  TRY(read_distance(file, placed, "Elevation", &entry.elevation, r->err));
  TRY(read_distance(file, channel, "Depth", &entry.depth, r->err));
  return station_add_entry(r, &entry);
}

/* Some services write an empty <Channel/> for a station of which none was asked for. */
static status add_site(station_reading *r, const xml_file *file, const xml_element *network, const xml_element *site) {
  const int64_t before = r->list->count;
  for (const xml_element *channel = xml_child(site, "Channel"); channel != NULL; channel = xml_next(channel))
    if (xml_attribute(channel, "code").text[0] != '\0') TRY(add_sensor(r, file, network, site, channel));
  return r->list->count == before ? add_sensor(r, file, network, site, site) : OK;
}

static status add_networks(station_reading *r, const xml_file *file) {
  if (strcasecmp(xml_name(file->root), "FDSNStationXML") != 0) {
    return fail_at(r->err, BAD_INPUT, r->path, xml_line(file->root),
                   "is XML that starts with <%.60s>; give FDSN StationXML, which ObsPy can write from other formats",
                   xml_name(file->root));
  }
  status st = OK;
  for (const xml_element *network = xml_child(file->root, "Network"); network != NULL; network = xml_next(network))
    for (const xml_element *site = xml_child(network, "Station"); site != NULL && st == OK; site = xml_next(site))
      st = add_site(r, file, network, site);
  if (st != OK || r->list->count > r->first) return st;
  return fail_at(r->err, BAD_INPUT, r->path, 0, "has no <Station>; ask the service for level=channel");
}

status station_xml_read(station_reading *r) {
  r->is_inventory = r->lists_grounds = true;
  xml_file file;
  status st = xml_read(r->path, STATION_XML_MAX_MIB, "Response", &file, r->err);
  if (st == OK) st = add_networks(r, &file);
  xml_free(&file);
  return st;
}
