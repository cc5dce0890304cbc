// tenguess: style=function
impl Solution {
    pub fn find_secret_word(_words: Vec<String>, master: &Master) {
        // Tries the legal guesses in order. Use the replies to do better.
        // If the game lists none, this makes no move: write guesses as its rules say.
        for guess in master.allowed() {
            let reply = master.guess(guess.clone());
            println!("{} {}", guess, reply);
        }
    }
}
