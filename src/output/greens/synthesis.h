/* Seismograms from Green's functions. Nothing is collective.
 *
 * By reciprocity the velocity along a force at a station is the moment rate, convolved with the strain that an impulse
 * of that force makes at the source (Aki and Richards, Quantitative Seismology, section 3.3). The stored strain is that
 * of a Gaussian pulse, so in frequency it is divided by that, and multiplied by the source's own. */
#pragma once

#include "greens/store.h"
#include "seismograms/recorder.h"

/* Leaves in `what` the quantities that can be made, and warns of others that the config names. */
status synthesis_choose(const node *config, model *m, recording *what, error *err);

/* Refuses a model of unmeshed.h whose records are longer than the store's, or for whose sources its grid is too coarse.
 */
status synthesis_check(const node *config, const greens_store *s, const model *m, error *err);

/* Hands all samples of all its receivers to a recorder that has started. */
status synthesis_record(const greens_store *s, const model *m, recorder *out, error *err);
