/* GeoTIFF's keys (OGC 19-008), and the two tags in which GDAL keeps no data, the scale, the offset and the unit. */
#include "grids/geotiff_tags.h"

#include "base/numbers.h"
#include "grids/rows.h"
#include "text/text.h"

#include <geo_normalize.h>
#include <geotiff.h>
#include <geovalues.h>
#include <math.h>
#include <proj.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <xtiffio.h>

enum { GDAL_METADATA = 42112, GDAL_NO_DATA = 42113 };

/* A newer libtiff knows GDAL's tags, and gives them without a count. Either way it ends the text. */
static const char *text_tag(TIFF *tiff, uint32_t tag) {
  const TIFFField *about = TIFFFindField(tiff, tag, TIFF_ANY);
  const char *text = NULL;
  uint32_t count = 0;
  if (about == NULL || TIFFFieldDataType(about) != TIFF_ASCII) return "";
  if (!TIFFFieldPassCount(about)) return TIFFGetField(tiff, tag, &text) && text != NULL ? text : "";
  return TIFFGetField(tiff, tag, &count, &text) && text != NULL && memchr(text, '\0', count) != NULL ? text : "";
}

/* Of `<Item name="SCALE" sample="0" role="scale">0.1</Item>`. Returns whether there is one. */
static bool find_item(const char *metadata, const char *role, char *out, size_t size) {
  char attribute[32];
  snprintf(attribute, sizeof attribute, "role=\"%s\"", role);
  const char *found = strstr(metadata, attribute);
  const char *end_of_tag = found != NULL ? strchr(found, '>') : NULL;
  if (end_of_tag != NULL) snprintf(out, size, "%.*s", (int)strcspn(end_of_tag + 1, "<"), end_of_tag + 1);
  return end_of_tag != NULL;
}

static status read_number(const char *path, const char *what, const char *text, double *out, error *err) {
  if (rows_number(text + strspn(text, " "), out) == TABLE_NUMBER) return OK;
  return fail_at(err, BAD_INPUT, path, 0, "its %s, '%.60s', is no number; set it with gdal_edit", what, text);
}

static status read_gdal_tags(const char *path, TIFF *tiff, geotiff_tags *out, error *err) {
  const char *none = text_tag(tiff, GDAL_NO_DATA);
  const char *metadata = text_tag(tiff, GDAL_METADATA);
  char item[64];
  out->has_no_data = none[0] != '\0';
  status st = out->has_no_data ? read_number(path, "value for no data", none, &out->no_data, err) : OK;
  if (st == OK && find_item(metadata, "scale", item, sizeof item))
    st = read_number(path, "scale", item, &out->scale, err);
  if (st == OK && find_item(metadata, "offset", item, sizeof item))
    st = read_number(path, "offset", item, &out->offset, err);
  find_item(metadata, "unittype", out->unit, sizeof out->unit);
  return st;
}

/* 0 if the key is absent. */
static int code_of(GTIF *keys, geokey_t key) {
  unsigned short code = 0;
  return GTIFKeyGetSHORT(keys, key, &code, 0, 1) == 1 ? code : 0;
}

static bool is_epsg(int code) { return code > 0 && code < KvUserDefined; }

/* The tie point is the corner of a pixel, unless the pixels are said to be points. */
static status place_pixels(const char *path, GTIF *keys, raster *g, error *err) {
  const double middle = code_of(keys, GTRasterTypeGeoKey) == RasterPixelIsPoint ? 0 : 0.5;
  double first[2] = {middle, middle};
  if (!GTIFImageToPCS(keys, &first[0], &first[1])) {
    return fail_at(
        err, BAD_INPUT, path, 0,
        "is a TIFF with no place on the map; put that into the file itself, with gdal_translate or gdalwarp");
  }
  for (int d = 0; d < 2; d++) {
    double far[2] = {middle, middle};
    far[d] += (double)g->counts[d];
    GTIFImageToPCS(keys, &far[0], &far[1]);
    g->first[d] = first[d];
    g->steps[d] = (far[d] - first[d]) / (double)g->counts[d];
    if (fabs(far[1 - d] - first[1 - d]) > 1e-3 * fabs(g->steps[d]))
      return fail_at(err, BAD_INPUT, path, 0, "its rows are turned against its map; make them run east with gdalwarp");
  }
  return OK;
}

/* The code of its longitude and latitude, or 0. A file may name only their datum, whose code is mostly 2000 higher. */
static int geographic_code(void *context, const GTIFDefn *definition) {
  if (is_epsg(definition->GCS)) return definition->GCS;
  const int code = definition->Datum - 2000;
  short datum = 0;
  const bool known = is_epsg(definition->Datum) && GTIFGetGCSInfoEx(context, code, NULL, &datum, NULL, NULL);
  return known && datum == definition->Datum ? code : 0;
}

static void add_parameter(const GTIFDefn *definition, int key, const char *name, grid_system *out) {
  for (int i = 0; i < definition->nParms; i++) {
    if (definition->ProjParmId[i] == key)
      text_append(out->crs, sizeof out->crs, "+%s=%.17g ", name, definition->ProjParm[i]);
  }
}

