/* The rows of the marker table. */
#pragma once

#include "mark/marking.h"

extern const Marker adaptive_marker, chase_lev_marker, shared_queue_marker, serial_marker;
