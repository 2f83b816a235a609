#include "library/check.h"

#include "base/alloc.h"
#include "base/wording.h"
#include "checkpoint/checkpoint.h"
#include "library/describe.h"
#include "plan/bottleneck.h"
#include "plan/estimate.h"

#include <inttypes.h>

#define INDENT "           " /* Of a line that goes on under a label. */

typedef struct size_text {
  char text[32];
} size_text;

static size_text size_of(double bytes) {
  static const char *const units[] = {"kB", "MB", "GB", "TB"};
  size_text s;
  int unit = 0;
  for (bytes /= 1000; bytes >= 999.5 && unit < 3; bytes /= 1000) unit++;
  snprintf(s.text, sizeof s.text, "%.3g %s", bytes, units[unit]);
  return s;
}

static void print_bottleneck(FILE *out, const bottleneck *b) {
  fprintf(out, "time step  is set by cell %" PRId64 " in group %d, at (%.7g, %.7g, %.7g), which allows %.6g s\n",
          b->cell, b->group, POINT_VALUES(b->center), b->limit);
  fprintf(out,
          INDENT "it has vp %.5g m/s, an inradius of %.3g m and a longest edge of %.4g m; %" PRId64
                 " cell%s under twice that step\n",
          b->vp, b->inradius, b->longest_edge, b->like_cells, b->like_cells == 1 ? " is" : "s are");
}

static void print_coverage(FILE *out, const coverage *c) {
  fprintf(out, "frequency  the highest that is resolved, in Hz");
  if (c->source_frequency > 0) fprintf(out, "; the sources reach %.3g Hz", c->source_frequency);
  fprintf(out, "\n" INDENT "%7s %10s %12s %11s %9s %15s\n", "group", "cells", "slowest m/s", "everywhere", "median",
          "between points");
  for (const group_coverage *g = c->groups; g < c->groups + c->count; g++) {
    const bool is_rest = c->has_more && g == c->groups + c->count - 1;
    fprintf(out, INDENT "%6d%c %10" PRId64 " %12.5g %11.3g %9.3g ", g->group, is_rest ? '+' : ' ', g->cells, g->slowest,
            g->everywhere, g->typical);
    if (g->between > 0) {
      fprintf(out, "%15.3g%s\n", g->between, coverage_falls_short(c, g) ? "  too coarse" : "");
    } else {
      fprintf(out, "%15s\n", "-");
    }
  }
}

static void print_memory(FILE *out, const forecast *f, bool on_gpus) {
  const double total = f->solver_bytes + f->mesh_bytes;
  const double most = f->most_solver_bytes + f->most_mesh_bytes;
  const double machine = (double)alloc_machine_bytes();
  if (on_gpus) {
    fprintf(out, "memory     %s on the GPUs in all, and %s on the fullest\n", size_of(f->solver_bytes).text,
            size_of(f->most_solver_bytes).text);
    fprintf(out, INDENT "a host needs up to %s for each GPU\n", size_of(most).text);
    return;
  }
  fprintf(out, "memory     %s", size_of(total).text);
  if (f->parts > 1) fprintf(out, " in all, and %s on the fullest rank", size_of(most).text);
  fprintf(out, "; this machine has %s%s\n", size_of(machine).text,
          total > machine ? ", which is too little for all of it" : "");
  if (alloc_process_room() < machine)
    fprintf(out, INDENT "ulimit leaves a rank %s\n", size_of(alloc_process_room()).text);
}

static void print_snapshot_memory(FILE *out, snapshot_memory s) {
  if (s.host_bytes == 0) return;
  fprintf(out, INDENT "snapshots add up to %s in all", size_of(s.host_bytes).text);
  if (s.gpu_bytes > 0) fprintf(out, " on the hosts, and %s on the GPUs", size_of(s.gpu_bytes).text);
  fputc('\n', out);
}

static duration_text about(double seconds) {
  duration_text d = {"under a second"};
  if (seconds >= 1) snprintf(d.text, sizeof d.text, "about %.24s", duration_of(seconds).text);
  return d;
}

static void print_time(FILE *out, const forecast *f, bool wants_gpus) {
  const proxy_result *p = &f->proxy;
  if (wants_gpus && !f->on_gpu) {
    fprintf(out, "run time   unknown on GPUs, as the proxy ran on none; repeat this check where there is one\n");
    fprintf(out, INDENT "this machine's CPU alone would take %s\n", about(f->seconds * f->parts / f->imbalance).text);
  } else {
    fprintf(out, "run time   %s of stepping", about(f->seconds).text);
    if (f->parts > 1) fprintf(out, ", if each of the %d is as fast as the proxy and messages cost nothing", f->parts);
    fputc('\n', out);
    if (f->single_seconds > 0) fprintf(out, INDENT "%s with `precision: single`\n", about(f->single_seconds).text);
  }
  fprintf(out, INDENT "the proxy took %.3g us an update on this machine's %s: %s (%s)", p->us_per_update,
          f->on_gpu ? "GPU" : "CPU", p->backend, p->arch);
  if (!f->on_gpu) fprintf(out, ", %d thread%s", p->threads, plural(p->threads));
  fputc('\n', out);
}

