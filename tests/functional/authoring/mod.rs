//! Writing a problem, and finding out how strong its tests are.

mod cargo;
mod class;
mod export;
mod fooled;
mod programs;
mod survey;
mod warnings;

use serde_json::Value;

use crate::support::Workspace;

/// A problem called `task`, whose function is written as a signature and a body.
struct Task {
    workspace: Workspace,
    signature: &'static str,
}

impl Task {
    /// `rest` follows the signature in `problem.toml`.
    fn new(signature: &'static str, reference: &str, rest: &str) -> Self {
        let manifest = format!("title = 'Task'\nstatement = 'Solve it.'\nsignature = '{signature}'\n{rest}\n");
        let task = Self { workspace: Workspace::with_problem("task", &manifest), signature };
        task.workspace.reference("task", &task.code(reference));
        task
    }

    fn code(&self, body: &str) -> String {
        format!("{} {{ {body} }}\n", self.signature)
    }

    fn write(&self, name: &str, text: &str) {
        self.workspace.write(&format!("problems/task/{name}"), text);
    }

    #[track_caller]
    fn score(&self, body: &str) -> f64 {
        let result = self.workspace.judge(self.code(body));
        assert!(result.total > 0 && !result.tests.is_empty(), "{:?}", result.message);
        result.score.unwrap()
    }

    #[track_caller]
    fn harden(&self, flags: &[&str]) -> Value {
        self.workspace.run(&[&["harden", "task", "--format=json"], flags].concat()).exits(0).json()
    }

    #[track_caller]
    fn warnings(&self) -> String {
        warnings_of(&self.workspace)
    }
}

/// Of `verify`, which must find no fault.
#[track_caller]
fn warnings_of(workspace: &Workspace) -> String {
    lines(&workspace.run(&["verify", "--format=json"]).exits(0).json()["problems"][0]["warnings"])
}

fn lines(texts: &Value) -> String {
    texts.as_array().unwrap().iter().map(|text| format!("{}\n", text.as_str().unwrap())).collect()
}
