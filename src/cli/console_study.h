/* Checks or runs a study, with its messages on standard error and the process's signals. */
#pragma once

#include "check.h"

#include "run/study.h"

/* Collective. It sets the options' callbacks and `tell`. `request` is for a check, and needs no `plan`. */
status console_study(study_options options, check_request request, error *err);
