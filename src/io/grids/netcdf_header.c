#include "grids/netcdf_header.h"

#include <stdio.h>
#include <string.h>

enum { WORD = 4 };

typedef struct header {
  FILE *file;
  uint64_t left; /* Bytes. */
  uint64_t count_bytes, offset_bytes;
  bool damaged;
} header;

static bool take(header *h, uint64_t count, uint64_t each) {
  h->damaged |= count > h->left / each;
  if (!h->damaged) h->left -= count * each;
  return !h->damaged;
}

static uint64_t read_number(header *h, uint64_t bytes) {
  uint64_t value = 0;
  for (uint64_t i = 0; i < bytes && take(h, 1, 1); i++) value = value << 8 | (uint8_t)getc(h->file);
  return value;
}

/* values = count item... padding */
static void skip_values(header *h, uint64_t each) {
  const uint64_t count = read_number(h, h->count_bytes);
  if (!take(h, count, each)) return;
  h->damaged = fseek(h->file, (long)(count * each), SEEK_CUR) != 0;
  read_number(h, (WORD - count * each % WORD) % WORD);
}

/* Returns the bytes in a value. */
static uint64_t read_type(header *h) {
  static const uint64_t sizes[] = {0, 1, 1, 2, 4, 4, 8, 1, 2, 4, 8, 8};
  const uint64_t type = read_number(h, WORD);
  h->damaged |= type == 0 || type >= sizeof sizes / sizeof *sizes;
  return h->damaged ? 1 : sizes[type];
}

/* list = tag count (name item)... */
static void skip_list(header *h, void (*skip_item)(header *)) {
  read_number(h, WORD);
  for (uint64_t left = read_number(h, h->count_bytes); left > 0 && !h->damaged; left--) {
    skip_values(h, 1);
    skip_item(h);
  }
}

/* dimension = length */
static void skip_dimension(header *h) { read_number(h, h->count_bytes); }

/* attribute = type values */
static void skip_attribute(header *h) { skip_values(h, read_type(h)); }

/* variable = dimensions attributes type size offset */
static void skip_variable(header *h) {
  skip_values(h, h->count_bytes);
  skip_list(h, skip_attribute);
  read_type(h);
  read_number(h, h->count_bytes);
  read_number(h, h->offset_bytes);
}

/* header = "CDF" version records dimensions attributes variables */
bool netcdf_header_is_damaged(const char *path, int64_t size) {
  header h = {.file = fopen(path, "rb"), .left = (uint64_t)size};
  if (h.file == NULL) return false;
  char magic[WORD];
  if (fread(magic, 1, WORD, h.file) == WORD && memcmp(magic, "CDF", 3) == 0 && take(&h, 1, WORD)) {
    h.count_bytes = magic[3] == 5 ? 2 * WORD : WORD;
    h.offset_bytes = magic[3] == 1 ? WORD : 2 * WORD;
    read_number(&h, h.count_bytes);
    skip_list(&h, skip_dimension);
    skip_list(&h, skip_attribute);
    skip_list(&h, skip_variable);
  }
  fclose(h.file);
  return h.damaged;
}
