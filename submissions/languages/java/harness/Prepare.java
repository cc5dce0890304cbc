import java.io.IOException;
import java.nio.file.*;
import java.util.*;
import java.util.jar.*;

/** Builds a bot of ours with each usual harness, and keeps the harness's classes where Build looks for them. */
class Prepare {
    static final List<String> ARGUMENTS =
            List.of("integer", "string", "string EachMove Run Output FreshLoader Redirection");
    // prepare.sh archives the parts of the compiler that this needs, so it has what bots often have.
    static final String BOT = """
            import java.io.*; import java.math.*; import java.util.*; import java.util.stream.*; import tenguess.*;
            class Solution {
                enum Kind { ONE, TWO }
                record Scored(String word, int score) {}
                String best(String[] words, Kind kind) {
                    var scores = new HashMap<String, Scored>();
                    for (String word : words) scores.computeIfAbsent(word, key -> new Scored(key, key.length()));
                    switch (kind) { case ONE: return "one" + scores.size(); default: }
                    return scores.values().stream().map(Scored::word).collect(Collectors.joining());
                }
            }
            """;

    public static void main(String[] ignored) throws IOException {
        Files.writeString(Path.of("prepared.txt"), BOT);
        Files.writeString(Path.of("spare.txt"), "");
        for (String line : ARGUMENTS) {
            String[] arguments = line.split(" ");
            Build.main(arguments);
            keepHarness(Build.prebuilt(arguments));
        }
        Build.main(new String[] {"integer"}); // This time it finds the harness, as it will for a bot.
    }

    static void keepHarness(Path folder) throws IOException {
        Files.createDirectories(folder.resolve("tenguess"));
        try (JarFile jar = new JarFile("program")) {
            for (JarEntry entry : Collections.list(jar.entries())) {
                if (entry.getName().startsWith("tenguess/")) {
                    Files.copy(jar.getInputStream(entry), folder.resolve(entry.getName()));
                }
            }
        }
    }
}
