#include "effort.h"

const bool THOROUGH = false;

bool effort_covers(int order) { return order == 2 || order == 4; }

int effort_order(void) { return 4; }
