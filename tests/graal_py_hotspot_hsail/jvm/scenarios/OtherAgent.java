// An agent that changes a constant in a class as that loads, and a program that later redefines the class.
import java.lang.instrument.*;
import java.nio.charset.StandardCharsets;
import java.security.ProtectionDomain;
import java.util.stream.IntStream;

public class OtherAgent implements ClassFileTransformer {
    static Instrumentation instrumentation;
    static String replacement = "bbbb";

    static class Patched {
        static int letter(int i) { return "aaaa".charAt(i); }
    }

    public static void premain(String options, Instrumentation given) {
        (instrumentation = given).addTransformer(new OtherAgent(), true);
    }

    @Override
    public byte[] transform(ClassLoader loader, String name, Class<?> old, ProtectionDomain domain, byte[] file) {
        return !"OtherAgent$Patched".equals(name) ? null
                : new String(file, StandardCharsets.ISO_8859_1).replace("aaaa", replacement).getBytes(StandardCharsets.ISO_8859_1);
    }

    public static void main(String[] args) throws UnmodifiableClassException {
        for (int round = 0; round < 2; round++) {
            System.out.println(IntStream.range(0, 4).parallel().map(Patched::letter).sum());
            replacement = "cccc";
            instrumentation.retransformClasses(Patched.class);
        }
    }
}
