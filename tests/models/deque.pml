/* src/mark/deque.[ch]: every pushed entry is returned exactly once.
 *
 * The owner pushes and pops in any order, on a deque that starts with room for one entry, while two
 * thieves steal. Its stores wait in a store buffer and reach memory in any order that C allows:
 * stores to one address keep theirs, and a release store follows all that came before it. Thieves
 * write only by compare-and-swap, so they need no buffer. */
#define PUSHES 4
#define THIEVES 2
#define PENDING 4

/* Addresses. BUFFER holds the current buffer's capacity, which also says where that buffer is. */
#define TOP 0
#define BOTTOM 1
#define BUFFER 2
#define ENTRY(capacity, index) (BUFFER + capacity + (index) % capacity)
byte memory[BUFFER + 2 * PUSHES];

typedef Store { byte address, value; bool releases }
Store pending[PENDING + 1];
byte pending_count;
hidden byte i;

byte returned; /* a bit for each entry */

#define RELAXED false
#define RELEASE true
#ifdef WITHOUT_RELEASE_IN_PUSH
#define PUSH_ORDER RELAXED
#else
#define PUSH_ORDER RELEASE
#endif
#ifdef WITHOUT_RELEASE_IN_GROW
#define GROW_ORDER RELAXED
#else
#define GROW_ORDER RELEASE
#endif

inline store(where, what, order) {
  d_step {
    pending_count < PENDING;
    pending[pending_count].address = where;
    pending[pending_count].value = what;
    pending[pending_count].releases = order;
    pending_count++
  }
}

/* The owner sees its own stores at once. */
inline load(where, into) {
  d_step {
    into = memory[where];
    for (i : 0 .. PENDING - 1) {
      if
      :: i < pending_count && pending[i].address == where -> into = pending[i].value
      :: else
      fi
    }
    skip
  }
}

inline fence() { pending_count == 0 }

#define FOLLOWS(n, m) \
  (m < n && (pending[n].releases || pending[n].address == pending[m].address))
inline commit(n) {
  d_step {
    n < pending_count && !FOLLOWS(n, 0) && !FOLLOWS(n, 1) && !FOLLOWS(n, 2);
    memory[pending[n].address] = pending[n].value;
    for (i : n .. PENDING - 1) {
      pending[i].address = pending[i + 1].address;
      pending[i].value = pending[i + 1].value;
      pending[i].releases = pending[i + 1].releases
    }
    pending_count--
  }
}

proctype StoreBuffer() {
end:
  do
  :: commit(0)
  :: commit(1)
  :: commit(2)
  :: commit(3)
  od
}

inline hand_over() {
  assert(gray != 0 && (returned & (1 << gray)) == 0);
  returned = returned | (1 << gray)
}

inline claim_top() {
  if
  :: memory[TOP] == top -> memory[TOP]++; hand_over()
  :: else
  fi
}

inline forget() { top = 0; bottom = 0; buffer = 0; gray = 0 }

inline grow() {
  do
  :: top < bottom ->
    load(ENTRY(buffer, top), gray);
    store(ENTRY((2 * buffer), top), gray, RELAXED);
    top++
  :: else -> break
  od;
  buffer = 2 * buffer;
  store(BUFFER, buffer, GROW_ORDER)
}

inline push() {
  atomic { pushed++; load(BOTTOM, bottom); top = memory[TOP]; load(BUFFER, buffer) }
  if
  :: bottom - top >= buffer -> grow()
  :: else
  fi;
  store(ENTRY(buffer, bottom), pushed, RELAXED);
  atomic { store(BOTTOM, bottom + 1, PUSH_ORDER); forget() }
}

inline pop() {
  atomic { load(BOTTOM, bottom); load(BUFFER, buffer) }
  if
  :: bottom <= memory[TOP]
  :: else ->
    bottom--;
    store(BOTTOM, bottom, RELEASE);
#ifndef WITHOUT_FENCE_IN_POP
    fence();
#endif
    atomic { top = memory[TOP]; load(ENTRY(buffer, bottom), gray) }
    if
    :: bottom > top -> atomic { hand_over() }
    :: else ->
      if
      :: bottom == top -> atomic { fence(); claim_top() }
      :: else
      fi;
      store(BOTTOM, bottom + 1, RELEASE)
    fi
  fi;
  atomic { forget() }
}

proctype Thief() {
  byte top, bottom, buffer, gray;
  do
  ::
#ifdef WITHOUT_ORDERED_LOADS_IN_STEAL
    bottom = memory[BOTTOM];
    top = memory[TOP];
#else
    top = memory[TOP];
    bottom = memory[BOTTOM];
#endif
    if
    :: bottom > top ->
      buffer = memory[BUFFER];
      gray = memory[ENTRY(buffer, top)];
      atomic { claim_top(); forget() }
    :: else -> atomic { forget() }
    fi
  od
}

init {
  byte top, bottom, buffer, gray, pushed;
  atomic {
    memory[BUFFER] = 1;
    run StoreBuffer();
    for (top : 1 .. THIEVES) { run Thief() }
    forget()
  }
  do
  :: pushed < PUSHES -> push()
  :: pop()
  :: pushed == PUSHES && pending_count == 0 && memory[BOTTOM] <= memory[TOP] -> break
  od;
  assert(returned == (2 << PUSHES) - 2)
}
