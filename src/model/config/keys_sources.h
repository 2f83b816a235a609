/* The values of the choices among a source's keys. */
#pragma once

/* What a file's depths count from. The last is one height for all its points. */
typedef enum depth_datum { DATUM_ZERO, DATUM_GROUND, DATUM_MEAN_GROUND } depth_datum;

/* What the lines of a CMTSOLUTION mean. */
typedef enum cmt_convention { CONVENTION_GCMT, CONVENTION_USGS } cmt_convention;
