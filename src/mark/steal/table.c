#include "mark/steal/steal.h"

const ChoiceTable steal_policies = {"steal policy", (const Choice *const[]){
                                                        &best_of_two_steal.choice,
                                                        &random_steal.choice,
                                                        &nearest_steal.choice,
                                                        nullptr,
                                                    }};
