"""Holds the Java that edits the JDK's class files, with whichever library the running JDK has.

No JDK has both ASM and java.lang.classfile, and one wheel must serve all. So `src` declares the
little that it uses of each, and is compiled for Java 17, which shows neither. The declarations are
left out of the jar.
"""
