/* A run's summary as people read it: marking, and for modes with mutators, barriers and pauses. */
#pragma once

#include "bench/analysis/document.h"
#include "bench/analysis/summary.h"

void summary_tables(const Summary *summary, Document *document);
