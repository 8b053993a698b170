package graal_py.bridge;

import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/**
 * Turns plain values into bytes and back, as {@code jvm/wire.py} does for Python.
 *
 * <p>A plain value is null, a Boolean, a Long, a Double, a String, a byte[] or a List of plain
 * values. An Integer may be sent, and arrives as a Long.
 */
public final class Wire {
    private Wire() {}

    public static byte[] encode(Object value) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try {
            write(value, new DataOutputStream(bytes));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toByteArray();
    }

    public static Object decode(byte[] bytes) {
        return read(ByteBuffer.wrap(bytes));
    }

    private static void write(Object value, DataOutputStream out) throws IOException {
        if (value == null) {
            out.write('N');
        } else if (value instanceof Boolean flag) {
            out.write(flag ? 'T' : 'F');
        } else if (value instanceof Long || value instanceof Integer) {
            out.write('J');
            out.writeLong(((Number) value).longValue());
        } else if (value instanceof Double number) {
            out.write('D');
            out.writeLong(Double.doubleToRawLongBits(number));
        } else if (value instanceof String text) {
            out.write('S');
            out.writeInt(text.length());
            out.writeChars(text);
        } else if (value instanceof byte[] bytes) {
            out.write('B');
            out.writeInt(bytes.length);
            out.write(bytes);
        } else {
            List<?> items = (List<?>) value;
            out.write('L');
            out.writeInt(items.size());
            for (Object item : items) {
                write(item, out);
            }
        }
    }

    private static Object read(ByteBuffer in) {
        byte tag = in.get();
        return switch (tag) {
            case 'N' -> null;
            case 'T', 'F' -> tag == 'T';
            case 'J' -> in.getLong();
            case 'D' -> in.getDouble();
            case 'S' -> ByteBuffer.wrap(take(in, Character.BYTES * in.getInt())).asCharBuffer().toString();
            case 'B' -> take(in, in.getInt());
            case 'L' -> readList(in);
            default -> throw new IllegalArgumentException("no plain value starts with the byte " + tag);
        };
    }

    private static byte[] take(ByteBuffer in, int size) {
        byte[] bytes = new byte[size];
        in.get(bytes);
        return bytes;
    }

    private static List<Object> readList(ByteBuffer in) {
        List<Object> items = new ArrayList<>();
        for (int left = in.getInt(); left > 0; left--) {
            items.add(read(in));
        }
        return items;
    }
}
