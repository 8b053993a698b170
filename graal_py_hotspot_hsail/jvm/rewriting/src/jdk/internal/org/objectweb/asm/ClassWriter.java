package jdk.internal.org.objectweb.asm;

public class ClassWriter extends ClassVisitor {
    public static final int COMPUTE_MAXS = 1;

    public ClassWriter(ClassReader reader, int flags) {
        super(0, null);
    }

    public native byte[] toByteArray();
}
