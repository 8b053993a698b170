package graal_py.inplace;

import static graal_py.bridge.Memory.UNSAFE;
import static graal_py.inplace.Hotspot.require;

import graal_py.inplace.Foreign.Structure;

/**
 * Puts the functions of {@code graalpy.vm.mirror.Entries} in front of the JVM's own: its handler of
 * faults, its calls of {@code mmap}, and JNI's access to arrays. Making one only checks that this can work.
 */
final class Interception {
    private static final int OPEN_READ_WRITE = 02 | 02000000; // The second bit closes it in other programs.
    private static final int PAGE = 4096;
    private static final int PROT_NONE = 0, PROT_READ_WRITE = 3;
    private static final int SIGSEGV = 11, SA_SIGINFO = 4;
    /** The size of a {@code struct sigaction}, whose handler comes first, and where it has its flags. */
    private static final int ACTION_SIZE = 152, ACTION_FLAGS = 136;
    /** The size of a {@code Dl_info}, whose second word is where the library starts. */
    private static final int SYMBOL_INFO_SIZE = 32;
    /** These are places in JNI's table of functions. */
    private static final int GET_CRITICAL = 222, RELEASE_CRITICAL = 223;

    /** The descriptor of the file through which protected memory can be written. */
    final int memoryFile;

    private final Foreign foreign;
    private final long action;
    private final long jvmStart;

    Interception(Hotspot hotspot, Foreign foreign) {
        this.foreign = foreign;
        memoryFile = (int) foreign.call("open", foreign.text("/proc/self/mem"), OPEN_READ_WRITE, 0, 0);
        long page = foreign.allocate(2 * PAGE) + PAGE & -PAGE;
        foreign.call("mprotect", page, PAGE, PROT_NONE, 0);
        boolean hasWritten = write(page, page);
        foreign.call("mprotect", page, PAGE, PROT_READ_WRITE, 0);
        require(hasWritten && UNSAFE.getLong(page) == page, "this system does not let a process write its own protected memory");

        action = foreign.allocate(ACTION_SIZE);
        foreign.call("sigaction", SIGSEGV, 0, action, 0);
        require((UNSAFE.getInt(action + ACTION_FLAGS) & SA_SIGINFO) != 0, "the handler of faults is not the JVM's");
        long info = foreign.allocate(SYMBOL_INFO_SIZE);
        require((int) foreign.call("dladdr", hotspot.jdk.find("gHotSpotVMStructs"), info, 0, 0) != 0, "the JVM's library cannot be found");
        jvmStart = UNSAFE.getLong(info + Long.BYTES);
    }

    /** Writes a word, however its memory is protected. */
    private boolean write(long address, long value) {
        long cell = foreign.allocate(Long.BYTES);
        UNSAFE.putLong(cell, value);
        return foreign.call("pwrite", memoryFile, cell, Long.BYTES, address) == Long.BYTES;
    }

    private long entry(String name) {
        return foreign.library.find("graal_py_" + name);
    }

    void install(Structure entries) {
        entries.set("nextFaultHandler", UNSAFE.getLong(action));
        UNSAFE.putLong(action, entry("onFault"));
        require((int) foreign.call("sigaction", SIGSEGV, action, 0, 0) == 0, "faults cannot be handled");

        entries.set("nextMmap", foreign.call("dlsym", 0, foreign.text("mmap"), 0, 0));
        for (Object slot : foreign.mmapSlots) {
            require(write(jvmStart + (Long) slot, entry("onMmap")), "the JVM's mappings cannot be watched");
        }
        long get = Foreign.jniFunctions() + Long.BYTES * GET_CRITICAL;
        long release = Foreign.jniFunctions() + Long.BYTES * RELEASE_CRITICAL;
        entries.set("nextGetCritical", UNSAFE.getLong(get)).set("nextReleaseCritical", UNSAFE.getLong(release));
        UNSAFE.putLongVolatile(null, release, entry("onReleaseCritical"));
        UNSAFE.putLongVolatile(null, get, entry("onGetCritical"));
    }
}
