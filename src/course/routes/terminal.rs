//! The routes of `gauntlet submit`.

use axum::Json;
use axum::extract::{Path, Query};
use tokio::time::{Duration, timeout};

use super::submission::results;
use super::visit::{Shown, Visit};
use crate::course::db::submissions::Version;
use crate::course::protocol::{Judged, Look, Parcel, Receipt};
use crate::course::site::{broken, unusable};
use crate::model::interface::Source;
use crate::render::style::Style;
use crate::submission::{Sources, decode_source, match_problem};
use crate::web::reply::{Failure, Reply, blocking};

/// How long a request for a verdict is held. Proxies give up after a minute.
const HOLD: Duration = Duration::from_secs(20);

pub async fn submit(visit: Visit, Json(Parcel { problem, files }): Json<Parcel>) -> Reply<Receipt> {
    visit
        .work(move |visit| {
            let others = files.others.into_iter().map(decoded).collect::<Result<_, _>>()?;
            let files = Sources { main: decoded(files.main)?, others };
            let shown = answered(visit, problem.as_deref(), &files.main)?;
            let received = visit.hand_in(&shown, files)?;
            visit.site.put_in_line(received.clone(), Version::Current);
            Ok(Json(Receipt {
                id: received.id,
                received: jiff::Timestamp::from_millisecond(received.at).map_err(broken)?.to_string(),
                attempts_left: shown.access.attempts_left(&visit.sent(shown.work)?, &received.problem),
                url: format!("{}/submissions/{}", visit.site.url, received.id),
                problem: received.problem,
            }))
        })
        .await
}

/// The bytes are what is built and the text is what staff read, so the sender is not trusted to make them agree.
fn decoded(source: Source) -> Result<Source, Failure> {
    decode_source(source.legacy.unwrap_or(source.text.into_bytes()), &source.path).map_err(unusable)
}

/// Only problems that they may see are considered, or named in a refusal.
fn answered<'a>(visit: &'a Visit, named: Option<&str>, main: &Source) -> Result<Shown<'a>, Failure> {
    if let Some(name) = named {
        return visit.problem_named(name);
    }
    let mut problems = visit.problems()?;
    let identities: Vec<_> = problems.iter().map(|shown| &shown.entry.identity).collect();
    let clues = visit.course.workspace.languages().clues(&main.text, &main.path);
    let place = match_problem(&clues, &main.path, &identities).map_err(unusable)?;
    Ok(problems.swap_remove(place))
}

pub async fn verdict(visit: Visit, Path(id): Path<i64>, Query(look): Query<Look>) -> Reply<Option<Judged>> {
    let mut news = visit.site.judged.subscribe();
    let style = Style::new(look.color, look.width.unwrap_or(100));
    let visit = std::sync::Arc::new(visit);
    let read = || {
        let visit = visit.clone();
        blocking(move || {
            let (_, shown) = visit.own_submission(id)?;
            let (audience, files) = (shown.access.audience(), visit.db().submission(id)?.files);
            Ok(visit.db().judgement(id)?.map(|judgement| Judged {
                result: audience.view(&judgement),
                text: results(style, audience, &judgement, &shown.problem, &files),
            }))
        })
    };
    if let Some(judged) = read().await? {
        return Ok(Json(Some(judged)));
    }
    // Whether it came or not, the database has the last word.
    let _ = timeout(HOLD, async { while news.recv().await.is_ok_and(|judged| judged != id) {} }).await;
    read().await.map(Json)
}
