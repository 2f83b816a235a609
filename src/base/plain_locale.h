/* Numbers in files have a decimal point, whatever locale the process has set. */
#pragma once

#include <locale.h>

/* Gives this thread the C locale. Returns the one before, for uselocale. */
locale_t plain_locale_use(void);
