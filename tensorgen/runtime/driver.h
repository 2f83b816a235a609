/* What differs between the makers of cards. A runtime has one of driver_nvidia.c and driver_amd.c. */
#pragma once

#include "tensorgen/cuda.h"

#include <stdio.h>

/* Whether the driver works, and shows a card. */
tg_card_state tg_ask_driver(tg_error *why_not);

static inline tg_card_state tg_explain(tg_card_state state, const char *why, tg_error *why_not) {
  snprintf(why_not->message, sizeof why_not->message, "%s", why);
  return state;
}
