package graalpy.vm.mirror;

import static graalpy.vm.mirror.CardLaunch.*;

import graalpy.api.Raw;

/**
 * Runs a launch on the card so that either all of it happens, in one instant for the JVM's threads, or none.
 *
 * <p>It takes a snapshot of what the kernel may write. If a work-item stops, the snapshot is put back.
 * Then the chunks that were missed go to the card and there is another round, or else the launch has
 * failed. No object moves meanwhile. The heap is never touched under the lock, since that could fault.
 */
final class Transaction {
    private static final int AGAIN = -1;
    private static final int MAX_ROUNDS = 256;
    /** A launch keeps another thread or a safepoint waiting no longer than this. */
    private static final long PATIENCE_NANOS = 500_000_000;
    private static final long SPINNING_NANOS = 2_000_000;
    /** A round that has failed goes on for up to this long, to find more misses. */
    private static final long LOOK_NANOS = 10_000_000;
    private static final int NAP_MICROS = 100;
    private static final int HEADER_ROOM = 32;
    /** Results of up to this size come back along with the control words, which spares the launch a second wait. */
    static final int SMALL_RESULTS = 64 << 10;
    private static final long PRIVATE_MEMORY = 512L << 20;

    Libc libc;
    Driver driver;
    Pager pager;
    Demand demand;
    Scratch scratch;
    Windows windows;
    Oops oops;
    Export export;

    /** The workspace on the card, and pinned memory for its first words after a round and during one, and for results. */
    long workspace;
    Control returned;
    Control seen;
    long smallResults;
    /** The values of the kernel's parameters, and the address of each. */
    long[] parameters;
    long[] parameterAddresses;
    long[] cell;
    long privateMemory;

    CardLaunch launch;
    int writer;
    /** The scratch area must have at least this size. The results take up the first part of it. */
    long neededScratch;
    long resultsSize;
    long awaitedSince;

    /** Runs a launch, given the JVM's array of its roots. */
    int run(CardLaunch next, long roots) {
        launch = next;
        export.imageSize = launch.delayNanos = awaitedSince = 0;
        if (launch.collections != 0 && Raw.getIntVolatile(null, launch.collections) != launch.birth) {
            return NEEDS_NEW_ARRAYS;
        }
        readRoots(roots);
        pager.lock();
        driver.enter();
        int outcome = pager.pinnedArrays > 0 ? PINNED : attempt();
        if (outcome == NO_ROOM && driver.finish()) { // What other launches have left there may be in the way.
            evict();
            outcome = attempt();
        }
        outcome = outcome == COMMITTED ? commit() : outcome;
        if (!driver.finish() && outcome != COMMITTED) {
            outcome = BROKEN;
        } else if (outcome == NO_ROOM) {
            evict();
        }
        windows.endLaunch();
        driver.leave();
        launch.delayNanos = awaitedSince == 0 ? 0 : libc.now(cell) - awaitedSince;
        pager.unlock();
        for (int root = 0; root < launch.rootCount && outcome == COMMITTED && export.imageSize != 0; root++) {
            if (launch.roles[root] == OUTSIDE) {
                export.deliver(launch.addresses[root]);
            }
        }
        return outcome;
    }

    private boolean isResults(int root) {
        return launch.roles[root] == PRIMITIVE_RESULTS || launch.roles[root] == REFERENCE_RESULTS;
    }

    /** Puts each root's address in its slot. An array of results gets a stand-in in the scratch area. */
    private void readRoots(long roots) {
        resultsSize = 0;
        for (int root = 0; root < launch.rootCount; root++) {
            long address = launch.addresses[root] = oops.load(oops.element(roots, root));
            if (isResults(root)) {
                C.call(libc.memcpy, headerOf(root), address, launch.headerSizes[root]);
                launch.offsets[root] = resultsSize;
                address = scratch.address + resultsSize;
                resultsSize += launch.sizes[root] + HEADER_ROOM - 1 & -HEADER_ROOM;
            }
            if (address != 0 && root >= launch.firstSlotRoot) {
                launch.slots[root - launch.firstSlotRoot] = address;
            }
        }
    }

