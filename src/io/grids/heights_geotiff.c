/* Heights from the first image of a GeoTIFF. Only the strips or tiles that the model needs are decoded. */
#include "grids/geotiff_tags.h"

#include "base/alloc.h"
#include "base/numbers.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <xtiffio.h>

enum { BLOCK_MAX_MIB = 1024 };

/* libtiff has one handler for all files. */
static _Thread_local char complaint[200];

__attribute__((format(printf, 2, 0))) static void keep_complaint(const char *module, const char *format,
                                                                 va_list arguments) {
  (void)module;
  vsnprintf(complaint, sizeof complaint, format, arguments);
}

static status refuse_damaged(const char *path, error *err) {
  return fail_at(err, BAD_INPUT, path, 0, "cannot be read as TIFF (%s); is it damaged or cut off?", complaint);
}

/* A block is a tile or a strip. */
typedef struct image {
  const char *path;
  TIFF *tiff;
  uint16_t bits, format; /* A mask has 1 bit. */
  int64_t block[2];      /* Its columns and rows. */
  int64_t bytes, row_bytes;
  void *samples; /* Of one block. */
  geotiff_tags tags;
} image;

static status check_samples(image *m, error *err) {
  uint16_t bands = 1, colours = PHOTOMETRIC_MINISBLACK;
  TIFFGetFieldDefaulted(m->tiff, TIFFTAG_SAMPLESPERPIXEL, &bands);
  TIFFGetFieldDefaulted(m->tiff, TIFFTAG_BITSPERSAMPLE, &m->bits);
  TIFFGetFieldDefaulted(m->tiff, TIFFTAG_SAMPLEFORMAT, &m->format);
  TIFFGetField(m->tiff, TIFFTAG_PHOTOMETRIC, &colours);
  if (bands != 1 || colours == PHOTOMETRIC_PALETTE) {
    return fail_at(
        err, BAD_INPUT, m->path, 0,
        "has several bands or colours, as a picture has; give one band of heights, as from `gdal_translate -b 1`");
  }
  const bool wide = m->bits == 32 || m->bits == 64;
  const bool whole = m->format == SAMPLEFORMAT_INT || m->format == SAMPLEFORMAT_UINT;
  if (m->format == SAMPLEFORMAT_IEEEFP ? wide : whole && (wide || m->bits == 8 || m->bits == 16)) return OK;
  return fail_at(
      err, BAD_INPUT, m->path, 0,
      "its samples, of %d bits, are of a kind that is not read; convert it with `gdal_translate -ot Float32`", m->bits);
}

static status make_room_for_block(image *m, error *err) {
  uint32_t columns = (uint32_t)m->tags.pixels.counts[0], rows = 0;
  if (TIFFIsTiled(m->tiff)) {
    TIFFGetField(m->tiff, TIFFTAG_TILEWIDTH, &columns);
    TIFFGetField(m->tiff, TIFFTAG_TILELENGTH, &rows);
  } else {
    TIFFGetFieldDefaulted(m->tiff, TIFFTAG_ROWSPERSTRIP, &rows);
    rows = (uint32_t)min_int64(rows, m->tags.pixels.counts[1]);
  }
  m->row_bytes = ((int64_t)columns * m->bits + 7) / 8;
  const double bytes = (double)m->row_bytes * rows;
  if (bytes == 0 || bytes > (double)BLOCK_MAX_MIB * (1 << 20)) {
    return fail_at(
        err, BAD_INPUT, m->path, 0,
        "has strips or tiles of %u x %u, and the limit is %d MiB; convert it with `gdal_translate -co TILED=YES`",
        columns, rows, BLOCK_MAX_MIB);
  }
  m->block[0] = columns;
  m->block[1] = rows;
  m->bytes = (int64_t)bytes;
  free(m->samples);
  m->samples = alloc_array(m->bytes, 1);
  return m->samples != NULL ? OK : fail_memory(err);
}

static double stored_at(const image *m, int64_t i) {
  const void *s = m->samples;
  if (m->format == SAMPLEFORMAT_IEEEFP) return m->bits == 32 ? ((const float *)s)[i] : ((const double *)s)[i];
  const bool is_signed = m->format == SAMPLEFORMAT_INT;
  switch (m->bits) {
  case 8: return is_signed ? ((const int8_t *)s)[i] : ((const uint8_t *)s)[i];
  case 16: return is_signed ? ((const int16_t *)s)[i] : ((const uint16_t *)s)[i];
  case 32: return is_signed ? (double)((const int32_t *)s)[i] : (double)((const uint32_t *)s)[i];
  default: return is_signed ? (double)((const int64_t *)s)[i] : (double)((const uint64_t *)s)[i];
  }
}

static double height_at(const image *m, int64_t i) {
  const geotiff_tags *t = &m->tags;
  const double stored = stored_at(m, i);
  const double height = stored * t->scale + t->offset;
  if (!t->has_no_data) return t->scale == 1 ? heights_mark_no_data(height) : height;
  const bool is_float = m->format == SAMPLEFORMAT_IEEEFP && m->bits == 32;
  const double no_data = is_float ? (float)t->no_data : t->no_data;
  return stored == no_data ? NAN : height;
}

