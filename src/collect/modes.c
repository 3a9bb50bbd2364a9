#include "collect/invocation.h"

const ChoiceTable modes = {"mode", (const Choice *const[]){&stw_mode.choice, NULL}};
