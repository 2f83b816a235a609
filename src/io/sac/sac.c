#include "sac/sac.h"

#include "base/alloc.h"
#include "base/numbers.h"
#include "text/utc.h"

#include <byteswap.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

void sac_set_real(sac_header *h, int place, double value) { h->real[place] = isnan(value) ? SAC_UNSET : (float)value; }

void sac_set_word(sac_header *h, int place, const char *word) {
  for (int i = 0; i < SAC_WORD; i++) h->text[place + i] = (char)(*word != '\0' ? *word++ : ' ');
}

sac_header sac_unset_header(void) {
  sac_header h = {0};
  for (int i = 0; i < COUNT_OF(h.real); i++) h.real[i] = SAC_UNSET;
  for (int i = 0; i < SAC_LEVEN; i++) h.whole[i] = SAC_UNSET;
  for (int place = 0; place < (int)sizeof h.text; place += SAC_WORD)
    sac_set_word(&h, place, place == SAC_KEVNM + SAC_WORD ? "" : "-12345");
  return h;
}

void sac_get_word(const sac_header *h, int place, char out[SAC_WORD + 1]) {
  snprintf(out, SAC_WORD + 1, "%.8s", &h->text[place]);
  out[strcspn(out, " ")] = '\0';
  if (strcmp(out, "-12345") == 0) out[0] = '\0';
}

double sac_get_real(const sac_header *h, int place) {
  const float stored = h->real[place];
  if (stored == SAC_UNSET || !isfinite(stored)) return NAN;
  char text[32];
  for (int digits = 1; digits < 8; digits++) {
    snprintf(text, sizeof text, "%.*g", digits, (double)stored);
    if (strtof(text, NULL) == stored) return strtod(text, NULL);
  }
  return stored;
}

double sac_reference_time(const sac_header *h) {
  const int32_t *w = h->whole;
  double new_year = 0;
  for (int place = SAC_NZYEAR; place <= SAC_NZMSEC; place++) {
    if (w[place] == SAC_UNSET) return NAN;
  }
  if (!utc_of_calendar((const double[]){w[SAC_NZYEAR], 1, 1, 0, 0, 0}, &new_year)) return NAN;
  return new_year + 86400 * (w[SAC_NZJDAY] - 1.0) + 3600.0 * w[SAC_NZHOUR] + 60.0 * w[SAC_NZMIN] + w[SAC_NZSEC] +
         1e-3 * w[SAC_NZMSEC];
}

static void swap_words(void *words, size_t bytes) {
  for (char *at = words; at < (char *)words + bytes; at += sizeof(uint32_t)) {
    uint32_t word = 0;
    memcpy(&word, at, sizeof word);
    word = bswap_32(word);
    memcpy(at, &word, sizeof word);
  }
}

static bool has_version(const sac_header *h) {
  return h->whole[SAC_NVHDR] == SAC_VERSION || h->whole[SAC_NVHDR] == SAC_VERSION + 1;
}

bool sac_open(const char *path, sac_file *out) {
  *out = (sac_file){.stream = fopen(path, "rb")};
  sac_header *h = &out->header;
  struct stat facts;
  if (out->stream == NULL || fstat(fileno(out->stream), &facts) != 0) return false;
  if (fread(h, sizeof *h, 1, out->stream) != 1) return false;
  out->bytes = facts.st_size;
  out->stored = max_int64(out->bytes - sac_file_bytes(0), 0) / (int64_t)sizeof(float);
  out->is_swapped = !has_version(h);
  if (out->is_swapped) swap_words(h, sizeof h->real + sizeof h->whole);
  return has_version(h);
}

double *sac_read_samples(const sac_file *f, int64_t count) {
  double *values = alloc_array(count, sizeof *values);
  for (int64_t i = 0; values != NULL && i < count; i++) {
    float value = 0;
    const bool is_read = fread(&value, sizeof value, 1, f->stream) == 1;
    if (f->is_swapped) swap_words(&value, sizeof value);
    values[i] = is_read ? value : NAN;
  }
  return values;
}

void sac_close(sac_file *f) {
  if (f->stream != NULL) fclose(f->stream);
  f->stream = NULL;
}

double *sac_read(const char *path, int64_t *count, double *interval) {
  sac_file f;
  double *values = NULL;
  if (sac_open(path, &f)) {
    *interval = f.header.real[SAC_DELTA];
    *count = f.stored;
    values = sac_read_samples(&f, f.stored);
  }
  sac_close(&f);
  return values;
}
