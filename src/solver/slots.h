/* Gives each inner face its ring of slots (see lts/schedule.h), and builds the maps and lists that lead to them. */
#pragma once

#include "solver/border.h"
#include "solver/store.h"

status slots_create(const problem *p, const lts_clusters *c, const border *b, store *s, error *err);
