/* The keys `mesh` and `boundaries`. */
#include "config/keys_points.h"

#include "mesh/mesh.h"

static const key_range gradings = {0.01, 100, false}, aspects = {1, 1e6, false};
const key_range fault_tags = {USUAL_FAULT_TAG, BOUNDARY_LAST_TAG, false};

static const config_key top_shapes[] = {{NUMBER("", coordinates, "a height in m")},
                                        {TEXT("", "the path of an elevation grid")},
                                        {MAP("", elevation_keys, "an elevation grid and how to read it")},
                                        {0}};

static const config_key layer_keys[] = {
    {INTEGER("group", group_numbers, "the group of the layer's cells"), .required = true},
    {EITHER("top", top_shapes, "the layer's top"), .required = true},
    {NUMBER("size", positive, "the layer's largest cell size in m, about the edge of a cube of six cells")},
    {NUMBER("frequency", positive, "the highest frequency in Hz that the layer must resolve, in place of the box's")},
    {NUMBER("min_thickness", positive,
            "the thickness in m below which the layer's edge is stepped; it lets the next top rise through this one, "
            "as at a coast")},
    {0}};
static const config_key layer = {MAP("", layer_keys, "a layer")};

static const config_key center_keys[] = {PLACE_KEYS, {0}};
static const config_key center_shapes[] = {
    {LIST("", coordinate_key, "[x, y, z] in m"), .length = 3},
    {MAP("", center_keys, "a place, as {longitude: 24.8, latitude: 60.2, depth: 6000}")},
    {0}};

static const config_key region_keys[] = {
    {EITHER("center", center_shapes, "a ball's centre"), .mistaken = "position"},
    {NUMBER("radius", not_negative, "the radius of the ball, or a margin around the box, in m"), .fallback = "0"},
    {LIST("x", coordinate_key, "the west and east ends of a box in m"), .length = 2},
    {LIST("y", coordinate_key, "the south and north ends of a box in m"), .length = 2},
    {LIST("z", coordinate_key, "the lower and upper ends of a box in m"), .length = 2},
    {INTEGER("relative_to", group_numbers, "the group of the layer from whose top the region's z counts")},
    {INTEGER("group", group_numbers, "the only group to refine")},
    {NUMBER("size", positive, "the region's largest cell size in m, about the edge of a cube of six cells")},
    {NUMBER("frequency", positive, "the highest frequency in Hz that the region must resolve")},
    {NUMBER("grading", gradings, "the growth of the size in m for each m from the region"), .fallback = "1"},
    {0}};
static const config_key region = {MAP("", region_keys, "a ball or a box with smaller cells")};

static const key_range strikes = {-360, 360, false}, dips = {5, 90, false};

static const config_key box_fault_keys[] = {
    {EITHER("center", center_shapes, "the fault's centre"), .required = true, .mistaken = "position"},
    {NUMBER("strike", strikes, "the strike in degrees, clockwise from y"), .required = true},
    {NUMBER("dip", dips, "the dip in degrees, down to the right of the strike"), .required = true},
    {NUMBER("length", positive, "the length along the strike in m"), .required = true},
    {NUMBER("width", positive, "the width down the dip in m"), .required = true},
    {NUMBER("size", positive,
            "the largest cell size on the fault in m; by default that of its layers, and at most an eighth of its "
            "length and width")},
    {NUMBER("grading", gradings, "the growth of the size in m for each m from the fault"), .fallback = "1"},
    {INTEGER("tag", fault_tags, "the tag of its faces: " FAULT_TAGS), .fallback = "3"},
    {0}};

static const config_key box_keys[] = {
    {LIST("x", coordinate_key, "the west and east ends in m"), .length = 2, .required = true},
    {LIST("y", coordinate_key, "the south and north ends in m"), .length = 2, .required = true},
    {NUMBER("bottom", coordinates, "the height of the bottom in m"), .required = true},
    {LIST("layers", layer, "the layers from the top down; without them the box is one layer")},
    {EITHER("top", top_shapes, "the top of a box without layers; 0 if left out")},
    {NUMBER("frequency", positive,
            "the frequency in Hz up to which seismograms must be right; by default, for a layer without a size, the "
            "top of the sources' band")},
    {CHOICE("padding", switches,
            "whether coarse cells go on beyond the absorbing sides, so that those do not echo; they do unless there "
            "is a sponge or an initial plane wave")},
    {LIST("refine", region, "regions with smaller cells"), .fallback = "[]"},
    {MAP("fault", box_fault_keys, "a planar fault, which the cells follow")},
    {NUMBER("max_aspect", aspects,
            "how many times wider than high the cells of a thin layer may be; 1000 in a flat, padded box, and 10 in "
            "other graded ones")},
    {0}};

const key_choice axes_choices[] = {{"east_north_up", false}, {"north_east_down", true}, {0}};

const config_key mesh_keys[] = {
    {TEXT("file", "the path of a PUML or Gmsh mesh"), .mistaken = "path"},
    {CHOICE("axes", axes_choices, "where the file's x, y and z point; the mesh is turned to east, north and up"),
     .mistaken = "z_down"},
    {NUMBER("frequency", positive,
            "with a file, the highest frequency in Hz that the cells' orders must resolve; the sources' band if it is "
            "not given")},
    {MAP("box", box_keys, "a box of layers, for the built-in mesher")},
    {0}};

static const key_choice boundary_kinds[] = {{"free_surface", BOUNDARY_FREE_SURFACE},
                                            {"sea_surface", BOUNDARY_SEA_SURFACE},
                                            {"absorbing", BOUNDARY_ABSORBING},
                                            {"periodic", BOUNDARY_PERIODIC},
                                            {"fault", BOUNDARY_FAULT},
                                            {"locked", BOUNDARY_NONE},
                                            {0}};
static const config_key tagged_fault_keys[] = {
    {INTEGER("fault", fault_tags, "the tag of the fault that the faces are on: " FAULT_TAGS), .required = true}, {0}};
static const config_key boundary_shapes[] = {{CHOICE("", boundary_kinds, "a kind of boundary")},
                                             {MAP("", tagged_fault_keys, "a fault with its tag, as {fault: 65}")},
                                             {0}};
const config_key boundary_key = {EITHER("", boundary_shapes, "a kind of boundary")};
