/* Included ahead of each source that runs under the scheduler. It puts a chance to switch threads
 * before every atomic, and replaces threads, locks, futexes and clocks with the scheduler's. */
#pragma once

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <time.h>
#include <unistd.h>

void schedule_point(void);
int schedule_create(pthread_t *thread, const pthread_attr_t *attributes, void *(*start)(void *),
                    void *argument);
int schedule_join(pthread_t thread, void **result);
int schedule_lock(pthread_mutex_t *mutex);
int schedule_unlock(pthread_mutex_t *mutex);
int schedule_cpu_clock(pthread_t thread, clockid_t *clock);
int schedule_clock(clockid_t clock, struct timespec *time);
long schedule_futex(long number, ...);

#define pthread_create schedule_create
#define pthread_join schedule_join
#define pthread_mutex_lock schedule_lock
#define pthread_mutex_unlock schedule_unlock
#define pthread_getcpuclockid schedule_cpu_clock
#define clock_gettime schedule_clock
#define syscall schedule_futex

/* The scheduler has no version of these, and the real ones would stop all its threads. */
#pragma GCC poison pthread_cond_wait pthread_cond_timedwait pthread_barrier_wait
#pragma GCC poison pthread_mutex_trylock pthread_spin_lock nanosleep clock_nanosleep usleep

/* <stdatomic.h> expands to the compiler's builtins, and no macro expands within itself. */
// NOLINTBEGIN(bugprone-reserved-identifier)
#define __atomic_load(...) (schedule_point(), __atomic_load(__VA_ARGS__))
#define __atomic_load_n(...) (schedule_point(), __atomic_load_n(__VA_ARGS__))
#define __atomic_store(...) (schedule_point(), __atomic_store(__VA_ARGS__))
#define __atomic_store_n(...) (schedule_point(), __atomic_store_n(__VA_ARGS__))
#define __atomic_exchange(...) (schedule_point(), __atomic_exchange(__VA_ARGS__))
#define __atomic_exchange_n(...) (schedule_point(), __atomic_exchange_n(__VA_ARGS__))
#define __atomic_compare_exchange(...) (schedule_point(), __atomic_compare_exchange(__VA_ARGS__))
#define __atomic_compare_exchange_n(...) \
  (schedule_point(), __atomic_compare_exchange_n(__VA_ARGS__))
#define __atomic_fetch_add(...) (schedule_point(), __atomic_fetch_add(__VA_ARGS__))
#define __atomic_fetch_sub(...) (schedule_point(), __atomic_fetch_sub(__VA_ARGS__))
#define __atomic_fetch_or(...) (schedule_point(), __atomic_fetch_or(__VA_ARGS__))
#define __atomic_fetch_and(...) (schedule_point(), __atomic_fetch_and(__VA_ARGS__))
#define __atomic_fetch_xor(...) (schedule_point(), __atomic_fetch_xor(__VA_ARGS__))
#define __c11_atomic_load(...) (schedule_point(), __c11_atomic_load(__VA_ARGS__))
#define __c11_atomic_store(...) (schedule_point(), __c11_atomic_store(__VA_ARGS__))
#define __c11_atomic_exchange(...) (schedule_point(), __c11_atomic_exchange(__VA_ARGS__))
#define __c11_atomic_compare_exchange_strong(...) \
  (schedule_point(), __c11_atomic_compare_exchange_strong(__VA_ARGS__))
#define __c11_atomic_compare_exchange_weak(...) \
  (schedule_point(), __c11_atomic_compare_exchange_weak(__VA_ARGS__))
#define __c11_atomic_fetch_add(...) (schedule_point(), __c11_atomic_fetch_add(__VA_ARGS__))
#define __c11_atomic_fetch_sub(...) (schedule_point(), __c11_atomic_fetch_sub(__VA_ARGS__))
#define __c11_atomic_fetch_or(...) (schedule_point(), __c11_atomic_fetch_or(__VA_ARGS__))
#define __c11_atomic_fetch_and(...) (schedule_point(), __c11_atomic_fetch_and(__VA_ARGS__))
#define __c11_atomic_fetch_xor(...) (schedule_point(), __c11_atomic_fetch_xor(__VA_ARGS__))
// NOLINTEND(bugprone-reserved-identifier)
