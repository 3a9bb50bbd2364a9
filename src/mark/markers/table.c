#include "mark/markers/markers.h"

const ChoiceTable markers = {"marker", (const Choice *const[]){
                                           &adaptive_marker.choice,
                                           &chase_lev_marker.choice,
                                           &shared_queue_marker.choice,
                                           &serial_marker.choice,
                                           nullptr,
                                       }};
