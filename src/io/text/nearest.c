#include "text/nearest.h"

#include <ctype.h>
#include <stdbool.h>
#include <string.h>

enum { LONGEST_WORD = 64 };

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
