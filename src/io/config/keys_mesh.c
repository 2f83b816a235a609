/* The keys `mesh` and `boundaries`. */
#include "config/key_tables.h"

#include "mesh/mesh.h"

static const config_key layer_keys[] = {
    {INTEGER("group", group_numbers, "the group of the layer's cells"), .required = true},
    {NUMBER("top", coordinates, "the height of the layer's top in m"), .required = true,
     .remedy = "elevation files are not supported by this version"},
    {NUMBER("size", positive, "the edge of the layer's cells in m"), .required = true},
    {0}};
static const config_key layer = {MAP("", layer_keys, "a layer")};

static const config_key box_keys[] = {
    {LIST("x", coordinate_key, "the west and east ends in m"), .length = 2, .required = true},
    {LIST("y", coordinate_key, "the south and north ends in m"), .length = 2, .required = true},
    {NUMBER("bottom", coordinates, "the height of the bottom in m"), .required = true},
    {LIST("layers", layer, "the layers from the top down"), .required = true},
    {UNSUPPORTED("refine", "use a smaller size, or a mesh file")},
    {0}};

const config_key mesh_keys[] = {{TEXT("file", "the path of a PUML or Gmsh mesh"), .mistaken = "path"},
                                {MAP("box", box_keys, "a box of flat layers")},
                                {0}};

static const key_choice boundary_kinds[] = {{"free_surface", BOUNDARY_FREE_SURFACE},
                                            {"absorbing", BOUNDARY_ABSORBING},
                                            {"periodic", BOUNDARY_PERIODIC},
                                            {"locked", BOUNDARY_NONE},
                                            {0}};
const config_key boundary_key = {CHOICE("", boundary_kinds, "a kind of boundary")};
