package java.lang.classfile;

public interface ClassFileBuilder {
    ClassFileBuilder with(ClassFileElement element);
}
