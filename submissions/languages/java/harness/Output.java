package tenguess;

import java.io.*;
import java.util.HexFormat;

/**
 * What a move has printed. It is kept in the file that supervise.sh makes the JVM's standard output, so that it
 * includes what child processes print, and outlasts the JVM.
 */
final class Output {
    static final String FILE = ".stdout";
    private static final int MOST_BYTES = 256;

    private final RandomAccessFile file = new RandomAccessFile(FILE, "rw");
    private final OutputStream end = new FileOutputStream(FILE, true);
    private int kept;

    Output() throws IOException {}

    synchronized void clear() throws IOException {
        file.setLength(0);
        kept = 0;
    }

    /** Writes only what can count, so that a flood does not fill the scratch space. */
    synchronized void write(byte[] bytes, int start, int length) throws IOException {
        int first = start;
        while (kept == 0 && first < start + length && isSpace(bytes[first])) first++;
        int taken = Math.min(start + length - first, MOST_BYTES - kept);
        if (taken > 0) end.write(bytes, first, taken);
        kept += taken;
    }

    synchronized String asHex() throws IOException {
        try (InputStream bytes = new BufferedInputStream(new FileInputStream(FILE))) {
            do bytes.mark(1); while (isSpace(bytes.read()));
            bytes.reset();
            return HexFormat.of().formatHex(bytes.readNBytes(MOST_BYTES));
        }
    }

    private static boolean isSpace(int character) {
        return character == ' ' || character >= '\t' && character <= '\r';
    }
}
