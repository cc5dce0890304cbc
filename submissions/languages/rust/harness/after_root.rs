
// Follows the crate's root. The entry point may be in a private module, so it is reached by its symbol.
fn main() {
    extern "Rust" {
        fn tenguess_play(words: Vec<String>);
    }
    ::tenguess::serve(|words| unsafe { tenguess_play(words) })
}
