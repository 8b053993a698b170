package graal_py.inplace;

import static graal_py.bridge.Channel.list;
import static graal_py.bridge.Memory.UNSAFE;

import graal_py.bridge.Classes;
import graal_py.bridge.Launch;
import graal_py.bridge.Refusal;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Samples the objects that a kernel can reach, to tell the compiler which classes are likely. Its cost is bounded. */
final class Survey {
    private static final int MAX_OBJECTS = 4096;
    private static final int ELEMENTS_PER_ARRAY = 48;
    /** INT_RGB, INT_ARGB, INT_BGR, 3BYTE_BGR and 4BYTE_ABGR. The JVM may lack the module that names them. */
    private static final Set<Integer> PLAIN_IMAGES = Set.of(1, 2, 4, 5, 6);

    private record Path(Class<?> holder, long offset) {}

    private final Launch sample;
    private final Classes classes;
    private final Set<Class<?>> found;
    private boolean hasRareImages;

    Survey(Launch sample, Classes classes, Set<Class<?>> known) {
        this.sample = sample;
        this.classes = classes;
        found = new LinkedHashSet<>(known);
    }

    /** Starts from the arguments and some constants, and follows the fields that are given as [holder, offset, is static]. */
    List<String> classesAlong(List<Object> fields, List<Object> constants) {
        List<Object> objects = new ArrayList<>(constants);
        for (int index = 0; index < sample.arguments.length; index++) {
            objects.add(sample.isReference(index) ? sample.arguments[index] : null);
        }
        List<Path> paths = new ArrayList<>();
        for (Object field : fields) {
            Path path = new Path(classes.get((String) list(field).get(0)), (Long) list(field).get(1));
            if ((Boolean) list(field).get(2)) {
                objects.add(UNSAFE.getReference(path.holder, path.offset));
            } else {
                paths.add(path);
            }
        }
        Map<Object, Object> seen = new IdentityHashMap<>();
        for (int next = 0; next < objects.size() && seen.size() < MAX_OBJECTS; next++) {
            Object object = objects.get(next);
            if (object != null && seen.put(object, object) == null) {
                found.add(object.getClass());
                hasRareImages |= isRareImage(object);
                follow(object, paths, objects);
            }
        }
        return names();
    }

    boolean hasRareImages(List<Object> constants) {
        for (Object constant : constants) {
            hasRareImages |= isRareImage(constant);
        }
        return hasRareImages;
    }

    private static boolean isRareImage(Object object) {
        Class<?> type = object.getClass();
        return type.getName().equals("java.awt.image.BufferedImage")
                && !PLAIN_IMAGES.contains(UNSAFE.getInt(object, UNSAFE.objectFieldOffset(type, "imageType")));
    }

    private static void follow(Object object, List<Path> paths, List<Object> objects) {
        if (object instanceof Object[] array) {
            // Its first elements, which may be all that a list has, and others at odd distances.
            int stride = array.length / ELEMENTS_PER_ARRAY | 1;
            for (long index = 0; index < array.length; index += index < ELEMENTS_PER_ARRAY / 4 ? 1 : stride) {
                objects.add(array[(int) index]);
            }
        }
        for (Path path : paths) {
            if (path.holder.isInstance(object)) {
                objects.add(UNSAFE.getReference(object, path.offset));
            }
        }
    }

    private List<String> names() {
        List<String> names = new ArrayList<>();
        for (Class<?> type : found) {
            try {
                names.add(classes.nameOf(type));
            } catch (Refusal e) {
                // The JVM makes the calls on such an object.
            }
        }
        return names;
    }
}
