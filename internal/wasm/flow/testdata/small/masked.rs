// Types that mask themselves, and values that are overwritten. A variable whose name starts with OUT
// reaches an output, and one with KEPT does not.
use std::{env, fmt};

struct Masked(String);

impl fmt::Display for Masked {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "({} bytes)", self.0.len())
    }
}

struct Careless(String);

impl fmt::Display for Careless {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "key {}", self.0)
    }
}

#[derive(Debug)]
#[allow(dead_code)]
struct Derived {
    key: String,
}

#[inline(never)]
fn var(name: &str) -> String {
    env::var(name).unwrap_or_default()
}

#[inline(never)]
fn masked() {
    println!("{}", Masked(var("KEPT_DISPLAY")));
}

#[inline(never)]
fn careless() {
    println!("{}", Careless(var("OUT_DISPLAY")));
}

#[inline(never)]
fn derived() {
    println!("{:?}", Derived { key: var("OUT_DERIVED") });
}

#[inline(never)]
fn overwritten() {
    let mut key = var("KEPT_OVERWRITTEN");
    println!("{}", key.len());
    key = String::from("***");
    println!("{key}");
}

fn main() {
    masked();
    careless();
    derived();
    overwritten();
}
