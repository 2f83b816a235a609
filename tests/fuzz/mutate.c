#include "mutate.h"

#include "base/numbers.h"

#include <ctype.h>
#include <stdbool.h>
#include <string.h>

typedef struct span {
  size_t start, length;
} span;

/* SplitMix64. */
static size_t draw(uint64_t *state, size_t limit) {
  uint64_t z = *state += UINT64_C(0x9e3779b97f4a7c15);
  z = (z ^ (z >> 30)) * UINT64_C(0xbf58476d1ce4e5b9);
  z = (z ^ (z >> 27)) * UINT64_C(0x94d049bb133111eb);
  return limit == 0 ? 0 : (size_t)((z ^ (z >> 31)) % limit);
}

static bool in_word(char c) { return isalnum((unsigned char)c) || (c != '\0' && strchr("_.+-", c) != NULL); }
static bool in_line(char c) { return c != '\n'; }

static span around(const bytes *file, size_t at, bool (*belongs)(char)) {
  span s = {at, 0};
  while (s.start > 0 && belongs(file->data[s.start - 1])) s.start--;
  while (s.start + s.length < file->size && belongs(file->data[s.start + s.length])) s.length++;
  return s;
}

/* A number if it finds one soon, since counts and sizes are where readers go wrong. */
static span some_number(const bytes *file, uint64_t *state) {
  size_t at = draw(state, file->size);
  for (int tries = 0; tries < 20 && at < file->size && !isdigit((unsigned char)file->data[at]); tries++) {
    at = draw(state, draw(state, file->size) + 1);
  }
  return around(file, at, in_word);
}

static span some_line(const bytes *file, uint64_t *state) {
  span s = around(file, draw(state, file->size), in_line);
  s.length += s.start + s.length < file->size;
  return s;
}

/* Puts `times` copies of the text, which may lie in the file, in place of a span. */
static void replace(bytes *file, span old, const char *text, size_t length, size_t times) {
  static bytes copy;
  if (file->size - old.length + times * length > MOST_BYTES) return;
  memcpy(copy.data, text, length);
  char *at = file->data + old.start;
  memmove(at + times * length, at + old.length, file->size - old.start - old.length);
  for (size_t i = 0; i < times; i++) memcpy(at + i * length, copy.data, length);
  file->size = file->size - old.length + times * length;
}

static void change(bytes *file, uint64_t *state) {
  static const char *const numbers[] = {
      "0",     "1",          "-1",          "2",          "3",     "0.5",   "-0",     "255",
      "65536", "2147483647", "-2147483649", "4294967296", "1e18",  "1e308", "-1e308", "1e-320",
      "1d-9",  "nan",        "inf",         ".inf",       "1e999", "1,5",   "",       "99999999999999999999"};
  static const char marks[] = "\n\r\t \"'#!%&*/\\,;:=|[]{}()<>$-.\xff\xc3";
  static const int32_t integers[] = {0, -1, 1, 4, 255, 65536, INT32_MAX, INT32_MIN};
  const size_t at = draw(state, file->size), one = at < file->size;
  const span word = around(file, at, in_word), other = around(file, draw(state, file->size), in_word);
  const span line = some_line(file, state), number = some_number(file, state);
  const char *edge = numbers[draw(state, COUNT_OF(numbers))], *mark = &marks[draw(state, sizeof marks)];
  const size_t many = (size_t)1 << draw(state, 14);
  switch (draw(state, 14)) {
  case 0: replace(file, (span){at, one}, &(char){(char)draw(state, 256)}, 1, 1); break;
  case 1: replace(file, (span){at, draw(state, 2) * one}, mark, 1, 1); break;
  case 2: replace(file, (span){at, 0}, mark, 1, many); break;
  case 3: replace(file, word, file->data + other.start, other.length, 1); break;
  case 4: replace(file, word, file->data + word.start, word.length, many); break;
  case 5: replace(file, line, "", 0, 0); break;
  case 6: replace(file, (span){some_line(file, state).start, 0}, file->data + line.start, line.length, 1); break;
  case 7: replace(file, line, file->data + line.start, line.length, 2 + draw(state, 80)); break;
  case 8: file->size = at; break;
  case 9:
    if (at + sizeof(int32_t) <= file->size)
      memcpy(file->data + at, &integers[draw(state, COUNT_OF(integers))], sizeof(int32_t));
    break;
  case 10: replace(file, (span){at, one}, "", 0, 0); break;
  default: replace(file, number, edge, strlen(edge), 1);
  }
}

void mutate(bytes *file, uint64_t seed) {
  for (size_t left = draw(&seed, 3) == 0 ? 2 + draw(&seed, 3) : 1; left > 0; left--) change(file, &seed);
}