    private long headerOf(int root) {
        return C.addressOf(launch.headers) + root * HEADER_ROOM;
    }

    private void evict() {
        pager.evict();
        scratch.free();
        driver.free(privateMemory);
        privateMemory = 0;
    }

    private int attempt() {
        if (pager.launches++ == 0) {
            long chunks = (long) pager.sectionCount << Pager.SECTION_SHIFT;
            driver.clear(pager.cardTable, Long.BYTES * chunks);
            driver.clear(demand.cardMisses, Character.BYTES * chunks);
            driver.clear(windows.cardDirectory, Long.BYTES * Windows.DIRECTORY_LENGTH);
        }
        writer = (int) launch.control.writer;
        neededScratch = resultsSize;
        if (launch.privateSize > 0 && privateMemory == 0 && (privateMemory = driver.allocate(PRIVATE_MEMORY)) == 0) {
            return NO_ROOM;
        }
        demand.foresee(writer);
        for (int root = 0; root < launch.rootCount; root++) {
            if (launch.roles[root] == ARGUMENT && launch.addresses[root] != 0) {
                demand.wishToRead(launch.addresses[root]);
            }
        }
        int outcome = AGAIN;
        for (int round = 0; outcome == AGAIN; round++) {
            outcome = !demand.fulfil(writer) ? NO_ROOM
                    : windows.hasFailed ? HANDED_BACK
                    : neededScratch > scratch.maxSize ? TOO_MUCH_GARBAGE
                    : !scratch.prepare(neededScratch) ? NO_ROOM
                    : round == MAX_ROUNDS || hasKeptWaiting() ? INTERRUPTED : runRound(round);
        }
        return outcome;
    }

    private int runRound(int round) {
        pager.publishTable();
        pager.snapshot(writer, false);
        sendWorkspace();
        driver.finish(); // Or the side stream could meet the last round's workspace.
        boolean hasStarted = start(); // The driver may take long over a kernel's first launch.
        long start = libc.now(cell);
        driver.pull(C.addressOf(returned), workspace, Control.RETURNED);
        driver.pull(smallResults, scratch.onCard(), resultsSize <= SMALL_RESULTS ? resultsSize : 0);
        int outcome = hasStarted ? await(start) : NO_ROOM;
        if (!driver.finish()) {
            return BROKEN;
        }
        launch.kernelNanos = libc.now(cell) - start;
        scratch.used = returned.top + workspace - scratch.address;
        if (outcome == COMMITTED && returned.stopped == 0 && returned.halted == 0) {
            return COMMITTED;
        }
        pager.snapshot(writer, true);
        boolean hasMissed = demand.collect(writer, round, launch.kernelNanos);
        boolean isFull = scratch.used > scratch.size;
        neededScratch = isFull ? scratch.size + 1 : neededScratch;
        if (returned.stray != 0) {
            return outcome != COMMITTED ? outcome : windows.open(returned.stray) ? AGAIN : TOO_MUCH_NATIVE_MEMORY;
        }
        return outcome != COMMITTED ? outcome : hasMissed || isFull ? AGAIN : HANDED_BACK;
    }

    private void sendWorkspace() {
        Control control = launch.control;
        control.scratch = scratch.address;
        control.scratchSize = scratch.size;
        control.top = scratch.address + resultsSize - workspace;
        control.limit = scratch.address + scratch.size - workspace;
        control.origin = pager.origin;
        control.windows = pager.addressOf(windows.firstChunk);
        control.span = control.windows - pager.origin;
        control.directory = windows.cardDirectory;
        control.table = pager.cardTable - Long.BYTES * (pager.origin >> Pager.CHUNK_SHIFT);
        control.misses = demand.cardMisses - Character.BYTES * (pager.origin >> Pager.CHUNK_SHIFT);
        control.oopBase = oops.base;
        driver.push(workspace, C.addressOf(control), launch.workspaceSize);
        for (int root = 0; root < launch.rootCount; root++) {
            if (isResults(root)) {
                driver.push(scratch.onCard() + launch.offsets[root], headerOf(root), launch.headerSizes[root]);
            }
        }
    }

