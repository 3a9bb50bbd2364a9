#include "mark/termination/termination.h"

const ChoiceTable terminations = {"termination protocol", (const Choice *const[]){
                                                              &spin_master_termination.choice,
                                                              &counter_termination.choice,
                                                              &token_termination.choice,
                                                              nullptr,
                                                          }};
