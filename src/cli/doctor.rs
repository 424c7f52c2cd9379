//! `gauntlet doctor`

use super::{Context, Exit};
use crate::judge::{Judge, Settings, self_test};
use crate::model::verdict::Verdict;
use crate::render::style;
use crate::render::table::{Column, table};
use crate::sandbox::{self, Isolation, Protection};

pub fn run(context: &Context) -> anyhow::Result<Exit> {
    let is_sandboxed = !context.shared.no_sandbox && sandbox::unavailable().is_none();
    let isolation = if is_sandboxed { Isolation::Full } else { Isolation::LimitsOnly };
    let judge = Judge::new(Settings { isolation, fresh: true, lanes: 1 });
    let toolchain = judge.toolchain().map(str::to_owned).map_err(|fault| fault.to_string());
    let mut checks = vec![Protection::new("toolchain", toolchain)];
    checks.extend(sandbox::protections());
    if checks[0].active {
        checks.extend(self_test(&judge));
    }
    let is_healthy = checks.iter().all(|check| check.active);
    context.output(&serde_json::json!({ "healthy": is_healthy, "checks": checks }), |style| {
        let row = |check: &Protection| {
            let verdict = if check.active { Verdict::Accepted } else { Verdict::WrongAnswer };
            vec![style.marked(verdict, check.name), style::block(&check.detail)]
        };
        let conclusion = match (is_healthy, is_sandboxed) {
            (true, _) => "Every protection is active.",
            (false, true) => "Something above needs mending before grades can be trusted.",
            (false, false) => {
                "There is no sandbox: `test` runs your own code with limits only, and `grade` needs --no-sandbox."
            }
        };
        table(style, &[Column::text(""); 2], &checks.iter().map(row).collect::<Vec<_>>())
            + "\n"
            + &style.wrap("", conclusion)
    })?;
    Ok(if is_healthy { Exit::Done } else { Exit::Broken })
}
