//! The core problems' references agree with brute force, and their tests accept other right solutions.

use std::path::Path;

use crate::support::{Verdict, Workspace, assert_verdict, manifest};

/// Walks every route with each starting health in turn.
const EVERY_ROUTE: &str = "fn NAME(dungeon: Vec<Vec<i32>>) -> i32 {
    fn survives(rooms: &[Vec<i32>], row: usize, column: usize, health: i32) -> bool {
        let Some(room) = rooms.get(row).and_then(|row| row.get(column)) else { return false };
        let (health, is_last) = (health + room, (row + 1, column + 1) == (rooms.len(), rooms[0].len()));
        health >= 1 && (is_last || survives(rooms, row + 1, column, health) || survives(rooms, row, column + 1, health))
    }
    (1..).find(|health| survives(&dungeon, 0, 0, *health)).unwrap()
}";

/// Plays the game with each starting health, and the armor on each enemy.
const EVERY_PLAY: &str = "fn minimum_health(damage: Vec<i32>, armor: i32) -> i64 {
    let survives = |mut health: i64, shielded: usize| damage.iter().enumerate().all(|(enemy, hit)| {
        health -= i64::from(if enemy == shielded { (hit - armor).max(0) } else { *hit });
        health >= 1
    });
    (1..).find(|health| (0..damage.len()).any(|shielded| survives(*health, shielded))).unwrap()
}";

fn reference(slug: &str) -> String {
    std::fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("problems/{slug}/reference.rs")))
        .unwrap()
}

/// The brute force supplies the answers, and the real reference is judged against them.
fn assert_agrees(slug: &str, brute_force: &str, example: (&str, &str), constraints: &str) {
    let signature = brute_force.split(" {").next().unwrap();
    let tables = format!("[constraints]\n{constraints}\n[[generate]]\ncount = 600\n");
    let workspace = Workspace::with_problem(slug, &(manifest(signature, &[example]) + &tables));
    workspace.reference(slug, brute_force);
    let result = workspace.judge(reference(slug));
    assert_verdict(&result, Verdict::Accepted, &[]);
    assert_eq!(result.passed, 601);
}

#[test]
fn the_dungeon_references_agree_with_walking_every_route() {
    let example = ("{ dungeon = [[0, -1, 2, -1], [0, 0, 0, -2]] }", "2");
    let constraints = "dungeon = { len = ['1..=6', '1..=6'], values = '-12..=9' }";
    for (slug, name) in [("dungeon-game", "min_initial_health"), ("dungeon-health", "calculate_minimum_hp")] {
        assert_agrees(slug, &EVERY_ROUTE.replace("NAME", name), example, constraints);
    }
}

#[test]
fn the_armor_reference_agrees_with_playing_every_game() {
    let constraints = "damage = { len = '1..=8', values = '0..=15' }\narmor = { values = '0..=20' }";
    assert_agrees("beat-the-game", EVERY_PLAY, ("{ damage = [2, 7, 4, 3], armor = 4 }", "13"), constraints);
}

#[test]
fn other_right_ways_to_use_the_armor_are_accepted() {
    let simulation = "fn minimum_health(damage: Vec<i32>, armor: i32) -> i64 {
        let (mut bare, mut shielded) = (0i64, 0i64);
        for hit in damage {
            shielded = (shielded + hit as i64).min(bare + (hit - armor).max(0) as i64);
            bare += hit as i64;
        }
        shielded + 1
    }";
    let first_large_hit = "fn minimum_health(damage: Vec<i32>, armor: i32) -> i64 {
        let chosen = damage.iter().find(|hit| **hit >= armor).or(damage.iter().max()).unwrap();
        damage.iter().map(|hit| *hit as i64).sum::<i64>() - armor.min(*chosen) as i64 + 1
    }";
    let workspace = Workspace::new();
    workspace.run(&["init"]).exits(0);
    for code in [simulation, first_large_hit] {
        assert_verdict(&workspace.judge(code), Verdict::Accepted, &[]);
    }
}
