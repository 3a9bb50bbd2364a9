/* The workers' loop of steal_or_terminate, around the `offer` of the model that includes this.
 * No worker may return while work is left, and all must return.
 *
 * The protocols' own words are sequentially consistent. marking_has_work reads with no ordering, so
 * it may miss work for any length of time, and sometimes sees work that has gone. A polling loop is
 * a statement that blocks, which makes endless polling a deadlock. */

byte deque[THREADS];
byte unfinished = 1; /* gray objects, in a deque or in a worker's hands */
byte white = 3;
byte stale_looks = 1;

inline see_work() {
  if
  :: deque[0] + deque[1] + deque[2] > 0
  :: d_step { stale_looks > 0; stale_looks-- }
  fi
}

inline scan() {
  do
  :: d_step { white > 0; white--; unfinished++; deque[me]++ }
  :: unfinished--; break
  od
}

inline steal_from(victim) { d_step { deque[victim] > 0; deque[victim]-- } }

proctype Worker(byte me) {
  bool over, flag;
  byte seen, held;
  do
  :: steal_from(me); scan()
  :: deque[me] == 0 ->
    if
    :: steal_from((me + 1) % THREADS); scan()
    :: steal_from((me + 2) % THREADS); scan()
    :: true -> /* every attempt failed */
      offer();
      if
      :: over -> break
      :: else -> d_step { flag = false; seen = 0; held = 0 }
      fi
    fi
  od;
  assert(unfinished == 0)
}

init {
  atomic {
    deque[0] = 1;
    reset();
    run Worker(0);
    run Worker(1);
    run Worker(2)
  }
}
