/* The keys `faults`, `gravity` and `receivers.on_faults`. What returns a status is collective. */
#pragma once

#include "physics/fault.h"
#include "points/stations.h"
#include "yaml/tree.h"

typedef struct model model;

/* One entry of `faults`. */
typedef struct model_fault {
  const node *keys, *law_keys;
  int tag;
  const fault_law *law;
  face_group *group;
  int64_t first, count; /* This rank's faces in it. */

  /* Of all ranks. The last five are for friction. */
  int64_t total;
  double area;
  double failing_share;                 /* Of the area, at t = 0. */
  double unresolved_share;              /* Of the area that weakens. */
  double least_zone, least_zone_points; /* The cohesive zone that has the fewest points across it, or INFINITY. */
  bool nucleation_opposes;              /* Its shear is, on the whole, against that of the rest of the load. */
} model_fault;

/* Where a receiver on a fault records. */
typedef struct fault_receiver {
  double position[3]; /* Of the nearest point. This and the next are alike on all ranks. */
  int fault;
  int64_t probe; /* In that fault's group, or -1 on all ranks but one. */
} fault_receiver;

typedef struct model_faults {
  face_rule rule;
  int count;
  model_fault *items;
  face_group groups[MAX_FACE_GROUPS]; /* The problem's. */
  face_group *sea;                    /* One of them, or NULL if no rank has a sea surface. */
  int64_t sea_total;

  stations names; /* Those of all the receivers, and their places as given. */
  fault_receiver *receivers;
  double interval;
} model_faults;

/* Not collective. Whether a config has any, so that something may move without a source. */
bool config_has_faults(const node *config);

/* Not collective. It needs no mesh. */
status model_read_faults(const node *config, model *m, error *err);

/* Once the rank has its part, its clusters and its receivers' interval. */
status model_load_faults(const node *config, model *m, error *err);

/* Its steps after the first. */
status model_fill_fault(const node *config, model *m, const model_fault *fault, error *err);
void model_judge_fault(model *m, model_fault *fault, bool *can_start);
status model_load_fault_receivers(const node *config, model *m, error *err);

void model_describe_fault(const model_fault *fault, char *text, size_t size); /* Not collective. */
double model_faults_state_numbers(const model *m); /* Likewise. About what a checkpoint has. */

/* Likewise. The faults' groups are the first of `groups`. The second counts this rank's faces in them. */
int model_faults_group_count(const model *m);
int64_t model_faults_own_faces(const model *m);

void model_faults_free(model_faults *f);
