/* The values that the settings give an axis or a parameter: each once, in the order typed. */
#pragma once

#include "bench/axes.h"
#include "bench/own_peers.h"

typedef struct {
  const Choice *row; /* nullptr for a number */
  double number;
} Value;

/* Every thread count that there is. */
enum { MAX_VALUES = MAX_THREADS };

typedef struct {
  Value items[MAX_VALUES];
  size_t count;
} Values;

/* The axis's defaults when it is not set. `free_cpus` is what `all` means for threads. */
bool values_of_axis(const Axis *axis, const Settings *settings, const PeerRows *own_peers,
                    unsigned free_cpus, Values *values, Error *error);

/* None when it is not set. */
bool values_of_parameter(const Parameter *parameter, const Settings *settings, Values *values,
                         Error *error);
