#include "meshes/gmsh_scanner.h"

#include "base/alloc.h"
#include "text/decimal.h"

#include <ctype.h>
#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_WORD = 256, LONGEST_QUOTE = 32 };

#define DAMAGED "the file is damaged or cut short; write it again with Gmsh"

void scan_refuse(gmsh_scanner *s, const char *format, ...) {
  if (s->st != OK) return;
  char cause[sizeof s->err->message];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(cause, sizeof cause, format, arguments);
  va_end(arguments);
  int64_t line = 1;
  for (const char *c = s->start; c < s->at; c++) line += *c == '\n';
  const bool has_lines = memchr(s->start, 0, (size_t)(s->at - s->start)) == NULL;
  s->st = fail_at(s->err, BAD_INPUT, s->path, has_lines ? line : 0, "%s", cause);
}

void *scan_grow(gmsh_scanner *s, void *array, int64_t *capacity, int64_t count, size_t size) {
  void *grown = s->st == OK ? alloc_grow(array, capacity, count, size) : array;
  if (!grown && s->st == OK) s->st = fail_memory(s->err);
  return grown ? grown : array;
}

static bool is_space(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }

gmsh_word scan_word(gmsh_scanner *s) {
  if (s->st != OK) return (gmsh_word){"", 0};
  while (is_space(*s->at)) s->at++;
  gmsh_word word = {s->at, 0};
  for (; s->at < s->end && !is_space(*s->at) && word.length < LONGEST_WORD; s->at++) word.length++;
  return word;
}

bool word_is(gmsh_word word, const char *text) {
  return strlen(text) == (size_t)word.length && memcmp(word.text, text, (size_t)word.length) == 0;
}

static void refuse_word(gmsh_scanner *s, gmsh_word word, const char *expected) {
  char shown[LONGEST_QUOTE + 1] = {0};
  for (int i = 0; i < word.length && i < LONGEST_QUOTE; i++)
    shown[i] = isprint((unsigned char)word.text[i]) ? word.text[i] : (char)'?';
  if (word.length == 0) scan_refuse(s, "expected %s, but the file ends: " DAMAGED, expected);
  scan_refuse(s, "expected %s, but found `%s`: " DAMAGED, expected, shown);
}

gmsh_word scan_quoted(gmsh_scanner *s) {
  const gmsh_word first = scan_word(s);
  const char *close = first.text[0] == '"' ? first.text + 1 + strcspn(first.text + 1, "\"\n") : NULL;
  if (!close || *close != '"' || close - first.text > LONGEST_WORD) {
    refuse_word(s, first, "a name in quotes");
    return (gmsh_word){"", 0};
  }
  s->at = close + 1;
  return (gmsh_word){first.text + 1, (int)(close - first.text) - 1};
}

static void scan_bytes(gmsh_scanner *s, void *value, int size) {
  if (s->end - s->at < size) refuse_word(s, (gmsh_word){"", 0}, "a number");
  if (s->st != OK) return;
  for (int i = 0; i < size; i++) ((char *)value)[s->swapped ? size - 1 - i : i] = *s->at++;
}

static int64_t scan_integer(gmsh_scanner *s, int bytes, int64_t least, int64_t most) {
  int64_t value = 0;
  if (!s->binary) {
    const gmsh_word word = scan_word(s);
    char *rest;
    errno = 0;
    value = strtoll(word.text, &rest, 10);
    if (word.length == 0 || rest != word.text + word.length || errno != 0) refuse_word(s, word, "a whole number");
  } else if (bytes == sizeof value) {
    scan_bytes(s, &value, sizeof value);
  } else {
    int32_t narrow = 0;
    scan_bytes(s, &narrow, sizeof narrow);
    value = narrow;
  }
  if (value < least || value > most) scan_refuse(s, "the number %lld is out of range: " DAMAGED, (long long)value);
  return s->st == OK ? value : 0;
}

int32_t scan_int(gmsh_scanner *s) { return (int32_t)scan_integer(s, sizeof(int32_t), -INT32_MAX, INT32_MAX); }

int64_t scan_size(gmsh_scanner *s) { return scan_integer(s, s->size_bytes, 0, INT64_MAX); }

int64_t scan_count(gmsh_scanner *s) {
  const int64_t count = scan_size(s);
  if (count > (s->end - s->at) / 2)
    scan_refuse(s, "%lld items cannot fit in the %td bytes that are left: " DAMAGED, (long long)count, s->end - s->at);
  return s->st == OK ? count : 0;
}

double scan_double(gmsh_scanner *s) {
  double value = 0;
  if (s->binary) {
    scan_bytes(s, &value, sizeof value);
  } else {
    const gmsh_word word = scan_word(s);
    char *rest;
    value = decimal_read(word.text, &rest);
    if (word.length == 0 || rest != word.text + word.length) refuse_word(s, word, "a number");
  }
  return s->st == OK ? value : 0;
}

void scan_switch(gmsh_scanner *s, bool binary) {
  if (binary && !s->binary) {
    s->at += strcspn(s->at, "\n");
    s->at += s->at < s->end;
  }
  s->binary = binary;
}

void scan_end_section(gmsh_scanner *s, gmsh_word section, bool skip) {
  char last[LONGEST_WORD + sizeof "$End"];
  snprintf(last, sizeof last, "$End%.*s", section.length - 1, section.text + 1);
  s->binary = false;
  if (skip) {
    const char *found = memmem(s->at, (size_t)(s->end - s->at), last, strlen(last));
    s->at = found ? found : s->end;
  }
  const gmsh_word word = scan_word(s);
  if (!word_is(word, last)) refuse_word(s, word, skip ? "the end of a section" : last);
}
