package graalpy.vm.mirror;

/**
 * The courier is a thread that brings memory back from the card, since a signal handler must not call the driver.
 *
 * <p>It writes through the file of the process's memory, which ignores protections. So no other
 * thread can see a chunk before all of it has arrived.
 */
final class Courier {
    private static final int STANDARD_ERROR = 2;
    private static final int DRIVER_HAS_SHUT_DOWN = 4;

    Libc libc;
    Driver driver;
    int memoryFile;
    /** Pinned memory through which the data passes. */
    long staging;
    long stagingSize;
    /** Two semaphores, and the order that lies between them. */
    long ordered;
    long delivered;
    long host;
    long card;
    long size;
    /** The format of the last words, which takes a reason, and the reason if the system is at fault. */
    long lostMessage;
    long systemReason;

    /** Copies from the card into protected memory. The caller holds the pager's lock. */
    void fetch(long toHost, long fromCard, long bytes) {
        host = toHost;
        card = fromCard;
        size = bytes;
        C.call(libc.sem_post, ordered);
        libc.await(delivered);
    }

    /** Is the life of the courier's own thread. */
    void serve() {
        libc.await(ordered);
        for (driver.enter(); ; libc.await(ordered)) {
            for (long done = 0, part; done < size; done += part) {
                part = size - done < stagingSize ? size - done : stagingSize;
                driver.pull(staging, card + done, part);
                if (!driver.finish() || C.call(libc.pwrite, memoryFile, staging, part, host + done) != part) {
                    giveUp();
                }
            }
            C.call(libc.sem_post, delivered);
        }
    }

    /** Ends the process, since the program would otherwise go on with stale data. */
    void giveUp() {
        while (driver.error == DRIVER_HAS_SHUT_DOWN) { // The process is ending already, with a status of its own.
            C.call(libc.pause);
        }
        C.call(libc.dprintf, STANDARD_ERROR, lostMessage, driver.error != 0 ? driver.errorName() : systemReason);
        C.call(libc._exit, 1);
    }
}
