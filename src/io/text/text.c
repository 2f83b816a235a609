#include "text/text.h"

#include "base/alloc.h"

#include <ctype.h>
#include <errno.h>
#include <iconv.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_WORD = 64, CHUNK = 1 << 16 };

/* Reads to the end rather than asking for the size, so that a pipe works too. */
static status read_bytes(const char *path, int max_mib, char **bytes, size_t *size, error *err) {
  FILE *file = fopen(path, "rb");
  if (file == NULL) return fail_at(err, BAD_INPUT, path, 0, "cannot open: %s", strerror(errno));
  const size_t limit = (size_t)max_mib << 20;
  status st = OK;
  int64_t capacity = 0;
  do {
    char *grown = alloc_grow(*bytes, &capacity, (int64_t)*size + CHUNK, 1);
    if (grown == NULL) {
      st = fail_memory(err);
      break;
    }
    *bytes = grown;
    *size += fread(grown + *size, 1, CHUNK, file);
    if (ferror(file)) st = fail_at(err, BAD_INPUT, path, 0, "cannot read: %s", strerror(errno));
    if (*size > limit) st = fail_at(err, BAD_INPUT, path, 0, "is over the limit of %d MiB for such a file", max_mib);
  } while (st == OK && !feof(file));
  fclose(file);
  return st;
}

/* Drops a byte-order mark and unifies line ends, in place. Stops at a zero byte. Returns the last line's number. */
static int64_t tidy(char *text) {
  int64_t line = 1;
  const char *from = strncmp(text, "\xEF\xBB\xBF", 3) == 0 ? text + 3 : text;
  for (; *from != '\0'; from++, text++) {
    if (from[0] == '\r' && from[1] == '\n') from++;
    *text = (char)(*from == '\r' ? '\n' : *from);
    line += *text == '\n';
  }
  *text = '\0';
  return line;
}

static status decode(const char *path, char *bytes, size_t size, char **out, error *err) {
  const bool wide = size >= 2 && (memcmp(bytes, "\xFF\xFE", 2) == 0 || memcmp(bytes, "\xFE\xFF", 2) == 0);
  iconv_t converter = iconv_open("UTF-8", wide ? "UTF-16" : "UTF-8");
  if ((intptr_t)converter == -1) return fail_at(err, FAILED, path, 0, "cannot decode: %s", strerror(errno));
  size_t room = 2 * size;
  char *text = calloc(room + 1, 1), *end = text;
  const bool whole = text != NULL && iconv(converter, &bytes, &size, &end, &room) != (size_t)-1;
  iconv_close(converter);
  if (text == NULL) return fail_memory(err);
  const bool binary = text + strlen(text) != end;
  const int64_t line = tidy(text);
  if (!whole || binary) {
    free(text);
    return fail_at(err, BAD_INPUT, path, line, "this line is not UTF-8 text; save the file as plain text in UTF-8");
  }
  *out = text;
  return OK;
}

status text_load(const char *path, int max_mib, char **out, error *err) {
  char *bytes = NULL;
  size_t size = 0;
  status st = read_bytes(path, max_mib, &bytes, &size, err);
  if (st == OK) st = decode(path, bytes, size, out, err);
  free(bytes);
  return st;
}

/* Most numbers have so few digits that they and their power of ten are exact, and one operation rounds as strtod does.
 */
static bool short_number(const char *text, double *out) {
  static const double powers[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,  1e8,  1e9,  1e10, 1e11,
                                  1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
  const char *c = text + (*text == '-');
  int64_t mantissa = 0;
  int digits = 0, exponent = 0;
  for (bool point = false; digits < 15 && ((*c >= '0' && *c <= '9') || (*c == '.' && !point)); c++) {
    if (*c != '.') mantissa = 10 * mantissa + (*c - '0'), digits++, exponent -= point;
    point |= *c == '.';
  }
  if ((*c == 'e' || *c == 'E') && (c[1] == '+' || c[1] == '-') && isdigit((unsigned char)c[2]) &&
      isdigit((unsigned char)c[3])) {
    exponent += (c[1] == '-' ? -1 : 1) * (10 * (c[2] - '0') + (c[3] - '0'));
    c += 4;
  }
  if (*c != '\0' || digits == 0 || abs(exponent) > 22) return false;
  const double size = exponent < 0 ? (double)mantissa / powers[-exponent] : (double)mantissa * powers[exponent];
  *out = *text == '-' ? -size : size;
  return true;
}

bool text_number(const char *text, double *out) {
  if (short_number(text, out)) return true;
  char copy[LONGEST_WORD + 1], *end = NULL;
  const size_t length = strlen(text);
  if (length == 0 || length > LONGEST_WORD || strspn(text, "0123456789+-.eEdD") != length) return false;
  memcpy(copy, text, length + 1);
  char *exponent = strpbrk(copy, "dD");
  if (exponent != NULL) *exponent = 'e';
  *out = strtod(copy, &end);
  return *end == '\0' && isfinite(*out);
}

char *path_join(const char *directory, const char *name) {
  const size_t length = strlen(directory);
  char *path = NULL;
  return asprintf(&path, "%s%s%s", directory, length > 0 && directory[length - 1] == '/' ? "" : "/", name) < 0 ? NULL
                                                                                                               : path;
}

char *path_beside(const char *file, const char *path) {
  const char *slash = strrchr(file, '/');
  if (slash == NULL || path[0] == '/') return strdup(path);
  char *joined = NULL;
  return asprintf(&joined, "%.*s/%s", (int)(slash - file), file, path) < 0 ? NULL : joined;
}

static size_t smaller(size_t a, size_t b) { return a < b ? a : b; }

static bool same_letter(char a, char b) { return tolower((unsigned char)a) == tolower((unsigned char)b); }

/* Insertions, deletions, changes and swaps of neighbours that turn a into b, whatever their case. */
static size_t edit_distance(const char *a, size_t rows, const char *b, size_t columns) {
  size_t d[LONGEST_WORD + 1][LONGEST_WORD + 1] = {{0}};
  for (size_t i = 0; i <= rows; i++) d[i][0] = i;
  for (size_t j = 0; j <= columns; j++) d[0][j] = j;
  for (size_t i = 1; i <= rows; i++) {
    for (size_t j = 1; j <= columns; j++) {
      d[i][j] = smaller(smaller(d[i - 1][j], d[i][j - 1]) + 1, d[i - 1][j - 1] + !same_letter(a[i - 1], b[j - 1]));
      if (i > 1 && j > 1 && same_letter(a[i - 1], b[j - 2]) && same_letter(a[i - 2], b[j - 1])) {
        d[i][j] = smaller(d[i][j], d[i - 2][j - 2] + 1);
      }
    }
  }
  return d[rows][columns];
}

void nearest_offer(nearest_word *n, const char *candidate) {
  const size_t length = strlen(n->word), other = strlen(candidate);
  if (length > LONGEST_WORD || other > LONGEST_WORD) return;
  const size_t distance = edit_distance(n->word, length, candidate, other);
  const bool contained =
      smaller(length, other) >= 3 && (strcasestr(candidate, n->word) || strcasestr(n->word, candidate));
  if ((contained || distance <= (other + 1) / 3) && (n->best == NULL || distance < n->distance)) {
    n->best = candidate;
    n->distance = distance;
  }
}

void text_append(char *buffer, size_t size, const char *format, ...) {
  const size_t used = strlen(buffer);
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(buffer + used, size - used, format, arguments);
  va_end(arguments);
}
