package java.lang.classfile.constantpool;

public interface Utf8Entry {
    String stringValue();
}
