//! Custom output validators, by the ICPC protocol.

use super::{ECHO, can_judge, judge, streams};
use crate::support::{Verdict, Workspace, assert_verdict};

/// Accepts any multiple of the answer.
const IN_CPP: &str = r#"#include "exits.h"
int main(int, char **paths) {
    int answer, given;
    fscanf(fopen(paths[2], "r"), "%d", &answer);
    if (scanf("%d", &given) == 1 && given % answer == 0) return RIGHT;
    char name[9999];
    sprintf(name, "%steammessage.txt", paths[3]);
    fprintf(fopen(name, "w"), "no multiple, says %s", paths[4]);
    return WRONG;
}"#;
const IN_PYTHON: &str = "import sys
from exits import RIGHT, WRONG
if int(input()) % int(open(sys.argv[2]).read()) == 0:
    sys.exit(RIGHT)
with open(sys.argv[3] + 'teammessage.txt', 'w') as message:
    message.write('no multiple, says ' + sys.argv[4])
sys.exit(WRONG)
";

#[test]
fn a_validator_decides_here_and_in_the_students_copy() {
    for (extension, code, sibling, definitions) in [
        ("cpp", IN_CPP, "exits.h", "#include <stdio.h>\nenum { RIGHT = 42, WRONG };"),
        ("py", IN_PYTHON, "exits.py", "RIGHT, WRONG = 42, 43"),
    ] {
        if !can_judge(extension) {
            continue;
        }
        let compare =
            format!("[compare]\nchecker = 'v/judge.{extension}'\nchecker_files = ['v/{sibling}']\nflags = 'owl'");
        // The last output is the first one again, but wrong for its test.
        let workspace = Workspace::with_problem("echo", &streams(&compare, &[("21", "7"), ("22", "7"), ("21", "5")]));
        workspace.write(&format!("problems/echo/v/judge.{extension}"), code);
        workspace.write(&format!("problems/echo/v/{sibling}"), definitions);
        workspace.run(&["publish", "copy"]).exits(0);
        for root in [".", "copy"] {
            workspace.write(&format!("{root}/submissions/ada/echo.rs"), ECHO);
            let result = workspace.run(&["-C", root, "test", "--jobs=1", "--format=json"]).only_result();
            assert_verdict(&result, Verdict::WrongAnswer, &["no multiple, says owl"]);
            assert_eq!(result.passed, 1);
        }
    }
}

#[test]
fn a_validator_that_fails_earns_nobody_a_zero() {
    let workspace = Workspace::with_problem("echo", &streams("", &[("1", "1")]));
    for checker in ["fn main() {}", "fn main() { panic!() }", "fn main("] {
        workspace.write("problems/echo/checker.rs", checker);
        let result = judge(&workspace, "echo.rs", ECHO);
        assert_verdict(&result, Verdict::JudgeError, &["checker.rs"]);
        assert_eq!(result.score, None);
    }
}
