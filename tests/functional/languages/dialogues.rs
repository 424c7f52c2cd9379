//! Interactive and multi-pass problems.

use super::{can_judge, judge};
use crate::support::{Verdict, Workspace, assert_has, assert_verdict};

/// Answers each guess with `higher`, `lower` or `right`. The input's second word is a nap before each answer.
const GUESSING: &str = "import sys, time
secret, nap = map(float, open(sys.argv[1]).read().split())
print(100, flush=True)
for line in sys.stdin:
    if not line.strip().isdigit():
        open(sys.argv[3] + 'teammessage.txt', 'w').write('that is no guess')
        break
    time.sleep(nap)
    print('higher' if int(line) < secret else 'lower' if int(line) > secret else 'right', flush=True)
    if int(line) == secret:
        sys.exit(42)
sys.exit(43)
";
const BISECT_IN_C: &str = r#"#include <stdio.h>
int main() {
    int low = 1, high; char reply[9];
    scanf("%d", &high);
    for (;;) {
        int guess = (low + high) / 2;
        printf("%d\n", guess); fflush(stdout); scanf("%s", reply);
        if (*reply == 'r') return 0;
        if (*reply == 'h') low = guess + 1; else high = guess - 1;
    }
}"#;

fn guessing(inputs: &[&str], time_ms: u32) -> Workspace {
    let examples: String = inputs.iter().map(|input| format!("[[examples]]\ninput = '{input}'\n")).collect();
    let tables = format!("[limits]\ntime_ms = {time_ms}\n[compare]\ninteractive = true\n{examples}");
    let workspace = Workspace::with_problem("guess", &format!("title = 'Guess'\nstatement = 'Find it.'\n{tables}"));
    workspace.write("problems/guess/checker.py", GUESSING);
    workspace
}

#[test]
fn every_language_can_converse_and_an_open_test_shows_the_dialogue() {
    if !can_judge("py") {
        return;
    }
    let workspace = guessing(&["75 0"], 10_000);
    let java =
        "class Main { public static void main(String[] a) { java.util.Scanner in = new java.util.Scanner(System.in);
        in.next(); System.out.println(50); in.next(); System.out.println(75); in.next(); } }";
    let rust = "fn main() { for (guess, _) in [50, 75].iter().zip(std::io::stdin().lines()) { println!(\"{guess}\") }
        std::io::stdin().lines().for_each(drop) }";
    let python = "input(); print(50); input(); print(75); input()";
    for (extension, code) in [("c", BISECT_IN_C), ("java", java), ("rs", rust), ("py", python)] {
        if can_judge(extension) {
            let result = judge(&workspace, &format!("guess.{extension}"), code);
            assert_verdict(&result, Verdict::Accepted, &[]);
            let dialogue = serde_json::to_value(&result.tests[0].actual).unwrap();
            assert!(result.tests[0].expected.is_none());
            assert_eq!(dialogue, "< 100\n> 50\n< higher\n> 75\n< right\n");
        }
    }
    workspace.run(&["publish", "copy"]).exits(0);
    workspace.write("copy/submissions/ada/guess.py", "input(); print('what')");
    assert_has(&workspace.run(&["-C", "copy", "test"]).exits(1).stdout, &["< 100", "> what", "that is no guess"]);
}

#[test]
fn a_checker_can_end_the_input_and_go_on_listening() {
    if !can_judge("py") {
        return;
    }
    let workspace = guessing(&["75 0"], 10_000);
    let checker = "import os\nprint(75, flush=True)\nos.close(1)\nos._exit(42 if input() == '75' else 43)\n";
    workspace.write("problems/guess/checker.py", checker);
    assert_verdict(&judge(&workspace, "guess.py", "import sys\nprint(int(sys.stdin.read()))"), Verdict::Accepted, &[]);
    // Most checkers do not, so a starter must not wait for the end.
    assert_has(&workspace.run(&["show", "guess"]).exits(0).stdout, &["Read with input()"]);
}

