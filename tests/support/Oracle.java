import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.net.MalformedURLException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.StringJoiner;

/**
 * Runs cases on the JVM: {@code java Oracle CLASSES OUT NAME...}.
 *
 * <p>Writes OUT/NAME.json. "arrays" holds each distinct primitive array before and after the run
 * (little-endian, base64); "args" refers to them by index, which preserves aliasing.
 */
public final class Oracle {
    public static void main(String[] argv) throws Exception {
        Path classes = Path.of(argv[0]);
        for (String name : Arrays.copyOfRange(argv, 2, argv.length)) {
            try (URLClassLoader first = freshLoader(classes); URLClassLoader second = freshLoader(classes)) {
                Run up = new Run(first.loadClass(name), false);
                if (!up.endsLike(new Run(second.loadClass(name), true))) {
                    throw new IllegalStateException("the result depends on the order of the work-items");
                }
                Files.writeString(Path.of(argv[1], name + ".json"), up.json());
            } catch (ReflectiveOperationException | RuntimeException | LinkageError e) {
                System.err.println(name + " is not a valid case: " + (e.getCause() == null ? e : e.getCause()));
                System.exit(1);
            }
        }
    }

    private static URLClassLoader freshLoader(Path classes) throws MalformedURLException {
        return new URLClassLoader(new URL[] {classes.toUri().toURL()}, null);
    }

    /** One execution of every work-item of a case. */
    private static final class Run {
        final List<Object> arrays = new ArrayList<>();
        final List<String> before = new ArrayList<>();
        final Object[] args;
        final String argsJson;
        final int range;
        final int ulps;
        int lowest = Integer.MAX_VALUE;
        String failure;

        Run(Class<?> type, boolean reversed) throws ReflectiveOperationException {
            range = type.getField("RANGE").getInt(null);
            boolean inexact = Arrays.stream(type.getFields()).anyMatch(f -> f.getName().equals("ULPS"));
            ulps = inexact ? type.getField("ULPS").getInt(null) : 0;
            args = (Object[]) type.getMethod("args").invoke(null);
            argsJson = encode(args);
            Method run = Arrays.stream(type.getMethods()).filter(m -> m.getName().equals("run")).findFirst()
                .orElseThrow(() -> new NoSuchMethodException("run"));
            Object[] call = Arrays.copyOf(args, args.length + 1);
            for (int i = 0; i < range; i++) {
                int gid = reversed ? range - 1 - i : i;
                call[args.length] = gid;
                try {
                    run.invoke(null, call);
                } catch (InvocationTargetException e) {
                    if (gid < lowest) {
                        lowest = gid;
                        failure = describe(e.getCause(), gid);
                    }
                }
            }
            if (!encode(args).equals(argsJson)) {
                throw new IllegalStateException("the kernel replaces a row of an argument");
            }
        }

        boolean endsLike(Run other) {
            return Arrays.deepEquals(args, other.args) && lowest == other.lowest;
        }

        String encode(Object value) {
            if (value instanceof Object[]) {
                StringJoiner list = new StringJoiner(",", "[", "]");
                for (Object element : (Object[]) value) list.add(encode(element));
                return list.toString();
            }
            if (value == null || value instanceof String) return quote((String) value);
            if (value instanceof Character) return Integer.toString((Character) value);
            if (value instanceof Float) return Double.toString((Float) value);
            if (value instanceof Number || value instanceof Boolean) return value.toString();
            if (!arrays.contains(value)) {
                arrays.add(value);
                before.add(base64(value));
            }
            return "{\"array\":" + arrays.indexOf(value) + "}";
        }

        String json() {
            StringJoiner list = new StringJoiner(",\n", "[\n", "]");
            for (int i = 0; i < arrays.size(); i++) {
                Object array = arrays.get(i);
                list.add("{\"type\":\"" + array.getClass().getComponentType() + "\",\"before\":\"" + before.get(i)
                    + "\",\"after\":\"" + base64(array) + "\"}");
            }
            return "{\"range\":" + range + ",\"ulps\":" + ulps
                + ",\"exception\":" + failure + ",\n\"args\":" + argsJson + ",\n\"arrays\":" + list + "}\n";
        }
    }

    /** With the frames above the reflective call of the kernel. */
    private static String describe(Throwable thrown, int gid) {
        StringJoiner frames = new StringJoiner(",", "[", "]");
        for (StackTraceElement frame : thrown.getStackTrace()) {
            if (frame.getClassName().startsWith("jdk.internal.reflect.")) break;
            Integer line = frame.getLineNumber() < 0 ? null : frame.getLineNumber();
            frames.add("[" + quote(frame.getClassName()) + "," + quote(frame.getMethodName()) + ","
                + quote(frame.getFileName()) + "," + line + "]");
        }
        return "{\"class_name\":" + quote(thrown.getClass().getName()) + ",\"work_item\":" + gid
            + ",\"message\":" + quote(thrown.getMessage()) + ",\"stack_trace\":" + frames + "}";
    }

    private static String quote(String text) {
        if (text == null) return "null";
        StringBuilder out = new StringBuilder("\"");
        for (char c : text.toCharArray()) {
            out.append(c < ' ' || c > '~' || c == '"' || c == '\\' ? String.format("\\u%04x", (int) c) : c);
        }
        return out.append('"').toString();
    }

    private static String base64(Object array) {
        int n = java.lang.reflect.Array.getLength(array);
        ByteBuffer out = ByteBuffer.allocate(8 * n).order(ByteOrder.LITTLE_ENDIAN);
        if (array instanceof boolean[]) for (boolean v : (boolean[]) array) out.put((byte) (v ? 1 : 0));
        else if (array instanceof byte[]) out.put((byte[]) array);
        else if (array instanceof char[]) for (char v : (char[]) array) out.putChar(v);
        else if (array instanceof short[]) for (short v : (short[]) array) out.putShort(v);
        else if (array instanceof int[]) for (int v : (int[]) array) out.putInt(v);
        else if (array instanceof long[]) for (long v : (long[]) array) out.putLong(v);
        else if (array instanceof float[]) for (float v : (float[]) array) out.putFloat(v);
        else for (double v : (double[]) array) out.putDouble(v);
        return Base64.getEncoder().encodeToString(Arrays.copyOf(out.array(), out.position()));
    }
}
