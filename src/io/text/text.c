#include "text/text.h"

#include "base/alloc.h"
#include "base/numbers.h"

#include <errno.h>
#include <iconv.h>
#include <limits.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_NUMBER = 64, CHUNK = 1 << 16 };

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

/* Appends the `*left` bytes at `*from` to `*to` as UTF-8, up to the first that is not of the encoding, and moves all
 * three on. `*to` has room for twice as many. */
static status convert(const char *encoding, const char **from, size_t *left, char **to, error *err) {
  iconv_t converter = iconv_open("UTF-8", encoding);
  if ((intptr_t)converter == -1) return fail(err, FAILED, "cannot decode %s: %s", encoding, strerror(errno));
  size_t room = 2 * *left;
  iconv(converter, (char **)from, left, to, &room);
  iconv_close(converter);
  return OK;
}

static status decode(const char *path, const char *bytes, size_t size, char **out, error *err) {
  char *text = calloc(2 * size + 1, 1);
  if (text == NULL) return fail_memory(err);
  char *end = text;
  status st = convert(text_is_utf16(bytes, size) ? "UTF-16" : "UTF-8", &bytes, &size, &end, err);
  const bool is_text = size == 0 && text + strlen(text) == end;
  const int64_t line = tidy(text);
  if (st == OK && !is_text)
    st = fail_at(err, BAD_INPUT, path, line, "this line is not UTF-8 text; save the file as plain text in UTF-8");
  if (st == OK) *out = text;
  if (st != OK) free(text);
  return st;
}

status text_copy_as_utf8(const char *text, char **out, error *err) {
  static const char replacement[] = "\uFFFD";
  size_t left = strlen(text);
  char *copy = calloc(strlen(replacement) * left + 1, 1);
  if (copy == NULL) return fail_memory(err);
  char *end = copy;
  status st = convert("UTF-8", &text, &left, &end, err);
  while (st == OK && left > 0) {
    end = stpcpy(end, replacement);
    text++;
    left--;
    st = convert("UTF-8", &text, &left, &end, err);
  }
  if (st == OK) *out = copy;
  if (st != OK) free(copy);
  return st;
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
  TRY(text_load_verbatim(path, max_mib, out, err));
  text_make_plain(*out);
  return OK;
}

/* Whether strtod takes all of the text. It would also take "inf", "nan" and hexadecimal, which are kept from it. */
static bool plain_number(const char *text, double *out) {
  if (*text == '\0' || text[strspn(text, "0123456789+-.eE")] != '\0') return false;
  char *end = NULL;
  *out = strtod(text, &end);
  return *end == '\0' && isfinite(*out);
}

bool text_number(const char *text, double *out) {
  static const char en_dash[] = "\u2013"; /* Which word processors make of a minus. */
  if (strlen(text) > LONGEST_NUMBER) return false;
  if (plain_number(text, out)) return true;
  char room[LONGEST_NUMBER + 1] = "";
  const bool has_dash = strncmp(text, en_dash, strlen(en_dash)) == 0;
  if (has_dash) text += strlen(en_dash);
  text_append(room, sizeof room, "%s%s", has_dash ? "-" : "", text);
  text_make_plain(room);
  char *number = room + strspn(room, " ");
  const size_t length = strcspn(number, " ");
  if (number[length + strspn(number + length, " ")] != '\0') return false;
  number[length] = '\0';
  char *exponent = strpbrk(number, "dD");
  if (exponent != NULL) *exponent = 'e';
  return plain_number(number, out);
}

void text_append(char *buffer, size_t size, const char *format, ...) {
  const size_t used = strlen(buffer);
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(buffer + used, size - used, format, arguments);
  va_end(arguments);
}
