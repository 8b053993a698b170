package java.lang.classfile;

import java.lang.classfile.constantpool.Utf8Entry;

public interface MethodModel {
    Utf8Entry methodName();

    Utf8Entry methodType();
}
