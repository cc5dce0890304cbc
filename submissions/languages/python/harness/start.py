"""Python compiles its main file at every start, and an imported one only without its bytecode. So this one is short."""

if __name__ == "__main__":
    __import__("harness").main()