    /** Queues the kernel, in batches that take turns with the private memory. {@code gpu/batches.py} names the parameters. */
    private boolean start() {
        long group = launch.groupSize;
        long batch = launch.privateSize == 0 ? launch.threads : PRIVATE_MEMORY / launch.privateSize / group * group;
        parameters[0] = workspace;
        parameters[3] = launch.threads;
        parameters[4] = launch.callDepth;
        parameters[6] = workspace + Control.HALTED;
        parameters[7] = privateMemory;
        parameters[8] = launch.privateSize;
        for (long first = 0; first < launch.threads; first += batch) {
            parameters[1] = first;
            parameters[2] = launch.threads - first < batch ? launch.threads - first : batch;
            if (batch == 0 || !driver.launch(launch, (parameters[2] + group - 1) / group, parameterAddresses)) {
                return false;
            }
        }
        return true;
    }

    /** Waits for the kernel, and halts it if it takes too long or has failed already. Returns COMMITTED unless it took too long. */
    private int await(long start) {
        for (long nextLook = LOOK_NANOS; driver.isBusy(); ) {
            long elapsed = libc.now(cell) - start;
            if (elapsed > launch.allowedNanos || hasKeptWaiting()) {
                driver.raiseFlag(workspace + Control.HALTED);
                return elapsed > launch.allowedNanos ? TOO_SLOW : INTERRUPTED;
            }
            if (elapsed > nextLook) {
                nextLook += LOOK_NANOS;
                driver.peek(C.addressOf(seen), workspace, Long.BYTES);
                if (seen.stopped != 0) {
                    driver.raiseFlag(workspace + Control.HALTED);
                    break;
                }
            }
            if (elapsed > SPINNING_NANOS) {
                C.call(libc.usleep, NAP_MICROS);
            }
        }
        return COMMITTED;
    }

    private boolean hasKeptWaiting() {
        if (awaitedSince == 0 && (pager.isAwaited() || (Raw.getLongVolatile(null, launch.poll) & 1) != 0)) {
            awaitedSince = libc.now(cell);
        }
        return awaitedSince != 0 && libc.now(cell) - awaitedSince > PATIENCE_NANOS;
    }

    /** Makes the kernel's writes count, unless its resulting objects cannot be delivered. */
    private int commit() {
        int outcome = exportObjects();
        if (outcome != COMMITTED) {
            pager.snapshot(writer, true);
            return outcome;
        }
        pager.committed = pager.launches;
        windows.writeBack();
        for (int root = 0; root < launch.rootCount; root++) {
            if (launch.roles[root] == PRIMITIVE_RESULTS) {
                long header = launch.headerSizes[root];
                long size = root == launch.packedRoot ? returned.kept * launch.packedSize : launch.sizes[root] - header;
                pager.bringHome(launch.addresses[root], header + size);
                if (resultsSize <= SMALL_RESULTS) {
                    C.call(libc.memcpy, launch.addresses[root] + header, smallResults + launch.offsets[root] + header, size);
                } else {
                    driver.pull(launch.addresses[root] + header, scratch.onCard() + launch.offsets[root] + header, size);
                }
            }
        }
        if (!driver.finish()) {
            pager.courier.giveUp();
        }
        return COMMITTED;
    }

    private int exportObjects() {
        for (int root = 0; root < launch.rootCount; root++) {
            if (launch.roles[root] != REFERENCE_RESULTS) {
                continue;
            }
            if (export.imageSize == 0 && export.begin(scratch.address, scratch.used)) {
                driver.pull(export.image, scratch.onCard(), scratch.used);
            }
            if (export.imageSize != 0 && driver.finish()) {
                export.exportArray(launch.offsets[root], launch.slots);
            }
            if (export.lacksMemory || driver.error != 0) {
                return TOO_MUCH_GARBAGE;
            }
        }
        return export.imageSize != 0 && export.outsideCount > launch.outsideCapacity ? NEEDS_NEW_ARRAYS : COMMITTED;
    }
}
