import java.io.*;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.*;
import java.util.*;
import java.util.jar.*;
import java.util.regex.Pattern;
import javax.tools.*;

/**
 * Compiles a bot and its harness into the jar `program`. The first argument is the type of the Master's replies. Any
 * others are further classes of the harness, of which the first is its main class.
 *
 * It calls the compiler itself, because the javac command would show errors in the dialect's prepared copy rather than
 * in bot.java, would want a file for each public class, and would need a second JVM to pack the classes.
 */
class Build {
    static final String BOT = System.getenv().getOrDefault("TENGUESS_MAIN", "bot.java");
    static final List<String> HARNESS =
            List.of("Harness.java", "Channel.java", "Master.java", "Pair.java", "Seeds.java");
    // Inline concatenation spares each start of the bot the linking of method handles.
    static final List<String> OPTIONS =
            List.of("-g", "-proc:none", "-nowarn", "-Xmaxerrs", "500", "-XDstringConcat=inline");
    static final int MOST_ERRORS_SHOWN = 20;
    // Blanking one part can break the next. After this many compilations all unused code goes at once.
    static final int MOST_CAREFUL_ROUNDS = 6;
    static final String ABOUT_MASTER = "The judge's Master takes the place of any that the file defines. "
            + "It has only guess(word), allowed(), limit() and clue().\n";

    static class Source extends SimpleJavaFileObject {
        final String path, text;

        Source(String path, String text) {
            super(URI.create("source:///".concat(path.replaceAll("[^\\w/.$]", "_"))), Kind.SOURCE);
            this.path = path;
            this.text = text;
        }

        @Override public CharSequence getCharContent(boolean ignoreErrors) {
            return text;
        }

        @Override public boolean isNameCompatible(String className, Kind kind) {
            return !className.endsWith("-info");
        }
    }

    /** A line of spare.txt: code that the bot can probably do without, as the starts and ends of its stretches. */
    static class Part {
        final List<Integer> bounds = new ArrayList<>();

        Part(String line) {
            for (String number : line.split(" ")) bounds.add(Integer.valueOf(number));
        }

        boolean isImport(Source bot) {
            return bot.text.startsWith("import", bounds.get(0));
        }

        boolean hasAny(List<Diagnostic<? extends JavaFileObject>> errors, Source bot) {
            for (Diagnostic<? extends JavaFileObject> error : errors) {
                long at = error.getSource() == bot ? error.getPosition() : -1;
                for (int index = 0; index < bounds.size(); index += 2) {
                    if (bounds.get(index) <= at && at < bounds.get(index + 1)) return true;
                }
            }
            return false;
        }

        void blank(char[] text) {
            for (int index = 0; index < bounds.size(); index += 2) {
                for (int at = bounds.get(index); at < bounds.get(index + 1); at++) {
                    if (text[at] != '\n') text[at] = ' ';
                }
            }
        }
    }

    public static void main(String[] arguments) throws IOException {
        String written = read("prepared.txt");
        File prebuilt = prebuilt(arguments).toFile();
        // A bot in the harness's own package must be told if one of its names clashes.
        boolean isPrebuilt = prebuilt.exists() && !Pattern.compile("package\\s+tenguess").matcher(written).find();
        List<Source> harness = new ArrayList<>();
        List<String> names = new ArrayList<>(HARNESS);
        for (int index = 1; index < arguments.length; index++) names.add(arguments[index].concat(".java"));
        if (isPrebuilt) names.clear();
        for (String name : names) {
            String text = read(name);
            if (name.equals("Master.java") && arguments[0].equals("string")) {
                text = text.replace("int guess(", "String guess(").replace("Integer.parseInt(", "String.valueOf(");
            }
            harness.add(new Source(name, text));
        }

        List<Source> others = new ArrayList<>();
        if (Files.exists(Path.of("others.txt"))) {
            for (String path : Files.readAllLines(Path.of("others.txt"))) {
                others.add(new Source(path, read("other-".concat(Integer.toString(others.size())).concat(".txt"))));
            }
        }

        JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
        StandardJavaFileManager files = compiler.getStandardFileManager(null, Locale.ROOT, StandardCharsets.UTF_8);
        files.setLocation(StandardLocation.CLASS_PATH, isPrebuilt ? List.of(prebuilt) : List.of());
        char[] text = written.toCharArray();
        List<Part> spare = new ArrayList<>();
        for (String line : Files.readAllLines(Path.of("spare.txt"))) spare.add(new Part(line));
        for (int round = 1; ; round++) {
            Source bot = new Source(BOT, new String(text));
            List<Source> sources = new ArrayList<>(List.of(bot));
            sources.addAll(others);
            sources.addAll(harness);
            DiagnosticCollector<JavaFileObject> diagnostics = new DiagnosticCollector<>();
            Map<String, ByteArrayOutputStream> classes = new TreeMap<>();
            // All that the compiler writes to this is its own stack trace, when it has run out of stack or memory.
            Writer unheard = Writer.nullWriter();
            if (compiler.getTask(unheard, into(classes, files), diagnostics, OPTIONS, null, sources).call()) {
                if (isPrebuilt) addHarness(classes, prebuilt);
                pack(classes, arguments.length > 1 ? arguments[1] : "Harness");
                return;
            }
            List<Diagnostic<? extends JavaFileObject>> errors = new ArrayList<>();
            for (Diagnostic<? extends JavaFileObject> each : diagnostics.getDiagnostics()) {
                if (each.getKind() == Diagnostic.Kind.ERROR) errors.add(each);
            }
            List<Part> broken = new ArrayList<>();
            for (Part part : spare) {
                if (part.hasAny(errors, bot) || round >= MOST_CAREFUL_ROUNDS && !part.isImport(bot)) broken.add(part);
            }
            if (broken.isEmpty()) {
                System.err.write(report(errors, bot, others).getBytes(StandardCharsets.UTF_8));
                System.exit(1);
            }
            for (Part part : broken) part.blank(text);
            spare.removeAll(new HashSet<>(broken));
        }
    }

