package tenguess;

import java.lang.reflect.Field;
import java.security.SecureRandom;
import java.util.*;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Makes the usual sources of randomness depend on the case's seed alone.
 *
 * The generators that the JDK keeps are reached by reflection. For those that a bot makes, seeding.py puts the public
 * members of this class in their place.
 */
public final class Seeds {
    private static final List<Random> OF_MATH = new ArrayList<>();
    private static final List<SplittableRandom> MADE_AT_LOAD = new ArrayList<>();
    private static Thread botThread;
    private static Field threadSeed, splittableSeed;
    private static AtomicLong otherThreadsSeed;

    private static volatile int starts;
    private static long state;
    private static int lastFresh;

    private Seeds() {}

    static void install() throws ReflectiveOperationException {
        moveToThisThread();
        // A JDK that has renamed one of these still plays. The judge then notes that the bot does not repeat itself.
        try {
            for (String owner : List.of("java.lang.Math", "java.lang.StrictMath")) {
                Class<?> holder = Class.forName(owner.concat("$RandomNumberGeneratorHolder"));
                OF_MATH.add((Random) field(holder, "randomNumberGenerator").get(null));
            }
            field(Collections.class, "r").set(null, new Plain());
            threadSeed = field(Thread.class, "threadLocalRandomSeed");
            otherThreadsSeed = (AtomicLong) field(ThreadLocalRandom.class, "seeder").get(null);
            splittableSeed = field(SplittableRandom.class, "seed");
            fixOrderOfImmutableSets();
        } catch (ReflectiveOperationException renamed) {
            System.err.println("Not every source of randomness can be seeded on this JDK: " + renamed);
        }
        start(0);
    }

    static void moveToThisThread() {
        botThread = Thread.currentThread();
        ThreadLocalRandom.current(); // Its first use would overwrite the thread's seed.
    }

    /** ThreadLocalRandom mixes in the thread's id, which would otherwise count the moves that this JVM has played. */
    static void fixId(Thread unstarted) {
        try {
            field(Thread.class, "tid").setLong(unstarted, Integer.MAX_VALUE);
        } catch (ReflectiveOperationException renamed) {
            // The bot still plays, as in install().
        }
    }

    /** The order of Set.of and Map.of comes from the clock, through two final fields. */
    private static void fixOrderOfImmutableSets() throws ReflectiveOperationException {
        Class<?> owner = Class.forName("java.util.ImmutableCollections");
        Class<?> type = Class.forName("jdk.internal.misc.Unsafe");
        Object unsafe = type.getMethod("getUnsafe").invoke(null);
        Object salt = type.getMethod("staticFieldOffset", Field.class).invoke(unsafe, field(owner, "SALT32L"));
        Object reverse = type.getMethod("staticFieldOffset", Field.class).invoke(unsafe, field(owner, "REVERSE"));
        type.getMethod("putLong", Object.class, long.class, long.class).invoke(unsafe, owner, salt, 0L);
        type.getMethod("putBoolean", Object.class, long.class, boolean.class).invoke(unsafe, owner, reverse, true);
    }

    private static Field field(Class<?> owner, String name) throws NoSuchFieldException {
        Field field = owner.getDeclaredField(name);
        field.setAccessible(true);
        return field;
    }

    static synchronized void start(int seed) throws IllegalAccessException {
        starts++;
        state = (long) seed << 32;
        for (Random generator : OF_MATH) generator.setSeed(fresh());
        if (threadSeed != null) threadSeed.setLong(botThread, fresh());
        if (otherThreadsSeed != null) otherThreadsSeed.set(fresh());
        for (SplittableRandom generator : MADE_AT_LOAD) splittableSeed.setLong(generator, fresh());
    }

    /** The case's next seed. It is scrambled, since Random's first numbers are alike for seeds that are alike. */
    public static synchronized int fresh() {
        long mixed = ++state;
        for (int round = 0; round < 3; round++) mixed = (mixed ^ mixed >>> 32) * 0x9E3779B97F4A7C15L;
        return lastFresh = (int) (mixed >>> 33);
    }

    public static synchronized SplittableRandom splittable() {
        SplittableRandom generator = new SplittableRandom(fresh());
        if (starts == 1 && splittableSeed != null) MADE_AT_LOAD.add(generator);
        return generator;
    }

    public static UUID uuid() {
        Random bits = new Plain();
        return new UUID(bits.nextLong() & ~0xF000L | 0x4000L, bits.nextLong() >>> 2 | Long.MIN_VALUE);
    }

    /** Takes a seed at its first use in each case, so it does not matter when it was made, until the bot states one. */
    public static class Plain extends Random {
        private static final int STATED = -1;
        private int seededAt; // No initialiser: Random's constructor calls setSeed before one would run.

        public Plain() {
            super(0);
            seededAt = 0;
        }

        public Plain(long seed) {
            super(seed);
        }

        @Override public synchronized void setSeed(long seed) {
            super.setSeed(seed);
            seededAt = seed == lastFresh ? starts : STATED;
        }

        private void follow() {
            if (seededAt != starts && seededAt != STATED) {
                super.setSeed(fresh());
                seededAt = starts;
            }
        }

        @Override protected int next(int bits) {
            follow();
            return super.next(bits);
        }

        @Override public double nextGaussian() {
            follow(); // It may hold a number over from the case before.
            return super.nextGaussian();
        }
    }

    public static class Secure extends SecureRandom {
        private final Random bits = new Plain();

        @Override public void nextBytes(byte[] bytes) {
            bits.nextBytes(bytes);
        }
    }
}
