/* src/mark/termination/spin_master.c, with its futex. Beyond what workers.inc asks, nobody sleeps
 * while the master's place is vacant, unless a worker is on its way to take it. */
#include "active_count.inc"

#define VACANT 0
#define HELD 1
#define AWAITED 2
#define OVER 3

byte master;
byte asleep;    /* a bit for each worker */
byte on_duty;   /* likewise: it is about to wake a sleeper, or was woken and has yet to look */
byte early_wakes = 1;
#define ME (1 << me)

inline reset() { active_workers = THREADS; master = VACANT }

inline wait_while_awaited() {
  d_step {
    if
    :: master == AWAITED -> asleep = asleep | ME; on_duty = on_duty & ~ME
    :: else
    fi
  }
  if
  :: (asleep & ME) == 0
  :: d_step { early_wakes > 0; early_wakes--; asleep = asleep & ~ME }
  fi
}

inline wake_worker(n) { asleep & (1 << n) -> asleep = asleep & ~(1 << n); on_duty = on_duty | (1 << n) }

inline wake_one() {
  atomic {
    if
    :: wake_worker(0)
    :: wake_worker(1)
    :: wake_worker(2)
    :: else
    fi;
    on_duty = on_duty & ~ME
  }
}

inline become_master() {
  held = HELD;
  do
  :: seen = master;
    if
    :: seen == OVER -> over = true; break
    :: else
    fi;
    d_step {
      flag = (master == seen);
      if
      :: flag -> master = (seen == VACANT -> held : AWAITED); on_duty = on_duty & ~ME
      :: else
      fi
    }
    if
    :: !flag
    :: flag && seen == VACANT -> break
    :: else ->
      wait_while_awaited();
#ifndef WITHOUT_INHERITING_THE_DUTY_TO_WAKE
      held = AWAITED
#endif
    fi
  od
}

inline resign() {
  d_step {
    assert(master != OVER);
    flag = (master == AWAITED);
    master = VACANT;
    on_duty = (flag -> on_duty | ME : on_duty);
    assert(asleep == 0 || on_duty != 0)
  }
  if
  :: flag -> wake_one()
  :: else
  fi
}

inline offer() {
  active_leave();
  if
  :: over ->
    master = OVER;
#ifndef WITHOUT_WAKING_ALL_AT_THE_END
    asleep = 0
#endif
  :: else ->
    become_master();
    if
    :: over
    :: else ->
      active_watch();
      if
      :: over
      :: else -> resign()
      fi
    fi
  fi
}

#include "workers.inc"
