/* Tiles of the Shuttle Radar Topography Mission: one degree square, with nodes on their edges. A tile has only heights,
 * in rows from the north, as big-endian integers of 16 bits. Its name gives its south-west corner. The tiles in one
 * folder are read as one grid round the globe, which has no data where a tile is absent. */
#include "grids/heights.h"

#include "base/alloc.h"
#include "text/path.h"
#include "text/text.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { VOID = -32768 };
enum { HALVED_COLUMNS = 1801, HALVED_ROWS = 3601 }; /* Of the tiles that are thinned beyond 50 degrees. */

enum { CORNER_LETTERS = sizeof "N37W122" - 1 };

static bool is_angle(const char *text, const char *letters, size_t digits) {
  return text[0] != '\0' && strchr(letters, text[0]) != NULL && strspn(text + 1, "0123456789") == digits;
}

/* Where a tile's name has its corner, or NULL. */
static const char *find_corner(const char *path) {
  for (const char *at = path_name(path); *at != '\0'; at++) {
    if (is_angle(at, "NSns", 2) && is_angle(at + 3, "EWew", 3)) return at;
  }
  return NULL;
}

/* The path of the tile with this corner, spelt like that of another. */
static file_path tile_beside(const char *path, int west, int south) {
  const char *corner = find_corner(path);
  const char *letters = islower((unsigned char)corner[0]) ? "nsew" : "NSEW";
  west = (west + 540) % 360 - 180;
  file_path tile = {""};
  text_append(tile.text, sizeof tile.text, "%.*s%c%02d%c%03d%s", (int)(corner - path), path, letters[south < 0],
              abs(south), letters[2 + (west < 0)], abs(west), corner + CORNER_LETTERS);
  return tile;
}

void heights_name_absent_tile(const char *path, const double place[2], error *err) {
  if (!(fabs(place[0]) <= 360 && fabs(place[1]) <= 90)) return;
  const file_path tile = tile_beside(path, (int)floor(place[0]), (int)floor(place[1]));
  if (access(tile.text, F_OK) == 0) return;
  text_append(err->message, sizeof err->message, "; or, unless that is open sea, put the tile %.100s beside this one",
              path_name(tile.text));
}

/* Its columns and rows. */
static status measure_tile(const char *path, int64_t counts[2], error *err) {
  struct stat facts;
  const int64_t bytes = stat(path, &facts) == 0 && S_ISREG(facts.st_mode) ? facts.st_size : 0;
  const bool is_halved = bytes == (int64_t)2 * HALVED_COLUMNS * HALVED_ROWS;
  counts[0] = is_halved ? HALVED_COLUMNS : llround(sqrt((double)bytes / 2));
  counts[1] = is_halved ? HALVED_ROWS : counts[0];
  if (2 * counts[0] * counts[1] == bytes && counts[0] >= 2) return OK;
  return fail_at(err, BAD_INPUT, path, 0,
                 "has %" PRId64 " bytes, which make no square of heights, as 1201 or 3601 a side; is it cut off?",
                 bytes);
}

static status read_rows(const char *path, FILE *file, const int corner[2], const int64_t counts[2], grid *nodes,
                        error *err) {
  const size_t length = (size_t)counts[0];
  unsigned char(*samples)[2] = alloc_array(counts[0], sizeof *samples);
  status st = samples != NULL ? OK : fail_memory(err);
  for (int64_t j = 0; j < nodes->axes[1].count && st == OK; j++) {
    const int64_t row = llround((corner[1] + 1 - nodes->axes[1].at[j]) * (double)(counts[1] - 1));
    if (row < 0 || row >= counts[1]) continue;
    if (fseeko(file, 2 * row * counts[0], SEEK_SET) != 0 || fread(samples, 2, length, file) != length)
      st = fail_at(err, BAD_INPUT, path, 0, "cannot read: %s", strerror(errno));
    for (int64_t i = 0; i < nodes->axes[0].count; i++) {
      const int64_t column = llround((nodes->axes[0].at[i] - corner[0]) * (double)(counts[0] - 1));
      if (column < 0 || column >= counts[0]) continue;
      const int16_t height = (int16_t)(samples[column][0] << 8 | samples[column][1]);
      if (height != VOID) nodes->values[j * nodes->axes[0].count + i] = height;
    }
  }
  free(samples);
  return st;
}

static status read_tile(const char *named, const int corner[2], const int64_t counts[2], grid *nodes, error *err) {
  const file_path tile = tile_beside(named, corner[0], corner[1]);
  if (access(tile.text, F_OK) != 0) return OK;
  int64_t own[2];
  TRY(measure_tile(tile.text, own, err));
  if (own[0] != counts[0] || own[1] != counts[1]) {
    return fail_at(err, BAD_INPUT, tile.text, 0,
                   "has other steps than its neighbour %.100s; give tiles of one kind, or join them with gdalwarp",
                   path_name(named));
  }
  FILE *file = fopen(tile.text, "rb");
  if (file == NULL) return fail_at(err, BAD_INPUT, tile.text, 0, "cannot open: %s", strerror(errno));
  const status st = read_rows(tile.text, file, corner, counts, nodes, err);
  fclose(file);
  return st;
}

status heights_read_srtm(const grid_request *r, heights *out, error *err) {
  if (find_corner(r->path) == NULL) {
    return fail_at(err, BAD_INPUT, r->path, 0,
                   "only its name tells where an SRTM tile lies; name it after its south-west corner, as N37W122.hgt");
  }
  if (r->map == NULL) {
    return fail_at(
        err, BAD_INPUT, r->path, 0,
        "is in degrees, and the config has no projection; add one, as `projection: {origin: [longitude, latitude]}`");
  }
  int64_t counts[2];
  TRY(measure_tile(r->path, counts, err));
  raster globe = {.counts = {360 * (counts[0] - 1), 180 * (counts[1] - 1) + 1},
                  .first = {-180, -90},
                  .steps = {1 / (double)(counts[0] - 1), 1 / (double)(counts[1] - 1)}};
  TRY(raster_open(r, &(grid_system){.unit = UNIT_DEGREES}, &globe, out, err));
  const grid_axis *x = &out->nodes.axes[0], *y = &out->nodes.axes[1];
  for (int south = (int)floor(y->at[0]); south <= y->at[y->count - 1]; south++) {
    for (int west = (int)floor(x->at[0]); west <= x->at[x->count - 1]; west++)
      TRY(read_tile(r->path, (int[]){west, south}, counts, &out->nodes, err));
  }
  return OK;
}
