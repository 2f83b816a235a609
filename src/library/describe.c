#include "library/describe.h"

#include "base/wording.h"
#include "lts/schedule.h"

#include <inttypes.h>
#include <math.h>

void describe_steps(FILE *stream, const model *m, const lts_clusters *c, double started_share) {
  const int64_t ticks = lts_sync_tick(c, m->problem.end_time);
  fputs("time       ", stream);
  if (m->clock.lead > 0) fprintf(stream, "from t = %g s, where the first pulse begins, to ", -m->clock.lead);
  fprintf(stream, "%g s in %" PRId64 " steps of dt = %.6g s, %.3g cell updates\n", m->clock.end_time, ticks, c->dt,
          started_share * (double)lts_updates(c, ticks));
  if (started_share < 0.995)
    fprintf(stream, "           cells start when a wave can reach them, which saves %.0f%%\n",
            100 * (1 - started_share));
  if (m->clock.is_auto)
    fprintf(stream,
            "           at the most: it ends when the motion has died down, after the sources' end at t = %.3g s\n",
            clock_time(&m->clock, m->clock.sources_end));
  if (c->count == 1) {
    fprintf(stream, "clusters   1 (global steps)");
  } else {
    fprintf(stream, "clusters   %d at rate %d, with", c->count, c->rate);
    for (int k = 0; k < c->count; k++) fprintf(stream, "%s %" PRId64, k == 0 ? "" : ",", c->cells[k]);
    fprintf(stream, " cells");
  }
  fprintf(stream, "; LTS gain %.2f\n", c->speedup);
}

void describe_quality(FILE *stream, const mesh_quality *q) {
  fprintf(stream, "quality    mean %.2f, worst %.2g at (%.7g, %.7g, %.7g); smallest angle %.2g degrees\n", q->mean,
          q->worst, POINT_VALUES(q->worst_at), q->smallest_angle);
}

static void describe_physics(FILE *stream, const model *m) {
  const model_physics *p = &m->physics;
  const attenuation *a = &m->attenuation;
  if (p->attenuating_cells > 0) {
    fprintf(stream,
            "Q          %.4g or more in %" PRId64
            " cells; %d mechanism%s to within %.2f%% from %g to %g Hz; speeds are at %g Hz\n",
            p->least_q, p->attenuating_cells, a->mechanisms, a->mechanisms == 1 ? " fits it" : "s fit it",
            100 * p->q_misfit, a->band[0], a->band[1], a->reference_frequency);
  }
  for (int n = 0; term_readers[n] != NULL; n++) {
    if (p->terms[n].cells > 0) fprintf(stream, "%-10s %" PRId64 " cells\n", term_readers[n]->key, p->terms[n].cells);
  }
  for (int i = 0; i < m->faults.count; i++) {
    char line[256];
    model_describe_fault(&m->faults.items[i], line, sizeof line);
    fprintf(stream, "fault      %s\n", line);
  }
  if (m->faults.sea != NULL) fprintf(stream, "sea        %" PRId64 " faces feel gravity\n", m->faults.sea_total);
  if (p->inexact != NULL) fprintf(stream, "initial    no exact solution to compare with: %s\n", p->inexact);
  if (p->initial != NULL && p->inexact == NULL)
    fputs("initial    the error against the exact solution goes into summary.json\n", stream);
}

static void describe_orders(FILE *stream, const model *m) {
  const problem *p = &m->problem;
  if (p->lower_orders == 0) return;
  fprintf(stream, "orders     %d in %" PRId64 " cells", p->order, m->whole.cells_of_order[p->order]);
  for (int order = p->order - 1; order >= MIN_ORDER; order--) {
    if (problem_has_order(p, order)) fprintf(stream, ", %d in %" PRId64, order, m->whole.cells_of_order[order]);
  }
  fputc('\n', stream);
}

static void describe_box(FILE *stream, const model *m) {
  const model_meshing *meshing = &m->meshing;
  if (meshing->stored != NULL) {
    fprintf(stream, "box        its mesh is that in %s\n", meshing->stored);
  } else if (meshing->follows_band) {
    fprintf(stream, "box        sized for the sources' band, up to %.3g Hz\n", m->points.band);
  }
  if (m->defaults.version < MODEL_DEFAULTS_VERSION)
    fputs("defaults   those of the stored run's format version 1: no padding, and SeisSol's steps and sources\n",
          stream);
  if (!padding_exists(&meshing->padding)) return;
  fprintf(stream, "padding    %" PRId64 " of the cells and %.0f%% of the updates, at least %.3g km thick\n",
          m->whole.padding_cells, 100 * m->whole.padding_share, meshing->padding.thickness / 1000);
  if (meshing->padding.bottom < meshing->padding.box.low[2])
    fprintf(stream, "           it follows the model down to z = %.0f m, as waves come back from there\n",
            meshing->padding.bottom);
}

