// What means something else on a device than in this JVM stays here.
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

public class Untravelled {
    static int scale;

    static class Scaled {
        static final int TWICE = 2 * scale;
    }

    enum Colour {
        RED, GREEN;

        static final int COUNT = one().map(i -> EnumSet.allOf(Colour.class).size()).sum();
    }

    static IntStream one() {
        return IntStream.range(0, 1).parallel();
    }

    public static void main(String[] plugins) throws Exception {
        System.out.println(one().map(i -> (scale = 21) + Scaled.TWICE).sum());
        System.out.println(Colour.COUNT);
        ByteBuffer wrapped = ByteBuffer.wrap(new byte[] {1, 2, 3, 4, 5, 6, 7, 8});
        System.out.println(one().map(i -> wrapped.getInt(4)).sum());
        System.out.println(one().map(i -> ("plug" + i).intern() == "plug0" ? 1 : 0).sum());
        for (int n = 0; n < plugins.length; n++) {
            ClassLoader loader = new URLClassLoader(new URL[] {Path.of(plugins[n]).toUri().toURL()});
            Object plugin = loader.loadClass("Plugin" + n).getConstructor().newInstance();
            System.out.println(one().map(i -> ((IntUnaryOperator) plugin).applyAsInt(i)).sum());
        }
    }
}
