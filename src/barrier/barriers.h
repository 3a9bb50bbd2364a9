/* The table of barriers. collect/barrier.h says what a row holds. */
#pragma once

#include "collect/barrier.h"

extern const Barrier satb_barrier, yuasa_barrier, dijkstra_barrier, steele_barrier, card_barrier,
    hybrid_barrier, load_barrier, none_barrier;
extern const ChoiceTable barriers;
