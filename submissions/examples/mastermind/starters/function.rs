// tenguess: style=function
impl Solution {
    pub fn find_secret_word(mut words: Vec<String>, master: &Master) {
        while !words.is_empty() {
            let guess = words.remove(0); // A cleverer choice here is the way up the leaderboard.
            let reply = master.guess(guess.clone());
            // Keep the other codes that would have given the same reply.
            words.retain(|word| pegs(&guess, word) == reply);
        }
    }
}

fn pegs(guess: &str, secret: &str) -> String {
    let exact = guess.chars().zip(secret.chars()).filter(|(a, b)| a == b).count();
    let shared: usize = ('1'..='9').map(|colour| guess.matches(colour).count().min(secret.matches(colour).count())).sum();
    format!("{} {}", exact, shared - exact)
}