static void describe_echo(FILE *stream, const model *m) {
  const double time = m->points.echo_time;
  if (isnan(time)) return;
  fprintf(stream, "echo       from the absorbing sides can reach a receiver from t = %.3g s on, %s end_time\n", time,
          time < m->clock.end_time ? "which is before" : "after");
}

void describe_model(FILE *stream, const model *m) {
  const problem *p = &m->problem;
  fprintf(stream, "mesh       %" PRId64 " cells (%" PRId64 " solid, %" PRId64 " fluid)\n", m->whole.cells,
          m->whole.cells - m->whole.fluid_cells, m->whole.fluid_cells);
  describe_box(stream, m);
  describe_quality(stream, &m->meshing.quality);
  if (comm_size(p->ranks) > 1)
    fprintf(stream, "ranks      %d, with an imbalance of %.3f\n", comm_size(p->ranks), m->whole.imbalance);
  fprintf(stream, "scheme     order %d, %s precision\n", p->order, precision_name(p->precision));
  describe_orders(stream, m);
  describe_physics(stream, m);
  describe_steps(stream, m, m->problem.clusters, m->whole.started_share);
  describe_points(stream, m);
  describe_echo(stream, m);
}

void describe_points(FILE *stream, const model *m) {
  fprintf(stream, "points     %" PRId64 " source%s, %" PRId64 " receiver%s", m->whole.sources, plural(m->whole.sources),
          m->whole.receivers, plural(m->whole.receivers));
  if (m->whole.receivers > 0)
    fprintf(stream, " with %" PRId64 " samples, %g s apart", model_sample_count(m), m->receivers.interval);
  fputc('\n', stream);
  char line[400];
  model_describe_sources(m, line, sizeof line);
  if (line[0] != '\0') fprintf(stream, "sources    %s\n", line);
  for (int i = 0; i < m->points.mechanisms.count; i++)
    fprintf(stream, "           %s\n", m->points.mechanisms.lines[i]);
  model_describe_snaps(m, line, sizeof line);
  if (line[0] != '\0') fprintf(stream, "receivers  %s\n", line);
  char names[4000];
  model_describe_skipped(m, names, sizeof names);
  if (names[0] != '\0') fprintf(stream, "skipped    %s\n", names);
}

static void describe_messages(const voice *v, solver_report report) {
  static const char *const ways[] = {[GPU_TRANSFER_NCCL] = "NCCL",
                                     [GPU_TRANSFER_DIRECT] = "MPI, in GPU memory",
                                     [GPU_TRANSFER_HOST] = "MPI, through the host"};
  voice_log(v, 0, "messages", "by %s%s%s", ways[report.gpu_transfer], report.why_not_nccl[0] != '\0' ? "; " : "",
            report.why_not_nccl);
}

void describe_start(const voice *v, const model *m, solver_report report) {
  const comm *ranks = m->problem.ranks;
  const int64_t bytes = comm_reduce_integer(ranks, COMM_SUM, report.bytes);
  if (comm_rank(ranks) != 0) return;
  voice_warn_of_all(v, &m->warnings);
  describe_model(v->log, m);
  if (report.ranks_per_card > 1)
    voice_warn(v, "%d ranks share one GPU; start one rank for each GPU", report.ranks_per_card);
  voice_log(v, 0, "back end", "%s (%s), %d thread%s, %.1f MB", report.backend, report.arch, report.threads,
            plural(report.threads), 1e-6 * (double)bytes);
  if (comm_size(ranks) > 1 && report.gpu_transfer != GPU_TRANSFER_AUTO) describe_messages(v, report);
}

void describe_adjoint(FILE *stream, const run_plan *plan) {
  if (plan->data[0] != '\0') fprintf(stream, "data       %s\n", plan->data);
  if (plan->reversal[0] != '\0') fprintf(stream, "adjoint    %s\n", plan->reversal);
}

void describe_figures(voice *v, const model *m) {
  voice_note(v, "cells", (double)m->whole.cells);
  voice_note(v, "sources", (double)m->whole.sources);
  voice_note(v, "receivers", (double)m->whole.receivers);
  voice_note(v, "dt", m->clusters.dt);
  voice_note(v, "first_time", clock_time(&m->clock, 0));
  voice_note(v, "end_time", m->clock.end_time);
  voice_note(v, "may_end_sooner", m->clock.is_auto);
}
