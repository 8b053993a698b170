package java.lang.classfile;

public interface ClassModel {}
