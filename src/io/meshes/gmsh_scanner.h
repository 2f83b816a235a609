/* Reads the numbers and words of a Gmsh file, as text or as binary. The first failure sticks: after it, every call
 * does nothing and returns 0, so callers need to look at `st` only in loops and before they use a value as an index. */
#pragma once

#include "base/error.h"

#include <stdbool.h>
#include <stddef.h>

typedef struct gmsh_scanner {
  const char *path, *start, *at, *end; /* *end is 0. */
  bool binary;                         /* How the next number is stored. */
  bool swapped;                        /* Binary numbers have the other byte order. */
  int size_bytes;                      /* The width of a binary count or id. */
  status st;
  error *err;
} gmsh_scanner;

typedef struct gmsh_word {
  const char *text;
  int length;
} gmsh_word;

/* Fails with BAD_INPUT at the current line. */
__attribute__((format(printf, 2, 3))) void scan_refuse(gmsh_scanner *s, const char *format, ...);

/* alloc_grow(), whose failure sticks too. Returns the array to keep in either case. */
void *scan_grow(gmsh_scanner *s, void *array, int64_t *capacity, int64_t count, size_t size);

gmsh_word scan_word(gmsh_scanner *s);   /* Empty at the end of the file. */
gmsh_word scan_quoted(gmsh_scanner *s); /* A name in quotes on this line, without them. */
bool word_is(gmsh_word word, const char *text);

int32_t scan_int(gmsh_scanner *s);
int64_t scan_size(gmsh_scanner *s);  /* Not negative. */
int64_t scan_count(gmsh_scanner *s); /* A size, of items that the rest of the file could hold. */
double scan_double(gmsh_scanner *s);

/* Says how the numbers that follow are stored. Binary ones start on the next line. */
void scan_switch(gmsh_scanner *s, bool binary);

/* Passes the line that ends the section, which must come next unless `skip` is set. Switches to text. */
void scan_end_section(gmsh_scanner *s, gmsh_word section, bool skip);