static bool is_masked(const image *m, int64_t column, int64_t row) {
  return (((const uint8_t *)m->samples)[row * m->row_bytes + column / 8] & 0x80 >> column % 8) == 0;
}

/* The end of the run of nodes, from `first` on, that lie in one block. */
static int64_t end_of_run(const image *m, int d, int64_t first) {
  const raster *g = &m->tags.pixels;
  const int64_t block = raster_index(g, d, first) / m->block[d];
  int64_t end = first + 1;
  while (end < g->part.along[d].count && raster_index(g, d, end) / m->block[d] == block) end++;
  return end;
}

/* Fills the nodes from `first` up to `end` on both axes. A block that was never written has no data, or zeros. */
static status read_block(const image *m, const int64_t first[2], const int64_t end[2], grid *nodes, error *err) {
  const raster *g = &m->tags.pixels;
  const uint32_t column = (uint32_t)raster_index(g, 0, first[0]);
  const uint32_t row = (uint32_t)raster_index(g, 1, first[1]);
  const bool tiled = TIFFIsTiled(m->tiff);
  const uint32_t block = tiled ? TIFFComputeTile(m->tiff, column, row, 0, 0) : TIFFComputeStrip(m->tiff, row, 0);
  const bool is_written = TIFFGetStrileByteCount(m->tiff, block) > 0;
  if (is_written && (tiled ? TIFFReadEncodedTile : TIFFReadEncodedStrip)(m->tiff, block, m->samples, m->bytes) < 0)
    return refuse_damaged(m->path, err);
  const double unwritten = m->tags.has_no_data ? NAN : m->tags.offset;
  for (int64_t j = first[1]; j < end[1]; j++) {
    const int64_t y = raster_index(g, 1, j) % m->block[1];
    double *values = nodes->values + j * nodes->axes[0].count;
    for (int64_t i = first[0]; i < end[0]; i++) {
      const int64_t x = raster_index(g, 0, i) % m->block[0];
      if (m->bits > 1) values[i] = is_written ? height_at(m, y * m->block[0] + x) : unwritten;
      if (m->bits == 1 && (!is_written || is_masked(m, x, y))) values[i] = NAN;
    }
  }
  return OK;
}

static status read_blocks(const image *m, grid *nodes, error *err) {
  int64_t first[2], end[2] = {0};
  for (first[1] = 0; first[1] < nodes->axes[1].count; first[1] = end[1]) {
    end[1] = end_of_run(m, 1, first[1]);
    for (first[0] = 0; first[0] < nodes->axes[0].count; first[0] = end[0]) {
      end[0] = end_of_run(m, 0, first[0]);
      TRY(read_block(m, first, end, nodes, err));
    }
  }
  return OK;
}

static status read_image(const grid_request *r, image *m, heights *out, error *err) {
  geotiff_tags *t = &m->tags;
  TRY(check_samples(m, err));
  TRY(geotiff_read_tags(r->path, m->tiff, t, err));
  out->height_unit = t->vertical_unit;
  out->has_height_unit = t->has_vertical_unit;
  if (unit_is_given(t->unit)) TRY(heights_set_unit(r, "band 1", t->unit, t->vertical_unit < 0, out, err));
  TRY(raster_open(r, &t->system, &t->pixels, out, err));
  TRY(make_room_for_block(m, err));
  return read_blocks(m, &out->nodes, err);
}

/* In place of a value for no data, GDAL may write a further image with a bit for each pixel. */
static status apply_mask(image *m, grid *nodes, error *err) {
  while (TIFFReadDirectory(m->tiff)) {
    uint32_t kind = 0, columns = 0, rows = 0;
    TIFFGetField(m->tiff, TIFFTAG_SUBFILETYPE, &kind);
    TIFFGetField(m->tiff, TIFFTAG_IMAGEWIDTH, &columns);
    TIFFGetField(m->tiff, TIFFTAG_IMAGELENGTH, &rows);
    TIFFGetFieldDefaulted(m->tiff, TIFFTAG_BITSPERSAMPLE, &m->bits);
    if (kind != FILETYPE_MASK || m->bits != 1) continue;
    if (columns != m->tags.pixels.counts[0] || rows != m->tags.pixels.counts[1]) continue;
    TRY(make_room_for_block(m, err));
    return read_blocks(m, nodes, err);
  }
  return OK;
}

status heights_read_geotiff(const grid_request *r, heights *out, error *err) {
  const TIFFErrorHandler old_errors = TIFFSetErrorHandler(keep_complaint);
  const TIFFErrorHandler old_warnings = TIFFSetWarningHandler(NULL);
  image m = {.path = r->path, .tiff = XTIFFOpen(r->path, "rm")};
  status st = m.tiff != NULL ? read_image(r, &m, out, err) : refuse_damaged(r->path, err);
  if (st == OK) st = apply_mask(&m, &out->nodes, err);
  free(m.samples);
  if (m.tiff != NULL) XTIFFClose(m.tiff);
  TIFFSetErrorHandler(old_errors);
  TIFFSetWarningHandler(old_warnings);
  return st;
}
