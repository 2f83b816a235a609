#include "grids/sniff.h"

#include "base/numbers.h"
#include "grids/version1.h"

#include <ctype.h>
#include <errno.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

enum { SNIFFED_BYTES = 1024 };

static bool starts(const char *text, const char *signature) { return strncmp(text, signature, strlen(signature)) == 0; }

static file_format format_of(const char *path, const char *text) {
  static const char *const ascii_keys[] = {"ncols", "llcorner", "llcenter", "xlower"};
  const char *extension = strrchr(path, '.');
  if (extension != NULL && strcasecmp(extension, ".hgt") == 0) return FORMAT_SRTM;
  if (starts(text, "II*") || starts(text, "MM*") || starts(text, "II+") || starts(text, "MM+")) return FORMAT_GEOTIFF;
  if (starts(text, "\x89HDF") || (starts(text, "CDF") && text[3] >= 1 && text[3] <= 5)) return FORMAT_NETCDF;
  for (int i = 0; i < COUNT_OF(ascii_keys); i++) {
    if (strcasestr(text, ascii_keys[i]) != NULL) return FORMAT_ASCII_GRID;
  }
  const char *surfer = strstr(text, "DSAA");
  return surfer != NULL && !isalnum((unsigned char)surfer[4]) ? FORMAT_ASCII_GRID : FORMAT_ROWS;
}

status sniff_format(const char *path, bool as_version1, file_format *out, error *err) {
  struct stat facts;
  if (stat(path, &facts) == 0 && !S_ISREG(facts.st_mode))
    return fail_at(err, BAD_INPUT, path, 0, "is read twice, so it must be a plain file");
  FILE *file = fopen(path, "rb");
  if (file == NULL) return fail_at(err, BAD_INPUT, path, 0, "cannot open: %s", strerror(errno));
  char text[SNIFFED_BYTES + 1] = "";
  int used = 0;
  for (int i = 0, c = getc(file); i < SNIFFED_BYTES && c != EOF; i++, c = getc(file)) {
    if (c != 0) text[used++] = (char)c; /* So that UTF-16 can be searched. */
  }
  fclose(file);
  if (starts(text, "\x1F\x8B") || starts(text, "PK\x03\x04")) {
    return fail_at(err, BAD_INPUT, path, 0, "is a compressed archive; unpack it");
  }
  if (starts(text, "DSBB") || starts(text, "DSRB")) {
    return fail_at(err, BAD_INPUT, path, 0, "is a binary grid of Surfer's; save it as text, or convert it to GeoTIFF");
  }
  *out = format_of(path, text);
  if (as_version1 && *out != FORMAT_NETCDF) *out = version1_text_format(text);
  return OK;
}
