//! LaTeX and PDF statements.

use super::{Package, manifest};
use crate::support::assert_has;

fn with_latex(latex: &str) -> Package {
    Package::tiny().with("problem_statement/problem.tex", latex)
}

#[test]
fn common_latex_becomes_markdown() {
    let latex = r#"\problemname{Caf\'e \& Co}
\newcommand{\upto}[2][1]{#1 \le n \le #2} \def\shop{the caf\'e}
\illustration{0.3}{cup}{A cup---empty.}
In \shop, 50\% of {\bf all }orders are \emph{``late''}, % not shown
like \texttt{a\_b--c} or \verb|x%y|, so 2*3 <b> holds\ldots
% nor this

See \href{https://example.org/a%20b}{the menu}.\\ It has $ \upto{\constant{most}}
$ items: \[ \sum_i a_i \]
\begin{Input}
  \begin{enumerate}\setlength{\itemsep}{0pt}
    \item First \begin{itemize} \item[a)] inner \end{itemize}
    \item \input{second}
  \end{enumerate}
\end{Input}
\subsection*{Scoring}
\begin{center}\begin{tabular}{|l|l|l|} \hline
  Group & Points & Limits \\ \hline
  1 & \multicolumn{2}{c}{$|a| < 5$} \\ \hline
\end{tabular}\end{center}
\begin{verbatim}
  100% {as} it \is
\end{verbatim}
\begin{quote}Wise words.\end{quote}
"#;
    let (workspace, left_out) = with_latex(latex)
        .modern("constants: {most: 99}")
        .with("problem_statement/second.tex", "Second\n")
        .with("problem_statement/cup.png", "picture")
        .imported();
    let written = manifest(&workspace, "tiny");
    assert_eq!((written["title"].as_str(), left_out.as_str()), (Some("Café & Co"), ""));
    assert!(workspace.root.join("problems/tiny/cup.png").is_file());
    let expected = r"![](cup.png)

A cup—empty.

In the café, 50% of **all** orders are *“late”*, like `a_b--c` or `x%y`, so 2\*3 \<b\> holds…

See [the menu](<https://example.org/a%20b>).\
It has $1 \le n \le 99$ items:

$$\sum_i a_i$$

## Input

1. First

   - **a)** inner
2. Second

### Scoring

| Group | Points | Limits |
| --- | --- | --- |
| 1 | $\|a\| < 5$ |  |

```
  100% {as} it \is
```

> Wise words.
";
    assert_eq!(written["statement"].as_str().unwrap(), expected);
}

#[test]
fn what_does_not_convert_is_named() {
    let latex = r"See \ref{fig}. \begin{tikzpicture}\draw (0,0);\end{tikzpicture} \includegraphics[width=2cm]{map.pdf}";
    let (workspace, left_out) = with_latex(latex).with("problem_statement/map.pdf", "").imported();
    assert_has(&left_out, &[r"`\begin{tikzpicture}`, `\ref` did not convert", "the image `map.pdf`"]);
    assert_has(manifest(&workspace, "tiny")["statement"].as_str().unwrap(), &[r"See \\ref{fig}."]);
}

#[test]
fn a_pdf_statement_is_kept_as_a_file() {
    let package = Package::tiny().without("problem_statement").with("problem_statement/problem.sv.pdf", "%PDF");
    let (workspace, left_out) = package.imported();
    assert_has(&left_out, &["a PDF does not convert"]);
    assert!(workspace.root.join("problems/tiny/statement.pdf").is_file());
}

fn statement_of(package: &Package) -> String {
    manifest(&package.imported().0, "tiny")["statement"].as_str().unwrap().into()
}

#[test]
fn figures_labels_and_deletions_keep_their_meaning() {
    let latex = r"\sout{Hi} in Figure~\ref{map}.\footnote[2]{Old.}
\begin{enumerate}[(a)] \item One \item Two \end{enumerate}
\begin{enumerate}[nosep, label=\Roman*.] \item One \item Two \end{enumerate}
\begin{figure}\caption{First}\end{figure}
\begin{figure}\includegraphics{map.pdf}\label{map}\caption{The map}\end{figure}";
    let expected = "H\u{336}i\u{336} in Figure\u{a0}2. (Old.)\n\n- **(a)** One\n- **(b)** Two\n\n- **I.** One\n- **II.** Two\n\n\
        Figure 1: First\n\n![](map.png)\n\nFigure 2: The map\n";
    assert_eq!(statement_of(&with_latex(latex).with("problem_statement/map.png", "")), expected);
}

#[test]
fn html_and_footnotes_in_markdown_are_converted() {
    let markdown = "Print <b>its</b> <name>.[^why]\n\n<center>\n    <img width=9 src=\"map.png\" alt='A map'>\n</center>\n\n\
        `<img src=x>`\n\n[^why]: Rules.\n";
    let package = Package::tiny().with("statement/problem.md", markdown).with("statement/map.png", "");
    let statement = statement_of(&package);
    assert_has(
        &statement,
        &["Print **its** <name>.\\[1\\]\n", "\n![A map](<map.png>)\n", "`<img src=x>`", "\\[1\\] Rules."],
    );
    assert!(package.imported().0.root.join("problems/tiny/map.png").is_file());
}

#[test]
fn a_statement_may_be_at_the_top_or_empty() {
    let html = "<!DOCTYPE html><html><head><title>T</title></head><BODY><h2>Input</h2>
        <p>Read <code>a&lt;b</code>,\n 2*3 &le; 10<sup>6</sup>.<ol><li>One<li><p>Two</p></ol><pre>\n 1  2</pre>
        <table><tr><th>a</th><th>b</th></tr><tr><td>1</td><td>2</td></tr></table><script>x</script></BODY></html>";
    let expected = "## Input\n\nRead `a<b`, 2\\*3 &le; 10^6.\n1. One\n2.  Two\n\n```\n\n 1  2\n```\n\n\
        | a | b\n| --- | --- \n| 1 | 2\n";
    assert_eq!(statement_of(&with_latex("\\problemname{Empty}").with("problem.html", html)), expected);
    let bare = Package::tiny().without("problem_statement");
    assert!(bare.clone().with("problem.pdf", "%PDF").imported().0.root.join("problems/tiny/statement.pdf").is_file());
    for package in [bare, with_latex("% to do")] {
        assert_has(&package.imported().1, &["there is no text for a statement"]);
    }
}

#[test]
fn endless_or_unclosed_latex_does_no_harm() {
    with_latex(r"\def\twice{\twice\twice}\twice").is_refused(&["problem.tex", "without end"]);
    with_latex(r"\input{problem}").is_refused(&["problem.tex", "without end"]);
    with_latex(&"{".repeat(10_000)).is_refused(&["problem.tex", "nest too deeply"]);
    let (workspace, _) = with_latex(r"Still } here \begin{itemize}\item \textbf{é $x \").imported();
    assert_has(manifest(&workspace, "tiny")["statement"].as_str().unwrap(), &["Still here", "- **é"]);
}
