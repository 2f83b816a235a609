#include "text/text.h"

#include "base/alloc.h"
#include "base/numbers.h"

#include <ctype.h>
#include <errno.h>
#include <iconv.h>
#include <limits.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_NUMBER = 64, CHUNK = 1 << 16, EXACT_DIGITS = 15, LAST_EXACT_POWER = 22 };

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

size_t text_look_alike(const char *at, char *plain) {
  static const struct {
    const char *typeset;
    char plain;
  } table[] = {{"\u00A0", ' '}, {"\u2002", ' '}, {"\u2003", ' '}, {"\u2007", ' '},  {"\u2009", ' '},
               {"\u202F", ' '}, {"\u3000", ' '}, {"\u2212", '-'}, {"\u200B", '\0'}, {TEXT_UTF8_MARK, '\0'}};
  *plain = *at;
  for (int i = 0; i < COUNT_OF(table) && (unsigned char)*at > SCHAR_MAX; i++) {
    const size_t length = strlen(table[i].typeset);
    if (strncmp(at, table[i].typeset, length) != 0) continue;
    *plain = table[i].plain;
    return length;
  }
  return 1;
}

void text_make_plain(char *text) {
  for (const char *from = text; *from != '\0';) {
    char c = '\0';
    from += text_look_alike(from, &c);
    if (c != '\0') *text++ = c;
  }
  *text = '\0';
}

/* Drops a byte-order mark and unifies line ends, in place. Stops at a zero byte. Returns the last line's number. */
static int64_t tidy(char *text) {
  int64_t line = 1;
  const char *from = text;
  if (strncmp(from, TEXT_UTF8_MARK, strlen(TEXT_UTF8_MARK)) == 0) from += strlen(TEXT_UTF8_MARK);
  for (; *from != '\0'; from++) {
    if (from[0] == '\r' && from[1] == '\n') from++;
    *text = (char)(*from == '\r' ? '\n' : *from);
    line += *text++ == '\n';
  }
  *text = '\0';
  return line;
}

bool text_is_utf16(const char *bytes, size_t size) {
  return size >= 2 && (memcmp(bytes, "\xFF\xFE", 2) == 0 || memcmp(bytes, "\xFE\xFF", 2) == 0);
}

static status decode(const char *path, char *bytes, size_t size, char **out, error *err) {
  iconv_t converter = iconv_open("UTF-8", text_is_utf16(bytes, size) ? "UTF-16" : "UTF-8");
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

status text_load_verbatim(const char *path, int max_mib, char **out, error *err) {
  char *bytes = NULL;
  size_t size = 0;
  status st = read_bytes(path, max_mib, &bytes, &size, err);
  if (st == OK) st = decode(path, bytes, size, out, err);
  free(bytes);
  return st;
}

status text_load(const char *path, int max_mib, char **out, error *err) {
  const status st = text_load_verbatim(path, max_mib, out, err);
  if (st == OK) text_make_plain(*out);
  return st;
}

/* A fast path for large grids. Most numbers have so few digits that they and their power of ten are exact in a double,
 * and then one multiplication or division rounds as strtod does. */
static bool short_number(const char *text, double *out) {
  static const double powers[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,  1e8,  1e9,  1e10, 1e11,
                                  1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
  const char *c = text + (*text == '-');
  int64_t mantissa = 0;
  int digits = 0, exponent = 0;
  for (bool point = false; digits < EXACT_DIGITS && ((*c >= '0' && *c <= '9') || (*c == '.' && !point)); c++) {
    if (*c == '.') {
      point = true;
    } else {
      mantissa = 10 * mantissa + (*c - '0');
      digits++;
      exponent -= point;
    }
  }
  if ((*c == 'e' || *c == 'E') && (c[1] == '+' || c[1] == '-') && isdigit((unsigned char)c[2]) &&
      isdigit((unsigned char)c[3])) {
    exponent += (c[1] == '-' ? -1 : 1) * (10 * (c[2] - '0') + (c[3] - '0'));
    c += 4;
  }
  if (*c != '\0' || digits == 0 || abs(exponent) > LAST_EXACT_POWER) return false;
  const double size = exponent < 0 ? (double)mantissa / powers[-exponent] : (double)mantissa * powers[exponent];
  *out = *text == '-' ? -size : size;
  return true;
}

bool text_number(const char *text, double *out) {
  static const char en_dash[] = "\u2013"; /* Which word processors make of a minus. */
  if (short_number(text, out)) return true;
  char room[LONGEST_NUMBER + 1] = "", *end = NULL;
  if (strlen(text) > LONGEST_NUMBER) return false;
  const bool has_dash = strncmp(text, en_dash, strlen(en_dash)) == 0;
  text_append(room, sizeof room, "%s%s", has_dash ? "-" : "", has_dash ? text + strlen(en_dash) : text);
  text_make_plain(room);
  char *copy = room + strspn(room, " ");
  const size_t length = strspn(copy, "0123456789+-.eEdD");
  if (length == 0 || copy[length + strspn(copy + length, " ")] != '\0') return false;
  copy[length] = '\0';
  char *exponent = strpbrk(copy, "dD");
  if (exponent != NULL) *exponent = 'e';
  *out = strtod(copy, &end);
  return *end == '\0' && isfinite(*out);
}

void text_append(char *buffer, size_t size, const char *format, ...) {
  const size_t used = strlen(buffer);
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(buffer + used, size - used, format, arguments);
  va_end(arguments);
}
