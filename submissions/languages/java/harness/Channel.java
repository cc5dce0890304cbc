package tenguess;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.*;
import java.lang.reflect.Constructor;

/** The line protocol (docs/entrants/protocol.md) on descriptors 3 and 4, spoken on the bot's behalf. */
final class Channel {
    private static final int LONGEST_GUESS = 200;
    private static final int MOST_LATE_GUESSES = 1_000;

    /** Unwinds a bot that guesses after its case has ended. `catch (Exception e)` does not catch it. */
    static final class CaseOver extends Error {
        CaseOver() {
            super("The case is over.", null, false, false);
        }
    }

    private final BufferedReader lines;
    private final OutputStream answers;

    Channel() throws ReflectiveOperationException {
        Constructor<FileDescriptor> numbered = FileDescriptor.class.getDeclaredConstructor(int.class);
        numbered.setAccessible(true);
        lines = new BufferedReader(new InputStreamReader(new FileInputStream(numbered.newInstance(3)), UTF_8));
        answers = new FileOutputStream(numbered.newInstance(4));
    }

    String read() {
        try {
            String line = lines.readLine();
            if (line == null) Runtime.getRuntime().halt(0);
            return line;
        } catch (IOException error) {
            throw new UncheckedIOException(error);
        }
    }

    void say(String line) {
        System.out.flush(); // What the bot printed belongs in the log of this case, not of the next.
        System.err.flush();
        send(line);
    }

    void send(String line) {
        try {
            answers.write(line.concat("\n").getBytes(UTF_8));
        } catch (IOException error) {
            throw new UncheckedIOException(error);
        }
    }

    /** The moves of one case. They are synchronized, since two threads of a bot could take each other's replies. */
    final class Case {
        private boolean over;
        private int lateGuesses;

        synchronized String ask(String word) {
            if (over) {
                // The bot swallows CaseOver, and would spin until it is stopped.
                if (++lateGuesses > MOST_LATE_GUESSES) Runtime.getRuntime().halt(0);
                throw new CaseOver();
            }
            say(word == null ? "invalid null" : "guess ".concat(oneLine(word)));
            String line = read();
            if (line.startsWith("reply ")) return line.substring("reply ".length());
            over = true;
            int afterVerdict = line.indexOf(' ', "end ".length());
            if (afterVerdict < 0) throw new CaseOver();
            return line.substring(afterVerdict + 1);
        }

        synchronized boolean isOver() {
            return over;
        }

        synchronized void finish() {
            if (!over) {
                over = true;
                say("pass");
                read();
            }
            say("ready");
        }
    }

    /** `text` as the channel can carry it. What this changes was in no list before, and is in none after. */
    private static String oneLine(String text) {
        String start = text.substring(0, Math.min(text.length(), LONGEST_GUESS));
        return start.replace('\n', '\ufffd').replace('\r', '\ufffd');
    }
}
