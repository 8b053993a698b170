package graal_py.inplace;

import static graal_py.bridge.Channel.list;
import static graal_py.bridge.Memory.UNSAFE;

import graal_py.bridge.Arguments;
import java.util.List;

/** Holds the machine code of a kernel in place, with its slots. {@code jvm/inplace/requests.py} writes it. */
final class Code extends Slots {
    private static final int FIRST_JDK_WITH_ARENAS = 22;

    final SharedLibrary.Entry entry;
    final int logEntries;
    final int privateSize;
    final int stackSize;
    final boolean allocates;
    final boolean logsReferences;
    final Point[] points;

    Code(Hotspot hotspot, Inquiry inquiry, int arguments, Arguments reply) {
        super(hotspot, inquiry, arguments, reply);
        SharedLibrary library = SharedLibrary.load((byte[]) reply.next());
        logEntries = reply.integer();
        privateSize = reply.integer();
        stackSize = reply.integer();
        allocates = reply.flag();
        logsReferences = reply.flag();
        List<Object> plain = reply.items();
        points = new Point[plain.size()];
        for (int number = 0; number < points.length; number++) {
            points[number] = new Point(number, list(plain.get(number)), inquiry);
        }
        // Closing an arena waits for a thread in a downcall, but not for one in a critical region.
        boolean mayUseArenas = threadRoot != 0 && Runtime.version().feature() >= FIRST_JDK_WITH_ARENAS;
        entry = new SharedLibrary.Entry(library.find("graal_py_slice"), hotspot.needsDowncall || mayUseArenas);
        for (Arguments function : reply.rows()) {
            long pointer = library.find(function.text());
            Object source = function.next();
            UNSAFE.putLong(pointer, source instanceof String name ? hotspot.jdk.find(name) : inquiry.stubAt((Long) source));
        }
    }
}
