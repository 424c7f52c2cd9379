//! Turns passed tests into points.

#[derive(Debug, Clone, PartialEq)]
pub struct Group {
    pub name: String,
    pub weight: u32,
    pub all_or_nothing: bool,
    /// It has no weight, and full marks do not need it.
    pub optional: bool,
    /// Earlier groups that must pass wholly for this one to score.
    pub requires: Vec<usize>,
}

impl Group {
    pub fn plain(name: &str) -> Self {
        Self { name: name.into(), weight: 1, all_or_nothing: false, optional: false, requires: Vec::new() }
    }
}

/// The group in which a failure costs most.
pub fn costliest(groups: &[Group]) -> usize {
    (0..groups.len())
        .max_by_key(|index| (groups[*index].all_or_nothing && groups[*index].weight > 0, groups[*index].weight))
        .unwrap_or(0)
}

/// The most groups that a problem may have.
pub const MAX_GROUPS: usize = 100;

const ALL_BUT_WHOLE: f64 = 1.0 - 1e-12;

/// The share of a test's points that it earns, in millionths.
#[derive(Debug, Clone, Copy, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Credit(u32);

impl Credit {
    pub const NONE: Self = Self(0);
    pub const FULL: Self = Self(1_000_000);

    /// A share from 0 to 1, to the nearest millionth.
    pub fn of(share: f64) -> Self {
        Self((share.clamp(0.0, 1.0) * f64::from(Self::FULL.0)).round() as u32)
    }
}

/// The share of the points that is earned, given the credits of each group's tests. It is 1 only if all that count
/// are full.
pub fn earned(groups: &[Group], credits: &[Vec<Credit>]) -> f64 {
    let is_whole = |group: usize| credits[group].iter().all(|credit| *credit == Credit::FULL);
    let needed = groups.iter().enumerate().filter(|(_, group)| !group.optional);
    if needed.flat_map(|(index, group)| group.requires.iter().copied().chain([index])).all(is_whole) {
        return 1.0;
    }
    let (mut earned, mut weights) = (0.0, 0.0);
    for (index, group) in groups.iter().enumerate().filter(|(index, _)| !credits[*index].is_empty()) {
        if group.requires.iter().copied().all(is_whole) {
            let millionths = credits[index].iter().map(|credit| f64::from(credit.0));
            let (counted, count) = match group.all_or_nothing {
                true => (millionths.fold(f64::INFINITY, f64::min), 1),
                false => (millionths.sum(), credits[index].len()),
            };
            earned += f64::from(group.weight) * counted / f64::from(Credit::FULL.0) / count as f64;
        }
        weights += f64::from(group.weight);
    }
    if weights > 0.0 { (earned / weights).min(ALL_BUT_WHOLE) } else { 0.0 }
}

/// Rounds down to two decimals, and gives full marks only for the whole.
pub fn points_for(credit: f64, points: f64) -> f64 {
    let full = (points * 100.0).round();
    // The margin is far above what floats lose, so that a third of 30 is 10.
    let hundredths = (credit * full * (1.0 + 1e-13)).floor();
    let most = if credit >= 1.0 { full } else { (full - 1.0).max(0.0) };
    hundredths.min(most) / 100.0
}

/// `part / of` of `whole`, rounded down to two decimals like every score.
pub fn share(whole: f64, part: f64, of: f64) -> f64 {
    let hundredths = |points: f64| (points * 100.0).round() as u128;
    (hundredths(whole) * hundredths(part)).checked_div(hundredths(of)).unwrap_or(0) as f64 / 100.0
}

/// A sum of scores, free of the error that adding floats gathers.
pub fn total(scores: impl IntoIterator<Item = f64>) -> f64 {
    scores.into_iter().map(|score| (score * 100.0).round() as i64).sum::<i64>() as f64 / 100.0
}

/// `12`, `12.5` or `12.34`.
pub fn format_points(points: f64) -> String {
    format!("{points:.2}").trim_end_matches('0').trim_end_matches('.').to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn score(points: u32, groups: &[Group], passed_of: &[(usize, usize)]) -> f64 {
        let credits = |&(passed, total): &_| [vec![Credit::FULL; passed], vec![Credit::NONE; total - passed]].concat();
        points_for(earned(groups, &passed_of.iter().map(credits).collect::<Vec<_>>()), points.into())
    }

    fn group(weight: u32, all_or_nothing: bool) -> Group {
        Group { weight, all_or_nothing, ..Group::plain("") }
    }

    #[test]
    fn rounds_down_but_keeps_exact_shares() {
        assert_eq!(score(100, &[group(1, false)], &[(2, 3)]), 66.66);
        assert_eq!(score(30, &[group(1, false)], &[(1, 3)]), 10.0);
        assert_eq!(score(100, &[group(1, false), group(1, false)], &[(1, 3), (2, 3)]), 50.0);
    }

    #[test]
    fn rounding_agrees_with_whole_numbers() {
        for (points, total) in
            [1, 7, 30, 100, 999_999].into_iter().flat_map(|points| (1..60).map(move |total| (points, total)))
        {
            for passed in 0..total {
                // Two groups, of weights 1 and 2, in the second of which 1 of 3 tests passes.
                let hundredths = points as usize * 100 * (3 * passed + 2 * total) / (9 * total);
                assert_eq!(
                    score(points, &[group(1, false), group(2, false)], &[(passed, total), (1, 3)]),
                    hundredths as f64 / 100.0
                );
            }
        }
    }

    #[test]
    fn an_all_or_nothing_group_pays_only_when_whole() {
        let groups = [group(40, false), group(60, true)];
        assert_eq!(score(30, &groups, &[(10, 10), (39, 40)]), 12.0);
        assert_eq!(score(30, &groups, &[(5, 10), (40, 40)]), 24.0);
    }

    #[test]
    fn only_a_clean_run_earns_full_marks() {
        assert_eq!(score(30, &[group(0, false), group(1, false)], &[(0, 1), (5, 5)]), 29.99);
    }
}
