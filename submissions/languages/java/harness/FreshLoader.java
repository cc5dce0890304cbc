package tenguess;

import java.io.*;
import java.util.*;
import java.util.jar.*;

/** Defines the bot's classes anew, which gives each move its own statics. */
final class FreshLoader extends ClassLoader {
    private final Map<String, byte[]> classes;

    FreshLoader(Map<String, byte[]> classes) {
        super(FreshLoader.class.getClassLoader());
        this.classes = classes;
    }

    /** The bot's classes by name, ready to be defined. */
    static Map<String, byte[]> readClasses() throws IOException {
        Map<String, byte[]> classes = new HashMap<>();
        try (JarFile jar = new JarFile("program")) {
            for (JarEntry entry : Collections.list(jar.entries())) {
                String path = entry.getName();
                if (path.startsWith("tenguess/") || !path.endsWith(".class")) continue;
                String name = path.substring(0, path.length() - ".class".length()).replace('/', '.');
                classes.put(name, new Redirection(jar.getInputStream(entry).readAllBytes()).apply());
            }
        }
        return classes;
    }

    /** The parent has the bot's classes too, so it must not be asked first. */
    @Override protected synchronized Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        byte[] code = classes.get(name);
        if (code == null) return super.loadClass(name, resolve);
        Class<?> loaded = findLoadedClass(name);
        return loaded != null ? loaded : defineClass(name, code, 0, code.length);
    }
}
