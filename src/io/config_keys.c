#include "io/config_keys.h"

#include "solver/problem.h"

#include <math.h>
#include <string.h>

#define NUMBER(name_, range_, about_) .name = (name_), .type = KEY_NUMBER, .range = &(range_), .about = (about_)
#define INTEGER(name_, range_, about_) .name = (name_), .type = KEY_INTEGER, .range = &(range_), .about = (about_)
#define CHOICE(name_, choices_, about_) .name = (name_), .type = KEY_CHOICE, .choices = (choices_), .about = (about_)
#define TEXT(name_, about_) .name = (name_), .type = KEY_TEXT, .about = (about_)
#define MAP(name_, members_, about_) .name = (name_), .type = KEY_MAP, .members = (members_), .about = (about_)
#define NAMED(name_, item_, about_) .name = (name_), .type = KEY_NAMED, .item = &(item_), .about = (about_)
#define LIST(name_, item_, about_) .name = (name_), .type = KEY_LIST, .item = &(item_), .about = (about_)
#define UNSUPPORTED(name_, remedy_) .name = (name_), .type = KEY_UNSUPPORTED, .remedy = (remedy_)

static const key_range any = {-INFINITY, INFINITY, false}, positive = {0, INFINITY, true};
static const key_range not_negative = {0, INFINITY, false}, fraction = {0, 1, true};
static const key_range coordinates = {-1e9, 1e9, false}, durations = {0, 1e9, true}, groups = {0, INT32_MAX, false};
static const key_range strengths = {-1e30, 1e30, false}, moments = {0, 1e30, true}, magnitudes = {-15, 11, false};
static const key_range angles = {-360, 360, false}, dips = {0, 90, false}, orders = {MIN_ORDER, MAX_ORDER, false};
static const key_range rates = {1, LTS_MAX_RATE, false}, cluster_counts = {1, LTS_MAX_CLUSTERS, false};

static const config_key coordinate = {NUMBER("", coordinates, "a coordinate in m")};

static const config_key layer_keys[] = {
    {INTEGER("group", groups, "the group of the layer's cells"), .required = true},
    {NUMBER("top", coordinates, "the height of the layer's top in m"), .required = true,
     .remedy = "elevation files are not supported by this version"},
    {NUMBER("size", positive, "the edge of the layer's cells in m"), .required = true},
    {0}};
static const config_key layer = {MAP("", layer_keys, "a layer")};

static const config_key box_keys[] = {
    {LIST("x", coordinate, "the west and east ends in m"), .length = 2, .required = true},
    {LIST("y", coordinate, "the south and north ends in m"), .length = 2, .required = true},
    {NUMBER("bottom", coordinates, "the height of the bottom in m"), .required = true},
    {LIST("layers", layer, "the layers from the top down"), .required = true},
    {UNSUPPORTED("refine", "use a smaller size, or a mesh file")},
    {0}};

static const config_key mesh_keys[] = {{TEXT("file", "the path of a PUML or Gmsh mesh"), .mistaken = "path"},
                                       {MAP("box", box_keys, "a box of flat layers")},
                                       {0}};

static const key_choice boundary_kinds[] = {{"free_surface", BOUNDARY_FREE_SURFACE},
                                            {"absorbing", BOUNDARY_ABSORBING},
                                            {"periodic", BOUNDARY_PERIODIC},
                                            {"locked", BOUNDARY_NONE},
                                            {0}};
static const config_key boundary_kind = {CHOICE("", boundary_kinds, "a kind of boundary")};

static const key_choice precisions[] = {{"double", PRECISION_DOUBLE}, {"single", PRECISION_SINGLE}, {0}};

static const config_key stepping_keys[] = {
    {NUMBER("cfl", fraction, "the Courant number")},
    {INTEGER("rate", rates, "the ratio of one cluster's step to the next finer one's"), .automatic = true},
    {NUMBER("dt", positive, "the smallest step in s"), .automatic = true},
    {INTEGER("clusters", cluster_counts, "the most clusters to use"), .automatic = true},
    {0}};

static const char no_attenuation[] = "remove it to run without attenuation";

static const config_key material_keys[] = {
    {INTEGER("group", groups, "the group of cells that the material fills"), .required = true},
    {NUMBER("rho", positive, "the density in kg/m^3"), .required = true, .mistaken = "density"},
    {NUMBER("vp", positive, "the P-wave speed in m/s"), .mistaken = "alpha"},
    {NUMBER("vs", not_negative, "the S-wave speed in m/s, 0 in a fluid"), .mistaken = "beta"},
    {NUMBER("lambda", any, "Lame's first parameter in Pa")},
    {NUMBER("mu", not_negative, "the shear modulus in Pa, 0 in a fluid")},
    {UNSUPPORTED("qp", no_attenuation)},
    {UNSUPPORTED("qs", no_attenuation)},
    {0}};
static const config_key group_material = {MAP("", material_keys, "a material")};

