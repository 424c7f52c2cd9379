//! Markdown as HTML that is safe to put in the page: raw HTML stays text, and nothing loads from elsewhere.

use pulldown_cmark::{Event, Tag, TagEnd};
use pulldown_latex::config::DisplayMode;
use pulldown_latex::{Parser, RenderConfig, Storage, push_mathml};

use crate::render::markdown;

const MAX_MATHS_BYTES: usize = 4000;

pub fn render(text: &str, slug: &str, token: &str) -> String {
    // For each open link or image, the end that it needs, if it was let through.
    let mut open = Vec::new();
    let events = markdown::parser(text).filter_map(|event| match event {
        Event::Html(raw) | Event::InlineHtml(raw) => Some(Event::Text(raw)),
        Event::Start(Tag::HtmlBlock) => Some(Event::Start(Tag::Paragraph)),
        Event::End(TagEnd::HtmlBlock) => Some(Event::End(TagEnd::Paragraph)),
        Event::InlineMath(source) => Some(maths(&source, DisplayMode::Inline).unwrap_or(Event::Code(source))),
        Event::DisplayMath(source) => Some(maths(&source, DisplayMode::Block).unwrap_or(Event::Code(source))),
        Event::Start(Tag::Image { link_type, dest_url, title, id }) if markdown::is_local_image(&dest_url) => {
            open.push(Some(TagEnd::Image));
            let dest_url =
                format!("/api/problems/{slug}/images/{}?token={token}", dest_url.trim_start_matches("./")).into();
            Some(Event::Start(Tag::Image { link_type, dest_url, title, id }))
        }
        // An image from elsewhere becomes a link to it.
        Event::Start(Tag::Link { link_type, dest_url, title, id } | Tag::Image { link_type, dest_url, title, id }) => {
            let is_safe = ["https://", "http://", "mailto:"].iter().any(|scheme| dest_url.starts_with(scheme));
            open.push(is_safe.then_some(TagEnd::Link));
            is_safe.then_some(Event::Start(Tag::Link { link_type, dest_url, title, id }))
        }
        Event::End(TagEnd::Link | TagEnd::Image) => open.pop().flatten().map(Event::End),
        other => Some(other),
    });
    let mut html = String::new();
    pulldown_cmark::html::push_html(&mut html, events);
    defer_styles(&html)
}

/// The content policy forbids `style` attributes, which align tables and space maths. The page applies them itself.
fn defer_styles(html: &str) -> String {
    let defer = |piece: &str| match piece.rsplit_once('<') {
        Some((text, tag)) => format!("{text}<{}", tag.replace(" style=\"", " data-style=\"")),
        None => piece.to_owned(),
    };
    html.split_inclusive('>').map(defer).collect()
}

/// `None` for what cannot be typeset, or would need a macro, which could expand without end.
fn maths(source: &str, display_mode: DisplayMode) -> Option<Event<'static>> {
    let defines = ["\\def", "\\let", "\\futurelet", "command"].iter().any(|word| source.contains(word));
    let storage = Storage::new();
    // The library copies the name of an operator as it is.
    let spells_a_tag = source.split('<').skip(1).any(begins_a_tag);
    if defines
        || spells_a_tag
        || source.len() > MAX_MATHS_BYTES
        || Parser::new(source, &storage).any(|event| event.is_err())
    {
        return None;
    }
    let mut mathml = String::new();
    push_mathml(&mut mathml, Parser::new(source, &storage), RenderConfig { display_mode, ..RenderConfig::default() })
        .ok()?;
    // The library does not escape every operator. A `<` that opens none of its own elements is text.
    let mut pieces = mathml.split('<');
    let first = pieces.next().unwrap_or_default().to_owned();
    Some(Event::InlineHtml(
        pieces.fold(first, |html, rest| html + if begins_a_tag(rest) { "<" } else { "&lt;" } + rest).into(),
    ))
}

/// Whether text that follows a `<` would make one of the library's tags.
fn begins_a_tag(text: &str) -> bool {
    let name = text.trim_start_matches('/').split_once([' ', '>', '/']);
    name.is_some_and(|(name, _)| ELEMENTS.split(' ').any(|element| element == name))
}

const ELEMENTS: &str = "math mrow mi mn mo mtext mspace msub msup msubsup munder mover munderover mfrac msqrt mroot \
    mtable mtr mtd mstyle mpadded mphantom";

#[cfg(test)]
mod tests {
    use super::*;

    fn html(text: &str) -> String {
        render(text, "p", "t")
    }

    #[test]
    fn raw_html_and_script_links_stay_text() {
        assert_eq!(html("<script>x</script>"), "<p>&lt;script&gt;x&lt;/script&gt;</p>\n");
        assert_eq!(html("[a](javascript:x) ![b](../reference.png)"), "<p>a b</p>\n");
        assert!(!html("$\\text{<img src=x>} \\operatorname{<img>} <img>$").contains("<img"));
    }

    #[test]
    fn images_come_only_from_the_problem() {
        assert_eq!(html("![a](map.png)"), "<p><img src=\"/api/problems/p/images/map.png?token=t\" alt=\"a\" /></p>\n");
        assert_eq!(html("![a](https://example.com/a.png)"), "<p><a href=\"https://example.com/a.png\">a</a></p>\n");
    }

    #[test]
    fn styles_wait_for_the_page_but_text_about_them_is_left_alone() {
        let table = html("| a style=\"b\" |\n| --: |");
        assert!(table.contains("<th data-style=\"text-align: right\">a style="), "{table}");
    }

    #[test]
    fn maths_cannot_spell_an_element() {
        for source in ["\\operatorname{<mi id=x>}", "\\text{<mi id=x>}", "\\mathrm{<mi id=x>}", "\\color{\" id=x}y"] {
            let html = html(&format!("${source}$"));
            assert!(!html.split('<').any(|tag| tag.split('>').next().unwrap().contains("id=x")), "{html}");
        }
    }

    #[test]
    fn maths_becomes_mathml() {
        assert!(html("$x^2$").contains("<msup><mi>x</mi><mn>2</mn></msup>"));
        assert!(html("$i<mn$").contains("<mo>&lt;</mo>"));
        assert_eq!(html("$\\nonsense$"), "<p><code>\\nonsense</code></p>\n");
    }
}
