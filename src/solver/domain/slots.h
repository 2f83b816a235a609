/* Gives each inner face its ring of slots (see lts/schedule.h), and builds the maps and lists that lead to them. */
#pragma once

#include "solver/domain/domain.h"

status slots_create(domain *d, error *err);