static bool is_adjoint(check_request request) { return request.plan->data[0] != '\0'; }

static void note_figures(check_request request, const forecast *f) {
  const coverage *c = &request.plan->coverage;
  voice *v = request.voice;
  double least = NAN;
  for (int g = 0; g < c->count; g++) least = fmin(least, c->groups[g].everywhere);
  describe_figures(v, request.plan->model);
  voice_note(v, "resolved_frequency", least);
  voice_note(v, "source_frequency", c->count > 0 ? c->source_frequency : NAN);
  voice_note(v, "memory_bytes", f->solver_bytes + f->mesh_bytes);
  voice_note(v, "disk_bytes", request.plan->disk_bytes);
  voice_note(v, "expected_seconds", f->seconds);
}

static status report_estimate(check_request request, error *err) {
  const model *m = request.plan->model;
  FILE *out = request.voice->report;
  estimate e;
  forecast f;
  TRY(estimate_run(m, request.ranks + request.gpus, &e, &f, err));
  TRY(forecast_time(m, &f, err));
  note_figures(request, &f);
  voice_note(request.voice, "cells", round(e.cells));
  voice_note(request.voice, "dt", e.clusters.dt);
  voice_warn_of_all(request.voice, &m->warnings);
  fprintf(out, "estimate   the mesh is too large to make here, so all figures are from a sample of %" PRId64 " cells\n",
          m->meshing.sample.count);
  fprintf(out, "mesh       about %.3g cells (%.3g solid, %.3g fluid)\n", e.cells, fmax(0, e.cells - e.fluid_cells),
          e.fluid_cells);
  if (e.padding_cells > 0) fprintf(out, "padding    %.3g of the cells\n", e.padding_cells);
  fprintf(out, "scheme     order %d, %s precision\n", m->problem.order, precision_name(m->problem.precision));
  if (e.lower_cells > 0) fprintf(out, "orders     lower ones in %.3g of the cells\n", e.lower_cells);
  describe_steps(out, m, &e.clusters, e.started_share);
  describe_points(out, m);
  fprintf(out, "%-10s %d, with about %" PRId64 " cells each, if the imbalance is %.2f\n",
          request.gpus > 0 ? "GPUs" : "ranks", f.parts, f.most_cells, f.imbalance);
  print_memory(out, &f, f.on_gpu || request.gpus > 0);
  fprintf(out, "checkpoint about %s on disk\n", size_of(checkpoint_bytes(m) / (double)m->whole.cells * e.cells).text);
  print_time(out, &f, request.gpus > 0);
  if (m->clock.is_auto) fputs(INDENT "the run time is that at the limit of `end_time: auto`\n", out);
  if (is_adjoint(request)) fputs(INDENT "memory and run time are those of one forward run\n", out);
  fputs(
      "The input is in order on a coarse mesh of the box; --check on the job's ranks is exact. Nothing was written.\n",
      out);
  return OK;
}

status check_report(check_request request, error *err) {
  const model *m = request.plan->model;
  FILE *out = request.voice->report;
  if (model_is_stand_in(m)) return report_estimate(request, err);
  const comm *ranks = m->problem.ranks;
  const int given = request.ranks + request.gpus;
  const int parts = given > 0 ? given : comm_size(ranks);
  bottleneck smallest;
  TRY(bottleneck_find(&m->problem, &smallest, err));
  forecast f = {0};
  TRY(forecast_count(m, parts, &f, err));
  TRY(forecast_time(m, &f, err));
  const snapshot_memory snapshots = forecast_snapshots(m, &f, f.on_gpu || request.gpus > 0);
  note_figures(request, &f);
  if (comm_rank(ranks) != 0) return OK;
  voice_warn_of_all(request.voice, &m->warnings);
  describe_model(out, m);
  print_bottleneck(out, &smallest);
  print_coverage(out, &request.plan->coverage);
  if (parts != comm_size(ranks)) {
    fprintf(out, "%-10s %d, with an imbalance of %.3f and up to %" PRId64 " cells each\n",
            request.gpus > 0 ? "GPUs" : "ranks", parts, f.imbalance, f.most_cells);
  }
  print_memory(out, &f, f.on_gpu || request.gpus > 0);
  print_snapshot_memory(out, snapshots);
  if (request.plan->disk_bytes > 0)
    fprintf(out, "results    about %s on disk\n", size_of(request.plan->disk_bytes).text);
  if (request.plan->spill_bytes > 0)
    fprintf(out, INDENT "and up to %s more while samples wait to be written\n",
            size_of(request.plan->spill_bytes).text);
  print_time(out, &f, request.gpus > 0);
  if (m->clock.is_auto) fputs(INDENT "results and run time are those at the limit of `end_time: auto`\n", out);
  if (is_adjoint(request)) fputs(INDENT "memory and run time are those of one forward run\n", out);
  describe_adjoint(out, request.plan);
  fputs("The input is in order. Nothing was written.\n", out);
  return OK;
}
