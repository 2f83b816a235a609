/* Gives each inner face its ring of slots (see lts/schedule.h), and builds the maps and lists that lead to them. */
#pragma once

#include "solver/domain/border.h"
#include "solver/domain/store.h"

status slots_create(const problem *p, const lts_clusters *c, const border *b, store *s, error *err);
