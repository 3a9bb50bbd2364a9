/* What `run` shows on standard error while it works, and how it stops when it is interrupted. */
#pragma once

#include "bench/observer.h"

/* Prints notices and, on a terminal only, a bar with the time left. */
extern const Observer terminal_observer;

/* Takes the bar away, before anything else is printed. */
void terminal_clear(void);

/* From now on, an interrupt stops the running invocation and says how to resume in this folder. */
void terminal_handle_interrupts(const char *folder);
