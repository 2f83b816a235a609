#include "progress.h"

#include "base/numbers.h"

#include <math.h>
#include <unistd.h>

#define CLEAR_LINE "\r\033[K"

/* In a log the gap between lines grows with the run, so that a day takes some 170 lines. */
static const double TERMINAL_GAP = 0.2, FIRST_LOG_GAP = 2, LONGEST_LOG_GAP = 600;

progress progress_start(FILE *stream, bool in_place, double end_time) {
  return (progress){
      .stream = stream, .in_place = in_place, .end_time = end_time, .due = in_place ? TERMINAL_GAP : FIRST_LOG_GAP};
}

progress progress_on_stderr(const comm *ranks, double end_time) {
  return progress_start(comm_rank(ranks) == 0 ? stderr : NULL, isatty(STDERR_FILENO), end_time);
}

void progress_update(progress *p, double share, double share_simulated, double elapsed) {
  if (p->stream == NULL || elapsed < p->due || share <= 0) return;
  p->due = elapsed + (p->in_place ? TERMINAL_GAP : clamp_real(elapsed / 2, FIRST_LOG_GAP, LONGEST_LOG_GAP));
  p->shown = true;
  fprintf(p->stream, "%s%3.0f%%  ", p->in_place ? CLEAR_LINE : "", floor(100 * share));
  const char *bound = p->may_end_sooner ? "at most " : "";
  if (p->end_time > 0)
    fprintf(p->stream, "t = %.4g of %s%g s, ", share_simulated * p->end_time - p->lead, bound, p->end_time - p->lead);
  fprintf(p->stream, "%s%s left%s", bound, duration_of(elapsed * (1 - share) / share).text, p->in_place ? "" : "\n");
  fflush(p->stream);
}

void progress_end(progress *p) {
  if (p->in_place && p->shown) fputs(CLEAR_LINE, p->stream);
  p->shown = false;
}
