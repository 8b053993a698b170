// The JDK's own objects: lists that grow, a salted set, an EnumMap, and its lambdas.
package jtests.bridge;

import graal_py.testing.KernelTester;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

public class LibraryObjectsTest extends KernelTester {
    enum Size {
        SMALL,
        LARGE
    }

    @Result List<List<Object>> lists = new ArrayList<>();

    @Override
    public void runTest() {
        String[] words = {"ash", "birch", "cedar", "elm", "fir", "oak"};
        Set<String> some = Set.of("birch", "elm", "oak", "pine", "yew");
        Map<Size, String> names = new EnumMap<>(Map.of(Size.SMALL, "s", Size.LARGE, "l"));
        Comparator<String> byLength = Comparator.comparingInt(String::length);
        for (int i = 0; i < words.length; i++) lists.add(new ArrayList<>());
        dispatchLambdaKernel(words.length, i -> {
            List<Object> list = lists.get(i);
            list.add(some.contains(words[i]));
            list.add(names.get(byLength.compare(words[i], "four") > 0 ? Size.LARGE : Size.SMALL));
            list.add(Size.class.getEnumConstants()[i % 2]);
        });
    }
}
