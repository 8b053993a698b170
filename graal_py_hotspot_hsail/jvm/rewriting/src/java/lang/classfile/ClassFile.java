package java.lang.classfile;

public interface ClassFile {
    static ClassFile of() {
        return null;
    }

    ClassModel parse(byte[] file);

    byte[] transformClass(ClassModel model, ClassTransform transform);
}
