// A stream in a class whose loader hides all but java.* of its parent, and whose file changes once it has loaded.
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.*;

public class Isolated {
    public static void main(String[] args) throws Exception {
        Path folder = Files.createTempDirectory(Path.of("."), "jos\u00e9"), file = folder.resolve("Plugin.class");
        Files.copy(Path.of(args[0], "Plugin.class"), file);
        ClassLoader bundle = new URLClassLoader(new URL[] {folder.toUri().toURL()}, null) {
            @Override
            protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
                Class<?> known = name.startsWith("java.") ? super.loadClass(name, resolve) : findLoadedClass(name);
                return known != null ? known : findClass(name);
            }
        };
        Runnable plugin = (Runnable) bundle.loadClass("Plugin").getConstructor().newInstance();
        Files.copy(Path.of(args[1], "Plugin.class"), file, StandardCopyOption.REPLACE_EXISTING);
        plugin.run();
    }
}
