package tenguess;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.*;
import java.util.*;

/**
 * The harness of the args style: it runs the bot's `main` for each move, in one JVM for as long as that is safe.
 *
 * supervise.sh starts it. If the last JVM ended during a move, the argument is that JVM's exit code.
 */
final class EachMove {
    public static void main(String[] arguments) throws Exception {
        Channel channel = new Channel();
        RandomAccessFile state = new RandomAccessFile(".state", "rw");
        Output output = new Output();
        if (arguments.length > 0) channel.say("exit " + arguments[0] + " " + output.asHex());
        Seeds.install();
        Map<String, byte[]> classes = FreshLoader.readClasses();
        String entry;
        try (InputStream name = new FileInputStream("entry.name")) {
            entry = new String(name.readAllBytes(), UTF_8);
        }
        Properties properties = System.getProperties();
        Locale locale = Locale.getDefault();
        while (true) {
            String[] fields = channel.read().split(" ");
            if (fields[0].equals("tenguess")) channel.say("ready");
            if (!fields[0].equals("run")) continue;

            // A new class loader renews the bot's statics, but not these of the JDK.
            System.setProperties((Properties) properties.clone());
            Locale.setDefault(locale);
            TimeZone.setDefault(null);
            Thread.setDefaultUncaughtExceptionHandler(null);

            note(state, "running\n");
            output.clear();
            Run run = new Run(output);
            String[] given = Arrays.copyOfRange(fields, 2, fields.length);
            String report = run.play(new FreshLoader(classes), entry, Integer.parseInt(fields[1]), given);
            boolean reusable = run.tidy();
            note(state, reusable ? "waiting\n" : "spent\n");
            channel.send(report);
            if (!reusable) Runtime.getRuntime().halt(0);
        }
    }

    private static void note(RandomAccessFile state, String line) throws IOException {
        state.seek(0);
        state.write(line.getBytes(US_ASCII));
    }
}