/* What libgeotiff's text leaves out or has wrong. It goes first, as PROJ takes the first of two values. */
static void add_corrections(const GTIFDefn *definition, grid_system *out) {
  const int method = definition->CTProjection;
  if (method == CT_ObliqueStereographic) text_append(out->crs, sizeof out->crs, "+proj=sterea ");
  if (method == CT_Stereographic) add_parameter(definition, ProjScaleAtNatOriginGeoKey, "k", out);
  if (method == CT_ObliqueMercator) text_append(out->crs, sizeof out->crs, "+no_uoff ");
  add_parameter(definition, ProjRectifiedGridAngleGeoKey, "gamma", out);
  if (definition->PMLongToGreenwich != 0)
    text_append(out->crs, sizeof out->crs, "+pm=%.17g ", definition->PMLongToGreenwich);
}

/* libgeotiff's text has only the ellipsoid of the datum. */
static void spell_projection(void *context, GTIFDefn *definition, grid_system *out) {
  char *text = GTIFGetProj4Defn(definition);
  if (text != NULL && strstr(text, "+proj=") != NULL) {
    add_corrections(definition, out);
    const bool has_method = strstr(out->crs, "+proj=") != NULL;
    text_append(out->crs, sizeof out->crs, "%s", has_method ? text + strcspn(text, " ") : text);
    for (int i = 0; i < definition->TOWGS84Count && i < COUNT_OF(definition->TOWGS84); i++)
      text_append(out->crs, sizeof out->crs, "%s%.17g", i == 0 ? " +towgs84=" : ",", definition->TOWGS84[i]);
    const int code = geographic_code(context, definition);
    if (code != 0) projection_set_datum(out->crs, code);
  } else {
    text_append(out->flaw, sizeof out->flaw, "libgeotiff cannot spell out its projection");
  }
  GTIFFreeMemory(text);
}

static void read_system(GTIF *keys, void *context, grid_system *out) {
  GTIFDefn definition = {0};
  out->unit = UNIT_UNKNOWN;
  if (!GTIFGetDefn(keys, &definition)) return;
  const int projected = code_of(keys, ProjectedCSTypeGeoKey);
  const int geographic = code_of(keys, GeographicTypeGeoKey);
  if (definition.Model == ModelTypeGeographic) {
    out->unit = UNIT_DEGREES;
    if (is_epsg(geographic)) text_append(out->crs, sizeof out->crs, "EPSG:%d", geographic);
    if (geographic == KvUserDefined) spell_projection(context, &definition, out);
    return;
  }
  if (code_of(keys, ProjLinearUnitsGeoKey) != 0 && definition.UOMLengthInMeters > 0)
    out->unit = definition.UOMLengthInMeters;
  if (is_epsg(projected)) {
    text_append(out->crs, sizeof out->crs, "EPSG:%d", projected);
  } else if (definition.Model == ModelTypeProjected || projected != 0) {
    spell_projection(context, &definition, out);
  }
}

/* With a vertical system, the third numbers of the pixel scale and of the tie point scale and shift the values. */
static void read_vertical_system(TIFF *tiff, GTIF *keys, void *context, geotiff_tags *out) {
  const int system = code_of(keys, VerticalCSTypeGeoKey);
  const int unit = code_of(keys, VerticalUnitsGeoKey);
  double metres = 0, *scales = NULL, *tie = NULL;
  uint16_t scale_count = 0, tie_count = 0;
  out->has_vertical_unit = is_epsg(system) || is_epsg(unit);
  if (is_epsg(system)) out->vertical_unit = projection_height_unit(system);
  if (is_epsg(unit) && GTIFGetUOMLengthInfoEx(context, unit, NULL, &metres) && metres > 0)
    out->vertical_unit = copysign(metres, out->vertical_unit);
  if (system == 0 || !TIFFGetField(tiff, TIFFTAG_GEOPIXELSCALE, &scale_count, &scales)) return;
  if (!TIFFGetField(tiff, TIFFTAG_GEOTIEPOINTS, &tie_count, &tie) || scale_count < 3 || tie_count < 6 || scales[2] == 0)
    return;
  out->scale = scales[2];
  out->offset = tie[5] - tie[2] * scales[2];
}

static void stay_quiet(GTIF *keys, int level, const char *format, ...) {
  (void)keys;
  (void)level;
  (void)format;
}

status geotiff_read_tags(const char *path, TIFF *tiff, geotiff_tags *out, error *err) {
  uint32_t columns = 0, rows = 0;
  TIFFGetField(tiff, TIFFTAG_IMAGEWIDTH, &columns);
  TIFFGetField(tiff, TIFFTAG_IMAGELENGTH, &rows);
  *out = (geotiff_tags){.pixels.counts = {columns, rows}, .scale = 1, .vertical_unit = 1};
  GTIF *keys = GTIFNewEx(tiff, stay_quiet, NULL);
  if (keys == NULL)
    return fail_at(err, BAD_INPUT, path, 0, "its GeoTIFF keys are damaged; fetch or write the file again");
  PJ_CONTEXT *context = GTIFGetPROJContext(keys, true, NULL);
  proj_log_level(context, PJ_LOG_NONE);
  /* libgeotiff also makes contexts of its own, which copy the default one. */
  const PJ_LOG_LEVEL old_level = proj_log_level(NULL, PJ_LOG_NONE);
  read_system(keys, context, &out->system);
  read_vertical_system(tiff, keys, context, out);
  proj_log_level(NULL, old_level);
  const status st = place_pixels(path, keys, &out->pixels, err);
  GTIFFree(keys);
  return st == OK ? read_gdal_tags(path, tiff, out, err) : st;
}
