// tenguess: style=function
impl Solution {
    pub fn find_secret_word(mut words: Vec<String>, master: &Master) {
        while !words.is_empty() {
            let guess = words.remove(0); // A cleverer choice here is the way up the leaderboard.
            let reply = master.guess(guess.clone());
            // Keep the other words that would have given the same reply.
            words.retain(|word| matches(&guess, word) == reply);
        }
    }
}

fn matches(guess: &str, secret: &str) -> i32 {
    guess.chars().zip(secret.chars()).filter(|(a, b)| a == b).count() as i32
}
