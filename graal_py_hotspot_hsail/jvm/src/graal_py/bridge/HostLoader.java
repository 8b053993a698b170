package graal_py.bridge;

/** Loads the classes of a kernel that was compiled in Python, where the parent has not got them. */
public final class HostLoader extends ClassLoader {
    public interface Source {
        /** Returns the class file of an internal name, or null. */
        byte[] read(String name);
    }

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
}
