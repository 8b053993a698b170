package graal_py.bridge;

import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.lang.instrument.UnmodifiableClassException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.security.ProtectionDomain;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;

/**
 * The agent: as the program's classes load, it points their calls of streams' terminal operations
 * at {@link Streams}. It overwrites instructions in place and appends to the constant pool, so no
 * offset and no stack map moves. To learn of the other terminal operations, it redirects one call in
 * the JDK: the one with which each of them asks whether its stream is parallel.
 *
 * <p>It runs while classes are being loaded, and so makes no use of lambdas or streams itself.
 */
public final class Redirector implements ClassFileTransformer {
    private static final String STREAMS = "graal_py/bridge/Streams";
    private static final String ARRAYS = "java/util/Arrays";
    private static final String PACKAGE = "java/util/stream/";
    private static final String PIPELINE = PACKAGE + "AbstractPipeline";
    private static final Set<String> REDIRECTED = Set.of(
            PACKAGE + "IntStream.forEach", PACKAGE + "IntStream.count", PACKAGE + "IntStream.sum",
            PACKAGE + "IntStream.min", PACKAGE + "IntStream.max",
            PACKAGE + "LongStream.forEach", PACKAGE + "LongStream.count", PACKAGE + "LongStream.sum",
            PACKAGE + "LongStream.min", PACKAGE + "LongStream.max",
            PACKAGE + "DoubleStream.forEach", PACKAGE + "DoubleStream.count", PACKAGE + "DoubleStream.sum",
            PACKAGE + "Stream.forEach", PACKAGE + "Stream.count",
            ARRAYS + ".parallelSetAll");

    private static final int UTF8 = 1, LONG = 5, DOUBLE = 6, CLASS = 7;
    private static final int METHOD = 10, INTERFACE_METHOD = 11, NAME_AND_TYPE = 12;
    /** The size of a constant after its tag, by tag. That of a text is in its first two bytes. */
    private static final int[] CONSTANT_SIZES = {0, 2, 0, 4, 4, 8, 8, 2, 2, 4, 4, 4, 4, 0, 0, 3, 2, 4, 4, 2, 2};
    private static final int POOL_COUNT_OFFSET = 8, MAX_POOL_COUNT = 0xffff;

    private static final int IINC = 132, TABLESWITCH = 170, LOOKUPSWITCH = 171, WIDE = 196;
    private static final int INVOKEVIRTUAL = 182, INVOKESTATIC = 184, INVOKEINTERFACE = 185;
    /** The length of an instruction, by opcode (JVMS 6.5), 32 to a line. It is 0 if it varies. */
    private static final String LENGTHS = "11111111111111112323322222111111"
            + "11111111111111111111112222211111"
            + "11111111111111111111111111111111"
            + "11111111111111111111111111111111"
            + "11113111111111111111111113333333"
            + "33333333320011111133333335532311"
            + "3311043355";

    public static void premain(String options, Instrumentation instrumentation)
            throws ClassNotFoundException, UnmodifiableClassException {
        new Patch(new byte[0], REDIRECTED, ""); // Its class must not load from within a transformation.
        Class<?> pipeline = Class.forName(PIPELINE.replace('/', '.'), false, null); // It may be loaded already.
        instrumentation.addTransformer(new Redirector(), true);
        instrumentation.retransformClasses(pipeline);
    }

    @Override
    public byte[] transform(
            ClassLoader loader, String name, Class<?> redefined, ProtectionDomain domain, byte[] file) {
        if (name == null || name.startsWith("org/jpype/")) {
            return null;
        }
        boolean isJdk = loader == null || domain != null && domain.getCodeSource() != null
                && String.valueOf(domain.getCodeSource().getLocation()).startsWith("jrt:");
        try {
            if (name.equals(PIPELINE)) {
                return new Patch(file, Set.of(PIPELINE + ".isParallel"), "evaluate").apply();
            }
            return isJdk ? null : new Patch(file, REDIRECTED, "").apply();
        } catch (IOException | RuntimeException e) {
            return null; // The class is damaged, as the JVM will go on to say.
        }
    }

    private static final class Patch {
        private final Set<String> callees;
        private final String callerPrefix;
        private ByteBuffer file;
        private int[] constants;
        private final ByteArrayOutputStream added = new ByteArrayOutputStream();
        private final DataOutputStream pool = new DataOutputStream(added);
        private int count;

        /** Redirects the calls of some methods, in those methods whose names have a prefix. */
        Patch(byte[] original, Set<String> callees, String callerPrefix) {
            this.callees = callees;
            this.callerPrefix = callerPrefix;
            file = ByteBuffer.wrap(original);
        }

