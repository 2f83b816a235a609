#include "seismograms/wav.h"

#include "base/numbers.h"
#include "folder/output_file.h"

#include <math.h>

enum { FRAME_BYTES = 2, COMMENT_BYTES = 96 };
enum { FORMAT_BYTES = 16, INFO_BYTES = 12 + COMMENT_BYTES, HEADER_BYTES = 12 + 8 + FORMAT_BYTES + 8 + INFO_BYTES + 8 };
static const double LOUDEST = 0.9 * INT16_MAX;

double wav_bytes(double seconds) { return output_file_bytes(HEADER_BYTES + seconds * WAV_FRAME_RATE * FRAME_BYTES); }

/* The low byte first. */
static void put(FILE *file, int64_t value, int bytes) {
  for (int i = 0; i < bytes; i++) fputc((int)((uint64_t)value >> 8 * i & 0xff), file);
}

static void start_chunk(FILE *file, const char *tag, int64_t bytes) {
  fputs(tag, file);
  put(file, bytes, 4);
}

static void print_frames(FILE *file, const float *frames, int64_t count, double gain) {
  enum { BLOCK = 1 << 15 };
  uint8_t bytes[FRAME_BYTES * BLOCK];
  for (int64_t first = 0; first < count; first += BLOCK) {
    const int64_t length = min_int64(BLOCK, count - first);
    for (int64_t i = 0; i < length; i++) {
      const double value = gain * frames[first + i];
      const uint16_t level = (uint16_t)(int)(value + copysign(0.5, value));
      bytes[FRAME_BYTES * i] = (uint8_t)level;
      bytes[FRAME_BYTES * i + 1] = (uint8_t)(level >> 8);
    }
    fwrite(bytes, FRAME_BYTES, (size_t)length, file);
  }
}

static void print_wav(FILE *file, const resampled *sound, double speedup) {
  enum { PCM = 1, CHANNELS = 1 };
  const int64_t count = sound->count;
  const double peak = sound->peak * sound->unit;
  char comment[COMMENT_BYTES] = {0};
  snprintf(comment, sizeof comment, "seissolc: sped up %g times; the peak is %.4g Pa", speedup, peak);
  start_chunk(file, "RIFF", HEADER_BYTES - 8 + FRAME_BYTES * count);
  start_chunk(file, "WAVEfmt ", FORMAT_BYTES);
  put(file, PCM, 2);
  put(file, CHANNELS, 2);
  put(file, WAV_FRAME_RATE, 4);
  put(file, WAV_FRAME_RATE * FRAME_BYTES, 4);
  put(file, FRAME_BYTES, 2);
  put(file, 8 * FRAME_BYTES, 2);
  start_chunk(file, "LIST", INFO_BYTES);
  start_chunk(file, "INFOICMT", COMMENT_BYTES);
  fwrite(comment, 1, sizeof comment, file);
  start_chunk(file, "data", FRAME_BYTES * count);
  print_frames(file, sound->values, count, sound->peak > 0 ? LOUDEST / sound->peak : 0);
}

status wav_write(const char *path, const resampled *sound, double speedup, error *err) {
  FILE *file = NULL;
  TRY(output_file_open(path, "w", &file, err));
  print_wav(file, sound, speedup);
  return output_file_close(file, path, err);
}
