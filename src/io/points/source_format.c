#include "points/source_format.h"

#include "points/srf.h"
#include "text/xml.h"

#include <string.h>

enum { HEAD_BYTES = 1 << 16 };

static bool has(const char *head, const char *mark) { return strcasestr(head, mark) != NULL; }

static source_format format_of_text(words *file) {
  char head[HEAD_BYTES + 1];
  const words_mark start = file->next;
  head[fread(head, 1, HEAD_BYTES, file->file)] = '\0';
  words_seek(file, start);
  const bool has_notes = head[0] == '%' || has(head, "\n%");
  const bool looks_like_fsp = has(head, "FINITE-SOURCE RUPTURE") || has(head, "Nsbfs") || has(head, "X==EW");
  if (looks_like_fsp && has_notes) return FORMAT_FSP; /* Its notes may speak of a PLANE. */
  if (srf_is_one(file)) return FORMAT_SRF;
  if (looks_like_fsp) return FORMAT_FSP;
  if (has(head, "TRIHD:") || has(head, "BOXHD:")) return FORMAT_NDK;
  if (has(head, "Mrr")) return FORMAT_CMT;
  if (has(head, "fault_segment") || has(head, "t_rup")) return FORMAT_PARAM;
  return has(head, "factor force") || has(head, "dir vect") ? FORMAT_FORCES : FORMAT_CMT;
}

status source_format_of(const char *path, source_format *out, error *err) {
  words file = {0};
  const status st = words_open(path, SRF_MAX_GIB, &file, err);
  if (st == OK) *out = xml_is_file(path) ? FORMAT_QUAKEML : format_of_text(&file);
  words_close(&file);
  return st;
}

const char *source_format_name(source_format format) {
  static const char *const names[] = {[FORMAT_NONE] = "a source without a 'file'",
                                      [FORMAT_CMT] = "a CMTSOLUTION",
                                      [FORMAT_FORCES] = "a FORCESOLUTION",
                                      [FORMAT_NDK] = "an NDK file",
                                      [FORMAT_QUAKEML] = "a QuakeML file",
                                      [FORMAT_SRF] = "an SRF file",
                                      [FORMAT_FSP] = "an FSP file",
                                      [FORMAT_PARAM] = "a .param file"};
  return names[format];
}
