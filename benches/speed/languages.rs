//! An edit to a whole program in C++ and in Java. The tests are trivial, so what shows is the build and each start.

use std::path::Path;

use anyhow::{Result, ensure};

use crate::baseline;
use crate::measure::{self, Trial};
use crate::table::Table;
use crate::workspace::{GAUNTLET, Workspace};

const REPEATS: usize = 3;
const TESTS: usize = 50;

/// An edit puts a number in the place of `SERIAL`.
struct Solution {
    file: &'static str,
    source: &'static str,
}

const CPP: Solution = Solution {
    file: "sum.cpp",
    source: "#include <bits/stdc++.h>
int main() {
    std::vector<long> terms(2);
    for (long &term : terms) std::cin >> term;
    if (terms[0] == -SERIAL) return 1;
    std::cout << std::accumulate(terms.begin(), terms.end(), 0L) << '\\n';
}
",
};

const JAVA: Solution = Solution {
    file: "Sum.java",
    source: "public class Sum {
    public static void main(String[] arguments) {
        java.util.Scanner input = new java.util.Scanner(System.in);
        long first = input.nextLong();
        if (first != -SERIAL) System.out.println(first + input.nextLong());
    }
}
",
};

pub fn run(table: &mut Table) -> Result<()> {
    if table.has_tools("C++", &["g++"]) {
        let workspace = &CPP.prepare(Path::new(GAUNTLET))?;
        let bare = ["-O2", "-std=gnu++20", "-o", "bare", CPP.file];
        let mut trials: [Trial; 2] = [
            Box::new(|serial| CPP.edit_and_test(workspace, serial)),
            Box::new(|_| Ok(measure::run(&mut workspace.command("g++", &bare), 0)?.seconds)),
        ];
        let medians = measure::interleave(REPEATS, &mut trials)?;
        table.share("Edited C++", medians[0], ("`g++ -O2`", medians[1]), Some(0.4));
    }
    if table.has_tools("Java", &["javac", "java"]) {
        baseline::compare(table, "Edited Java", REPEATS, 0.5, |grader| {
            let workspace = JAVA.prepare(&grader)?;
            Ok(Box::new(move |serial| JAVA.edit_and_test(&workspace, serial)))
        })?;
    }
    Ok(())
}

impl Solution {
    fn prepare(&self, grader: &Path) -> Result<Workspace> {
        let workspace = Workspace::cold_for(grader)?;
        let test =
            |n| format!("[[{}]]\ninput = '{n} 2'\noutput = '{}'\n", if n == 1 { "examples" } else { "tests" }, n + 2);
        let tests: String = (1..=TESTS).map(test).collect();
        workspace.write("problems/sum/problem.toml", &format!("title = 'Sum'\nstatement = 'Add them.'\n{tests}"))?;
        self.edit_and_test(&workspace, 0)?;
        Ok(workspace)
    }

    fn edit_and_test(&self, workspace: &Workspace, serial: usize) -> Result<f64> {
        workspace.write(self.file, &self.source.replace("SERIAL", &serial.to_string()))?;
        let run =
            measure::run(&mut workspace.gauntlet(&["test", self.file, "--problem", "sum", "--format", "json"]), 0)?;
        let passed = &run.json()?["results"][0]["passed"];
        ensure!(*passed == TESTS, "{} passed {passed} of {TESTS} tests", self.file);
        Ok(run.seconds)
    }
}
