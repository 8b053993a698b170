"""Objects and arrays lie in memory as a real HotSpot lays them out."""

import random
import subprocess

import pytest

from graal_py.classfile.jdk import find_jdk
from graal_py_hotspot_hsail.compiler.vm import VirtualMachine
from graal_py_hotspot_hsail.options import Options
from tests.support.java import JDKS, java_classes

PRINTER = """import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import sun.misc.Unsafe;

class Offsets {
    public static void main(String[] names) throws Exception {
        Field instance = Unsafe.class.getDeclaredField("theUnsafe");
        instance.setAccessible(true);
        Unsafe unsafe = (Unsafe) instance.get(null);
        for (String name : names) {
            Class<?> type = Class.forName(name);
            if (type.isArray()) {
                int base = unsafe.arrayBaseOffset(type);
                System.out.println(name + " 1 " + (base + unsafe.arrayIndexScale(type)));
            }
            for (Field field : type.getDeclaredFields()) {
                if (!Modifier.isStatic(field.getModifiers())) {
                    long offset = unsafe.objectFieldOffset(field);
                    System.out.println(name + " " + field.getName() + " " + offset);
                }
            }
        }
    }
}
"""
TYPES = ("boolean", "byte", "char", "short", "int", "long", "float", "double", "Object", "int[]")
OWN = [f"C{number}" for number in range(150)]
ARRAYS = [*(f"[{letter}" for letter in "ZBCSIJFD"), "[Ljava.lang.Object;", "[[I"]
LIBRARY = ["java.lang.String", "java.lang.Long", "java.math.BigInteger", "java.util.ArrayList"]
LIBRARY += ["java.util.HashMap", "java.util.LinkedHashMap$Entry", "java.util.TreeMap$Entry"]


def hierarchy():
    """Classes that leave gaps of all sizes, for their subclasses to fill."""
    chance = random.Random(3)
    for number, name in enumerate(OWN):
        parent = chance.choice(["Object", *OWN[max(number - 4, 0) : number]])
        fields = (f"{chance.choice(TYPES)} f{i};" for i in range(chance.randrange(6)))
        yield f"class {name} extends {parent} {{ {' '.join(fields)} }}"


@pytest.mark.parametrize(("mode", "flag"), [("based", "+"), ("off", "-")])
@pytest.mark.parametrize("jdk", JDKS, ids=lambda home: find_jdk(home).version)
def test_offsets_are_hotspot_s(jdk, mode, flag):
    classes = java_classes("\n".join([PRINTER, *hierarchy()]), jdk)
    java = [find_jdk(jdk).tool("java"), "-Xmx64m", f"-XX:{flag}UseCompressedOops", "-cp", classes]
    printed = subprocess.check_output([*java, "Offsets", *OWN, *ARRAYS, *LIBRARY], text=True)
    vm = VirtualMachine("Offsets", classes, jdk, Options(compressed_oops=mode))

    def our_offset(name, member):
        type = vm.meta.lookup(name.replace(".", "/"))
        if type.component:
            return vm.heap.element_offset(type.component.kind, int(member))
        return vm.heap.field_offset(type.find_field(member))

    theirs = {(n, member): int(at) for n, member, at in map(str.split, printed.splitlines())}
    assert len(theirs) > 300
    assert {place: our_offset(*place) for place in theirs} == theirs
