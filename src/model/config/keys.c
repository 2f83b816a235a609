/* The root of the table, and the settings of the solver. */
#include "config/key_tables.h"

#include "physics/material.h"

#include <string.h>

const key_range any_number = {-INFINITY, INFINITY, false}, positive = {0, INFINITY, true};
const key_range not_negative = {0, INFINITY, false}, coordinates = {-1e9, 1e9, false}, durations = {0, 1e9, true};
const key_range group_numbers = {0, INT32_MAX, false};
const key_choice switches[] = {{"true", true}, {"false", false}, {0}};
const key_choice side_choices[] = {{"solid", false}, {"fluid", true}, {0}};
const config_key coordinate_key = {NUMBER("", coordinates, "a coordinate in m")};

static const key_range fraction = {0, 1, true}, orders = {MIN_ORDER, MAX_ORDER, false};
static const key_range shares = {0, 10, false}, timeouts = {0, 86400, false};
static const key_range rates = {1, LTS_MAX_RATE, false}, cluster_counts = {1, LTS_MAX_CLUSTERS, false};

static const key_choice precisions[] = {{"double", PRECISION_DOUBLE}, {"single", PRECISION_SINGLE}, {0}};

static const config_key stepping_keys[] = {
    {NUMBER("cfl", fraction, "the Courant number of SeisSol's scheme; without it each cell takes its own stable step")},
    {INTEGER("rate", rates, "the ratio of one cluster's step to the next finer one's"), .automatic = true},
    {NUMBER("dt", positive, "the smallest step in s"), .automatic = true},
    {NUMBER("max_dt", positive, "the longest step that any cell takes, in s")},
    {INTEGER("clusters", cluster_counts, "the most clusters to use"), .automatic = true},
    {CHOICE(
        "late_starts", switches,
        "whether a cell starts only when a wave can first reach it; true if it is not given, and false with a cfl")},
    {NUMBER("headroom", shares, "the share by which speeds may rise in a run that reuses these steps: 0.1 is 10%")},
    {NUMBER("source_headroom", not_negative,
            "the distance in m by which sources may move in a run that reuses these steps")},
    {TEXT("reuse", "the results folder, or its as_run/model.h5, of a run whose step and clusters replace rate, dt, "
                   "max_dt, clusters and both headrooms")},
    {0}};

static const config_key gpu_keys[] = {
    {CHOICE("graphs", switches, "whether launches are replayed from graphs"), .fallback = "true"}, {0}};

static const key_choice comm_modes[] = {
    {"auto", COMM_AUTO}, {"blocking", COMM_BLOCKING}, {"overlap", COMM_OVERLAP}, {"thread", COMM_THREAD}, {0}};
static const key_choice gpu_transfers[] = {{"auto", GPU_TRANSFER_AUTO},
                                           {"nccl", GPU_TRANSFER_NCCL},
                                           {"direct", GPU_TRANSFER_DIRECT},
                                           {"host", GPU_TRANSFER_HOST},
                                           {0}};
static const config_key comm_keys[] = {
    {CHOICE("mode", comm_modes, "how messages between ranks make progress"), .fallback = "auto"},
    {CHOICE("gpu_transfer", gpu_transfers, "how messages leave a GPU"), .fallback = "auto"},
    {INTEGER("timeout", timeouts, "the seconds after which a host that does not answer ends the job; 0 is never"),
     .fallback = "300"},
    {0}};

static const config_key root_keys[] = {
    {MAP("projection", projection_keys, "the map projection from degrees to x and y, as {origin: [24.84, 60.2]}")},
    {MAP("mesh", mesh_keys, "a mesh, as {file: mesh.msh}"), .required = true},
    {NAMED("boundaries", boundary_key, "sides or tags with their kinds, as {top: absorbing}"), .fallback = "{}"},
    {INTEGER("order", orders, "the order of accuracy: the highest that a cell has"), .fallback = "6"},
    {INTEGER("lowest_order", orders,
             "the lowest order that a cell may have where it is small beside the waves; 3 if it is not given, and with "
             "a cfl the highest"),
     .mistaken = "min_order"},
    {CHOICE("precision", precisions, "the precision of the solution"), .fallback = "double"},
    {TEXT("backend", "the name of a back end"), .fallback = "auto"},
    {MAP("gpu", gpu_keys, "settings for the cuda and hip back ends"), .fallback = "{}"},
    {MAP("comm", comm_keys, "settings for several ranks"), .fallback = "{}", .mistaken = "mpi"},
    {NUMBER("end_time", durations,
            "the time after the origin at which the run ends, in s; auto goes on until the motion has died down"),
     .required = true, .automatic = true, .mistaken = "duration"},
    {MAP("time_stepping", stepping_keys, "the time steps"), .fallback = "{}", .mistaken = "lts"},
    {EITHER("materials", material_shapes, "a material for each group or cell"), .required = true},
    {EITHER("attenuation", attenuation_shapes, "what becomes of the materials' Q")},
    {MAP("plasticity", plasticity_keys, "Drucker and Prager's yielding of the solids")},
    {MAP("sponge", sponge_keys, "absorbing layers inside the mesh's sides"), .mistaken = "pml"},
    {MAP("prestress", prestress_keys, "the stress at rest, which loads faults and plasticity; tension is positive"),
     .mistaken = "initial_stress"},
    {MAP("initial", initial_keys, "the field at t = 0")},
    {NUMBER("gravity", positive, "the acceleration in m/s^2 that a sea surface feels; 9.81 if it is not given")},
    {LIST("faults", fault_key, "the faults that slip on faces of the mesh"), .mistaken = "fault"},
    {LIST("sources", source_key, "point sources, or files of them, as {file: CMTSOLUTION}"), .fallback = "[]"},
    {MAP("receivers", receiver_keys, "the receivers"), .mistaken = "stations"},
    {MAP("output", output_keys, "where results go"), .fallback = "{}"},
    {MAP("checkpoint", checkpoint_keys, "when to write checkpoints"), .fallback = "{}"},
    {MAP("adjoint", adjoint_keys, "the misfit and the memory of `seissolc adjoint`"), .fallback = "{}",
     .mistaken = "misfit"},
    {MAP("greens", greens_keys, "the region of sources and the band of `seissolc greens`"), .fallback = "{}",
     .mistaken = "reciprocity"},
    {0}};
static const config_key root = {MAP("", root_keys, "a config")};

const config_key *config_keys(void) { return &root; }

const char *config_comm_word(const char *key, int value) {
  const config_key *k = comm_keys;
  while (strcmp(k->name, key) != 0) k++;
  const key_choice *c = k->choices;
  while (c->name != NULL && c->value != value) c++;
  return c->name;
}
