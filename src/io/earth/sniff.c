#include "earth/sniff.h"

#include <errno.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

enum { SNIFFED_BYTES = 1024 };

static bool starts(const char *text, const char *signature) { return strncmp(text, signature, strlen(signature)) == 0; }

status sniff_format(const char *path, file_format *out, error *err) {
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
  if (starts(text, "II*") || starts(text, "MM*") || starts(text, "II+") || starts(text, "MM+")) {
    return fail_at(err, BAD_INPUT, path, 0, "is a TIFF; convert it with `gdal_translate -of netCDF`");
  }
  if (starts(text, "\x1F\x8B") || starts(text, "PK\x03\x04")) {
    return fail_at(err, BAD_INPUT, path, 0, "is a compressed archive; unpack it");
  }
  const bool netcdf = starts(text, "\x89HDF") || (starts(text, "CDF") && text[3] >= 1 && text[3] <= 5);
  const bool esri = strcasestr(text, "ncols") != NULL || strcasestr(text, "llcorner") != NULL;
  *out = netcdf ? FORMAT_NETCDF : esri ? FORMAT_ESRI : FORMAT_ROWS;
  return OK;
}
