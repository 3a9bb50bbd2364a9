#include "collect/invocation.h"

const ChoiceTable modes = {"mode",
                           (const Choice *const[]){&stw_mode.choice, &incremental_mode.choice,
                                                   &concurrent_mode.choice, nullptr}};
