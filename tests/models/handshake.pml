/* The end of marking beside mutators: advance_marking and final_pause of src/collect/driver.c, over
 * the safepoints of safepoint.c. When the driver ends the cycle, all that is reachable is marked.
 *
 * Two mutators move references about in a list of three objects, and assist. Their barrier is satb,
 * whose log hides work, or dijkstra, whose final pause scans the stacks again and drains. Memory is
 * sequentially consistent, as the safepoint's words are. Sets of objects are bit masks. */
#define MUTATORS 2
#define OBJECTS 3
#define ROOT 0
#define NIL OBJECTS
#define SET_OF(object) ((1 << object) & ((1 << OBJECTS) - 1))

mtype = { satb, dijkstra };
mtype barrier;
byte slot[OBJECTS + 1], marked, pool, assisting;
byte stores = 3, assists = 2;
byte stack[MUTATORS], logged[MUTATORS], unpublished[MUTATORS];

bool request[MUTATORS], flushes, stays;
byte unanswered;
bool ended;

inline shade(objects, queue) { queue = queue | (objects & ~marked); marked = marked | objects }

inline take_gray() {
  atomic {
    if
    :: pool & SET_OF(0) -> gray = 0
    :: pool & SET_OF(1) -> gray = 1
    :: pool & SET_OF(2) -> gray = 2
    fi;
    pool = pool & ~SET_OF(gray)
  }
}

inline scan_gray(queue) {
  gray = slot[gray];
  d_step { shade(SET_OF(gray), queue); gray = 0 }
}

inline publish(who) { d_step { pool = pool | unpublished[who]; unpublished[who] = 0 } }

inline cycle_handshake(who) {
  d_step { shade(logged[who], unpublished[who]); logged[who] = 0 }
  publish(who)
}

inline safepoint_answer() {
  do
  :: d_step { request[me]; request[me] = false; stopped = stays }
    if
    :: flushes -> cycle_handshake(me)
    :: else
    fi;
    unanswered--;
    if
    :: stopped
    :: else -> break
    fi
  od
}

inline write(source, value) {
  if
  :: barrier == satb -> logged[me] = logged[me] | SET_OF(slot[source]); slot[source] = value
  :: else -> slot[source] = value; d_step { shade(SET_OF(value), unpublished[me]) }
  fi
}

/* One step of a program takes a reference out of the heap, or puts it back in the root. */
inline program_step() {
  atomic {
    stores > 0;
    stores--;
    if
    :: from = ROOT
    :: stack[me] != NIL -> from = stack[me]
    :: stack[me] != NIL -> from = NIL
    fi
  }
  if
  :: from == NIL -> write(ROOT, stack[me]); stack[me] = NIL
  :: else -> stack[me] = slot[from]; write(from, NIL)
  fi;
  from = 0
}

inline assist() {
  d_step { assists > 0; assists-- }
  publish(me);
  assisting++;
  if
  :: take_gray();
    if
    :: scan_gray(unpublished[me])
    :: d_step { unpublished[me] = SET_OF(gray); gray = 0 } /* its time ran out */
    fi;
    publish(me)
  :: true
  fi;
  assisting--
}

proctype Mutator(byte me) {
  byte from, gray;
  bool stopped;
  do
  :: program_step()
  :: assist()
  :: safepoint_answer()
  :: ended && !request[me] -> break
  od
}

inline safepoint_ask(action, afterwards) {
  d_step { flushes = action; stays = afterwards; unanswered = MUTATORS }
  request[0] = true;
  request[1] = true;
  unanswered == 0
}

inline cycle_mark() {
  do
  :: take_gray(); scan_gray(pool)
  :: pool == 0 -> break
  od
}

/* Two loads, so an assist can begin between them. */
inline seems_marked() {
  seems = (assisting == 0);
  seems = seems && pool == 0
}

#define IS_MARKED(object) ((SET_OF(object) & ~marked) == 0)
#define ALL_MARKED_FROM(object) \
  (IS_MARKED(object) && IS_MARKED(slot[object]) && IS_MARKED(slot[slot[object]]))

inline final_pause() {
#ifndef WITHOUT_STOPPING_THE_MUTATORS
  safepoint_ask(false, true);
#endif
#ifndef WITHOUT_FLUSHING_IN_THE_PAUSE
  cycle_handshake(0);
  cycle_handshake(1);
#endif
  if
  :: barrier == dijkstra ->
#ifndef WITHOUT_SCANNING_THE_STACKS_AGAIN
    d_step { shade((SET_OF(stack[0]) | SET_OF(stack[1])), pool) }
#endif
    cycle_mark()
  :: else
  fi;
#ifdef WITHOUT_TRYING_AGAIN
  over = true;
#else
  over = (pool == 0);
#endif
  assert(!over || ALL_MARKED_FROM(ROOT) && ALL_MARKED_FROM(stack[0]) && ALL_MARKED_FROM(stack[1]));
  d_step { stores = (over -> 0 : stores); assists = (over -> 0 : assists) }
  safepoint_ask(false, false)
}

init {
  byte gray;
  bool seems, over;
  atomic {
    if
    :: barrier = satb
    :: barrier = dijkstra
    fi;
    slot[0] = 1; slot[1] = 2; slot[2] = NIL; slot[NIL] = NIL;
    stack[0] = NIL; stack[1] = NIL;
    shade(SET_OF(ROOT), pool);
    run Mutator(0);
    run Mutator(1)
  }
  do
  :: over -> break
  :: else ->
    cycle_mark();
    seems_marked();
    if
    :: seems -> safepoint_ask(true, false); seems_marked()
    :: else
    fi;
    if
    :: seems -> final_pause()
    :: else
    fi
  od;
  ended = true
}
