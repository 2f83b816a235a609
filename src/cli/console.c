#include "console.h"

#include "messages.h"
#include "progress.h"
#include "signals.h"

#include <math.h>

typedef struct console {
  const seissolc_job *job;
  const comm *ranks;
  bool is_adjoint;
  progress line;
} console;

void console_print(void *context, seissolc_event event, const char *text) {
  (void)context;
  if (event == SEISSOLC_WARNING) message_print("warning", "%s", text);
  if (event == SEISSOLC_LOG) fputs(text, stderr);
  if (event == SEISSOLC_REPORT) fputs(text, stdout);
}

/* An adjoint run goes through its time more than once, and a study has no one end_time. */
static void start(console *c) {
  const double first = seissolc_number(c->job, "first_time"), end = seissolc_number(c->job, "end_time");
  if (!c->is_adjoint) signals_catch_term();
  c->line = progress_on_stderr(c->ranks, c->is_adjoint || isnan(end) ? 0 : end - first);
  c->line.lead = -first;
  c->line.may_end_sooner = seissolc_number(c->job, "may_end_sooner") == 1;
}

static void show(void *context, seissolc_event event, const char *text) {
  console *c = context;
  if (event == SEISSOLC_PROGRESS) {
    progress_update(&c->line, seissolc_number(c->job, "share_done"), seissolc_number(c->job, "share_simulated"),
                    seissolc_number(c->job, "stepping_seconds"));
    return;
  }
  progress_end(&c->line);
  if (event == SEISSOLC_STARTED) start(c);
  console_print(NULL, event, text);
}

seissolc_status console_run(seissolc_job *job, const comm *ranks, bool is_adjoint) {
  console c = {job, ranks, is_adjoint, {0}};
  seissolc_listen(job, show, &c);
  const seissolc_status st = seissolc_run(job);
  seissolc_listen(job, NULL, NULL);
  progress_end(&c.line);
  return st;
}
