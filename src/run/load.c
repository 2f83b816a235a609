/* The first half of simulation_create: the folder, any checkpoint in it, and the model. */
#include "run/parts.h"

#include "config/config.h"
#include "setup/event_catalogue.h"

#include <string.h>

status run_name_folder(const run_options *options, char **out, error *err) {
  const char *given = options->directory;
  *out =
      given != NULL ? strdup(given) : config_path(node_find(node_find(options->config->root, "output"), "directory"));
  return *out != NULL ? OK : fail_memory(err);
}

static status load_model(simulation *s, error *err) {
  s->options.share.is_adjoint = s->kind->is_adjoint;
  const model_share share = s->resumed.share = s->options.share;
  const node *each = config_each_event(s->config);
  if (each != NULL && share.basis == NULL)
    return refuse(err, each, "this kind of run takes one event; give its name, its origin time or its number");
  if (s->resumes) return resume_load_model(s->config, s->ranks, s->name, &s->resumed, &s->model, err);
  if (share.basis != NULL) return model_load_share(s->config, share, NULL, &s->model, err);
  const model_purpose purpose = {.runs = !s->options.only_checks,
                                 .is_adjoint = s->kind->is_adjoint,
                                 .planned_parts = comm_size(s->ranks) == 1 ? s->options.planned_parts : 0,
                                 .listener = {s->options.callbacks.meshing, s->options.callbacks.context}};
  return model_load_for(s->config, s->ranks, purpose, &s->model, err);
}

/* A job for GPUs is often planned on a machine that has none, or none that works. */
static void plan_without_gpu(problem *p) {
  error unused;
  const bool takes_gpu = strcmp(p->backend, "auto") == 0 || strncmp(p->backend, "cuda", strlen("cuda")) == 0 ||
                         strncmp(p->backend, "hip", strlen("hip")) == 0;
  if (takes_gpu && solver_supports(p->order, p->precision, p->backend, &unused) != OK) p->backend = "simd";
}

static status check_kernels(const node *config, const problem *p, error *err) {
  if (solver_supports(p->order, p->precision, "reference", err) != OK) {
    return refuse(err, node_find(config, "order"), "%s", err->message);
  }
  if (solver_supports(p->order, p->precision, p->backend, err) == OK) return OK;
  return refuse(err, node_find(config, "backend"), "%s", err->message);
}

status run_load(simulation *s, error *err) {
  const run_options *given = &s->options;
  TRY(comm_agree(s->ranks, run_name_folder(given, &s->name, err), err));
  TRY(folder_create(s->ranks, s->name, &s->folder, err));
  /* The run before may still be writing the checkpoint that this one is to go on from. */
  if (given->restart && !given->only_checks) TRY(folder_hold(s->folder, true, err));
  if (given->restart) TRY(resume_find(s->ranks, s->name, &s->resumed, err));
  s->resumes = resume_checkpoint(&s->resumed) != NULL;
  TRY(load_model(s, err));
  if (given->plans_for_gpus) plan_without_gpu(&s->model.problem);
  TRY(comm_agree(s->ranks, check_kernels(s->config, &s->model.problem, err), err));
  return s->resumes ? resume_keep_steps(given->config, &s->resumed, &s->model, err) : OK;
}
