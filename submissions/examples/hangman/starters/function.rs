// tenguess: style=function
use std::cmp::Reverse;
use std::collections::HashMap;

impl Solution {
    pub fn find_secret_word(mut words: Vec<String>, master: &Master) {
        let mut mask = master.clue();
        words.retain(|word| word.chars().count() == mask.len());
        while mask.contains('_') {
            let mut counts: HashMap<char, usize> = HashMap::new();
            for word in &words {
                for (position, letter) in word.char_indices() {
                    if word.find(letter) == Some(position) && !mask.contains(letter) {
                        *counts.entry(letter).or_default() += 1;
                    }
                }
            }
            // Name the letter that is in the most words. A cleverer choice here is the way up the leaderboard.
            let (letter, _) = counts.into_iter().max_by_key(|&(letter, count)| (count, Reverse(letter))).unwrap();
            mask = master.guess(letter.to_string());
            // Keep the words that have this letter in the same places.
            words.retain(|word| word.chars().zip(mask.chars()).all(|(own, shown)| (own == letter) == (shown == letter)));
        }
    }
}
