package graal_py.inplace;

import static graal_py.bridge.Memory.UNSAFE;

import graal_py.bridge.Arguments;
import graal_py.bridge.Cache;
import graal_py.bridge.CompilerProcess;
import graal_py.bridge.Memory;
import graal_py.bridge.Refusal;
import graal_py.bridge.Wire;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Loads the native library that keeps a mirror coherent, fills its structures, and calls C functions for it. */
final class Foreign {
    private static final String REQUEST = "mirror.runtime";
    private static final long BYTES_OFFSET = Memory.elementsOffset(byte[].class);

    /** A structure is an object of one of the classes in {@code graalpy.vm.mirror}. Each field has eight bytes. */
    record Structure(Map<Object, Integer> places, long address) {
        Set<Object> fields() {
            return places.keySet();
        }

        long addressOf(String field) {
            return address + (long) Long.BYTES * places.get(field);
        }

        long end() {
            return address + (long) Long.BYTES * places.size();
        }

        long get(String field) {
            return UNSAFE.getLong(addressOf(field));
        }

        Structure set(String field, long value) {
            UNSAFE.putLong(addressOf(field), value);
            return this;
        }
    }

    final SharedLibrary library;
    /** The places in libjvm that hold the address of {@code mmap}, counted from its start. */
    final List<Object> mmapSlots;

    private final SharedLibrary jdk;
    private final Map<String, Map<Object, Integer>> fields = new HashMap<>();
    private final Map<String, Long> constants = new HashMap<>();

    private Foreign(SharedLibrary jdk, Arguments reply) {
        this.jdk = jdk;
        library = SharedLibrary.load((byte[]) reply.next());
        for (Arguments structure : reply.rows()) {
            Map<Object, Integer> places = new HashMap<>();
            fields.put(structure.text(), places);
            for (Object field : structure.items()) {
                places.put(field, places.size());
            }
            for (Arguments constant : structure.rows()) {
                constants.put(constant.text(), constant.number());
            }
        }
        mmapSlots = reply.items();
    }

    /** Returns null if only a cached library will do and there is none. */
    static Foreign load(SharedLibrary jdk, boolean cachedOnly) {
        byte[] entry = Cache.read(REQUEST);
        if (entry == null && !cachedOnly) {
            Cache.write(REQUEST, entry = Wire.encode(CompilerProcess.cardChannel().request(REQUEST, null)));
        }
        return entry == null ? null : new Foreign(jdk, new Arguments(Wire.decode(entry)));
    }

    /** Calls a C function whose parameters and result are integers or pointers. It ignores those that it does not take. */
    static native long call(long function, long a, long b, long c, long d);

    /** Returns the address of JNI's table of functions. */
    static native long jniFunctions();

    /** Calls a function of the C library. */
    long call(String function, long a, long b, long c, long d) {
        return call(jdk.find(function), a, b, c, d);
    }

    int constant(String name) {
        return Math.toIntExact(constants.get(name));
    }

    /** Returns new memory that is zero. The system backs a large block only where it is touched. */
    long allocate(long size) {
        long address = call("calloc", size, 1, 0, 0);
        if (address == 0) {
            throw new Refusal(Refusal.Scope.LAUNCH, "there is no memory for the tables of a mirror");
        }
        return address;
    }

    /** Returns a new structure that is zero, with room for so many bytes after its fields. */
    Structure structure(String type, long extra) {
        return structureAt(type, allocate((long) Long.BYTES * fields.get(type).size() + extra));
    }

    Structure structureAt(String type, long address) {
        return new Structure(fields.get(type), address);
    }

    /** Returns the address of a new C string. */
    long text(String text) {
        byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
        long address = allocate(bytes.length + 1L);
        UNSAFE.copyMemory(bytes, BYTES_OFFSET, null, address, bytes.length);
        return address;
    }
}