        /** Null if there is nothing to change. */
        byte[] apply() throws IOException {
            int poolEnd = indexConstants();
            Map<Integer, Integer> replacements = new HashMap<>();
            for (int index = 1; index < constants.length; index++) {
                int at = constants[index];
                if (at != 0 && (file.get(at - 1) == METHOD || file.get(at - 1) == INTERFACE_METHOD)) {
                    String owner = text(u2(constants[u2(at)]));
                    int member = constants[u2(at + 2)];
                    if (owner.startsWith("java/util/") && callees.contains(owner + "." + text(u2(member)))) {
                        replacements.put(index, addReplacement(owner, u2(member), text(u2(member + 2))));
                    }
                }
            }
            if (replacements.isEmpty() || count > MAX_POOL_COUNT) {
                return null;
            }
            file = ByteBuffer.wrap(file.array().clone()).putShort(POOL_COUNT_OFFSET, (short) count);
            patchMethods(poolEnd, replacements);
            return ByteBuffer.allocate(file.capacity() + added.size())
                    .put(file.array(), 0, poolEnd)
                    .put(added.toByteArray())
                    .put(file.array(), poolEnd, file.capacity() - poolEnd)
                    .array();
        }

        private int indexConstants() {
            count = u2(POOL_COUNT_OFFSET);
            constants = new int[count];
            int at = POOL_COUNT_OFFSET + 2;
            for (int index = 1; index < count; index++) {
                int tag = file.get(at++);
                constants[index] = at;
                at += CONSTANT_SIZES[tag] + (tag == UTF8 ? u2(at) : 0);
                index += tag == LONG || tag == DOUBLE ? 1 : 0;
            }
            return at;
        }

        /** The static method has the same name, and takes the stream as its first argument. */
        private int addReplacement(String owner, int name, String descriptor) throws IOException {
            String visible = owner.equals(PIPELINE) ? PACKAGE + "BaseStream" : owner;
            String receiver = owner.equals(ARRAYS) ? "" : "L" + visible + ";";
            int type = addText("(" + receiver + descriptor.substring(1));
            return add(METHOD, add(CLASS, addText(STREAMS)), add(NAME_AND_TYPE, name, type));
        }

        private int addText(String text) throws IOException {
            pool.writeByte(UTF8);
            pool.writeUTF(text);
            return count++;
        }

        private int add(int tag, int... indices) throws IOException {
            pool.writeByte(tag);
            for (int index : indices) {
                pool.writeShort(index);
            }
            return count++;
        }

        private void patchMethods(int poolEnd, Map<Integer, Integer> replacements) {
            int interfaces = poolEnd + 6;
            int at = interfaces + 2 + 2 * u2(interfaces);
            for (int table = 0; table < 2; table++) { // Fields and methods have the same form.
                int members = u2(at);
                for (at += 2; members > 0; members--) {
                    boolean isCaller = table == 1 && text(u2(at + 2)).startsWith(callerPrefix);
                    int attributes = u2(at + 6);
                    for (at += 8; attributes > 0; attributes--, at += 6 + file.getInt(at + 2)) {
                        if (isCaller && text(u2(at)).equals("Code")) {
                            patchCode(at + 14, file.getInt(at + 10), replacements);
                        }
                    }
                }
            }
        }

        private void patchCode(int start, int length, Map<Integer, Integer> replacements) {
            for (int at = start, next; at < start + length; at = next) {
                int opcode = file.get(at) & 0xff;
                next = at + Math.max(lengthOf(opcode, at, start), 1);
                boolean isCall = opcode == INVOKEVIRTUAL || opcode == INVOKESTATIC || opcode == INVOKEINTERFACE;
                Integer replacement = isCall ? replacements.get(u2(at + 1)) : null;
                if (replacement != null) {
                    file.put(at, (byte) INVOKESTATIC).putShort(at + 1, replacement.shortValue());
                    if (opcode == INVOKEINTERFACE) {
                        file.putShort(at + 3, (short) 0); // Two nops.
                    }
                }
            }
        }

        private int lengthOf(int opcode, int at, int start) {
            int table = at + 4 - (at - start) % 4; // A switch's operands are aligned.
            return switch (opcode) {
                case TABLESWITCH -> table - at + 12 + 4 * (file.getInt(table + 8) - file.getInt(table + 4) + 1);
                case LOOKUPSWITCH -> table - at + 8 + 8 * file.getInt(table + 4);
                case WIDE -> (file.get(at + 1) & 0xff) == IINC ? 6 : 4;
                default -> LENGTHS.charAt(opcode) - '0';
            };
        }

        private int u2(int at) {
            return file.getChar(at);
        }

        /** Right for ASCII, which is all that is looked for. */
        private String text(int index) {
            int at = constants[index];
            return new String(file.array(), at + 2, u2(at), StandardCharsets.ISO_8859_1);
        }
    }
}
