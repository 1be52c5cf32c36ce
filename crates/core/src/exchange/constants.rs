//! The constants of Camel's `Exchange` interface, such as `FILE_NAME` for `CamelFileName`.

/// The name and the value of each.
pub fn all() -> impl Iterator<Item = (&'static str, &'static str)> {
    include_str!("constants.txt").lines().filter_map(|line| line.split_once(' '))
}
