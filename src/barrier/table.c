#include "barrier/barriers.h"

const ChoiceTable barriers = {"barrier", (const Choice *const[]){
                                             &satb_barrier.choice,
                                             &yuasa_barrier.choice,
                                             &dijkstra_barrier.choice,
                                             &steele_barrier.choice,
                                             &card_barrier.choice,
                                             &hybrid_barrier.choice,
                                             &load_barrier.choice,
                                             &none_barrier.choice,
                                             nullptr,
                                         }};
