package tenguess;

import java.util.AbstractMap;

/** LeetCode's Pair, which is JavaFX's, with the names that Apache Commons gives its own. */
public class Pair<K, V> extends AbstractMap.SimpleImmutableEntry<K, V> {
    public Pair(K key, V value) {
        super(key, value);
    }

    public static <K, V> Pair<K, V> of(K key, V value) {
        return new Pair<>(key, value);
    }

    public K getLeft() {
        return getKey();
    }

    public V getRight() {
        return getValue();
    }
}
