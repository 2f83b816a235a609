/* All kinds of output. */
#pragma once

#include "observers/observer.h"

enum { MAX_OBSERVERS = 32 };

extern const observer *const observer_list[MAX_OBSERVERS + 1]; /* Up to a NULL. */
