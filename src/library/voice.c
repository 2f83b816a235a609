#include "library/voice.h"

#include <assert.h>
#include <inttypes.h>
#include <math.h>
#include <omp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

void voice_tell(const voice *v, seissolc_event event, const char *text) {
  if (v->listener == NULL) return;
  const int threads = omp_get_max_threads();
  if (v->caller != NULL) caller_restore(*v->caller);
  v->listener(v->context, event, text);
  if (v->caller != NULL) *v->caller = caller_enter(threads);
}

static ssize_t pass_on(const voice *v, seissolc_event event, const char *bytes, size_t count) {
  char *text = strndup(bytes, count);
  if (text != NULL) voice_tell(v, event, text);
  free(text);
  return (ssize_t)count;
}

static ssize_t write_log(void *v, const char *bytes, size_t count) { return pass_on(v, SEISSOLC_LOG, bytes, count); }

static ssize_t write_report(void *v, const char *bytes, size_t count) {
  return pass_on(v, SEISSOLC_REPORT, bytes, count);
}

static FILE *open_lines(voice *v, cookie_write_function_t *write, char *buffer) {
  FILE *stream = fopencookie(v, "w", (cookie_io_functions_t){.write = write});
  if (stream != NULL) setvbuf(stream, buffer, _IOLBF, sizeof *v->buffers);
  return stream;
}

bool voice_open(voice *v) {
  v->log = open_lines(v, write_log, v->buffers[0]);
  v->report = open_lines(v, write_report, v->buffers[1]);
  return v->log != NULL && v->report != NULL;
}

void voice_close(voice *v) {
  if (v->log != NULL) fclose(v->log);
  if (v->report != NULL) fclose(v->report);
}

void voice_log(const voice *v, int rank, const char *label, const char *format, ...) {
  if (rank != 0) return;
  fprintf(v->log, "%-10s ", label);
  va_list arguments;
  va_start(arguments, format);
  vfprintf(v->log, format, arguments);
  va_end(arguments);
  fputc('\n', v->log);
}

void voice_warn(const voice *v, const char *format, ...) {
  error warning;
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(warning.message, sizeof warning.message, format, arguments);
  va_end(arguments);
  voice_tell(v, SEISSOLC_WARNING, warning.message);
}

void voice_warn_of_all(const voice *v, const warnings *list) {
  for (int64_t i = 0; i < list->count && i < MAX_WARNINGS; i++) voice_tell(v, SEISSOLC_WARNING, list->kept[i].message);
  if (list->count > MAX_WARNINGS) voice_warn(v, "and %" PRId64 " more", list->count - MAX_WARNINGS);
}

static int find_figure(const voice *v, const char *name) {
  int i = 0;
  while (i < v->figure_count && strcmp(v->figures[i].name, name) != 0) i++;
  return i;
}

void voice_note(voice *v, const char *name, double value) {
  const int i = find_figure(v, name);
  assert(i < VOICE_MAX_FIGURES);
  if (i == v->figure_count) v->figures[v->figure_count++].name = name;
  v->figures[i].value = value;
}

double voice_figure(const voice *v, const char *name) {
  const int i = find_figure(v, name);
  return i < v->figure_count ? v->figures[i].value : NAN;
}
