#include "text/text.h"

#include "base/alloc.h"
#include "base/numbers.h"
#include "text/decimal.h"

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

static bool is_ascii(char byte) { return (unsigned char)byte <= SCHAR_MAX; }

size_t text_look_alike(const char *at, char *plain) {
  static const struct {
    const char *typeset;
    char plain;
  } table[] = {{"\u00A0", ' '}, {"\u2002", ' '}, {"\u2003", ' '}, {"\u2007", ' '},  {"\u2009", ' '},
               {"\u202F", ' '}, {"\u3000", ' '}, {"\u2212", '-'}, {"\u200B", '\0'}, {TEXT_UTF8_MARK, '\0'}};
  *plain = *at;
  for (int i = 0; i < COUNT_OF(table) && !is_ascii(*at); i++) {
    const size_t length = strlen(table[i].typeset);
    if (strncmp(at, table[i].typeset, length) != 0) continue;
    *plain = table[i].plain;
    return length;
  }
  return 1;
}

void text_make_plain(char *text) {
  while (is_ascii(*text) && *text != '\0') text++;
  for (const char *from = text; *from != '\0';) {
    char c = *from;
    from += is_ascii(c) ? 1 : text_look_alike(from, &c);
    if (c != '\0') *text++ = c;
  }
  *text = '\0';
}

/* Drops a byte-order mark and unifies line ends, in place. Stops at a zero byte. */
static void tidy(char *text) {
  const char *from = text;
  if (strncmp(from, TEXT_UTF8_MARK, strlen(TEXT_UTF8_MARK)) == 0) from += strlen(TEXT_UTF8_MARK);
  while (*from != '\0') {
    const size_t length = strcspn(from, "\r");
    text = (char *)memmove(text, from, length) + length;
    from += length;
    if (*from == '\r' && *++from != '\n') *text++ = '\n';
  }
  *text = '\0';
}

int64_t text_count_lines(const char *text) {
  int64_t count = 1;
  for (const char *c = text; *c != '\0'; c++) count += *c == '\n';
  return count;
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
  tidy(text);
  if (st == OK && !is_text)
    st = fail_at(err, BAD_INPUT, path, text_count_lines(text),
                 "this line is not UTF-8 text; save the file as plain text in UTF-8");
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

/* Whether all of the text is a number. strtod would also take blanks, "inf", "nan" and hexadecimal. */
static bool plain_number(const char *text, double *out) {
  const char *first = text + (*text == '-' || *text == '+');
  const bool is_decimal = ((*first >= '0' && *first <= '9') || *first == '.') && first[1] != 'x' && first[1] != 'X';
  if (!is_decimal) return false;
  char *end = NULL;
  const double number = decimal_read(text, &end);
  if (*end != '\0' || end - text > LONGEST_NUMBER || !isfinite(number)) return false;
  *out = number;
  return true;
}

bool text_number(const char *text, double *out) {
  static const char en_dash[] = "\u2013"; /* Which word processors make of a minus. */
  if (plain_number(text, out)) return true;
  if (strlen(text) > LONGEST_NUMBER) return false;
  char room[LONGEST_NUMBER + 1] = "";
  const bool has_dash = strncmp(text, en_dash, strlen(en_dash)) == 0;
  if (has_dash) text += strlen(en_dash);
  stpcpy(stpcpy(room, has_dash ? "-" : ""), text);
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
