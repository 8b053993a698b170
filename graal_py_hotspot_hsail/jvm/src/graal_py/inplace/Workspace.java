package graal_py.inplace;

import static graal_py.inplace.WorkspaceLayout.ROOTED;

import graal_py.bridge.Launch;
import graal_py.inplace.WorkspaceLayout.Word;
import java.util.Arrays;
import java.util.concurrent.ThreadLocalRandom;

/**
 * A workspace is the memory with which one thread runs one kernel. {@link WorkspaceLayout} describes it.
 *
 * <p>Its words are an ordinary array, so that new objects in it lie within reach of compressed
 * oops. References go in through the roots and come out through {@code out}, both of which the
 * collector keeps right. No address in the words is used after the slice that wrote it.
 */
final class Workspace {
    /** Room for HotSpot's guard pages, and for the functions that a kernel imports. */
    private static final int STACK_MARGIN = 128 << 10;

    final Code code;
    final Hotspot hotspot;
    final long[] words;
    /** The objects that the log of the latest slice refers to. */
    Object[] out;

    private final Object[] roots;
    private final long handle;
    private final int outSize;

    Workspace(Hotspot hotspot, Code code) {
        this.hotspot = hotspot;
        this.code = code;
        int scratch = Long.BYTES * (ROOTED + code.roots.length + 1) & -2 * Long.BYTES;
        int arrays = scratch + (code.allocates ? WorkspaceLayout.ROOMY + WorkspaceLayout.RESERVE : 0);
        int log = arrays + (code.allocates ? WorkspaceLayout.ARRAY_AREA : 0);
        int privates = log + Long.BYTES * WorkspaceLayout.ENTRY_WORDS * code.logEntries + WorkspaceLayout.PRIVATE_ALIGNMENT;
        words = new long[(privates + code.privateSize) / Long.BYTES + 1];
        outSize = code.logsReferences ? (log - scratch) / hotspot.referenceSize + (WorkspaceLayout.ENTRY_WORDS - 1) * code.logEntries : 0;
        set(Word.SCRATCH, scratch).set(Word.TOP, scratch).set(Word.CROWDED, scratch + WorkspaceLayout.ROOMY);
        set(Word.ARRAYS, arrays).set(Word.ARRAY_TOP, arrays).set(Word.SIZE, log);
        set(Word.LOG, log).set(Word.LOG_TOP, log).set(Word.PRIVATE, privates);
        set(Word.CARD_TABLE, hotspot.cardTable).set(Word.KLASS_BASE, hotspot.klassBase).set(Word.OOP_BASE, hotspot.oopBase);
        set(Word.COLLECTIONS, code.logsReferences ? hotspot.collections : 0);
        set(Word.SEED, ThreadLocalRandom.current().nextLong());
        System.arraycopy(code.words, 0, words, ROOTED, code.words.length);
        roots = code.roots.clone();
        roots[WorkspaceLayout.WORDS_ROOT] = words;
        handle = SharedLibrary.track(roots);
        renewOut();
    }

    private Workspace set(Word word, long value) {
        words[word.index] = value;
        return this;
    }

    int get(Word word) {
        return (int) words[word.index];
    }

    private void pass(int root, Object reference, long bits) {
        roots[root] = reference;
        words[ROOTED + root] = bits;
    }

    /** Makes `out` anew. It is small enough to be young, and under G1 only a young array can do without barriers. */
    private void renewOut() {
        set(Word.BIRTH, hotspot.collectionsSoFar());
        roots[WorkspaceLayout.OUT_ROOT] = out = new Object[outSize];
    }

    void begin(Launch launch, long thread) {
        set(Word.POLL, hotspot.pollWord(thread));
        set(Word.STACK_LIMIT, hotspot.stackEnd(thread) + code.stackSize + STACK_MARGIN);
        if (code.threadRoot != 0) {
            roots[code.threadRoot] = Thread.currentThread();
        }
        code.pass(launch, roots, words, ROOTED);
    }

    /** Lets go of the launch's objects. */
    void end() {
        code.forgetArguments(roots);
    }

    /** Runs some work-items from the first on. Returns the first that has not begun, or -1 if the stack is too small. */
    int run(int first, int end) {
        return slice(0, first, end) ? get(Word.FIRST) : -1;
    }

    /** Lets a frame go on with a result, or with an exception. Returns false if the stack is too small. */
    boolean resume(int item, Frame frame, BitsOrReference result, Throwable thrown) {
        Point point = frame.point;
        int count = frame.size() - point.arity;
        for (int index = 0; index < count; index++) {
            pass(code.liveRoots[index], frame.references[point.arity + index], frame.bits[point.arity + index]);
        }
        pass(WorkspaceLayout.RESULT_ROOT, thrown == null ? result.reference() : thrown, result.bits());
        set(Word.POINT, point.number).set(Word.PENDING, thrown == null ? 0 : 1);
        boolean hasRun = slice(point.resumer, item, item + 1);
        for (int index = 0; index < count; index++) {
            roots[code.liveRoots[index]] = null;
        }
        roots[WorkspaceLayout.RESULT_ROOT] = null;
        return hasRun;
    }

    private boolean slice(int service, int first, int end) {
        set(Word.SERVICE, service).set(Word.FIRST, first).set(Word.END, end);
        while (true) {
            code.entry.call(handle, hotspot.oopBase);
            if (get(Word.STATUS) != WorkspaceLayout.TOO_OLD) {
                return get(Word.STATUS) != WorkspaceLayout.NO_STACK;
            }
            renewOut();
        }
    }

    boolean hasLog() {
        return get(Word.LOG_TOP) != get(Word.LOG);
    }

    /** Lets go of the objects in the log, which has been read. */
    void clearOut() {
        Arrays.fill(out, 0, get(Word.OUT_COUNT), null);
    }
}
