//! DOMjudge's own files: `domjudge-problem.ini` and `.timelimit`.

use super::limits::milliseconds;
use crate::import::error::{Error, refusal};
use crate::import::omissions::Omissions;
use crate::import::package::Package;

pub const DOMJUDGE_INI: &str = "domjudge-problem.ini";
const TIME_LIMIT: &str = ".timelimit";

#[derive(Default)]
pub struct Domjudge {
    pub name: Option<String>,
    /// Each with its file. The first counts.
    pub time_limits: Vec<(&'static str, u64)>,
    /// The key that names a program which only that judge has.
    pub special_program: Option<String>,
}

impl Domjudge {
    pub fn read(package: &Package, left_out: &mut Omissions) -> Result<Self, Error> {
        let mut own = Self::default();
        let ini = package.optional_text(DOMJUDGE_INI)?.unwrap_or_default();
        for (key, value) in ini.lines().filter_map(|line| line.split_once('=')) {
            match (key.trim(), unquoted(value.trim())) {
                (_, "") | ("special_compare", "compare") | ("special_run", "run") | ("points", "1") => {}
                ("name", name) => own.name = Some(name.into()),
                ("timelimit", seconds) => own.add_time_limit(DOMJUDGE_INI, seconds)?,
                (key @ ("special_compare" | "special_run"), _) => own.special_program = Some(key.into()),
                ("points", _) => {
                    left_out.add(DOMJUDGE_INI, "its `points` in a contest; an assignment gives the weight")
                }
                _ => {}
            }
        }
        if let Some(seconds) = package.optional_text(TIME_LIMIT)? {
            own.add_time_limit(TIME_LIMIT, seconds.trim())?;
        }
        Ok(own)
    }

    fn add_time_limit(&mut self, file: &'static str, seconds: &str) -> Result<(), Error> {
        let wrong =
            |cause| refusal(file, format!("the time limit is `{seconds:.40}`, but {cause}"), "Write it like 2.5");
        self.time_limits.push((file, milliseconds(seconds.parse().unwrap_or(f64::NAN)).map_err(wrong)?));
        Ok(())
    }
}

/// Also without a comment after it.
fn unquoted(value: &str) -> &str {
    match value.chars().next() {
        Some(quote @ ('"' | '\'')) => value[1..].rsplit_once(quote).map_or(value, |(inside, _)| inside),
        _ => value.split(';').next().unwrap_or(value).trim(),
    }
}
