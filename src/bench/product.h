/* The cross product of the axes and parameters. One that does not apply to a case does not multiply
 * it. */
#pragma once

#include "bench/case.h"
#include "bench/observer.h"
#include "bench/own_peers.h"

/* Fills `cases` with cases that have no source yet. A combination that makes no sense is left out
 * with a notice, or is an error if that would leave one of its values in no case at all. */
bool product_expand(const Settings *settings, const Topology *topology, OwnPeers *own_peers,
                    const Observer *observer, CaseList *cases, Error *error);
