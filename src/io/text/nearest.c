#include "text/nearest.h"

#include "base/numbers.h"

#include <ctype.h>
#include <stdbool.h>
#include <string.h>

enum { LONGEST_WORD = 64, SHORTEST_PART = 3, LETTERS_PER_MISTAKE = 3 };

static bool same_letter(char a, char b) { return tolower((unsigned char)a) == tolower((unsigned char)b); }

/* Insertions, deletions, changes and swaps of neighbours that turn a into b, whatever their case. */
static int edit_distance(const char *a, int rows, const char *b, int columns) {
  int d[LONGEST_WORD + 1][LONGEST_WORD + 1] = {{0}};
  for (int i = 0; i <= rows; i++) d[i][0] = i;
  for (int j = 0; j <= columns; j++) d[0][j] = j;
  for (int i = 1; i <= rows; i++) {
    for (int j = 1; j <= columns; j++) {
      d[i][j] = min_int(min_int(d[i - 1][j], d[i][j - 1]) + 1, d[i - 1][j - 1] + !same_letter(a[i - 1], b[j - 1]));
      if (i > 1 && j > 1 && same_letter(a[i - 1], b[j - 2]) && same_letter(a[i - 2], b[j - 1])) {
        d[i][j] = min_int(d[i][j], d[i - 2][j - 2] + 1);
      }
    }
  }
  return d[rows][columns];
}

void nearest_offer(nearest_word *n, const char *candidate) {
  if (strlen(n->word) > LONGEST_WORD || strlen(candidate) > LONGEST_WORD) return;
  const int length = (int)strlen(n->word);
  const int other = (int)strlen(candidate);
  const int distance = edit_distance(n->word, length, candidate, other);
  const bool contained =
      min_int(length, other) >= SHORTEST_PART && (strcasestr(candidate, n->word) || strcasestr(n->word, candidate));
  if ((contained || distance <= (other + 1) / LETTERS_PER_MISTAKE) && (n->best == NULL || distance < n->distance)) {
    n->best = candidate;
    n->distance = distance;
  }
}
