/* What the files of a study share. */
#pragma once

#include "checkpoint/signature.h"
#include "folder/folder.h"
#include "run/study.h"

struct study {
  study_options options;
  const comm *ranks;
  comm *group;
  const char *noun; /* For its members, in the plural. */

  char *name; /* Of the folder, as it was given. */
  results_folder *folder;
  bool resumes;

  tree basis_config;
  model_basis basis;
  study_member *members;
  int64_t capacity;
  bool has_events; /* Its members are those of the basis's catalogue. */
  study_plan plan;

  /* What all members have in common: the mesh, the materials and the receivers, and the config's keys. */
  signature setting;
  uint64_t keys;

  tree sample_config;
  file_path sample_path;
  simulation *sample;
  run_request stop; /* That this rank has been asked for. */
};

/* study_members.c. None is collective. The first gives each member its folder. */
status study_name_folders(study *s, error *err);

/* A finished member has a mark in its folder. The second sets `is_done` where there is one, and refuses those of
 * another input. */
status study_mark_done(const study *s, int64_t member, error *err);
status study_read_marks(study *s, error *err);

/* study_reuse.c. Not collective. If `time_stepping.reuse` names a study, makes it name this member there, or with NULL
 * the first. */
status study_reuse_steps(const study *s, const study_member *member, tree *config, error *err);

/* study_index.c. Neither is collective. */
file_path study_index_name(const study *s);
status study_write_index(const study *s, error *err);
