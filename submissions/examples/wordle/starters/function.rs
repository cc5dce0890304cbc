// tenguess: style=function
impl Solution {
    pub fn find_secret_word(mut words: Vec<String>, master: &Master) {
        while !words.is_empty() {
            let guess = words.remove(0); // A cleverer choice here, from master.allowed(), is the way up the leaderboard.
            let reply = master.guess(guess.clone());
            // Keep the other words that would have given the same reply.
            words.retain(|word| marks(&guess, word) == reply);
        }
    }
}

fn marks(guess: &str, secret: &str) -> String {
    let pairs = || guess.chars().zip(secret.chars());
    let mut unmatched: Vec<char> = pairs().filter(|(a, b)| a != b).map(|(_, b)| b).collect();
    let mut reply = String::new();
    for (letter, own) in pairs() {
        if letter == own {
            reply.push('g');
        } else if let Some(position) = unmatched.iter().position(|&other| other == letter) {
            unmatched.swap_remove(position);
            reply.push('y');
        } else {
            reply.push('-');
        }
    }
    reply
}
