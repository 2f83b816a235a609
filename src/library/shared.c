/* What libseissolc.so has, and the program has not. */
#include "hdf5/h5_host.h"

const bool h5_has_host = true;
