package graalpy.vm.mirror;

import graalpy.api.Raw;

/** Calls the C library. The JVM sets each field to the address of the function of that name. */
final class Libc {
    private static final int MONOTONIC = 1;

    long __errno_location;
    long _exit;
    long clock_gettime;
    long dprintf;
    long free;
    long malloc;
    long memcpy;
    long mprotect;
    long msync;
    long pause;
    long pread;
    long pthread_mutex_lock;
    long pthread_mutex_unlock;
    long pwrite;
    long realloc;
    long sem_post;
    long sem_wait;
    long usleep;

    /** Returns the time in nanoseconds, given room for two words. */
    long now(long[] cell) {
        C.call(clock_gettime, MONOTONIC, C.addressOf(cell));
        return cell[0] * 1_000_000_000L + cell[1];
    }

    void await(long semaphore) {
        while ((int) C.call(sem_wait, semaphore) != 0) {
            // A signal has interrupted the wait.
        }
    }

    int errno() {
        return Raw.getInt(null, C.call(__errno_location));
    }

    void setErrno(int value) {
        Raw.putInt(null, C.call(__errno_location), value);
    }
}