#[test]
fn a_verdict_does_not_depend_on_who_ends_first() {
    if !(can_judge("py") && can_judge("c")) {
        return;
    }
    let workspace = guessing(&["75 0"; 10], 10_000);
    for (body, verdict) in [
        ("puts(\"what\"); fflush(stdout); abort();", Verdict::WrongAnswer),
        ("puts(\"what\"); fflush(stdout); for (;;) getchar();", Verdict::WrongAnswer),
        ("puts(\"1\"); fflush(stdout); abort();", Verdict::RuntimeError),
        ("abort();", Verdict::RuntimeError),
        ("puts(\"75\"); return 3;", Verdict::RuntimeError),
        ("puts(\"1\");", Verdict::WrongAnswer),
        ("puts(\"75\");", Verdict::Accepted),
    ] {
        let result = judge(&workspace, "guess.c", &format!("#include <stdio.h>\nint main() {{ {body} }}"));
        assert_eq!(Vec::from_iter(result.tests.iter().map(|test| test.verdict)), [verdict; 10], "{body}\n{result:?}");
    }
}

#[test]
fn only_the_programs_own_time_counts() {
    if !(can_judge("py") && can_judge("c")) {
        return;
    }
    assert_verdict(&judge(&guessing(&["75 0.6"], 500), "guess.c", BISECT_IN_C), Verdict::Accepted, &[]);
    let workspace = guessing(&["75 0"], 500);
    for (code, phrase) in [
        (BISECT_IN_C.replace("fflush(stdout);", ""), "Flush"),
        ("int main() { for (;;) puts(\"1\"); }".into(), "read each reply"),
        ("int main() { sleep(999); }".into(), "slept"),
        ("int main() { for (;;); }".into(), "ran past"),
    ] {
        assert_verdict(&judge(&workspace, "guess.c", &code), Verdict::TimeLimit, &[phrase]);
    }
    let slow_to_reject = "import time\ninput()\ntime.sleep(0.3)\nraise SystemExit(43)";
    workspace.write("problems/guess/checker.py", slow_to_reject);
    let crash = "int main() { write(1, \"1\\n\", 2); abort(); }";
    assert_verdict(&judge(&workspace, "guess.c", crash), Verdict::WrongAnswer, &[]);
    for broken in ["raise SystemExit(1)", "import time; time.sleep(999)"] {
        workspace.write("problems/guess/checker.py", broken);
        workspace.write("languages.toml", "[python]\ntime_factor = 0.2");
        assert_verdict(&judge(&workspace, "guess.c", BISECT_IN_C), Verdict::JudgeError, &["checker.py"]);
    }
}

#[test]
fn a_second_pass_reads_what_the_checker_made_of_the_first() {
    if !can_judge("py") {
        return;
    }
    // It asks for a word to be hidden, and then to be found again.
    let checker = |ask: &str| {
        format!(
            "import sys\ntask = open(sys.argv[1]).read()\n{ask}\nsaid = input()\nif task.startswith('hide'):
    open(sys.argv[3] + 'nextpass.in', 'w').write(f'find {{said}}\\n')\n    sys.exit(42)
sys.exit(42 if said == open(sys.argv[2]).read() else 43)"
        )
    };
    let manifest = |keys: &str| {
        format!(
            "title = 'T'\nstatement = 'S'\n[compare]\n{keys}\n[[examples]]\ninput = \"hide owl\\n\"\noutput = 'owl'"
        )
    };
    let reverse = "print(input().split()[1][::-1])";
    for (keys, ask) in [("passes = 2", ""), ("passes = 2\ninteractive = true", "print(task, end='', flush=True)")] {
        let workspace = Workspace::with_problem("hide", &manifest(keys));
        workspace.write("problems/hide/checker.py", checker(ask));
        let result = judge(&workspace, "hide.py", reverse);
        assert_verdict(&result, Verdict::Accepted, &[]);
        let dialogue = serde_json::to_value(&result.tests[0].actual).unwrap();
        assert_eq!(dialogue, "< hide owl\n> lwo\n---\n< find lwo\n> owl\n");
        assert_verdict(&judge(&workspace, "hide.py", "print('hen')"), Verdict::WrongAnswer, &[]);
    }
    let workspace = Workspace::with_problem("hide", &manifest("interactive = true"));
    assert_has(&workspace.run(&["verify"]).stdout, &["`interactive` needs a checker"]);
    workspace.write("problems/hide/checker.py", checker("print(task, end='', flush=True)"));
    assert_verdict(&judge(&workspace, "hide.py", reverse), Verdict::JudgeError, &["pass 2", "`passes`"]);
}
