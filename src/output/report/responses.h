/* The receivers' response spectra, and what the run's own intensity measures were asked to be. */
#pragma once

#include "physics/intensity.h"
#include "report/data.h"
#include "seismograms/traces.h"

/* Those of the run, from its summary. Without any they are none, with a damping of 5%. */
oscillators data_oscillators(const page_data *d);

/* Of how many receivers with a record like this the spectra take only a small part of the run's time. At least two. */
int64_t responses_affordable(const page_data *d, const trace *t);

/* Gives a receiver its `response`: RotD50 and RotD100 at periods that suit the record. It must have a motion. */
status responses_add(page_data *d, cJSON *receiver, const trace *t, error *err);
