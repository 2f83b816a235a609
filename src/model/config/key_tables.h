/* What the tables of keys share. Each topic's table is in a file keys_TOPIC.c. */
#pragma once

#include "config/keys.h"

#include <math.h>
#include <stdint.h>

#define NUMBER(name_, range_, about_) .name = (name_), .type = KEY_NUMBER, .range = &(range_), .about = (about_)
#define INTEGER(name_, range_, about_) .name = (name_), .type = KEY_INTEGER, .range = &(range_), .about = (about_)
#define CHOICE(name_, choices_, about_) .name = (name_), .type = KEY_CHOICE, .choices = (choices_), .about = (about_)
#define TEXT(name_, about_) .name = (name_), .type = KEY_TEXT, .about = (about_)
#define MAP(name_, members_, about_) .name = (name_), .type = KEY_MAP, .members = (members_), .about = (about_)
#define NAMED(name_, item_, about_) .name = (name_), .type = KEY_NAMED, .item = &(item_), .about = (about_)
#define LIST(name_, item_, about_) .name = (name_), .type = KEY_LIST, .item = &(item_), .about = (about_)

/* A key whose value has one of several shapes, no two of which take the same kind of node. A word is a choice if it is
 * one, else a number if it is one, else text. The node's `type` tells which shape it had. */
#define EITHER(name_, shapes_, about_) .name = (name_), .type = KEY_EITHER, .shapes = (shapes_), .about = (about_)

/* A key whose value may vary in space. model_value gives it at points. */
#define VALUE(name_, about_) EITHER(name_, value_shapes, about_)
extern const config_key value_shapes[], field_keys[], prestress_keys[];

/* The same with a range for a constant. */
#define VALUE_IN(name_, range_, about_) EITHER(name_, ((const config_key[])VALUE_SHAPES(range_, about_)), about_)

/* clang-format off */
#define VALUE_SHAPES(range_, about_) \
  {{NUMBER("", range_, about_)}, {TEXT("", "a formula of x, y and z"), .is_formula = true}, \
   {MAP("", field_keys, "a table, a grid or an easi file")}, {0}}
/* clang-format on */

#define SIDE CHOICE("side", side_choices, "the side to take on a face between a fluid and a solid"), .fallback = "solid"

extern const key_range any_number, positive, not_negative, coordinates, durations, group_numbers, fault_tags;
extern const key_choice switches[];
extern const key_choice side_choices[]; /* The value says whether a point prefers a fluid. */
extern const key_choice axes_choices[]; /* The value says whether a file is to be turned upright. */
extern const config_key coordinate_key;

extern const config_key mesh_keys[], boundary_key;
extern const config_key material_shapes[], projection_keys[], elevation_keys[];
extern const config_key fault_key;
extern const config_key source_key, receiver_keys[];
extern const config_key attenuation_shapes[], plasticity_keys[], sponge_keys[], initial_keys[];
extern const config_key output_keys[], checkpoint_keys[];
extern const config_key volume_keys[], surface_keys[], map_keys[], face_snapshot_keys[];
extern const config_key adjoint_keys[], greens_keys[];
