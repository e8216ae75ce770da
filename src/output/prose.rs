//! A document's own Markdown, in which raw HTML stays text and nothing is fetched or run.

use pulldown_cmark::{CodeBlockKind, Event, LinkType, Options, Parser, Tag, TagEnd};

use super::markdown::escaped;
use crate::text::visible_except;

const OPTIONS: Options = Options::ENABLE_TABLES.union(Options::ENABLE_STRIKETHROUGH);

/// Whether this is an image, or a link to anything but the web, an e-mail address or the page itself.
fn is_barred(tag: &Tag) -> bool {
    match tag {
        Tag::Link { link_type: LinkType::Email, .. } => false,
        Tag::Link { dest_url, .. } => {
            !["http://", "https://", "mailto:", "#"].iter().any(|start| dest_url.to_lowercase().starts_with(start))
        }
        _ => matches!(tag, Tag::Image { .. }),
    }
}

pub fn as_html(prose: &str) -> String {
    let prose = visible_except(prose, &['\n', '\r', '\t']);
    let mut barred = Vec::new();
    let events = Parser::new_ext(&prose, OPTIONS).filter_map(|event| match event {
        Event::Html(text) | Event::InlineHtml(text) => Some(Event::Text(text)),
        Event::Start(Tag::HtmlBlock) => Some(Event::Start(Tag::Paragraph)),
        Event::End(TagEnd::HtmlBlock) => Some(Event::End(TagEnd::Paragraph)),
        Event::Start(Tag::CodeBlock(_)) => Some(Event::Start(Tag::CodeBlock(CodeBlockKind::Indented))),
        Event::Start(ref tag @ (Tag::Link { .. } | Tag::Image { .. })) => {
            barred.push(is_barred(tag));
            (!is_barred(tag)).then_some(event)
        }
        Event::End(TagEnd::Link | TagEnd::Image) => (barred.pop() == Some(false)).then_some(event),
        _ => Some(event),
    });
    let mut html = String::new();
    pulldown_cmark::html::push_html(&mut html, events);
    html
}

/// The prose as it was typed, but for what is barred, which is escaped.
pub fn as_markdown(prose: &str) -> String {
    let prose = visible_except(prose, &['\n', '\r', '\t']);
    let (mut kept, mut done) = (String::new(), 0);
    for (event, range) in Parser::new_ext(&prose, OPTIONS).into_offset_iter() {
        let is_escaped = match &event {
            Event::Start(tag) => is_barred(tag),
            _ => matches!(event, Event::Html(_) | Event::InlineHtml(_)),
        };
        if is_escaped && range.start >= done {
            kept += &prose[done..range.start];
            kept += &escaped(&prose[range.clone()]);
            done = range.end;
        }
    }
    kept + &prose[done..]
}
