/* What the readers of text files share: loading, numbers, and text for messages. */
#pragma once

#include "base/error.h"

#include <stdbool.h>
#include <stddef.h>

/* Reads a UTF-8 file, or a UTF-16 one with a byte-order mark, of at most `max_mib` MiB. The result is UTF-8 with no
 * mark, no look-alikes and "\n" for every line end, and is released with free(). */
status text_load(const char *path, int max_mib, char **out, error *err);

/* The same with its look-alikes left in, for a file that has paths. */
status text_load_verbatim(const char *path, int max_mib, char **out, error *err);

/* A copy, released with free(), in which each byte that is no UTF-8 has become U+FFFD. */
status text_copy_as_utf8(const char *text, char **out, error *err);

/* One more than it has line ends. */
int64_t text_count_lines(const char *text);

/* Text that was pasted from a page has look-alikes: no-break spaces, Unicode's minus, and marks of no width. Gives the
 * plain character for the one at `at`, or '\0' for none, and returns its bytes. Any other byte stands for itself. */
size_t text_look_alike(const char *at, char *plain);

/* Replaces them all, in place. */
void text_make_plain(char *text);

/* The byte-order mark of UTF-8, and whether `size` bytes start with one of UTF-16. */
#define TEXT_UTF8_MARK "\xEF\xBB\xBF"
bool text_is_utf16(const char *bytes, size_t size);

/* Whether a byte of UTF-8 belongs to the character before it. */
static inline bool text_continues_letter(int byte) { return (byte & 0xC0) == 0x80; }

/* Whether all of `text` is one finite decimal number. The exponent may be Fortran's D, and look-alikes are read. */
bool text_number(const char *text, double *out);

/* Adds to the text in a buffer of `size` bytes, cutting what does not fit. */
__attribute__((format(printf, 3, 4))) void text_append(char *buffer, size_t size, const char *format, ...);
