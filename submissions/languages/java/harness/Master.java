package tenguess;

/**
 * What a bot talks to. Only `guess` is abstract, so that a bot's own classes and lambdas can implement it as they do
 * LeetCode's. In a game whose replies are strings, Build changes the type of `guess`.
 */
public interface Master {
    int guess(String word);

    default String[] allowed() {
        throw new UnsupportedOperationException("Only the judge's Master has allowed().");
    }

    default int limit() {
        throw new UnsupportedOperationException("Only the judge's Master has limit().");
    }

    default String clue() {
        throw new UnsupportedOperationException("Only the judge's Master has clue().");
    }
}

/** It only passes messages on: the secret and the count of guesses are outside. */
final class RemoteMaster implements Master {
    private final Channel.Case current;
    private final String[] allowed;
    private final int limit;
    private final String clue;

    RemoteMaster(Channel.Case current, String[] allowed, int limit, String clue) {
        this.current = current;
        this.allowed = allowed;
        this.limit = limit;
        this.clue = clue;
    }

    @Override public int guess(String word) {
        return Integer.parseInt(current.ask(word));
    }

    @Override public String[] allowed() {
        return allowed.clone();
    }

    @Override public int limit() {
        return limit;
    }

    @Override public String clue() {
        return clue;
    }
}
