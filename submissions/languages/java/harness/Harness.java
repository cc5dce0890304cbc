package tenguess;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.*;
import java.lang.reflect.*;
import java.util.*;

/** Runs a Java bot, inside the sandbox. The argument is its style. Nothing it says is trusted. */
final class Harness implements Runnable, Thread.UncaughtExceptionHandler {
    private static final long STACK_BYTES = 64 << 20;
    private static final int MOST_FRAMES = 12;
    private static final int MOST_CAUSES = 4;

    private final boolean stdio;

    private Harness(String style) {
        stdio = style.equals("stdio");
    }

    public static void main(String[] arguments) {
        Harness harness = new Harness(arguments[0]);
        Thread.setDefaultUncaughtExceptionHandler(harness);
        // -Xss would give this much to each of the JVM's own threads too, which the limit on data would count.
        new Thread(null, harness, "main", STACK_BYTES).start();
    }

    @Override public void run() {
        try {
            Seeds.install();
            Class<?> owner;
            try (InputStream name = new FileInputStream("entry.name")) {
                owner = Class.forName(new String(name.readAllBytes(), UTF_8));
            }
            if (stdio) runMain(owner, new String[0]);
            else serve(owner);
        } catch (Throwable error) {
            uncaughtException(null, error);
        }
    }

    static void runMain(Class<?> owner, String[] arguments) throws ReflectiveOperationException {
        Method main;
        try {
            main = owner.getDeclaredMethod("main", String[].class);
        } catch (NoSuchMethodException absent) {
            main = owner.getDeclaredMethod("main");
        }
        main.setAccessible(true);
        Object bot = Modifier.isStatic(main.getModifiers()) ? null : new Maker(owner).make();
        main.invoke(bot, main.getParameterCount() == 0 ? new Object[0] : new Object[] {arguments});
    }

    private static void serve(Class<?> owner) throws ReflectiveOperationException {
        Method entry = entryPoint(owner);
        Class<?>[] parameters = entry.getParameterTypes();
        Maker maker = Modifier.isStatic(entry.getModifiers()) ? null : new Maker(owner);
        Channel channel = new Channel();
        String[] words = {}, allowed = {};
        while (true) {
            String line = channel.read();
            if (line.startsWith("case ")) {
                String[] fields = line.split(" ", 4);
                Seeds.start(Integer.parseInt(fields[1]));
                Channel.Case current = channel.new Case();
                String clue = fields.length > 3 ? fields[3] : "";
                Master master = new RemoteMaster(current, allowed, Integer.parseInt(fields[2]), clue);
                try {
                    Object bot = maker == null ? null : maker.make();
                    entry.invoke(bot, arguments(parameters, words, master));
                } catch (InvocationTargetException error) {
                    // Many solutions run on after the hit and fail on an empty list. A reload for each would use up
                    // the bank.
                    if (!isCaseOver(error)) {
                        if (!current.isOver()) throw error;
                        print(error);
                    }
                }
                current.finish();
            } else if (line.startsWith("words ")) {
                words = allowed = line.substring("words ".length()).split(" ");
            } else if (line.startsWith("allowed ")) {
                allowed = line.substring("allowed ".length()).split(" ");
            } else if (line.startsWith("tenguess ")) {
                channel.say("ready");
            }
        }
    }

    /** Of several overloads, the one with an array is LeetCode's. */
    private static Method entryPoint(Class<?> owner) throws NoSuchMethodException {
        List<Method> methods = new ArrayList<>();
        for (Class<?> type = owner; type != null; type = type.getSuperclass()) {
            Collections.addAll(methods, type.getDeclaredMethods());
        }
        Collections.addAll(methods, owner.getMethods()); // An interface's default methods.
        for (Class<?> words : List.of(String[].class, List.class, ArrayList.class, Collection.class)) {
            for (Method method : methods) {
                List<Class<?>> types = Arrays.asList(method.getParameterTypes());
                if (types.size() == 3 && types.get(2) == int.class) types = types.subList(0, 2);
                boolean fits = types.size() == 2 && types.contains(words) && types.contains(Master.class);
                if (fits && method.getName().equals("findSecretWord")) {
                    method.setAccessible(true);
                    return method;
                }
            }
        }
        throw new NoSuchMethodException("findSecretWord must take (String[] words, Master master).");
    }

    private static Object[] arguments(Class<?>[] types, String[] words, Master master) {
        Object[] arguments = new Object[types.length];
        for (int index = 0; index < types.length; index++) {
            if (types[index] == Master.class) arguments[index] = master;
            else if (types[index] == int.class) arguments[index] = master.limit();
            else if (types[index] == String[].class) arguments[index] = words.clone();
            else arguments[index] = new ArrayList<>(Arrays.asList(words));
        }
        return arguments;
    }

    /** Makes instances by the shortest constructor, with blanks for the arguments that only test code would give. */
    private static final class Maker {
        private Constructor<?> constructor;
        private final Maker outer;

        Maker(Class<?> type) {
            for (Constructor<?> each : type.getDeclaredConstructors()) {
                if (constructor == null || each.getParameterCount() < constructor.getParameterCount()) {
                    constructor = each;
                }
            }
            constructor.setAccessible(true);
            boolean inner = type.isMemberClass() && !Modifier.isStatic(type.getModifiers());
            outer = inner ? new Maker(type.getDeclaringClass()) : null;
        }

        Object make() throws ReflectiveOperationException {
            Class<?>[] types = constructor.getParameterTypes();
            Object[] arguments = new Object[types.length];
            for (int index = 0; index < types.length; index++) {
                arguments[index] = index == 0 && outer != null ? outer.make() : blank(types[index]);
            }
            return constructor.newInstance(arguments);
        }

        private static Object blank(Class<?> type) {
            if (type.isArray()) return Array.newInstance(type.getComponentType(), 0);
            return type == String.class ? "" : Array.get(Array.newInstance(type, 1), 0);
        }
    }

    private static boolean isCaseOver(Throwable error) {
        for (int depth = 0; error != null && depth <= MOST_CAUSES; depth++, error = error.getCause()) {
            if (error instanceof Channel.CaseOver) return true;
        }
        return false;
    }

    @Override public void uncaughtException(Thread thread, Throwable error) {
        if (thread != null && isCaseOver(error)) return;
        try {
            print(error);
        } finally {
            Runtime.getRuntime().halt(1);
        }
    }

    private static void print(Throwable error) {
        System.out.flush();
        System.err.print(describe(unwrapped(error)));
        System.err.flush();
    }

    static Throwable unwrapped(Throwable error) {
        if (error instanceof InvocationTargetException) error = error.getCause();
        return error instanceof ExceptionInInitializerError && error.getCause() != null ? error.getCause() : error;
    }

    /** With the bot's own frames alone, and few, so that the error's name is among the log's last lines. */
    static String describe(Throwable error) {
        StringBuilder report = new StringBuilder("\n");
        for (int depth = 0; error != null && depth < MOST_CAUSES; depth++, error = error.getCause()) {
            report.append(depth > 0 ? "Caused by: " : "").append(error).append('\n');
            int frames = 0;
            for (StackTraceElement frame : error.getStackTrace()) {
                boolean isOurs = frame.getModuleName() != null || frame.getClassName().matches("(tenguess|jdk)\\..*");
                if ((!isOurs || "bot.java".equals(frame.getFileName())) && ++frames <= MOST_FRAMES) {
                    report.append("\tat ").append(frame).append('\n');
                }
            }
            if (frames > MOST_FRAMES) report.append("\t...\n");
        }
        return report.toString();
    }
}
