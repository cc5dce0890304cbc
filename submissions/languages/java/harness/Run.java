package tenguess;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.*;
import java.lang.reflect.Field;
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.locks.LockSupport;

/**
 * One run of an args bot, which starts and ends as a process would.
 *
 * Redirection points the bot's uses of System.exit, Runtime.exit, Runtime.halt and FileDescriptor.out at the public
 * members of this class. An exit fixes the code and the output, and then unwinds the thread: whatever a `catch` or a
 * `finally` does after that is not heard.
 */
public final class Run {
    private static final long STACK_BYTES = 8 << 20;
    private static final int MOST_LATE_EXITS = 100;
    private static final int MOST_ABANDONED = 8;
    private static final int PATIENCE_MILLISECONDS = 50;

    private static final PrintStream LOG = System.err;
    private static final Set<Thread> ABANDONED = ConcurrentHashMap.newKeySet();
    private static final ThreadGroup THREADS = new ThreadGroup("main") {
        @Override public void uncaughtException(Thread thread, Throwable error) {
            if (!current.hears()) return;
            Thread.UncaughtExceptionHandler own = Thread.getDefaultUncaughtExceptionHandler();
            if (own != null) own.uncaughtException(thread, error);
            else LOG.print(Harness.describe(error));
        }
    };
    private static volatile Run current;

    public static FileDescriptor out;

    private final Output output;
    private final FileOutputStream direct = new FileOutputStream(Output.FILE, true);
    private final Map<Thread, Thread> hooks = shutdownHooks();
    private volatile String report;
    private volatile int mainCode;
    private int lateExits;

    private static final class Exit extends Error {
        Exit() {
            super("The program has exited.", null, false, false);
        }
    }

    /** Standard output or standard error. Closing it does not close it for the next run. */
    private final class Outlet extends OutputStream {
        private final boolean isLog;

        Outlet(boolean isLog) {
            this.isLog = isLog;
        }

        @Override public void write(int one) throws IOException {
            write(new byte[] {(byte) one}, 0, 1);
        }

        @Override public void write(byte[] bytes, int start, int length) throws IOException {
            synchronized (Run.this) {
                if (!hears()) return;
                if (isLog) LOG.write(bytes, start, length);
                else output.write(bytes, start, length);
            }
        }
    }

    Run(Output output) throws IOException, ReflectiveOperationException {
        this.output = output;
    }

    /** The line for the judge. */
    String play(ClassLoader loader, String entry, int seed, String[] arguments)
            throws IOException, InterruptedException {
        current = this;
        out = direct.getFD();
        hooks.clear();
        System.setIn(InputStream.nullInputStream());
        System.setOut(new PrintStream(new Outlet(false), false, UTF_8));
        System.setErr(new PrintStream(new Outlet(true), false, UTF_8));
        Thread main = new Thread(THREADS, null, "main", STACK_BYTES) {
            @Override public void run() {
                try {
                    Seeds.moveToThisThread();
                    Seeds.start(seed);
                    Harness.runMain(Class.forName(entry, true, loader), arguments);
                } catch (Throwable error) {
                    mainCode = 1;
                    THREADS.uncaughtException(this, Harness.unwrapped(error));
                }
            }
        };
        Seeds.fixId(main);
        main.setContextClassLoader(loader);
        main.start();
        for (Thread thread = main; thread != null && report == null; thread = anyThatKeepsItAlive()) thread.join(2);
        runHooks();
        end(mainCode);
        return report;
    }

    private static Thread anyThatKeepsItAlive() {
        for (Thread thread : threads()) {
            if (!thread.isDaemon()) return thread;
        }
        return null;
    }

    /** The live threads of this run. The common pool's belong to the JVM. */
    private static List<Thread> threads() {
        Thread[] all = new Thread[THREADS.activeCount() + 64];
        List<Thread> threads = new ArrayList<>();
        for (Thread thread : Arrays.copyOf(all, THREADS.enumerate(all))) {
            boolean shared = thread instanceof ForkJoinWorkerThread worker
                    && worker.getPool() == ForkJoinPool.commonPool();
            if (!shared && !ABANDONED.contains(thread)) threads.add(thread);
        }
        return threads;
    }

    private boolean hears() {
        return report == null && !ABANDONED.contains(Thread.currentThread());
    }

    private synchronized void end(int code) throws IOException {
        if (hears()) report = "exit " + (code & 0xFF) + " " + output.asHex();
    }

    /**
     * Whether the JVM is fit for another run. Java cannot kill a thread, so it is not if one keeps working. A few that
     * wait for ever, such as an executor's, do no harm as long as they hold little memory.
     */
    boolean tidy() throws IOException, InterruptedException {
        direct.close();
        for (Thread thread : threads()) thread.interrupt();
        for (int waited = 0; !isQuiet(); waited++) {
            if (waited == PATIENCE_MILLISECONDS) return false;
            Thread.sleep(1);
        }
        ABANDONED.addAll(threads());
        if (ABANDONED.isEmpty()) return true;
        Runtime jvm = Runtime.getRuntime();
        return ABANDONED.size() <= MOST_ABANDONED && jvm.totalMemory() - jvm.freeMemory() < jvm.maxMemory() / 8;
    }

    private static boolean isQuiet() {
        for (Thread thread : threads()) {
            if (thread.isInterrupted() || thread.getState() != Thread.State.WAITING) return false;
        }
        return ForkJoinPool.commonPool().isQuiescent();
    }

    @SuppressWarnings("unchecked")
    private static Map<Thread, Thread> shutdownHooks() throws ReflectiveOperationException {
        Field field = Class.forName("java.lang.ApplicationShutdownHooks").getDeclaredField("hooks");
        field.setAccessible(true);
        return (Map<Thread, Thread>) field.get(null);
    }

    private void runHooks() {
        List<Thread> taken;
        synchronized (this) {
            if (!hears()) return;
            taken = new ArrayList<>(hooks.keySet());
            hooks.clear();
        }
        for (Thread hook : taken) hook.start();
        for (Thread hook : taken) {
            while (hook.isAlive() && report == null) LockSupport.parkNanos(100_000);
        }
    }

    public static void exit(int code) {
        exit(Runtime.getRuntime(), code);
    }

    public static void exit(Runtime jvm, int code) {
        current.runHooks();
        halt(jvm, code);
    }

    public static void halt(Runtime jvm, int code) {
        Run run = current;
        try {
            run.end(code);
        } catch (IOException unreadable) {
            jvm.halt(code);
        }
        if (++run.lateExits <= MOST_LATE_EXITS) throw new Exit();
        while (true) { // It catches the error and exits again, in a loop.
            Thread.interrupted();
            LockSupport.park();
        }
    }
}
