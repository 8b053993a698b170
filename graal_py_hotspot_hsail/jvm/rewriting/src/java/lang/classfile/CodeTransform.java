package java.lang.classfile;

public interface CodeTransform {
    void atStart(ClassFileBuilder builder);

    void accept(ClassFileBuilder builder, ClassFileElement element);
}
