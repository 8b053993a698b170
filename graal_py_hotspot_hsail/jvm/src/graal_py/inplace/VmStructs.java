package graal_py.inplace;

import static graal_py.bridge.Memory.UNSAFE;

import graal_py.bridge.Refusal;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Reads the tables in which HotSpot describes its own structures and flags to debuggers. */
final class VmStructs {
    private static final List<String> TYPES = List.of(
            "Array<Klass*>", "BarrierSet", "CardTable", "CardTableBarrierSet", "CollectedHeap", "CompressedKlassPointers",
            "CompressedOops", "InstanceKlass", "JVMFlag", "JavaThread", "Klass", "MemRegion", "ObjArrayKlass",
            "Universe", "java_lang_Class");
    private static final long FLAG_SIZE = 24;

    private final SharedLibrary jdk;
    /** The address of each static field and the offset of each other one, by "Type::field". */
    private final Map<String, Long> places = new HashMap<>();
    private final Map<String, Long> flags = new HashMap<>();

    VmStructs(SharedLibrary jdk) {
        this.jdk = jdk;
        long typeName = exported("EntryTypeNameOffset");
        long fieldName = exported("EntryFieldNameOffset");
        long isStatic = exported("EntryIsStaticOffset");
        long address = exported("EntryAddressOffset");
        long offset = exported("EntryOffsetOffset");
        long stride = exported("EntryArrayStride");
        for (long entry = exported("s"); UNSAFE.getLong(entry + typeName) != 0; entry += stride) {
            String type = text(UNSAFE.getLong(entry + typeName));
            if (TYPES.contains(type)) {
                long place = UNSAFE.getLong(entry + (UNSAFE.getInt(entry + isStatic) != 0 ? address : offset));
                places.put(type + "::" + text(UNSAFE.getLong(entry + fieldName)), place);
            }
        }
        long table = UNSAFE.getLong(place("JVMFlag::flags"));
        for (long index = UNSAFE.getLong(place("JVMFlag::numFlags")) - 2; index >= 0; index--) { // The last is empty.
            long flag = table + index * FLAG_SIZE;
            flags.put(text(UNSAFE.getLong(flag + place("JVMFlag::_name"))), UNSAFE.getLong(flag + place("JVMFlag::_addr")));
        }
    }

    private long exported(String name) {
        return UNSAFE.getLong(jdk.find("gHotSpotVMStruct" + name));
    }

    /** Reads a C string of ASCII. */
    static String text(long address) {
        StringBuilder text = new StringBuilder();
        for (byte next; (next = UNSAFE.getByte(address++)) != 0; ) {
            text.append((char) next);
        }
        return text.toString();
    }

    /** Returns a field's address or offset. It may have several names, since they vary with the version. */
    long place(String... names) {
        for (String name : names) {
            if (places.containsKey(name)) {
                return places.get(name);
            }
        }
        throw new Refusal("this JVM does not tell where " + names[0] + " is");
    }

    /** Returns the address of a flag's value, or 0 if there is no such flag. */
    long flag(String name) {
        return flags.getOrDefault(name, 0L);
    }

    boolean isOn(String name) {
        return flag(name) != 0 && UNSAFE.getByte(flag(name)) != 0;
    }

    int intFlag(String name, int otherwise) {
        return flag(name) == 0 ? otherwise : UNSAFE.getInt(flag(name));
    }
}
