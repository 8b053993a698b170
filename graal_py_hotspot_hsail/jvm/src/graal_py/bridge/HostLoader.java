package graal_py.bridge;

import java.io.ByteArrayInputStream;
import java.io.InputStream;

/** Loads the classes of a kernel that was compiled in Python, where the parent has not got them. */
public final class HostLoader extends ClassLoader {
    public interface Source {
        /** The class file of an internal name, or null. */
        byte[] read(String name);
    }

    private static final String SUFFIX = ".class";

    private final Source source;

    public HostLoader(ClassLoader parent, Source source) {
        super(parent);
        this.source = source;
    }

    @Override
    protected Class<?> findClass(String name) throws ClassNotFoundException {
        byte[] file = source.read(name.replace('.', '/'));
        if (file == null) {
            throw new ClassNotFoundException(name);
        }
        return defineClass(name, file, 0, file.length);
    }

    @Override
    public InputStream getResourceAsStream(String name) {
        byte[] file = name.endsWith(SUFFIX) ? source.read(name.substring(0, name.length() - SUFFIX.length())) : null;
        return file == null ? super.getResourceAsStream(name) : new ByteArrayInputStream(file);
    }
}
