package java.lang.classfile;

import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;

public interface CodeBuilder {
    CodeBuilder aload(int variable);

    CodeBuilder astore(int variable);

    CodeBuilder iload(int variable);

    CodeBuilder istore(int variable);

    CodeBuilder invokestatic(ClassDesc owner, String name, MethodTypeDesc type);
}
