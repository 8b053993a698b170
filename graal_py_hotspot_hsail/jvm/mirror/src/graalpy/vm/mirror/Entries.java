package graalpy.vm.mirror;

import graalpy.api.Raw;

/** Each public method here is a C function of the library. Most stand in front of one that the JVM used before. */
final class Entries {
    /** Where a {@code siginfo_t} has the address of the fault. */
    private static final int FAULT_ADDRESS = 16;
    private static final int MAP_FIXED = 0x10;
    private static final long HANDLE_TAGS = 3;

    Libc libc;
    Pager pager;
    Oops oops;
    Transaction transaction;
    long[] cell;

    long nextFaultHandler;
    long nextMmap;
    long nextGetCritical;
    long nextReleaseCritical;

    /** Is the native method by which the JVM calls any C function. */
    public long call(long environment, long type, long function, long a, long b, long c, long d) {
        return C.call(function, a, b, c, d);
    }

    /** Is the native method that returns JNI's table of functions. */
    public long jniFunctions(long environment, long type) {
        return Raw.getLong(null, environment);
    }

    public void runCourier(long unused) {
        pager.courier.serve();
    }

    /** Runs a launch, given a JNI handle of its roots. The caller keeps objects from moving. */
    public void runLaunch(long handle, long address) {
        CardLaunch launch = C.at(address);
        launch.outcome = transaction.run(launch, Raw.getLong(null, handle));
    }

    public void onFault(int signal, long information, long context) {
        long address = Raw.getLong(null, information + FAULT_ADDRESS);
        if (!pager.isInHeap(address)) {
            C.call(nextFaultHandler, signal, information, context);
            return;
        }
        int errno = libc.errno();
        int state = pager.states[pager.chunkOf(address)];
        pager.lock();
        long start = libc.now(cell);
        pager.serveFault(pager.chunkOf(address), state);
        pager.faultNanos += libc.now(cell) - start;
        pager.unlock();
        libc.setErrno(errno);
    }

    /** A collector gives memory back and takes it again by mapping it anew, which would drop our protection unseen. */
    public long onMmap(long address, long size, int protection, int flags, int file, long offset) {
        if ((flags & MAP_FIXED) == 0 || address >= pager.heapEnd || address + size <= pager.heapStart) {
            return C.call(nextMmap, address, size, protection, flags, file, offset);
        }
        pager.lock();
        pager.bringHome(address, size);
        long result = C.call(nextMmap, address, size, protection, flags, file, offset);
        pager.unlock();
        return result;
    }

    /** Native code may pass an array to the system, which fails on protected memory where a thread would fault. */
    public long onGetCritical(long environment, long array, long isCopy) {
        long elements = C.call(nextGetCritical, environment, array, isCopy);
        long length = lengthOf(array);
        if (elements != 0 && length > 0) {
            pager.lock();
            pager.pinnedArrays++;
            pager.bringHome(elements, Long.BYTES * length); // No element is larger.
            pager.unlock();
        }
        return elements;
    }

    public void onReleaseCritical(long environment, long array, long elements, int mode) {
        if (lengthOf(array) > 0) {
            pager.lock();
            pager.pinnedArrays -= pager.pinnedArrays > 0 ? 1 : 0; // It may have been taken before we came.
            pager.unlock();
        }
        C.call(nextReleaseCritical, environment, array, elements, mode);
    }

    /** Returns the length of an array that cannot move. */
    private int lengthOf(long handle) {
        return oops.lengthOf(Raw.getLong(null, handle & ~HANDLE_TAGS));
    }
}
