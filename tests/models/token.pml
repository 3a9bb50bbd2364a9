/* src/mark/termination/token.c. */
#define THREADS 3

#define EMPTY 0
#define OVER 1
#define TOKEN 2

byte mailbox[THREADS];

#define stayed_idle flag
#define clean_visits held

inline reset() { mailbox[0] = TOKEN }

inline offer() {
  do
  :: seen = mailbox[me];
    if
    :: seen == OVER -> over = true; break
    :: seen == EMPTY
    :: else ->
#ifdef WITHOUT_THE_SECOND_LAP
      stayed_idle = true;
#endif
      clean_visits = (stayed_idle -> seen - TOKEN + 1 : 0);
      if
      :: clean_visits == THREADS ->
        mailbox[0] = OVER;
        mailbox[1] = OVER;
        mailbox[2] = OVER;
        over = true;
        break
      :: else
      fi;
      stayed_idle = true;
      mailbox[me] = EMPTY;
      d_step { mailbox[(me + 1) % THREADS] = TOKEN + clean_visits; clean_visits = 0; seen = 0 }
    fi;
    if
    :: see_work(); break
    :: mailbox[me] != EMPTY
    fi
  od
}

#include "workers.inc"