#define COMPONENT(name) NUMBER(name, strengths, "a moment in N m"), .fallback = "0"
static const config_key tensor_keys[] = {{COMPONENT("xx")},
                                         {COMPONENT("yy")},
                                         {COMPONENT("zz")},
                                         {COMPONENT("xy"), .mistaken = "yx"},
                                         {COMPONENT("yz"), .mistaken = "zy"},
                                         {COMPONENT("xz"), .mistaken = "zx"},
                                         {0}};

static const config_key gaussian_keys[] = {
    {NUMBER("center", any, "the time of the peak in s"), .required = true, .mistaken = "t0"},
    {NUMBER("sigma", positive, "the standard deviation in s"), .required = true, .mistaken = "width"},
    {0}};
static const config_key time_function_keys[] = {
    {MAP("gaussian", gaussian_keys, "a Gaussian of unit area, as {center: 0.6, sigma: 0.1}"), .required = true}, {0}};

static const config_key force_component = {NUMBER("", strengths, "an impulse in N s")};

/* The value says whether a point prefers a fluid. */
static const key_choice sides[] = {{"solid", false}, {"fluid", true}, {0}};
#define SIDE CHOICE("side", sides, "the side to take on a face between a fluid and a solid"), .fallback = "solid"

static const config_key source_keys[] = {
    {LIST("position", coordinate, "[x, y, z] in m"), .length = 3, .required = true, .mistaken = "location"},
    {SIDE},
    {MAP("moment_tensor", tensor_keys, "the moment tensor in N m")},
    {NUMBER("strike", angles, "the strike in degrees, clockwise from north")},
    {NUMBER("dip", dips, "the dip in degrees")},
    {NUMBER("rake", angles, "the rake in degrees")},
    {NUMBER("magnitude", magnitudes, "the moment magnitude"), .mistaken = "Mw"},
    {NUMBER("moment", moments, "the scalar moment in N m"), .mistaken = "M0"},
    {LIST("force", force_component, "[fx, fy, fz] in N s"), .length = 3},
    {MAP("time_function", time_function_keys, "the pulse, as {gaussian: {center: 0.6, sigma: 0.1}}"), .required = true,
     .mistaken = "stf"},
    {UNSUPPORTED("file", "list the points under sources")},
    {0}};
static const config_key source = {MAP("", source_keys, "a point source")};

static const config_key point = {LIST("", coordinate, "[x, y, z] in m"), .length = 3};

static const config_key receiver_keys[] = {
    {NUMBER("interval", durations, "the time between samples in s"), .required = true, .mistaken = "dt"},
    {NAMED("points", point, "names with positions, as {r1: [1000, 0, -10]}")},
    {TEXT("file", "the path of a table of name, x, y, z")},
    {SIDE},
    {0}};

static const config_key output_keys[] = {
    {TEXT("directory", "the folder for the results"), .fallback = "out", .mistaken = "folder"}, {0}};

static const key_choice switches[] = {{"true", true}, {"false", false}, {0}};
static const config_key gpu_keys[] = {
    {CHOICE("graphs", switches, "whether launches are replayed from graphs"), .fallback = "true"}, {0}};

static const key_choice comm_modes[] = {
    {"auto", COMM_AUTO}, {"blocking", COMM_BLOCKING}, {"overlap", COMM_OVERLAP}, {"thread", COMM_THREAD}, {0}};
static const key_choice gpu_transfers[] = {
    {"auto", GPU_TRANSFER_AUTO}, {"direct", GPU_TRANSFER_DIRECT}, {"host", GPU_TRANSFER_HOST}, {0}};
static const config_key comm_keys[] = {
    {CHOICE("mode", comm_modes, "how messages between ranks make progress"), .fallback = "auto"},
    {CHOICE("gpu_transfer", gpu_transfers, "how messages leave a GPU"), .fallback = "auto"},
    {0}};

static const config_key root_keys[] = {
    {MAP("mesh", mesh_keys, "a mesh, as {file: mesh.msh}"), .required = true},
    {NAMED("boundaries", boundary_kind, "sides or tags with their kinds, as {top: absorbing}"), .fallback = "{}"},
    {INTEGER("order", orders, "the order of accuracy"), .fallback = "6"},
    {CHOICE("precision", precisions, "the precision of the solution"), .fallback = "double"},
    {TEXT("backend", "the name of a back end"), .fallback = "auto"},
    {MAP("gpu", gpu_keys, "settings for the cuda back end"), .fallback = "{}"},
    {MAP("comm", comm_keys, "settings for several ranks"), .fallback = "{}", .mistaken = "mpi"},
    {NUMBER("end_time", durations, "the time to simulate in s"), .required = true, .mistaken = "duration"},
    {MAP("time_stepping", stepping_keys, "the time steps"), .fallback = "{}", .mistaken = "lts"},
    {LIST("materials", group_material, "a material for each group of cells"), .required = true},
    {LIST("sources", source, "the point sources"), .fallback = "[]"},
    {MAP("receivers", receiver_keys, "the receivers"), .mistaken = "stations"},
    {MAP("output", output_keys, "where results go"), .fallback = "{}"},
    {UNSUPPORTED("attenuation", no_attenuation)},
    {UNSUPPORTED("checkpoint", "remove it to run without checkpoints")},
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
