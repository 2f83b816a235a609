/* The shapes of a value that may vary in space, and the key `prestress`. */
#include "config/key_tables.h"

const config_key value_shapes[] = {
    {NUMBER("", any_number, "a constant")}, {TEXT("", "a formula of x, y and z"), .is_formula = true}, {0}};

#define STRESS(name_) VALUE(name_, "the component " name_ " in Pa"), .fallback = "0"
const config_key prestress_keys[] = {
    {STRESS("xx")}, {STRESS("yy")}, {STRESS("zz")}, {STRESS("xy")}, {STRESS("yz")}, {STRESS("xz")}, {0}};
