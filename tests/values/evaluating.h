/* Loads a small box with one more line in its config, and evaluates the values there. */
#pragma once

#include "../support/scratch.h"

#include "setup/model.h"

extern tree config;
extern model loaded;
extern error problem_found;

#define ValueSuite(name) TestSuite(name, .init = scratch_enter, .fini = finish_evaluating)
void finish_evaluating(void);

/* The box spans -1000 to 1000 m in x and y, and is 2000 m deep. `more` is on line 4 of c.yaml. */
status load_box(const char *materials, const char *more);

/* Makes `yaml` the value of prestress.xx, and evaluates it. */
status try_value(const char *yaml, int32_t group, const double position[3], double *out);
double value_of(const char *yaml, double x, double y, double z);

/* At x, y, z = 100, 200, -300. */
void expect_refused_value(const char *yaml, const char *message);
