/* Wall time. */
#pragma once

/* Seconds since some fixed moment. Never goes back. */
double clock_seconds(void);
