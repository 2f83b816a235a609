#include "text/words.h"

#include "text/text.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { DECODED_MAX_MIB = 256 };

static status reopen_decoded(const char *path, words *w, error *err) {
  TRY(text_load(path, DECODED_MAX_MIB, &w->decoded, err));
  fclose(w->file);
  w->file = fmemopen(w->decoded, strlen(w->decoded), "r");
  return w->file != NULL ? OK : fail_memory(err);
}

status words_open(const char *path, int max_gib, words *out, error *err) {
  *out = (words){0};
  struct stat facts;
  if (stat(path, &facts) != 0) return fail_at(err, BAD_INPUT, path, 0, "cannot open: %s", strerror(errno));
  if (!S_ISREG(facts.st_mode)) return fail_at(err, BAD_INPUT, path, 0, "is read twice, so it must be a plain file");
  if (facts.st_size > (int64_t)max_gib << 30)
    return fail_at(err, BAD_INPUT, path, 0, "is over the limit of %d GiB for such a file", max_gib);
  out->file = fopen(path, "rb");
  if (out->file == NULL) return fail_at(err, BAD_INPUT, path, 0, "cannot open: %s", strerror(errno));
  char mark[sizeof TEXT_UTF8_MARK] = "";
  const size_t length = fread(mark, 1, sizeof mark - 1, out->file);
  if (text_is_utf16(mark, length)) TRY(reopen_decoded(path, out, err));
  const int64_t start = strcmp(mark, TEXT_UTF8_MARK) == 0 ? (int64_t)length : 0;
  words_seek(out, (words_mark){.offset = start, .line = 1});
  return OK;
}

/* Reads the rest of a character of UTF-8. Gives the plain one for a look-alike, and a blank for one of no width. */
static int finish_character(words *w, int first) {
  char bytes[5] = {(char)first}, plain = '\0';
  for (size_t i = 1; i + 1 < sizeof bytes; i++) {
    const int c = getc_unlocked(w->file);
    if (!text_continues_letter(c)) {
      ungetc(c, w->file);
      break;
    }
    bytes[i] = (char)c;
    w->next.offset++;
  }
  text_look_alike(bytes, &plain);
  return plain != '\0' ? (unsigned char)plain : ' ';
}

/* Gives '\n' for any line end. */
static int next_character(words *w) {
  const int c = getc_unlocked(w->file);
  w->next.offset += c != EOF;
  if (c > SCHAR_MAX) return finish_character(w, c);
  if (c != '\r' && c != '\n') return c;
  if (c == '\r') {
    const int second = getc_unlocked(w->file);
    w->next.offset += second == '\n';
    if (second != '\n') ungetc(second, w->file);
  }
  w->next.line++;
  return '\n';
}

static bool separates(int c) { return c == ' ' || c == '\n' || c == '\t' || c == ',' || c == ';' || c == '#'; }

static void skip_line(words *w) {
  for (int c = 0; c != '\n' && c != EOF;) c = next_character(w);
}

bool words_next(words *w) {
  size_t length = 0;
  for (int c = 0; c != EOF;) {
    if (length == 0) w->at = w->next;
    c = next_character(w);
    const bool ends = c == EOF || separates(c);
    if (!ends && length + 1 < sizeof w->word) w->word[length++] = (char)(c > ' ' && c < 127 ? c : '?');
    if (c == '#') skip_line(w);
    if (ends && length > 0) break;
  }
  w->word[length] = '\0';
  return length > 0;
}

void words_seek(words *w, words_mark mark) {
  fseeko(w->file, mark.offset, SEEK_SET);
  w->next = mark;
}

void words_close(words *w) {
  if (w->file != NULL) fclose(w->file);
  free(w->decoded);
  *w = (words){0};
}