    /** Where Prepare leaves the classes of the harness that these arguments ask for. */
    static Path prebuilt(String[] arguments) {
        return Path.of("harness", String.join("-", arguments));
    }

    static void addHarness(Map<String, ByteArrayOutputStream> classes, File prebuilt) throws IOException {
        for (File file : new File(prebuilt, "tenguess").listFiles()) {
            ByteArrayOutputStream code = new ByteArrayOutputStream();
            Files.copy(file.toPath(), code);
            classes.put("tenguess.".concat(file.getName().replace(".class", "")), code);
        }
    }

    static String read(String name) throws IOException {
        return Files.readString(Path.of(name));
    }

    /** Keeps classes in memory, where a name may be of any length and in any alphabet. */
    static JavaFileManager into(Map<String, ByteArrayOutputStream> classes, JavaFileManager files) {
        return new ForwardingJavaFileManager<JavaFileManager>(files) {
            @Override public JavaFileObject getJavaFileForOutput(
                    Location to, String name, JavaFileObject.Kind kind, FileObject from) {
                return new SimpleJavaFileObject(URI.create("class:///class"), kind) {
                    @Override public OutputStream openOutputStream() {
                        classes.put(name, new ByteArrayOutputStream());
                        return classes.get(name);
                    }
                };
            }
        };
    }

    static String report(List<Diagnostic<? extends JavaFileObject>> errors, Source bot, List<Source> others)
            throws IOException {
        StringBuilder report = new StringBuilder();
        boolean aboutMaster = false;
        int shown = Math.min(errors.size(), MOST_ERRORS_SHOWN);
        for (Diagnostic<? extends JavaFileObject> error : errors.subList(0, shown)) {
            int line = (int) error.getLineNumber();
            Source file = others.contains(error.getSource()) ? (Source) error.getSource() : bot;
            String[] written = (file == bot ? read("bot.java") : file.text).split("\n", -1);
            boolean placed = error.getSource() == file && line >= 1 && line <= written.length;
            report.append(placed ? file.path.concat(":").concat(Integer.toString(line)) : BOT).append(": error: ");
            String message = error.getMessage(Locale.ROOT).replace("java.lang.", "").replace("tenguess.", "");
            report.append(message.replace("Seeds.Plain", "Random").replace("Seeds.Secure", "SecureRandom"));
            report.append('\n');
            aboutMaster |= message.matches("(?s).*\\bMaster\\b.*");
            if (!placed || written[line - 1].length() > 300) continue;
            report.append(written[line - 1]).append('\n');
            int position = (int) error.getPosition();
            String before = file.text.substring(file.text.lastIndexOf('\n', position - 1) + 1, position);
            if (written[line - 1].startsWith(before)) report.append(before.replaceAll("[^\t]", " ")).append("^\n");
        }
        if (aboutMaster) report.append(ABOUT_MASTER);
        return report.length() > 0 ? report.toString() : "The code is too large or too deep for the compiler.\n";
    }

    static void pack(Map<String, ByteArrayOutputStream> classes, String main) throws IOException {
        Manifest manifest = new Manifest();
        Attributes attributes = manifest.getMainAttributes();
        attributes.putValue("Manifest-Version", "1.0");
        attributes.putValue("Main-Class", "tenguess.".concat(main));
        if (Files.exists(Path.of("resources.txt"))) attributes.putValue("Class-Path", read("resources.txt"));
        // The harness opens descriptors by number, and reaches the JDK's own generators.
        attributes.putValue("Add-Opens", "java.base/java.io java.base/java.lang java.base/java.util "
                + "java.base/java.util.concurrent java.base/jdk.internal.misc");
        OutputStream file = new BufferedOutputStream(new FileOutputStream("program"));
        try (JarOutputStream jar = new JarOutputStream(file, manifest)) {
            for (Map.Entry<String, ByteArrayOutputStream> each : classes.entrySet()) {
                jar.putNextEntry(new JarEntry(each.getKey().replace('.', '/').concat(".class")));
                each.getValue().writeTo(jar);
            }
        }
    }
}
