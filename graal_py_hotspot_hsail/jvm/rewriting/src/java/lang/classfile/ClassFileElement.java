package java.lang.classfile;

public interface ClassFileElement {}
