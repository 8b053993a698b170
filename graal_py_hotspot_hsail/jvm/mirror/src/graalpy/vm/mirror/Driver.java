package graalpy.vm.mirror;

/** Calls NVIDIA's driver, under the pager's lock. The JVM sets each field whose name starts with "cu" to that function. */
final class Driver {
    private static final int OUT_OF_MEMORY = 2;
    private static final int NOT_READY = 600;

    long cuCtxPopCurrent_v2;
    long cuCtxPushCurrent_v2;
    long cuGetErrorName;
    long cuLaunchKernel;
    long cuMemAlloc_v2;
    long cuMemFree_v2;
    long cuMemcpyDtoDAsync_v2;
    long cuMemcpyDtoHAsync_v2;
    long cuMemcpyHtoDAsync_v2;
    long cuMemsetD8Async;
    long cuStreamQuery;
    long cuStreamSynchronize;

    long context;
    /** All work is queued on the first stream. The second reaches a kernel while it runs. */
    long stream;
    long sideStream;
    /** Room for a function's results. */
    long[] cell;

    /** The status of the first call that failed, after which nothing on the card can be trusted. */
    int error;
    long bytesToCard;
    long bytesFromCard;

    private void check(long status) {
        error = error != 0 ? error : (int) status;
    }

    void enter() {
        check(C.call(cuCtxPushCurrent_v2, context));
    }

    void leave() {
        C.call(cuCtxPopCurrent_v2, C.addressOf(cell));
    }

    /** Returns the address of new memory on the card, or 0 if there is no room. */
    long allocate(long size) {
        int status = (int) C.call(cuMemAlloc_v2, C.addressOf(cell), size);
        check(status == OUT_OF_MEMORY ? 0 : status);
        return status == 0 ? cell[0] : 0;
    }

    void free(long address) {
        if (address != 0) {
            finish();
            check(C.call(cuMemFree_v2, address));
        }
    }

    void push(long card, long host, long size) {
        check(C.call(cuMemcpyHtoDAsync_v2, card, host, size, stream));
        bytesToCard += size;
    }

    void pull(long host, long card, long size) {
        if (size > 0) {
            check(C.call(cuMemcpyDtoHAsync_v2, host, card, size, stream));
            bytesFromCard += size;
        }
    }

    void copy(long target, long source, long size) {
        check(C.call(cuMemcpyDtoDAsync_v2, target, source, size, stream));
    }

    void clear(long card, long size) {
        if (size > 0) {
            check(C.call(cuMemsetD8Async, card, 0, size, stream));
        }
    }

    /** Sets a byte on the card to 1 without waiting for the kernel that runs. */
    void raiseFlag(long card) {
        check(C.call(cuMemsetD8Async, card, 1, 1, sideStream));
        check(C.call(cuStreamSynchronize, sideStream));
    }

    /** Copies from the card in the same way. */
    void peek(long host, long card, long size) {
        check(C.call(cuMemcpyDtoHAsync_v2, host, card, size, sideStream));
        check(C.call(cuStreamSynchronize, sideStream));
    }

    /** Queues a kernel. Returns false if the card lacks what it needs, which does no harm to other work. */
    boolean launch(CardLaunch kernel, long groups, long[] parameters) {
        long values = C.addressOf(parameters);
        return (int) C.call(cuLaunchKernel, kernel.function, groups, 1, 1, kernel.groupSize, 1, 1, kernel.groupMemory, stream, values, 0) == 0;
    }

    boolean isBusy() {
        int status = (int) C.call(cuStreamQuery, stream);
        check(status == NOT_READY ? 0 : status);
        return status == NOT_READY;
    }

    /** Waits for all that has been queued, and tells whether the card can still be trusted. */
    boolean finish() {
        check(C.call(cuStreamSynchronize, stream));
        return error == 0;
    }

    /** Returns the name of the error as a C string. */
    long errorName() {
        cell[0] = 0;
        C.call(cuGetErrorName, error, C.addressOf(cell));
        return cell[0];
    }
}
