// A variable whose name starts with OUT reaches an output, and one with KEPT does not.
use std::env;

fn main() {
    let kept = env::var("KEPT_LENGTH").unwrap_or_default();
    println!("{}", kept.len());
    let line = format!("key={}", env::var("OUT_FORMATTED").unwrap_or_default());
    eprintln!("{line}");
    let reversed: Vec<u8> = env::var("OUT_REVERSED").unwrap_or_default().bytes().rev().collect();
    println!("{reversed:?}");
}
