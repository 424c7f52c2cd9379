// A function on its own is enough.
fn minimum_health(damage: Vec<i32>, armor: i32) -> i64 {
    let total: i64 = damage.iter().map(|&hit| i64::from(hit)).sum();
    let blocked = damage.iter().map(|&hit| hit.min(armor)).max().unwrap_or(0);
    total - i64::from(blocked) + 1
}
