/* active_leave and active_watch of src/mark/termination/counter.c. */
#define THREADS 3

byte active_workers;

inline active_leave() { d_step { active_workers--; over = (active_workers == 0) } }

inline active_watch() {
  do
  :: seen = active_workers;
    if
    :: seen == 0 -> over = true; break
    :: else ->
      if
      :: active_workers != seen
      :: see_work();
#ifdef WITHOUT_REJOINING_BEFORE_STEALING
        if
        :: steal_from((me + 1) % THREADS); active_workers++; scan(); break
        :: true
        fi
#else
        atomic {
          if
          :: active_workers == seen -> active_workers++; break
          :: else
          fi
        }
#endif
      fi
    fi
  od
}
