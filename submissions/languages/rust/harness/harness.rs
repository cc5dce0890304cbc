//! Speaks the line protocol (docs/entrants/protocol.md) on descriptors 3 and 4, on the bot's behalf. Nothing it says is
//! trusted. It is a crate of its own, so that the bot's names cannot clash with it.
use std::fs::File;
use std::io::{self, BufRead, BufReader, Write};
use std::os::unix::io::FromRawFd;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize, Ordering::SeqCst};
use std::sync::Mutex;
use std::{panic, process, thread};

/// What the main file has without a `use`. Its own names come first.
pub mod prelude {
    pub use crate::Master;
    pub use std::cmp::{max, min, Ordering, Reverse};
    pub use std::collections::{BTreeMap, BTreeSet, BinaryHeap, HashMap, HashSet, LinkedList, VecDeque};
}

const LONGEST_GUESS: usize = 200;
const MOST_LATE_GUESSES: usize = 1000;
const STACK_BYTES: usize = 64 << 20;

#[cfg(integer)]
type Reply = i32;
#[cfg(string)]
type Reply = String;

// LeetCode's Master takes a String. The dialect sets `borrowed` for a bot whose own Master takes a &str.
#[cfg(not(borrowed))]
type Word<'a> = String;
#[cfg(borrowed)]
type Word<'a> = &'a str;

/// The channel, and what is known of the case.
struct Table {
    input: BufReader<File>,
    output: File,
    allowed: Vec<String>,
    limit: i32,
    clue: String,
}

static TABLE: Mutex<Option<Table>> = Mutex::new(None);
static CASE_OVER: AtomicBool = AtomicBool::new(false);
static LATE_GUESSES: AtomicUsize = AtomicUsize::new(0);
static RANDOM_STATE: AtomicU64 = AtomicU64::new(0);

fn with_table<T>(action: impl FnOnce(&mut Table) -> T) -> T {
    action(TABLE.lock().unwrap().as_mut().unwrap())
}

impl Table {
    fn receive(&mut self) -> (String, String) {
        let mut line = String::new();
        if self.input.read_line(&mut line).unwrap() == 0 {
            process::exit(0);
        }
        line.pop();
        let (kind, rest) = line.split_once(' ').unwrap_or((&line, ""));
        (kind.into(), rest.into())
    }

    fn say(&mut self, line: &str) {
        io::stdout().flush().ok();
        self.output.write_all(format!("{line}\n").as_bytes()).unwrap();
    }

    /// None once the case is over.
    fn guess(&mut self, word: &str) -> Option<String> {
        if CASE_OVER.load(SeqCst) {
            return None;
        }
        // What this changes was in no list before, and is in none after.
        let word: String = word.chars().take(LONGEST_GUESS).collect();
        self.say(&format!("guess {}", word.replace(['\n', '\r'], "\u{fffd}")));
        let (kind, rest) = self.receive();
        if kind != "end" {
            return Some(rest);
        }
        CASE_OVER.store(true, SeqCst);
        rest.split_once(' ').map(|(_, reply)| reply.into())
    }
}

/// It only passes messages on: the secret and the count of guesses are outside.
#[derive(Clone, Copy, Debug)]
pub struct Master;

impl Master {
    pub fn guess(&self, word: Word<'_>) -> Reply {
        match with_table(|table| table.guess(&word)) {
            Some(reply) => reply.parse().unwrap(),
            // The bot catches the unwinding, and would spin until it is stopped.
            None if LATE_GUESSES.fetch_add(1, SeqCst) >= MOST_LATE_GUESSES => process::exit(0),
            None => panic::resume_unwind(Box::new("The case is over.")),
        }
    }

    pub fn allowed(&self) -> Vec<String> {
        with_table(|table| table.allowed.clone())
    }

    pub fn limit(&self) -> i32 {
        with_table(|table| table.limit)
    }

    pub fn clue(&self) -> String {
        with_table(|table| table.clue.clone())
    }
}

/// Takes the place of the C library's, from which HashMap draws its keys and rand.rs its numbers. It is SplitMix64.
#[no_mangle]
pub unsafe extern "C" fn getrandom(buffer: *mut u8, length: usize, _flags: u32) -> isize {
    for start in (0..length).step_by(8) {
        let mut bits = RANDOM_STATE.fetch_add(0x9e3779b97f4a7c15, SeqCst).wrapping_add(0x9e3779b97f4a7c15);
        bits = (bits ^ bits >> 30).wrapping_mul(0xbf58476d1ce4e5b9);
        bits = (bits ^ bits >> 27).wrapping_mul(0x94d049bb133111eb);
        buffer.add(start).copy_from((bits ^ bits >> 31).to_le_bytes().as_ptr(), (length - start).min(8));
    }
    length as isize
}

pub fn serve(play: fn(Vec<String>)) {
    let (input, output) = unsafe { (BufReader::new(File::from_raw_fd(3)), File::from_raw_fd(4)) };
    *TABLE.lock().unwrap() = Some(Table { input, output, allowed: Vec::new(), limit: 0, clue: String::new() });
    let split = |line: &str| line.split(' ').map(String::from).collect::<Vec<_>>();
    let mut words = Vec::new();
    loop {
        let (kind, rest) = with_table(Table::receive);
        match kind.as_str() {
            "case" => play_case(play, words.clone(), &rest),
            "words" => {
                words = split(&rest);
                with_table(|table| table.allowed = words.clone());
            }
            "allowed" => with_table(|table| table.allowed = split(&rest)),
            "tenguess" => with_table(|table| table.say("ready")),
            _ => {}
        }
    }
}

fn play_case(play: fn(Vec<String>), words: Vec<String>, line: &str) {
    let mut fields = line.splitn(3, ' ');
    RANDOM_STATE.store(fields.next().unwrap().parse().unwrap(), SeqCst);
    with_table(|table| {
        table.limit = fields.next().unwrap().parse().unwrap();
        table.clue = fields.next().unwrap_or("").into();
    });
    CASE_OVER.store(false, SeqCst);
    LATE_GUESSES.store(0, SeqCst);
    // HashMap draws its keys once in each thread, so only a new thread makes its order depend on the case alone.
    let builder = thread::Builder::new().name("main".into()).stack_size(STACK_BYTES);
    let ending = builder.spawn(move || play(words)).unwrap().join();
    with_table(|table| {
        // Many solutions run on after the hit and panic on an empty list. That is logged, and costs no reload.
        if !CASE_OVER.swap(true, SeqCst) {
            if ending.is_err() {
                process::exit(101);
            }
            table.say("pass");
            table.receive();
        }
        table.say("ready");
    });
}
